#pragma once

#include <algorithm>
#include <string_view>

namespace shlc {

// For ASCII, and whatever the locale.
constexpr bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace shlc
