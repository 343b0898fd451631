#pragma once

#include <benchmark/benchmark.h>

#include <string_view>

namespace shlc::bench {

// Times wgpu-native's making of a shader module, in which naga parses and validates the WGSL but writes no SPIR-V.
void timeNaga(benchmark::State& state, std::string_view wgsl);

}  // namespace shlc::bench
