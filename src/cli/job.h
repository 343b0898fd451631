// One compile: from input files to an output file.
#pragma once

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
  bool succeeded = false;
  std::string output;
  std::string log;
};

// Compiles the inputs and writes the files that the command asks for.
JobReport runJob(Compiler& compiler, const Command& command, std::span<const Input> inputs);

// Where the output goes of the job whose last input is `input`.
std::string outputPath(const Command& command, const Input& input);

}  // namespace shlc::cli
