// Breaks the checks in a module that shlc made, one at a time. It shares no code with the verifier, and judges for
// itself which checks are needed: those on a value that comes from memory or a caller, and that nothing else tests.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace shlc::test {

inline constexpr size_t kMutantKinds = 20;

struct Mutant {
  std::string_view kind;
  uint32_t changedId;  // The check's result, or the variable or block that it concerns.
  std::span<const uint32_t> words;
};

// The module must not have been compiled with -frobust-resources.
void forEachMutant(std::span<const uint32_t> words, const std::function<void(const Mutant&)>& visit);

}  // namespace shlc::test
