#pragma once

#include <algorithm>
#include <string_view>

namespace shlc {

// For ASCII, and whatever the locale.
constexpr char toLower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

constexpr bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, toLower, toLower);
}

}  // namespace shlc
