#include "shader.h"

#include <malloc.h>

#include "cli/files.h"
#include "cli/include_search.h"
#include "cli/stages.h"

namespace shlc::bench {
namespace {

size_t heapBytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

const Source* Shader::included(const char* includer, const char* name) const {
  const auto found = includes.find({includer, name});
  return found != includes.end() ? &found->second : nullptr;
}

cli::Command Shader::command() const {
  std::vector<std::string> arguments = flags;
  arguments.push_back(source.name);
  return cli::parseCommandLine(arguments);
}

Options Shader::options() const {
  const auto include = [](void* shader, const shlc_include* request, shlc_source* found) {
    const Source* file = static_cast<const Shader*>(shader)->included(request->includer, request->name);
    if (file != nullptr) *found = {file->name.c_str(), file->text.data(), file->text.size()};
    return file != nullptr;
  };
  cli::Command parsed = command();
  Options all = parsed.options.entryPoint(parsed.inputs[0].entryPoint);
  shlc_options_set_include_callback(all.stage(stage).get(), include, const_cast<Shader*>(this));
  return all;
}

Shader loadShader(const std::string& path, shlc_stage fallback, std::vector<std::string> flags) {
  Shader shader{{path, cli::readText(path)}, fallback, std::move(flags)};
  const cli::Command command = shader.command();
  for (const shlc_stage given : {cli::stageOfFile(path), command.inputs[0].stage}) {
    if (given != SHLC_STAGE_ANY) shader.stage = given;
  }
  cli::IncludeSearch search(command.includeFolders);
  const Result result = Compiler().compile(shader.source, shader.options(), [&](const shlc_include& request) {
    std::optional<Source> found = search(request);
    if (found) shader.includes[{request.includer, request.name}] = *found;
    return found;
  });
  if (!result) throw std::runtime_error(std::string(result.log().substr(0, result.log().find('\n'))));
  return shader;
}

void timeCompiles(benchmark::State& state, std::span<const Shader> shaders, bool validate) {
  std::vector<Options> options;
  for (const Shader& shader : shaders) options.push_back(shader.options().flag(SHLC_FLAG_VALIDATE, validate));
  const size_t before = heapBytes();
  Compiler compiler;
  size_t bytes = 0;
  while (state.KeepRunning()) {
    bytes = 0;
    for (size_t i = 0; i < shaders.size(); ++i) {
      const Result result = compiler.compile(shaders[i].source, options[i]);
      if (!result) return state.SkipWithError(std::string(result.log()).c_str());
      bytes += result.words().size_bytes();
    }
  }
  state.counters["bytes"] = double(bytes);
  state.counters["memory"] = double(heapBytes() - before);
}

}  // namespace shlc::bench
