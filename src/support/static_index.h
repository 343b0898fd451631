#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace shlc {

// Text held in place rather than pointed to, so the loader has nothing to relocate in a table of them.
template <size_t Capacity>
class InlineText {
 public:
  constexpr InlineText() = default;
  template <size_t N>
  constexpr InlineText(const char (&text)[N]) : size_(N - 1) {  // NOLINT(google-explicit-constructor)
    static_assert(N - 1 <= Capacity);
    for (size_t i = 0; i + 1 < N; ++i) characters_[i] = text[i];
  }
  constexpr std::string_view view() const { return {characters_.data(), size_}; }

 private:
  std::array<char, Capacity> characters_{};
  uint8_t size_ = 0;
};

// A hash index, built by the C++ compiler, over a constant table whose rows have an InlineText `name`.
template <const auto& kRows>
class StaticIndex {
 public:
  // The first row of this name, or null.
  static constexpr const auto* find(std::string_view name) {
    const uint16_t row = name.empty() ? 0 : kSlots[slotFor(kSlots, name)];
    return row == 0 ? nullptr : &kRows[row - 1];
  }

 private:
  using Slots = std::array<uint16_t, std::bit_ceil(std::size(kRows) * 4)>;

  // A length and three characters tell these short, fixed names apart well enough.
  static constexpr size_t slotFor(const Slots& slots, std::string_view name) {
    size_t slot = name.size() * 131 + size_t(uint8_t(name.front())) * 31 + size_t(uint8_t(name.back())) * 7 +
                  size_t(uint8_t(name[name.size() / 2])) * 59;
    while (slots[slot %= slots.size()] != 0 && kRows[slots[slot] - 1].name.view() != name) ++slot;
    return slot;
  }

  static constexpr Slots kSlots = [] {
    Slots slots{};
    for (size_t row = std::size(kRows); row > 0; --row) {
      if (const auto name = kRows[row - 1].name.view(); !name.empty()) slots[slotFor(slots, name)] = uint16_t(row);
    }
    return slots;
  }();
};

}  // namespace shlc
