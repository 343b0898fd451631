// Finds what may differ between the invocations of a group or a draw, in a module that has been swept.
//
// - A group barrier that only some of them may reach is an error.
// - A derivative that only some may reach is a warning, or an error in Logical Mode.
// - An Address that may pick different resources from an array gets InstFlag::NonUniform.
// - A trapped invocation does not leave a loop early if a barrier depends on what the loop computes.
#pragma once

#include "ir/divergence.h"
#include "ir/module.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc::ir {

// Keeps its memory for the next module.
class UniformityChecker {
 public:
  void check(Module& module, const SyntaxTree& syntax, bool logicalMode, Diagnostics& diagnostics);

 private:
  void settleTrapExits(Module& module);

  DivergenceAnalysis analysis_;
};

}  // namespace shlc::ir
