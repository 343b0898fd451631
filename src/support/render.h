// Diagnostics as text for a terminal or a log.
#pragma once

#include <string>

#include "support/diagnostics.h"

namespace shlc {

// Appends `file:line:column: error: message`, the source line with the range marked, and the same for each note.
// The result is valid UTF-8, and holds no control character but its newlines and, with `color`, ANSI colours.
void render(std::string& out, const Diagnostic& diagnostic, bool color);

}  // namespace shlc
