// The door to src/sema.
#pragma once

#include "parser/syntax.h"
#include "sema/program.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc::sema {

// Checks `declarations`, a List in `program.syntax`, against what the program already holds, and adds them to it
// with every instance of a generic that they need.
void check(Program& program, SyntaxId declarations, const LanguageOptions& options, Diagnostics& diagnostics);

}  // namespace shlc::sema
