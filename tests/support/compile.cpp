#include "compile.h"

#include <algorithm>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/files.h"
#include "cli/job.h"
#include "text.h"

namespace shlc::test {

namespace fs = std::filesystem;

Result compile(const Source& source, std::string_view flags) {
  std::vector<std::string> arguments = split(flags);
  arguments.push_back(source.name);
  cli::Command command = cli::parseCommandLine(arguments);
  command.options.flag(SHLC_FLAG_VALIDATE_IR);

  std::vector<Source> sources = cli::readSources(std::span(command.inputs).first(command.inputs.size() - 1));
  sources.push_back(source);
  // Shared, so that every test is also one of reusing a compiler.
  static Compiler compiler;
  return cli::compileSources(compiler, command, command.inputs, sources);
}

std::vector<uint32_t> compileOrThrow(const Source& source, std::string_view flags) {
  const Result result = compile(source, flags);
  if (!result) throw std::runtime_error(std::string(result.log()));
  return {result.words().begin(), result.words().end()};
}

ShaderFile::ShaderFile(const fs::path& path)
    : previousFolder_(fs::current_path()), source_{path.filename(), cli::readText(path)} {
  fs::current_path(path.parent_path());
}

ShaderFile::~ShaderFile() { fs::current_path(previousFolder_); }

std::vector<std::string> ShaderFile::flagLines() const {
  constexpr std::string_view kPrefix = "// flags:";
  std::vector<std::string> found;
  for (const std::string_view line : lines(source_.text)) {
    if (line.starts_with(kPrefix)) found.emplace_back(line.substr(kPrefix.size()));
  }
  if (found.empty()) found.emplace_back();
  return found;
}

std::vector<fs::path> shaderFiles(std::string_view folder) {
  const char* only = std::getenv("SHLC_ONLY");
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(fs::path(SHLC_SOURCE_DIR) / "tests" / folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".shlsl" && (only == nullptr || contains(path.string(), only))) paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace shlc::test
