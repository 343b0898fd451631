// Lists of numbers as the files under run/ write them. See README.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu.h"

namespace shlc::test {

struct Number {
  enum class Match : uint8_t { Bits, Value, Near, Anything };

  Match match;
  bool floating;
  size_t size;
  uint64_t bits;
};
using Numbers = std::vector<Number>;

// Throws if a word is no number.
Numbers parseNumbers(std::string_view text);

Bytes pack(const Numbers& numbers);

// Describes each place where `actual` does not start with what is expected; empty if there is none.
std::string differences(const Numbers& expected, const Bytes& actual);

}  // namespace shlc::test
