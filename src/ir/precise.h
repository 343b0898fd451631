#pragma once

#include <vector>

#include "ir/module.h"

namespace shlc::ir {

// Gives InstFlag::Precise to the floating arithmetic that `values` come from: through operands, through the variables
// of one invocation, into the functions that are called, and out to their callers' arguments.
void markPrecise(Module& module, std::vector<Value> values);

}  // namespace shlc::ir
