#include "cli/job.h"

#include <filesystem>

#include "cli/failure.h"
#include "cli/files.h"
#include "cli/formats.h"
#include "cli/include_search.h"
#include "cli/json.h"
#include "cli/stages.h"

namespace shlc::cli {
namespace {

// As in glslc, a module goes to the current folder, and keeps only an extension that names a stage.
std::string moduleName(const Command& command, const Input& input) {
  std::filesystem::path name = std::filesystem::path(input.path).filename();
  if (!isStageExtension(name.extension().string())) name.replace_extension();
  return name.string() + (command.output == SHLC_OUTPUT_ASSEMBLY ? ".spvasm" : ".spv");
}

std::string outputPath(const Command& command, const Input& input) {
  if (!command.outputPath.empty()) return command.outputPath;
  if (command.output == SHLC_OUTPUT_PREPROCESSED || command.output == SHLC_OUTPUT_IR) return "-";
  return command.separately ? moduleName(command, input) : "a.spv";
}

// The file that a dependency rule is about.
std::string ruleSubject(const Command& command, const Input& input) {
  const bool named = !command.outputPath.empty() && command.outputPath != "-";
  return named && command.dependencies == Dependencies::Beside ? command.outputPath : moduleName(command, input);
}

std::string rulePath(const Command& command, const Input& input) {
  if (!command.dependencyPath.empty()) return command.dependencyPath;
  return command.dependencies == Dependencies::Beside ? ruleSubject(command, input) + ".d" : outputPath(command, input);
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

  const Input& last = inputs.back();
  const std::string target =
      command.dependencyTarget.empty() ? escapeForMake(ruleSubject(command, last)) : command.dependencyTarget;
  deliver(rulePath(command, last), formatRule(target, files), report);
}

void compile(Compiler& compiler, const Command& command, std::span<const Input> inputs, JobReport& report) {
  const Result& result = report.result.emplace(compileSources(compiler, command, inputs, readSources(inputs)));
  if (result.status() == SHLC_ERROR_MEMORY) throw std::bad_alloc();
  if (!result) return;

  // The module comes last, so that a build which finds it new finds the rest new too.
  if (!command.reflectionPath.empty()) deliver(command.reflectionPath, reflectionJson(result.entryPoints()), report);
  if (command.dependencies != Dependencies::None) deliverDependencies(command, inputs, result, report);
  if (command.dependencies == Dependencies::Only) return;
  const bool isText = command.output != SHLC_OUTPUT_SPIRV;
  deliver(outputPath(command, inputs.back()),
          isText ? std::string(result.text()) : formatWords(result.words(), command.wordFormat), report);
}

void verify(Compiler& compiler, const Command& command, std::span<const Input> inputs, JobReport& /*report*/) {
  const std::string& path = inputs.back().path;
  const Result result = compiler.verify(readWords(path), command.options);
  if (result.status() == SHLC_ERROR_MEMORY) throw std::bad_alloc();
  if (!result) throw Failure("{}: {}", path, result.diagnostics().front().message);
}

}  // namespace

std::vector<std::string> writtenPaths(const Command& command, const Input& input) {
  std::vector<std::string> paths;
  if (command.verify) return paths;
  if (command.dependencies != Dependencies::Only) paths.push_back(outputPath(command, input));
  if (command.dependencies != Dependencies::None) paths.push_back(rulePath(command, input));
  if (!command.reflectionPath.empty()) paths.push_back(command.reflectionPath);
  return paths;
}

std::vector<Source> readSources(std::span<const Input> inputs) {
  std::vector<Source> sources;
  for (const Input& input : inputs) {
    sources.push_back({input.path == "-" ? "<stdin>" : input.path, readText(input.path)});
  }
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
    (command.verify ? verify : compile)(compiler, command, inputs, report);
  } catch (const std::exception& error) {
    report.failure = describe(error);
  }
  return report;
}

}  // namespace shlc::cli
