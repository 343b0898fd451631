// Finds where a run of characters ends, sixteen at a time where the processor can. The text must be padded as a
// SourceText is: every search stops at a zero byte, and may read a block past it.
#pragma once

#include <bit>
#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace shlc {

// The first character for which `test` gives `Wanted`. It is written with comparisons and bitwise operators alone, so
// that it can be given a block of characters as well as one.
template <bool Wanted, class Test>
[[gnu::always_inline]] inline const char* findFirst(const char* at, Test test) {
#if defined(__SSE2__)
  using Block = int8_t __attribute__((vector_size(16)));
  for (;; at += sizeof(Block)) {
    const auto block = Block(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at)));
    const auto found = unsigned(_mm_movemask_epi8(__m128i(test(block)))) ^ (Wanted ? 0 : 0xffffU);
    if (found != 0) return at + unsigned(std::countr_zero(found));
  }
#else
  while (bool(test(int8_t(*at))) != Wanted) ++at;
  return at;
#endif
}

template <char... Wanted>
[[gnu::always_inline]] inline const char* findAny(const char* at) {
  return findFirst<true>(at, [](auto c) { return ((c == 0) | ... | (c == Wanted)); });
}

template <char... Skipped>
[[gnu::always_inline]] inline const char* skipAny(const char* at) {
  return findFirst<false>(at, [](auto c) { return (... | (c == Skipped)); });
}

// SSE2 has `>`, but not `>=`.
template <char First, char Last>
auto isBetween(auto c) {
  return (c > First - 1) ^ (c > Last);
}

// The sets are disjoint, and GCC makes shorter code of `^` than of `|`.
[[gnu::always_inline]] inline const char* skipNameCharacters(const char* at) {
  return findFirst<false>(
      at, [](auto c) { return isBetween<'a', 'z'>(c | 0x20) ^ isBetween<'0', '9'>(c) ^ (c == '_') ^ (c == '$'); });
}

}  // namespace shlc
