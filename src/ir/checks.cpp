#include "ir/checks.h"

#include <cmath>

#include "ir/queries.h"
#include "sema/fold.h"

namespace shlc::ir {
namespace {

// Whether `value` is constant and `test` holds for the position of each component.
template <class Test>
bool holdsForConstant(const Builder& b, Value value, const Test& test) {
  if (!isLiteral(b[value].op)) return false;
  for (uint32_t i = 0; i < sizeOf(b.typeOf(value)); ++i) {
    if (!test(b.constantOf(value, i).value_or(0), i)) return false;
  }
  return true;
}

bool areOrderedConstants(const Builder& b, Intrinsic order, Value low, Value high) {
  return isLiteral(b[low].op) && holdsForConstant(b, high, [&](uint64_t bits, uint32_t i) {
           return fold(order, scalarOf(b.typeOf(low)), b.constantOf(low, i).value_or(0), bits) == 1;
         });
}

// The divisor is not zero, and the quotient does not overflow.
Value divideSafely(Builder& b, Op op, Value dividend, Value divisor) {
  if (op == Op::Divide || !isSigned(scalarOf(b.typeOf(dividend)))) return b.binary(op, dividend, divisor);
  // Vulkan leaves a signed remainder undefined for negative operands.
  return b.binary(Op::Subtract, dividend, b.binary(Op::Multiply, b.binary(Op::Divide, dividend, divisor), divisor));
}

Value saturateToInteger(Builder& b, Value value, Scalar to) {
  if (scalarOf(b.typeOf(value)) == Scalar::Float16) value = b.convert(value, Scalar::Float);
  const TypeId from = b.typeOf(value);
  const TypeId type = withScalar(from, to);
  const int digits = scalarOf(from) == Scalar::Double ? 53 : 24;
  const int bits = int(bitWidth(to)) - (isSigned(to) ? 1 : 0);

  // The highest float that fits may be less than the highest integer.
  const Value low = b.number(from, isSigned(to) ? -std::ldexp(1, bits) : 0);
  const Value high = b.number(from, std::ldexp(1, bits) - std::ldexp(1, std::max(bits - digits, 0)));
  Value result = b.convert(b.compute(Op::OrderedClamp, from, {value, low, high}), to);
  if (bits > digits) {
    const Value isAbove = b.binary(Op::Greater, value, high);
    result = b.select(isAbove, b.constant(type, largest(to)), result);
  }
  if (!isSigned(to)) return result;  // The clamp has turned NaN into `low`.
  const Value isNan = b.unary(Op::IsNan, value);
  return b.select(isNan, b.zero(type), result);
}

}  // namespace

Value toIndex(Builder& b, Value integer) {
  if (bitWidth(scalarOf(b.typeOf(integer))) == 64) {
    integer = b.binary(Op::Min, b.convert(integer, Scalar::Uint64), UINT32_MAX);
  }
  return b.convert(integer, Scalar::Uint);
}

Value isBelow(Builder& b, Value index, uint32_t count) {
  return b.upperBound(index) < count ? b.boolean(true) : b.binary(Op::Less, index, count);
}

Value clampIndex(Builder& b, Value index, uint32_t count) {
  if (count == 1) return b.uint(0);
  return b.upperBound(index) < count ? index : b.binary(Op::Min, index, count - 1);
}

Value divide(Builder& b, Op op, Value dividend, Value divisor) {
  const TypeId type = b.typeOf(dividend);
  const Scalar scalar = scalarOf(type);
  if (isFloating(scalar)) return b.binary(op, dividend, divisor);
  const auto isHarmless = [&](uint64_t bits, uint32_t) {
    return bits != 0 && !(isSigned(scalar) && int64_t(bits) == -1);
  };
  if (holdsForConstant(b, divisor, isHarmless)) return divideSafely(b, op, dividend, divisor);

  const Value allSet = b.unary(Op::Not, b.zero(type));
  const Value byZero = b.binary(Op::Equal, divisor, 0);
  Value safe = Value::None;
  if (isSigned(scalar)) {
    const Value isSmallest = b.binary(Op::Equal, dividend, smallest(scalar));
    const Value overflows = b.binary(Op::And, isSmallest, b.binary(Op::Equal, divisor, allSet));
    const Value isBad = b.binary(Op::Or, byZero, overflows);
    safe = b.select(isBad, b.constant(type, 1), divisor);
  } else {
    safe = b.binary(Op::Max, divisor, 1);
  }
  return b.select(byZero, allSet, divideSafely(b, op, dividend, safe));
}

Value shift(Builder& b, Op op, Value value, Value count) {
  const uint32_t width = bitWidth(scalarOf(b.typeOf(value)));
  const bool fits = isScalar(b.typeOf(count)) && b.upperBound(count) < width;
  return b.binary(op, value, fits ? count : b.binary(Op::And, count, width - 1));
}

Value convertScalars(Builder& b, Value value, Scalar to) {
  const Scalar from = scalarOf(b.typeOf(value));
  if (from == to || isLiteral(b[value].op)) return b.convert(value, to);
  if (to == Scalar::Bool) return b.binary(Op::NotEqual, value, 0);
  if (from == Scalar::Bool) return b.orZero(value, b.number(withScalar(b.typeOf(value), to), 1));
  return isFloating(from) && isInteger(to) ? saturateToInteger(b, value, to) : b.convert(value, to);
}

Value clamp(Builder& b, Value value, Value low, Value high) {
  if (!isLiteral(b[value].op) && areOrderedConstants(b, Intrinsic::LessEqual, low, high)) {
    return b.compute(Op::OrderedClamp, b.typeOf(value), {value, low, high});
  }
  // Without the first step, a NaN would become `high`.
  if (isFloating(scalarOf(b.typeOf(value)))) value = b.binary(Op::Max, value, low);
  return b.binary(Op::Max, b.binary(Op::Min, value, high), low);
}

Value smoothStep(Builder& b, Value from, Value to, Value value) {
  const TypeId type = b.typeOf(value);
  if (areOrderedConstants(b, Intrinsic::Less, from, to)) {
    return b.compute(Op::OrderedSmoothStep, type, {from, to, value});
  }
  const Value gone = b.binary(Op::Subtract, value, from);
  const Value share = b.binary(Op::Divide, gone, b.binary(Op::Subtract, to, from));
  const Value zero = b.zero(type);
  const Value t = clamp(b, share, zero, b.number(type, 1));
  const Value twice = b.binary(Op::Add, t, t);
  const Value rest = b.binary(Op::Subtract, b.number(type, 3), twice);
  return b.binary(Op::Multiply, b.binary(Op::Multiply, t, t), rest);
}

}  // namespace shlc::ir
