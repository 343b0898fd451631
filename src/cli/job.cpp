#include "cli/job.h"

#include <filesystem>

#include "cli/failure.h"
#include "cli/files.h"
#include "cli/formats.h"
#include "cli/include_search.h"
#include "cli/stages.h"

namespace shlc::cli {
namespace {

// As in glslc, a module goes to the current folder, and keeps only an extension that names a stage.
std::string moduleName(const Command& command, const Input& input) {
  std::filesystem::path name = std::filesystem::path(input.path).filename();
  if (!isStageExtension(name.extension().string())) name.replace_extension();
  return name.string() + (command.output == SHLC_OUTPUT_ASSEMBLY ? ".spvasm" : ".spv");
}

void deliver(const std::string& path, const std::string& bytes, JobReport& report) {
  if (path == "-") {
    report.output += bytes;
  } else {
    writeFile(path, bytes);
  }
}

void deliverDependencies(const Command& command, std::span<const Input> inputs, const Result& result,
                         JobReport& report) {
  std::vector<std::string_view> files;
  for (const Input& input : inputs) {
    if (input.path != "-") files.emplace_back(input.path);
  }
  for (const std::string_view file : result.includedFiles()) files.push_back(file);

  const bool beside = command.dependencies == Dependencies::Beside;
  const bool named = beside && !command.outputPath.empty() && command.outputPath != "-";
  const std::string module = named ? command.outputPath : moduleName(command, inputs.back());
  const std::string target = command.dependencyTarget.empty() ? escapeForMake(module) : command.dependencyTarget;
  std::string path = command.dependencyPath;
  if (path.empty()) path = beside ? module + ".d" : outputPath(command, inputs.back());
  deliver(path, formatRule(target, files), report);
}

}  // namespace

std::string outputPath(const Command& command, const Input& input) {
  if (!command.outputPath.empty()) return command.outputPath;
  if (command.output == SHLC_OUTPUT_PREPROCESSED || command.output == SHLC_OUTPUT_IR) return "-";
  return command.separately ? moduleName(command, input) : "a.spv";
}

std::vector<Source> readSources(std::span<const Input> inputs) {
  std::vector<Source> sources;
  for (const Input& input : inputs)
    sources.push_back({input.path == "-" ? "<stdin>" : input.path, readText(input.path)});
  return sources;
}

Result compileSources(Compiler& compiler, const Command& command, std::span<const Input> inputs,
                      std::span<const Source> sources) {
  // Flags last until they are replaced, so the last input has the last word.
  const Input& last = inputs.back();
  Options options = command.options;
  options.stage(last.stage).entryPoint(last.entryPoint);
  for (const Input& input : inputs) {
    const shlc_stage named = last.stage == SHLC_STAGE_ANY ? stageOfFile(input.path) : SHLC_STAGE_ANY;
    if (named != SHLC_STAGE_ANY) options.fallbackStage(named);
  }
  return compiler.compileAll(sources, options, IncludeSearch(command.includeFolders));
}

JobReport runJob(Compiler& compiler, const Command& command, std::span<const Input> inputs) {
  JobReport report;
  try {
    const Result result = compileSources(compiler, command, inputs, readSources(inputs));
    report.log = result.log();
    if (result.status() == SHLC_ERROR_MEMORY) throw std::bad_alloc();
    if (!result) return report;

    if (command.dependencies != Dependencies::None) deliverDependencies(command, inputs, result, report);
    if (command.dependencies != Dependencies::Only) {
      const bool isText = command.output != SHLC_OUTPUT_SPIRV;
      deliver(outputPath(command, inputs.back()),
              isText ? std::string(result.text()) : formatWords(result.words(), command.wordFormat), report);
    }
    report.succeeded = true;
  } catch (const std::exception& error) {
    report.log += describe(error);
  }
  return report;
}

}  // namespace shlc::cli
