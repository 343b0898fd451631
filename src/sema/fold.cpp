#include "sema/fold.h"

#include <cmath>

namespace shlc {
namespace {

// Wraps an integer, or rounds a float, to its type.
uint64_t narrow(Scalar scalar, uint64_t constant) { return fromMemoryBits(scalar, toMemoryBits(scalar, constant)); }

template <class T>
std::optional<uint64_t> compare(Intrinsic operation, T a, T b) {
  switch (operation) {
    case Intrinsic::Equal: return a == b;
    case Intrinsic::NotEqual: return a != b;
    case Intrinsic::Less: return a < b;
    case Intrinsic::LessEqual: return a <= b;
    case Intrinsic::Greater: return a > b;
    case Intrinsic::GreaterEqual: return a >= b;
    default: return std::nullopt;
  }
}

std::optional<double> floatingResult(Intrinsic operation, double a, double b) {
  switch (operation) {
    case Intrinsic::Negate: return -a;
    case Intrinsic::Add: return a + b;
    case Intrinsic::Subtract: return a - b;
    case Intrinsic::Multiply: return a * b;
    case Intrinsic::Divide: return a / b;
    case Intrinsic::Remainder: return std::fmod(a, b);
    case Intrinsic::Abs: return std::fabs(a);
    case Intrinsic::Min: return std::fmin(a, b);
    case Intrinsic::Max: return std::fmax(a, b);
    case Intrinsic::Floor: return std::floor(a);
    case Intrinsic::Ceil: return std::ceil(a);
    case Intrinsic::Round: return std::nearbyint(a);
    case Intrinsic::Trunc: return std::trunc(a);
    case Intrinsic::Sqrt: return std::sqrt(a);
    default: return std::nullopt;
  }
}

uint64_t divide(Scalar scalar, uint64_t a, uint64_t b) {
  if (!isSigned(scalar)) return a / b;
  return int64_t(b) == -1 ? 0 - a : uint64_t(int64_t(a) / int64_t(b));
}

std::optional<uint64_t> integerResult(Intrinsic operation, Scalar scalar, uint64_t a, uint64_t b) {
  const bool less = isSigned(scalar) ? int64_t(a) < int64_t(b) : a < b;
  const uint64_t count = b & (bitWidth(scalar) - 1);
  switch (operation) {
    case Intrinsic::Negate: return 0 - a;
    case Intrinsic::Not: return scalar == Scalar::Bool ? a ^ 1 : ~a;
    case Intrinsic::Add: return a + b;
    case Intrinsic::Subtract: return a - b;
    case Intrinsic::Multiply: return a * b;
    case Intrinsic::Divide: return b == 0 ? ~uint64_t(0) : divide(scalar, a, b);
    case Intrinsic::Remainder: return b == 0 ? ~uint64_t(0) : a - divide(scalar, a, b) * b;
    case Intrinsic::ShiftLeft: return a << count;
    case Intrinsic::ShiftRight: return isSigned(scalar) ? uint64_t(int64_t(a) >> count) : a >> count;
    case Intrinsic::And: return a & b;
    case Intrinsic::Or: return a | b;
    case Intrinsic::Xor: return a ^ b;
    case Intrinsic::Abs: return isSigned(scalar) && int64_t(a) < 0 ? 0 - a : a;
    case Intrinsic::Min: return less ? a : b;
    case Intrinsic::Max: return less ? b : a;
    default: return std::nullopt;
  }
}

uint64_t saturate(double value, Scalar integer) {
  if (std::isnan(value)) return 0;
  if (value >= double(largest(integer))) return largest(integer);
  if (value <= double(int64_t(smallest(integer)))) return smallest(integer);
  return isSigned(integer) ? uint64_t(int64_t(value)) : uint64_t(value);
}

}  // namespace

std::optional<uint64_t> fold(Intrinsic operation, Scalar scalar, uint64_t a, uint64_t b) {
  if (isFloating(scalar)) {
    const auto x = std::bit_cast<double>(a);
    const auto y = std::bit_cast<double>(b);
    if (const auto result = floatingResult(operation, x, y)) return narrow(scalar, floatConstant(*result));
    return compare(operation, x, y);
  }
  if (const auto result = integerResult(operation, scalar, a, b)) return narrow(scalar, *result);
  return isSigned(scalar) ? compare(operation, int64_t(a), int64_t(b)) : compare(operation, a, b);
}

uint64_t convertConstant(Scalar from, Scalar to, uint64_t constant) {
  if (isFloating(from)) {
    const auto value = std::bit_cast<double>(constant);
    if (to == Scalar::Bool) return value != 0 ? 1 : 0;
    return isFloating(to) ? narrow(to, constant) : saturate(value, to);
  }
  if (to == Scalar::Bool) return constant != 0 ? 1 : 0;
  if (!isFloating(to)) return narrow(to, constant);
  // Going through a double would round a 64-bit integer twice.
  if (bitWidth(to) == 32) return floatConstant(isSigned(from) ? float(int64_t(constant)) : float(constant));
  return narrow(to, floatConstant(isSigned(from) ? double(int64_t(constant)) : double(constant)));
}

}  // namespace shlc
