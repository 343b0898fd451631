#include "shaderc.h"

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

// The size of the module; zero if there is none.
size_t compile(const Shader& shader) {
  static const shaderc::Compiler compiler;  // Keeps glslang's parsed built-ins alive.
  constexpr shaderc_shader_kind kKinds[] = {shaderc_glsl_infer_from_source, shaderc_vertex_shader,
                                            shaderc_fragment_shader, shaderc_compute_shader};
  shaderc::CompileOptions options;
  options.SetSourceLanguage(shaderc_source_language_hlsl);
  options.SetIncluder(std::make_unique<Includer>(shader));
  const auto result =
      compiler.CompileGlslToSpv(shader.source.text, kKinds[shader.stage], shader.source.name.c_str(), options);
  return size_t(result.end() - result.begin()) * sizeof(uint32_t);
}

}  // namespace

bool shadercCompiles(const Shader& shader) { return compile(shader) != 0; }

void timeShaderc(benchmark::State& state, std::span<const Shader> shaders) {
  size_t bytes = 0;
  while (state.KeepRunning()) {
    bytes = 0;
    for (const Shader& shader : shaders) bytes += compile(shader);
  }
  state.counters["bytes"] = double(bytes);
}

}  // namespace shlc::bench
