#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace shlc {

struct Number {
  // `l` and `ll` both make an integer 64 bits wide, as in DXC; `l` and `lf` make a float a double.
  enum class Suffix : uint8_t { None, Unsigned, Long, UnsignedLong, Half, Float, Double };

  bool floating = false;
  Suffix suffix = Suffix::None;
  uint64_t bits = 0;  // The integer, or the bits of a double.
};

// Reads a Number or Character token. Gives nothing if it is malformed, or an integer that needs more than 64 bits.
std::optional<Number> readNumber(std::string_view text);

}  // namespace shlc
