// spirv-val cannot be interrupted, and parts of it are quadratic or worse. So its work is estimated before it starts.
#pragma once

#include "ir/module.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc::spirv {

// Ends the compile if the estimate passes the limit `validationSteps`.
void limitValidation(const ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics);

}  // namespace shlc::spirv
