// The door to src/spirv: from IR that has been swept and checked for uniformity, to SPIR-V for Vulkan.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "ir/module.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc::spirv {

// Keeps its memory for the next module.
class Emitter {
 public:
  Emitter();
  ~Emitter();

  // Replaces `words`, and returns the target that they are for: `target`, unless the module needs a later one.
  // A module too large for SPIR-V or for the limits is reported through Diagnostics::exceed.
  Target emit(const ir::Module& module, const SyntaxTree& syntax, Target target, bool withDebugInfo,
              Diagnostics& diagnostics, std::vector<uint32_t>& words);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace shlc::spirv
