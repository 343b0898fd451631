// The door to src/lower.
#pragma once

#include "ir/module.h"
#include "sema/program.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc::lower {

// Fills `module` with the chosen entry points of a program that has no errors, and with all that they reach.
void lower(const sema::Program& program, const CodeOptions& options, Diagnostics& diagnostics, ir::Module& module);

}  // namespace shlc::lower
