#include "shaderc.h"

#include <sys/wait.h>
#include <unistd.h>

#include <shaderc/shaderc.hpp>

namespace shlc::bench {
namespace {

class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  explicit Includer(const Shader& shader) : shader_(shader) {}

  shaderc_include_result* GetInclude(const char* name, shaderc_include_type /*type*/, const char* includer,
                                     size_t /*depth*/) override {
    const Source* file = shader_.included(includer, name);
    if (file == nullptr) return new shaderc_include_result{"", 0, "", 0, nullptr};
    return new shaderc_include_result{file->name.data(), file->name.size(), file->text.data(), file->text.size(),
                                      nullptr};
  }
  void ReleaseInclude(shaderc_include_result* result) override { delete result; }

 private:
  const Shader& shader_;
};

// Empty if the shader is refused.
std::vector<uint32_t> compile(const Shader& shader,
                              shaderc_optimization_level level = shaderc_optimization_level_zero) {
  static const shaderc::Compiler compiler;  // Keeps glslang's parsed built-ins alive.
  constexpr shaderc_shader_kind kKinds[] = {shaderc_glsl_infer_from_source, shaderc_vertex_shader,
                                            shaderc_fragment_shader, shaderc_compute_shader};
  shaderc::CompileOptions options;
  options.SetSourceLanguage(shaderc_source_language_hlsl);
  options.SetIncluder(std::make_unique<Includer>(shader));
  options.SetOptimizationLevel(level);
  std::string entryPoint = "main";
  for (const std::string& flag : shader.flags) {
    const size_t equals = flag.find('=');
    const std::string value = equals == std::string::npos ? "1" : flag.substr(equals + 1);
    if (flag.starts_with("-D")) options.AddMacroDefinition(flag.substr(2, equals - 2), value);
    if (flag.starts_with("-fentry-point=")) entryPoint = value;
    if (flag == "-fhlsl-16bit-types") options.SetHlsl16BitTypes(true);
    if (flag == "--target-env=vulkan1.1") {
      options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    }
  }
  const auto result = compiler.CompileGlslToSpv(shader.source.text, kKinds[shader.stage], shader.source.name.c_str(),
                                                entryPoint.c_str(), options);
  return {result.begin(), result.end()};
}

}  // namespace

// In a child process, since shaderc crashes on some real shaders.
bool shadercCompiles(const Shader& shader) {
  const pid_t child = fork();
  if (child == 0) _exit(compile(shader).empty() ? 1 : 0);
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void compileWithShaderc(const Shader& shader) { compile(shader); }

std::vector<uint32_t> optimizeWithShaderc(const Shader& shader) {
  return compile(shader, shaderc_optimization_level_performance);
}

void timeShaderc(benchmark::State& state, std::span<const Shader> shaders) {
  size_t bytes = 0;
  while (state.KeepRunning()) {
    bytes = 0;
    for (const Shader& shader : shaders) bytes += compile(shader).size() * sizeof(uint32_t);
  }
  state.counters["bytes"] = double(bytes);
}

}  // namespace shlc::bench
