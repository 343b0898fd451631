// shaderc's HLSL path, as `glslc -x hlsl` takes it.
#pragma once

#include "shader.h"

namespace shlc::bench {

bool shadercCompiles(const Shader& shader);
void compileWithShaderc(const Shader& shader);
// As `glslc -O` does.
std::vector<uint32_t> optimizeWithShaderc(const Shader& shader);

// Compiles all the shaders in each iteration, and counts the bytes of their output.
void timeShaderc(benchmark::State& state, std::span<const Shader> shaders);

}  // namespace shlc::bench
