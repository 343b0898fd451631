// The operations that mix the components of vectors and matrices.
#include "ir/checks.h"
#include "lower/arithmetic.h"
#include "sema/fold.h"

namespace shlc::lower {
namespace {

using ir::Builder;
using sema::Numeric;

Value reduce(Builder& b, Op op, Value line) {
  Value result = b.extract(line, 0);
  for (uint32_t i = 1; i < ir::sizeOf(b.typeOf(line)); ++i) result = b.binary(op, result, b.extract(line, i));
  return result;
}

Value dot(Builder& b, Value left, Value right) {
  const ir::TypeId type = b.typeOf(left);
  if (ir::isVector(type) && isFloating(ir::scalarOf(type))) {
    return b.compute(Op::Dot, ir::scalarType(ir::scalarOf(type)), {left, right});
  }
  return reduce(b, Op::Add, b.binary(Op::Multiply, left, right));
}

// Whether `test`, which gives bools for a row, holds for any or all components.
template <class Test>
Value quantify(Builder& b, bool all, Value whole, Numeric shape, const Test& test) {
  Value bools = test(shape.isFullMatrix() ? b.extract(whole, 0) : whole);
  for (uint32_t row = 1; shape.isFullMatrix() && row < shape.rows; ++row) {
    bools = b.binary(all ? Op::And : Op::Or, bools, test(b.extract(whole, row)));
  }
  return all ? b.all(bools) : b.any(bools);
}

Value transpose(Machine& m, Value matrix, Numeric shape, TypeId result) {
  if (!shape.isFullMatrix()) return matrix;
  if (isFloating(shape.scalar)) return m.b.compute(Op::Transpose, m.data.irType(result), {matrix});
  ir::ValueList scalars;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    scalars.push(m.data.scalarAt(matrix, shape, i % shape.rows * shape.columns + i / shape.rows));
  }
  return m.data.fromScalars(sema::numericOf(result), scalars);
}

// The IR's matrices are transposes of HLSL's, so each product has its operands swapped.
Value multiply(Machine& m, const Operation& operation) {
  const auto [left, right, unused] = operation.arguments;
  const Numeric first = operation.shape(0);
  const Numeric second = operation.shape(1);
  const uint32_t inner = first.columns;
  const uint32_t rows = first.count() / inner;
  const uint32_t columns = second.count() / inner;
  if (rows == 1 && columns == 1) return dot(m.b, left, right);
  if (isFloating(first.scalar) && inner > 1) {
    const Op op = rows == 1 ? Op::MatrixTimesVector : columns == 1 ? Op::VectorTimesMatrix : Op::MatrixTimesMatrix;
    return m.b.compute(op, m.data.irType(operation.result), {right, left});
  }
  ir::ValueList scalars;
  for (uint32_t i = 0; i < rows * columns; ++i) {
    Value sum = Value::None;
    for (uint32_t k = 0; k < inner; ++k) {
      const Value factor = m.data.scalarAt(left, first, i / columns * inner + k);
      const Value product = m.b.binary(Op::Multiply, factor, m.data.scalarAt(right, second, k * columns + i % columns));
      sum = k == 0 ? product : m.b.binary(Op::Add, sum, product);
    }
    scalars.push(sum);
  }
  return m.data.fromScalars(sema::numericOf(operation.result), scalars);
}

Value lighting(Builder& b, Value diffuse, Value specular, Value power) {
  const Value one = b.number(ir::kFloat, 1);
  const Value faces = b.binary(Op::GreaterEqual, b.binary(Op::Min, diffuse, specular), 0);
  return b.construct(ir::vectorType(Scalar::Float, 4),
                     {one, b.binary(Op::Max, diffuse, 0), b.orZero(faces, b.binary(Op::Pow, specular, power)), one});
}

Value byteShifts(Builder& b) { return b.construct(ir::kUint4, {b.uint(0), b.uint(8), b.uint(16), b.uint(24)}); }

Value unpackBytes(Builder& b, Value word, bool isSignedByte) {
  const Value atTop = b.binary(Op::ShiftLeft, word, b.binary(Op::Subtract, b.uint(24), byteShifts(b)));
  return b.binary(Op::ShiftRight, b.convert(atTop, isSignedByte ? Scalar::Int : Scalar::Uint), 24);
}

Value packBytes(Builder& b, Value bytes) {
  const Value masked = b.binary(Op::And, b.convert(bytes, Scalar::Uint), UINT8_MAX);
  return reduce(b, Op::Or, b.binary(Op::ShiftLeft, masked, byteShifts(b)));
}

// For each of four alignments, the differences between the reference's bytes that are not zero and the source's.
Value maskedDifferences(Builder& b, Value reference, Value source, Value sums) {
  const Value wanted = unpackBytes(b, reference, false);
  ir::ValueList differences;
  for (uint32_t i = 0; i < 4; ++i) {
    Value word = b.binary(Op::ShiftRight, b.extract(source, 0), uint64_t(8) * i);
    if (i != 0) word = b.binary(Op::Or, word, b.binary(Op::ShiftLeft, b.extract(source, 1), 32 - 8 * i));
    const Value found = unpackBytes(b, word, false);
    const Value larger = b.binary(Op::Max, wanted, found);
    const Value distance = b.binary(Op::Subtract, larger, b.binary(Op::Min, wanted, found));
    differences.push(reduce(b, Op::Add, b.orZero(b.binary(Op::NotEqual, wanted, 0), distance)));
  }
  return b.binary(Op::Add, sums, b.construct(ir::kUint4, differences));
}

Value addPairs(Builder& b, Value left, Value right) {
  const Value sums = b.binary(Op::Add, left, right);
  const Value carries = ir::convertScalars(b, b.binary(Op::Less, sums, left), Scalar::Uint);
  ir::ValueList carried;
  for (uint32_t i = 0; i < ir::sizeOf(b.typeOf(left)); ++i) {
    carried.push(i % 2 == 0 ? b.uint(0) : b.extract(carries, i - 1));
  }
  return b.binary(Op::Add, sums, b.construct(b.typeOf(left), carried));
}

}  // namespace

