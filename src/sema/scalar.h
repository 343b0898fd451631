#pragma once

#include <cstdint>

namespace shlc {

// In rising rank: mixed arithmetic takes the later one.
enum class Scalar : uint8_t {
  Bool,
  Int16,
  Uint16,
  Min16Int,
  Min16Uint,
  Int,
  Uint,
  Int64,
  Uint64,
  Float16,
  Min16Float,
  Half,
  Float,
  Double,
};
inline constexpr uint32_t kScalarCount = uint32_t(Scalar::Double) + 1;

constexpr bool isFloating(Scalar scalar) { return scalar >= Scalar::Float16; }
constexpr bool isInteger(Scalar scalar) { return scalar != Scalar::Bool && !isFloating(scalar); }
constexpr bool isSigned(Scalar scalar) { return isInteger(scalar) && uint8_t(scalar) % 2 == 1; }
constexpr bool isUnsigned(Scalar scalar) { return isInteger(scalar) && !isSigned(scalar); }
constexpr Scalar toUnsigned(Scalar integer) { return isSigned(integer) ? Scalar(uint8_t(integer) + 1) : integer; }

// Without 16-bit types, `half` and the minimum-precision types overload apart from the 32-bit ones but run as them.
// The IR holds only the results of this.
constexpr Scalar representation(Scalar scalar) {
  switch (scalar) {
    case Scalar::Min16Int: return Scalar::Int;
    case Scalar::Min16Uint: return Scalar::Uint;
    case Scalar::Min16Float:
    case Scalar::Half: return Scalar::Float;
    default: return scalar;
  }
}

// A bool takes 32 bits in a buffer.
constexpr uint32_t bitWidth(Scalar scalar) {
  switch (scalar) {
    case Scalar::Int16:
    case Scalar::Uint16:
    case Scalar::Float16: return 16;
    case Scalar::Int64:
    case Scalar::Uint64:
    case Scalar::Double: return 64;
    default: return 32;
  }
}

// The limits of an integer type, as constants of it.
constexpr uint64_t largest(Scalar integer) {
  return ~uint64_t(0) >> (64 - bitWidth(integer) + (isSigned(integer) ? 1 : 0));
}
constexpr uint64_t smallest(Scalar integer) { return isSigned(integer) ? ~largest(integer) : 0; }

// Constants are held in 64 bits: a bool as 0 or 1, an integer extended by its own sign, and a float of any width as
// the bits of the double that equals it. This gives the bits that memory would hold, and the next undoes it.
uint64_t toMemoryBits(Scalar scalar, uint64_t constant);
uint64_t fromMemoryBits(Scalar scalar, uint64_t bits);

}  // namespace shlc
