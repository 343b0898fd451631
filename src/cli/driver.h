// Runs a command's jobs, in parallel where there are several.
#pragma once

#include "cli/command_line.h"
#include "cli/reporter.h"

namespace shlc::cli {

// A job that fails does not stop the others. Throws Failure.
void run(const Command& command, Reporter& reporter);

}  // namespace shlc::cli
