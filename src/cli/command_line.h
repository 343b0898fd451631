// What the command was asked to do.
#pragma once

#include <shlc/shlc.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shlc::cli {

struct Input {
  std::string path;
  shlc_stage stage = SHLC_STAGE_ANY;  // From -fshader-stage, and not from its name.
  std::string entryPoint;
};

enum class WordFormat : uint8_t { Binary, Initializer, Numbers };
enum class Dependencies : uint8_t { None, Only, Beside };

struct Command {
  std::string answer;  // For --help or --version: all that there is to do is to print it.

  std::vector<Input> inputs;
  Options options;
  std::vector<std::string> includeFolders;
  std::optional<bool> color;  // Unset: on a terminal.
  bool jsonDiagnostics = false;

  bool verify = false;  // The inputs are SPIR-V, and there is no output.
  shlc_output output = SHLC_OUTPUT_SPIRV;
  bool separately = false;  // Each input has its own output, rather than all making one module.
  std::string outputPath;
  std::string reflectionPath;
  WordFormat wordFormat = WordFormat::Binary;
  unsigned jobs = 0;  // Zero: one for each processor.

  Dependencies dependencies = Dependencies::None;
  std::string dependencyPath;
  std::string dependencyTarget;
};

// The arguments do not start with the program's name. Throws Failure.
Command parseCommandLine(std::span<const std::string> arguments);

}  // namespace shlc::cli
