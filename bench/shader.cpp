#include "shader.h"

#include "cli/files.h"
#include "cli/include_search.h"
#include "cli/stages.h"

namespace shlc::bench {

const Source* Shader::included(const char* includer, const char* name) const {
  const auto found = includes.find({includer, name});
  return found != includes.end() ? &found->second : nullptr;
}

Options Shader::options() const {
  const auto include = [](void* shader, const shlc_include* request, shlc_source* found) {
    const Source* file = static_cast<const Shader*>(shader)->included(request->includer, request->name);
    if (file != nullptr) *found = {file->name.c_str(), file->text.data(), file->text.size()};
    return file != nullptr;
  };
  Options all;
  shlc_options_set_include_callback(all.stage(stage).get(), include, const_cast<Shader*>(this));
  return all;
}

Shader loadShader(const std::string& path, shlc_stage fallback) {
  const shlc_stage named = cli::stageOfFile(path);
  Shader shader{{path, cli::readText(path)}, named != SHLC_STAGE_ANY ? named : fallback};
  cli::IncludeSearch search({});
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
}

}  // namespace shlc::bench
