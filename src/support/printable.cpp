#include "support/printable.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "support/utf8.h"

namespace shlc {
namespace {

struct CodeRange {
  char32_t first, last;
};

// Controls, and characters that hide or reorder text.
constexpr CodeRange kInvisible[] = {{0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},     {0x61c, 0x61c},
                                    {0x200b, 0x200f}, {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff}};
constexpr CodeRange kCombining[] = {{0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x20d0, 0x20ff},
                                    {0x3099, 0x309a}, {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}};
// East Asian scripts and emoji.
constexpr CodeRange kWide[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                               {0xf900, 0xfaff}, {0xfe30, 0xfe6f},   {0xff00, 0xff60},
                               {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

bool isIn(std::span<const CodeRange> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [code](CodeRange range) { return code >= range.first && code <= range.last; });
}

}  // namespace

size_t appendPrintable(std::string& out, std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) {
    if (text[0] >= ' ' && text[0] <= '~') {
      out += text[0];
      ++columns;
      text.remove_prefix(1);
      continue;
    }
    const auto [code, size, valid] = decodeUtf8(text);
    if (valid && !isIn(kInvisible, code)) {
      out += text.substr(0, size);
      columns += isIn(kCombining, code) ? 0 : isIn(kWide, code) ? 2 : 1;
    } else {
      const std::string escape =
          valid ? fmt::format("<U+{:04X}>", uint32_t(code)) : fmt::format("<{:02X}>", uint32_t(code));
      out += escape;
      columns += escape.size();
    }
    text.remove_prefix(size);
  }
  return columns;
}

}  // namespace shlc
