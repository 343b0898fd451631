// One compile: from input files to an output file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command_line.h"

namespace shlc::cli {

// Throws Failure.
std::vector<Source> readSources(std::span<const Input> inputs);

// Compiles the inputs' sources into one module. Throws Failure.
Result compileSources(Compiler& compiler, const Command& command, std::span<const Input> inputs,
                      std::span<const Source> sources);

// What a job leaves for the standard streams, which are written in the order of the files.
struct JobReport {
  std::optional<Result> result;  // Unset if nothing was compiled.
  std::string failure;           // What went wrong outside the compiler.
  std::string output;
};

// Compiles the inputs and writes the files that the command asks for.
JobReport runJob(Compiler& compiler, const Command& command, std::span<const Input> inputs);

// Every file that the job whose last input is `input` writes.
std::vector<std::string> writtenPaths(const Command& command, const Input& input);

}  // namespace shlc::cli
