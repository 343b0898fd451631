// Finds where a run of characters ends, sixteen at a time where the processor can. The text must be padded as a
// SourceText is: every search stops at a zero byte, and may read a block past it.
#pragma once

#include <bit>
#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace shlc {

// The first character for which `stops` holds. It is written with comparisons, `&` and `|` alone, so that it can be
// given a block of characters as well as one.
template <class Stops>
[[gnu::always_inline]] inline const char* findFirst(const char* at, Stops stops) {
#if defined(__SSE2__)
  using Block = int8_t __attribute__((vector_size(16)));
  for (;; at += sizeof(Block)) {
    const auto block = Block(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at)));
    if (const int found = _mm_movemask_epi8(__m128i(stops(block)))) return at + std::countr_zero(unsigned(found));
  }
#else
  while (!stops(int8_t(*at))) ++at;
  return at;
#endif
}

template <char... Wanted>
const char* findAny(const char* at) {
  return findFirst(at, [](auto c) { return ((c == 0) | ... | (c == Wanted)); });
}

inline const char* skipIndentation(const char* at) {
  return findFirst(at, [](auto c) { return (c != ' ') & (c != '\t') & (c != '\n') & (c != '\r'); });
}

[[gnu::always_inline]] inline const char* skipNameCharacters(const char* at) {
  return findFirst(at, [](auto c) {
    const auto lower = c | 0x20;
    return ((lower < 'a') | (lower > 'z')) & ((c < '0') | (c > '9')) & (c != '_') & (c != '$');
  });
}

}  // namespace shlc
