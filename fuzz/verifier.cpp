// Any words at all, valid SPIR-V or not, must get an answer from the safety verifier.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "verify/verify.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
  // The host's promise can only make more modules safe.
  const bool refused = shlc::verify::verify(words).has_value();
  if (!refused && shlc::verify::verify(words, {.robustResources = true})) std::abort();
  return 0;
}
