#pragma once

#include "shader.h"

namespace shlc::bench {

// Compiles all the shaders in each iteration, and counts the seconds that each stage takes.
void timeStages(benchmark::State& state, std::span<const Shader> shaders);

}  // namespace shlc::bench
