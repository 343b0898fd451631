#include "lexer/number.h"

#include <bit>
#include <charconv>
#include <limits>

namespace shlc {
namespace {

using Suffix = Number::Suffix;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr char lower(char c) { return char(c | 0x20); }

// 16 or more for a character that is not a digit.
constexpr uint32_t digitValue(char c) {
  if (c >= '0' && c <= '9') return uint32_t(c - '0');
  return lower(c) >= 'a' ? uint32_t(lower(c) - 'a' + 10) : 16;
}

// Takes digits from the front of `text`. Gives nothing if there are none, or too many for 64 bits.
std::optional<uint64_t> takeDigits(std::string_view& text, uint32_t base) {
  uint64_t value = 0;
  size_t count = 0;
  bool overflow = false;
  for (; count < text.size() && digitValue(text[count]) < base; ++count) {
    overflow |= __builtin_mul_overflow(value, base, &value);
    overflow |= __builtin_add_overflow(value, digitValue(text[count]), &value);
  }
  text.remove_prefix(count);
  return count == 0 || overflow ? std::nullopt : std::optional(value);
}

std::optional<Number> integer(std::optional<uint64_t> value, std::string_view suffix) {
  const auto take = [&suffix](char letter) {
    const bool found = !suffix.empty() && lower(suffix[0]) == letter;
    if (found) suffix.remove_prefix(1);
    return found;
  };
  bool isUnsigned = take('u');
  const bool isLong = take('l');
  if (isLong) take('l');
  if (!isUnsigned) isUnsigned = take('u');
  if (!value || !suffix.empty()) return std::nullopt;
  if (isLong) return Number{false, isUnsigned ? Suffix::UnsignedLong : Suffix::Long, *value};
  return Number{false, isUnsigned ? Suffix::Unsigned : Suffix::None, *value};
}

std::optional<Number> floating(double value, std::string_view suffix) {
  const auto bits = std::bit_cast<uint64_t>(value);
  if (suffix.empty()) return Number{true, Suffix::None, bits};
  if (suffix == "lf" || suffix == "LF") return Number{true, Suffix::Double, bits};
  if (suffix.size() > 1) return std::nullopt;
  switch (lower(suffix[0])) {
    case 'f': return Number{true, Suffix::Float, bits};
    case 'h': return Number{true, Suffix::Half, bits};
    case 'l': return Number{true, Suffix::Double, bits};
    default: return std::nullopt;
  }
}

// Whether a number that a double cannot hold is too large for it, rather than too small.
bool isHuge(std::string_view text) {
  const size_t exponent = text.find_first_of("pP") != text.npos ? text.find_first_of("pP") : text.find_first_of("eE");
  if (exponent != text.npos) return text[exponent + 1] != '-';
  return text.find_first_not_of('0') < text.find('.');
}

std::optional<Number> readFloating(std::string_view text, std::chars_format format) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  if (error == std::errc::invalid_argument) return std::nullopt;
  const auto length = size_t(end - text.data());
  if (error == std::errc::result_out_of_range) value = isHuge(text.substr(0, length)) ? kInfinity : 0;
  if (text.substr(length).starts_with("#INF")) return floating(kInfinity, text.substr(length + 4));
  return floating(value, text.substr(length));
}

std::optional<uint64_t> takeEscape(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv\\'\"?";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"?";
  const char letter = text[0];
  if (digitValue(letter) < 8) return takeDigits(text, 8);
  text.remove_prefix(1);
  if (letter == 'x') return takeDigits(text, 16);
  const size_t index = kLetters.find(letter);
  return index == kLetters.npos ? std::nullopt : std::optional<uint64_t>(kMeanings[index]);
}

std::optional<Number> readCharacter(std::string_view text) {
  text = text.substr(1, text.size() - 2);
  if (text.empty()) return std::nullopt;
  std::optional<uint64_t> value = uint8_t(text[0]);
  text.remove_prefix(1);
  if (value == uint64_t('\\') && !text.empty()) value = takeEscape(text);
  return text.empty() && value < 256U ? integer(value, "") : std::nullopt;
}

}  // namespace

std::optional<Number> readNumber(std::string_view text) {
  if (text.starts_with('\'')) return readCharacter(text);
  if (text.size() > 2 && text[0] == '0' && (lower(text[1]) == 'x' || lower(text[1]) == 'b')) {
    const bool hexadecimal = lower(text[1]) == 'x';
    text.remove_prefix(2);
    if (hexadecimal && text.find_first_of("pP") != text.npos) return readFloating(text, std::chars_format::hex);
    const std::optional<uint64_t> value = takeDigits(text, hexadecimal ? 16 : 2);
    return integer(value, text);
  }

  std::string_view rest = text;
  std::optional<uint64_t> value = takeDigits(rest, 10);
  // As in DXC, `1f` and `1h` are floating.
  const char next = rest.empty() ? 'u' : lower(rest[0]);
  if (next != 'u' && next != 'l') return readFloating(text, std::chars_format::general);
  if (text.starts_with('0')) {
    rest = text;
    value = takeDigits(rest, 8);
  }
  return integer(value, rest);
}

}  // namespace shlc
