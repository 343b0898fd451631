#include "cli/formats.h"

#include <fmt/core.h>

namespace shlc::cli {

std::string formatWords(std::span<const uint32_t> words, WordFormat format) {
  if (format == WordFormat::Binary) return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
  std::string list;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i != 0) list += i % 4 == 0 ? ",\n" : ",";
    list += fmt::format("{:#010x}", words[i]);
  }
  return format == WordFormat::Initializer ? '{' + list + "}\n" : list + '\n';
}

std::string escapeForMake(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string formatRule(std::string_view target, std::span<const std::string_view> files) {
  std::string rule = fmt::format("{}:", target);
  for (const std::string_view file : files) rule += ' ' + escapeForMake(file);
  return rule + '\n';
}

}  // namespace shlc::cli
