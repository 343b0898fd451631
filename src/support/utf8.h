#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace shlc {

struct Utf8Character {
  char32_t code;  // The byte itself if it is not valid.
  uint8_t size;
  bool valid;
};

// The first character of a text that is not empty. A byte that starts no valid sequence is a character by itself.
constexpr Utf8Character decodeUtf8(std::string_view text) {
  const auto lead = uint8_t(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const Utf8Character invalid{lead, 1, false};
  const auto size = uint8_t(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & (0x7fU >> size);
  for (size_t i = 1; i < size; ++i) {
    if ((text[i] & 0xc0) != 0x80) return invalid;
    code = code << 6 | char32_t(text[i] & 0x3f);
  }
  const char32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least || code > 0x10ffff || surrogate ? invalid : Utf8Character{code, size, true};
}

}  // namespace shlc
