#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shlc::test {

// The pieces between any of `separators`, empty ones left out.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t");

// Each line without its newline, empty ones too.
std::vector<std::string_view> lines(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace shlc::test
