// The operations that work on each component alone.
#include <cmath>
#include <numbers>

#include "ir/checks.h"
#include "ir/queries.h"
#include "lower/arithmetic.h"
#include "sema/fold.h"

namespace shlc::lower {
namespace {

using ir::Builder;

constexpr ir::TypeId kFloatPair = ir::vectorType(Scalar::Float, 2);

Scalar scalarOf(const Builder& b, Value value) { return ir::scalarOf(b.typeOf(value)); }
// A driver may fold a comparison with infinity, but not these.
Value isFinite(Builder& b, Value value) {
  const Value isNan = b.unary(Op::IsNan, value);
  return b.unary(Op::Not, b.binary(Op::Or, isNan, b.unary(Op::IsInf, value)));
}

template <class Map>
Value mapComponents(Builder& b, Value value, const Map& map) {
  ir::ValueList parts;
  for (uint32_t i = 0; i < ir::sizeOf(b.typeOf(value)); ++i) parts.push(map(b.extract(value, i), i));
  return b.construct(ir::withScalar(b.typeOf(value), scalarOf(b, parts[0])), parts);
}

Value sign(Builder& b, Value value) {
  const Value positive = ir::convertScalars(b, b.binary(Op::Greater, value, 0), Scalar::Int);
  if (isUnsigned(scalarOf(b, value))) return positive;
  return b.binary(Op::Subtract, positive, ir::convertScalars(b, b.binary(Op::Less, value, 0), Scalar::Int));
}

// Zero, a denormal, an infinity and NaN have exponent zero.
Results splitExponent(Builder& b, Value value) {
  constexpr uint32_t kFractionBits = 23;
  constexpr uint32_t kExponentMask = 0xff;
  constexpr uint32_t kHalfExponent = 126;
  const Value wide = b.convert(value, Scalar::Float);
  const Value bits = b.bitcast(wide, ir::withScalar(b.typeOf(value), Scalar::Uint));
  const Value field = b.binary(Op::And, b.binary(Op::ShiftRight, bits, kFractionBits), kExponentMask);
  const Value isNormal = b.binary(Op::Less, b.binary(Op::Subtract, field, 1), kExponentMask - 1);
  const Value mantissa =
      b.binary(Op::Or, b.binary(Op::And, bits, ~(kExponentMask << kFractionBits)), kHalfExponent << kFractionBits);
  const Value exponent = b.convert(b.binary(Op::Subtract, field, kHalfExponent), Scalar::Int);
  return {b.convert(b.select(isNormal, b.bitcast(mantissa, b.typeOf(wide)), wide), scalarOf(b, value)),
          b.convert(b.orZero(isNormal, exponent), scalarOf(b, value))};
}

Results splitWhole(Builder& b, Value value) {
  const Value whole = b.unary(Op::Trunc, value);
  const Value fraction = b.binary(Op::Subtract, value, whole);
  return {b.orZero(b.unary(Op::Not, b.unary(Op::IsInf, value)), fraction), whole};
}

// SPIR-V has these for 32 bits only.
Value onBits(Builder& b, Op op, Value value) {
  const Scalar scalar = scalarOf(b, value);
  const Scalar result = op == Op::ReverseBits ? scalar : Scalar::Uint;
  if (bitWidth(scalar) == 32) return b.convert(b.unary(op, value), result);
  if (op == Op::FirstBitHigh && isSigned(scalar)) {
    value = b.binary(Op::Xor, value, b.binary(Op::ShiftRight, value, bitWidth(scalar) - 1));
  }
  value = b.convert(value, toUnsigned(scalar));
  const Value low = b.unary(op, b.convert(value, Scalar::Uint));
  if (bitWidth(scalar) == 16) return op == Op::ReverseBits ? b.convert(b.binary(Op::ShiftRight, low, 16), result) : low;

  const Value high = b.unary(op, b.convert(b.binary(Op::ShiftRight, value, 32), Scalar::Uint));
  if (op == Op::CountBits) return b.binary(Op::Add, low, high);
  if (op == Op::ReverseBits) {
    const Value top = b.binary(Op::ShiftLeft, b.convert(low, Scalar::Uint64), 32);
    return b.convert(b.binary(Op::Or, top, b.convert(high, Scalar::Uint64)), result);
  }
  // A half without such a bit gives all ones, which loses as a signed maximum and as an unsigned minimum.
  const Scalar order = op == Op::FirstBitHigh ? Scalar::Int : Scalar::Uint;
  const Value inHigh = b.convert(b.binary(Op::Or, high, 32), order);
  return b.convert(b.binary(op == Op::FirstBitHigh ? Op::Max : Op::Min, b.convert(low, order), inHigh), result);
}

Results reinterpret(Builder& b, Intrinsic intrinsic, ir::Operands arguments, Scalar result) {
  const Value x = arguments[0];
  const auto wordOf = [&](uint32_t half) {
    return mapComponents(b, x, [&](Value each, uint32_t) { return b.extract(b.bitcast(each, ir::kUint2), half); });
  };
  switch (intrinsic) {
    case Intrinsic::SplitDouble: return {wordOf(0), wordOf(1)};
    case Intrinsic::AsDouble:
      return {mapComponents(b, x, [&](Value low, uint32_t i) {
        return b.bitcast(b.construct(ir::kUint2, {low, b.extract(arguments[1], i)}), ir::scalarType(result));
      })};
    case Intrinsic::F16ToF32:
      return {mapComponents(
          b, x, [&](Value each, uint32_t) { return b.extract(b.compute(Op::UnpackHalves, kFloatPair, {each}), 0); })};
    case Intrinsic::F32ToF16:
      return {mapComponents(b, x, [&](Value each, uint32_t) {
        return b.compute(Op::PackHalves, ir::kUint, {b.construct(kFloatPair, {each, b.zero(ir::kFloat)})});
      })};
    default: return {b.bitcast(x, ir::withScalar(b.typeOf(x), result))};
  }
}

Value applyPrimitive(Builder& b, Op op, ir::Operands arguments) {
  const Value x = arguments[0];
  switch (op) {
    case Op::Divide:
    case Op::Remainder: return ir::divide(b, op, x, arguments[1]);
    case Op::ShiftLeft:
    case Op::ShiftRight: return ir::shift(b, op, x, arguments[1]);
    case Op::Abs: return isUnsigned(scalarOf(b, x)) ? x : b.unary(op, x);
    case Op::CountBits:
    case Op::ReverseBits:
    case Op::FirstBitLow:
    case Op::FirstBitHigh: return onBits(b, op, x);
    default: break;
  }
  if (arguments.size() == 1) return b.unary(op, x);
  return arguments.size() == 2 ? b.binary(op, x, arguments[1]) : b.compute(op, b.typeOf(x), arguments);
}

}  // namespace

Results applyToComponents(Machine& m, Intrinsic intrinsic, ir::Operands arguments, TypeId resultType) {
  Builder& b = m.b;
  if (isPrimitive(intrinsic)) return {applyPrimitive(b, Op(intrinsic), arguments)};
  const Value x = arguments[0];
  const ir::TypeId type = b.typeOf(x);
  const Scalar result = sema::isNumeric(resultType) ? representation(sema::numericOf(resultType).scalar) : Scalar::Uint;
  switch (intrinsic) {
    case Intrinsic::Clamp: return {ir::clamp(b, x, arguments[1], arguments[2])};
    case Intrinsic::Saturate: {
      const Value zero = b.zero(type);
      return {ir::clamp(b, x, zero, b.number(type, 1))};
    }
    case Intrinsic::Sign: return {sign(b, x)};
    case Intrinsic::Mad:
      return {isFloating(result) ? b.compute(Op::Fma, type, arguments)
                                 : b.binary(Op::Add, b.binary(Op::Multiply, x, arguments[1]), arguments[2])};
    case Intrinsic::Rcp: return {b.binary(Op::Divide, b.number(type, 1), x)};
    case Intrinsic::SmoothStep: return {ir::smoothStep(b, x, arguments[1], arguments[2])};
    case Intrinsic::Log10: {
      const Value factor = b.number(type, std::numbers::ln2 / std::numbers::ln10);
      return {b.binary(Op::Multiply, b.unary(Op::Log2, x), factor)};
    }
    case Intrinsic::Ldexp: return {b.binary(Op::Multiply, x, b.unary(Op::Exp2, arguments[1]))};
    case Intrinsic::Frexp: return splitExponent(b, x);
    case Intrinsic::Modf: return splitWhole(b, x);
    case Intrinsic::SinCos: return {b.unary(Op::Sin, x), b.unary(Op::Cos, x)};
    case Intrinsic::IsFinite: return {isFinite(b, x)};
    case Intrinsic::IsNormal: {
      const int exponent = ir::scalarOf(type) == Scalar::Double  ? -1022
                           : ir::scalarOf(type) == Scalar::Float ? -126
                                                                 : -14;
      const Value isLarge = b.binary(Op::GreaterEqual, b.unary(Op::Abs, x), floatConstant(std::ldexp(1, exponent)));
      return {b.binary(Op::And, isLarge, isFinite(b, x))};
    }
    case Intrinsic::Select: return {b.select(x, arguments[1], arguments[2])};
    case Intrinsic::NonUniformIndex: return {ir::isLiteral(b[x].op) ? x : b.compute(Op::NonUniform, type, {x})};
    default: return reinterpret(b, intrinsic, arguments, result);
  }
}

}  // namespace shlc::lower
