// What the command writes as JSON. docs/command.md describes the fields.
#pragma once

#include <span>
#include <string>

#include "cli/job.h"

namespace shlc::cli {

// Throws Failure if the types are too large to spell out.
std::string reflectionJson(std::span<const shlc_entry_point> entryPoints);

std::string diagnosticsJson(std::span<const JobReport> reports);

}  // namespace shlc::cli
