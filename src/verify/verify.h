// The safety verifier. It reads only SPIR-V and shares no logic with the compiler, so that a host need not trust the
// compiler. docs/safety.md says what it proves and what it assumes.
//
//   module        decodes the words, and refuses whatever is not on its lists
//   flow          finds a function's blocks and their dominators
//   terms         names each scalar, so that equal names mean equal values
//   meaning       gives each instruction its terms
//   facts         knows an interval for each term, and proves conditions
//   hazards       states what each instruction needs to be safe
//   loops         bounds induction variables, and proves that loops end
//   group_memory  finds the variables that an entry point fills before it reads any
//   bindings      refuses resources that share a binding but need different descriptors
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace shlc::verify {

struct Options {
  // The host promises robustBufferAccess2 and robustImageAccess2.
  bool robustResources = false;
};

struct Refusal {
  uint32_t word;        // Where the instruction starts.
  std::string message;  // Names the instruction, and what could not be proved of it.
};

// Returns nothing if the module is safe. That holds only for a module that spirv-val accepts for Vulkan, though any
// words at all may be passed. Throws nothing but std::bad_alloc.
std::optional<Refusal> verify(std::span<const uint32_t> words, const Options& options = {});

}  // namespace shlc::verify
