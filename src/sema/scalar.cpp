#include "sema/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace shlc {
namespace {

constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kHalfNan = 0x7e00;

uint64_t toHalfBits(double value) {
  const uint64_t sign = std::signbit(value) ? kHalfSign : 0;
  const double size = std::fabs(value);
  if (std::isnan(value)) return sign | kHalfNan;
  if (size >= 65520) return sign | kHalfInfinity;
  // A significand that rounds up to 2048 carries into the exponent, as it should.
  const int exponent = std::max(std::ilogb(size), -14);
  return sign | ((uint64_t(exponent + 14) << 10) + uint64_t(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

double fromHalfBits(uint64_t bits) {
  const int exponent = int(bits >> 10 & 31);
  const auto fraction = double(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits & kHalfSign) != 0 ? -size : size;
}

}  // namespace

uint64_t toMemoryBits(Scalar scalar, uint64_t constant) {
  const uint32_t width = bitWidth(scalar);
  if (width == 64) return constant;
  if (!isFloating(scalar)) return constant & ((uint64_t(1) << width) - 1);
  const auto value = std::bit_cast<double>(constant);
  return width == 16 ? toHalfBits(value) : std::bit_cast<uint32_t>(float(value));
}

uint64_t fromMemoryBits(Scalar scalar, uint64_t bits) {
  const uint32_t width = bitWidth(scalar);
  if (width == 64) return bits;
  if (isFloating(scalar)) {
    return std::bit_cast<uint64_t>(width == 16 ? fromHalfBits(bits) : double(std::bit_cast<float>(uint32_t(bits))));
  }
  const uint32_t unused = 64 - width;
  return isSigned(scalar) ? uint64_t(int64_t(bits << unused) >> unused) : bits << unused >> unused;
}

}  // namespace shlc
