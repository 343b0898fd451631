#include "values.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <regex>
#include <stdexcept>

#include "text.h"

namespace shlc::test {
namespace {

using Match = Number::Match;

double fromHalf(uint64_t bits) {
  const int exponent = int(bits >> 10 & 31);
  const auto fraction = double(bits & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Halves are ordered as their bits are, and few enough to search.
uint64_t toHalf(double value) {
  if (std::isnan(value)) return 0x7E00;
  uint64_t bits = 0;
  while (bits < 0x7C00 && std::abs(value) > (fromHalf(bits) + fromHalf(bits + 1)) / 2) ++bits;
  if (std::isinf(value)) bits = 0x7C00;
  return std::signbit(value) ? bits | 0x8000 : bits;
}

double floatValue(uint64_t bits, size_t size) {
  if (size == 2) return fromHalf(bits);
  return size == 4 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
}

uint64_t floatBits(double value, size_t size) {
  if (size == 2) return toHalf(value);
  return size == 4 ? std::bit_cast<uint32_t>(float(value)) : std::bit_cast<uint64_t>(value);
}

uint64_t truncate(uint64_t bits, size_t size) { return size == 8 ? bits : bits & ((uint64_t(1) << size * 8) - 1); }

void appendWord(const std::string& word, Numbers& numbers) {
  static const std::regex form(
      R"((~?)(_|0x[0-9a-fA-F]+|-?\d+|(-?(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+|inf|nan)))([hl]?)(?:\.\.(-?\d+))?(?:\*(\d+))?)");
  enum Part : uint8_t { Tilde = 1, Digits, Floating, Width, Last, Count };
  std::smatch parts;
  if (!std::regex_match(word, parts, form) || (parts[Tilde] == "~" && !parts[Floating].matched)) {
    throw std::runtime_error(fmt::format("'{}' is not a number", word));
  }
  const std::string digits = parts[Digits];
  const size_t size = parts[Width] == "h" ? 2 : parts[Width] == "l" ? 8 : 4;

  Numbers once;
  if (digits == "_") {
    once.push_back({Match::Anything, false, size, 0});
  } else if (parts[Floating].matched) {
    const double value = std::strtod(digits.c_str(), nullptr);
    once.push_back({parts[Tilde] == "~" ? Match::Near : Match::Value, true, size, floatBits(value, size)});
  } else {
    uint64_t value = std::stoull(digits, nullptr, digits.starts_with("0x") ? 16 : 10);
    const uint64_t last = parts[Last].matched ? std::stoull(parts[Last]) : value;
    const int step = int64_t(last) < int64_t(value) ? -1 : 1;
    for (; value != last + step; value += step) once.push_back({Match::Bits, false, size, truncate(value, size)});
  }
  for (size_t count = parts[Count].matched ? std::stoul(parts[Count]) : 1; count > 0; --count) {
    numbers.insert(numbers.end(), once.begin(), once.end());
  }
}

bool matches(const Number& expected, uint64_t bits) {
  if (expected.match == Match::Anything || expected.bits == bits) return true;
  if (expected.match == Match::Bits) return false;
  const double wanted = floatValue(expected.bits, expected.size);
  const double actual = floatValue(bits, expected.size);
  if (!std::isfinite(wanted)) return std::isnan(wanted) && std::isnan(actual);
  const double tolerance = expected.match == Match::Near ? 2e-3 * std::max(std::abs(wanted), 0.5) : 0;
  return std::abs(wanted - actual) <= tolerance;
}

std::string show(uint64_t bits, const Number& like) {
  const size_t unused = 64 - like.size * 8;
  if (like.floating) return fmt::format("{:.9g} ({:#x})", floatValue(bits, like.size), bits);
  return fmt::format("{} ({:#x})", int64_t(bits << unused) >> unused, bits);
}

}  // namespace

Numbers parseNumbers(std::string_view text) {
  Numbers numbers;
  for (const std::string& word : split(text, " ,")) appendWord(word, numbers);
  return numbers;
}

Bytes pack(const Numbers& numbers) {
  Bytes bytes;
  for (const Number& number : numbers) {
    for (size_t i = 0; i < number.size; ++i) bytes.push_back(std::byte(number.bits >> i * 8));
  }
  return bytes;
}

std::string differences(const Numbers& expected, const Bytes& actual) {
  std::string found;
  size_t offset = 0;
  for (size_t index = 0; index < expected.size(); offset += expected[index++].size) {
    const Number& number = expected[index];
    if (offset + number.size > actual.size()) return found + fmt::format("value {} lies past the end\n", index);
    uint64_t bits = 0;
    std::memcpy(&bits, &actual[offset], number.size);
    if (!matches(number, bits)) {
      found += fmt::format("value {} is {}, not {}\n", index, show(bits, number), show(number.bits, number));
    }
  }
  return found;
}

}  // namespace shlc::test
