// The forms in which the command writes its results.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command_line.h"

namespace shlc::cli {

std::string formatWords(std::span<const uint32_t> words, WordFormat format);

// A path as make and ninja read it.
std::string escapeForMake(std::string_view path);

// `target` is written as it is, and the files are escaped.
std::string formatRule(std::string_view target, std::span<const std::string_view> files);

}  // namespace shlc::cli
