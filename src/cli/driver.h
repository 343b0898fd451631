// Runs a command's jobs, in parallel where there are several.
#pragma once

#include "cli/command_line.h"

namespace shlc::cli {

// Whether every job succeeded. One that fails does not stop the others.
bool run(const Command& command);

}  // namespace shlc::cli
