// Any words at all, valid SPIR-V or not, must get an answer from the safety verifier.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include "verify/verify.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t mostSize);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
  // The host's promise can only make more modules safe.
  const bool refused = shlc::verify::verify(words).has_value();
  if (!refused && shlc::verify::verify(words, {.robustResources = true})) std::abort();
  return 0;
}

// Most changes to bytes stop a module in the decoder. Copying a word over a near one mostly changes an id to another.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t mostSize, unsigned seed) {
  std::minstd_rand random(seed);
  const size_t count = size / sizeof(uint32_t);
  if (count == 0 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, mostSize);
  const size_t from = random() % count;
  const size_t to = (from + count + random() % 64 - 32) % count;
  std::memmove(data + to * sizeof(uint32_t), data + from * sizeof(uint32_t), sizeof(uint32_t));
  return size;
}