Value applyToWholes(Machine& m, const Operation& operation) {
  using enum Intrinsic;
  Builder& b = m.b;
  const Intrinsic op = operation.intrinsic;
  const auto [x, y, z] = operation.arguments;
  const Numeric shape = operation.shape(0);
  const ir::TypeId result = m.data.irType(operation.result);
  switch (op) {
    case Dot: return dot(b, x, y);
    case Any:
    case All:
      return quantify(b, op == All, x, shape, [&](Value row) { return ir::convertScalars(b, row, Scalar::Bool); });
    case Clip:
      m.stops.discardIf(quantify(b, false, x, shape, [&](Value row) { return b.binary(Op::Less, row, 0); }));
      return Value::None;
    case Transpose: return transpose(m, x, shape, operation.result);
    case Determinant: return shape.isFullMatrix() ? b.compute(Op::Determinant, result, {x}) : x;
    case Mul: return multiply(m, operation);
    case Lit: return lighting(b, x, y, z);
    case Dst:
      return b.construct(result, {b.number(ir::scalarType(ir::scalarOf(result)), 1),
                                  b.extract(b.binary(Op::Multiply, x, y), 1), b.extract(x, 2), b.extract(y, 3)});
    case ColorToBytes: {
      constexpr float kScale = 255.001953F;
      return ir::convertScalars(b, b.binary(Op::Multiply, b.swizzle(x, {{2, 1, 0, 3}}), floatConstant(kScale)),
                                Scalar::Int);
    }
    case AddUint64: return addPairs(b, x, y);
    case Msad4: return maskedDifferences(b, x, y, z);
    case Dot2Add: return b.binary(Op::Add, dot(b, x, y), z);
    case Dot4AddSigned:
    case Dot4AddUnsigned: {
      const Value left = unpackBytes(b, x, op == Dot4AddSigned);
      return b.binary(Op::Add, dot(b, left, unpackBytes(b, y, op == Dot4AddSigned)), z);
    }
    case PackSigned:
    case PackUnsigned: return packBytes(b, x);
    case PackClampSigned:
    case PackClampUnsigned: {
      const Value low = b.number(b.typeOf(x), op == PackClampSigned ? INT8_MIN : 0);
      return packBytes(b, ir::clamp(b, x, low, b.binary(Op::Add, low, UINT8_MAX)));
    }
    case UnpackInt:
    case UnpackUint:
    case UnpackInt16:
    case UnpackUint16: return b.convert(unpackBytes(b, x, isSigned(ir::scalarOf(result))), ir::scalarOf(result));
    default: return b.compute(Op(op), result, std::span(operation.arguments).first(operation.count));
  }
}

}  // namespace shlc::lower
