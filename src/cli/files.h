// Reading and writing whole files, where "-" names a standard stream. Each throws Failure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shlc::cli {

// Converts UTF-16 that starts with a byte-order mark to UTF-8.
std::string readText(const std::string& path);

std::vector<uint32_t> readWords(const std::string& path);

// A regular file is replaced all at once or not at all, through any symbolic links. A device or a pipe is written to.
void writeFile(const std::string& path, std::string_view bytes);

}  // namespace shlc::cli
