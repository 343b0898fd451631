// The timings that do not fit Google Benchmark's loop. Each prints its own lines.
#pragma once

#include <span>
#include <string>

#include "shader.h"

namespace shlc::bench {

// How much faster two threads compile the shaders than one does, by the clock.
void timeThreads(std::span<const Shader> shaders);

// Whole runs of shlc and of glslc on one shader, with their defaults.
void timeProcesses(const std::string& shader);

// Each line of the file holds flags and then a shader. Gives the ratio to shaderc over those that both compile, the
// worst one, and shlc's rate on the longest shaders.
void timeCommands(const std::string& file);

}  // namespace shlc::bench
