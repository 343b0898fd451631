// Holds a swept module to what WebGPU allows with no optional feature. A device's limits are left to the host.
#pragma once

#include "ir/module.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc::reflect {

// Reports the first use of each thing beyond that. Narrows each storage texture's access to what is used, and respells
// the few operations that WGSL has only in another form.
void fitToWebGpu(ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics);

}  // namespace shlc::reflect
