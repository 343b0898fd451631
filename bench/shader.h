// A shader to time, held in memory with all that it includes.
#pragma once

#include <benchmark/benchmark.h>
#include <shlc/shlc.hpp>

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/command_line.h"

namespace shlc::bench {

struct Shader {
  Source source;
  shlc_stage stage = SHLC_STAGE_ANY;
  std::vector<std::string> flags = {};                                  // As the command takes them.
  std::map<std::pair<std::string, std::string>, Source> includes = {};  // By includer and name.

  // Null if the shader has no such #include.
  const Source* included(const char* includer, const char* name) const;
  cli::Command command() const;
  // They refer to this object.
  Options options() const;
};

// `fallback` is the stage if the file's name gives none. Throws if shlc cannot compile the file.
Shader loadShader(const std::string& path, shlc_stage fallback, std::vector<std::string> flags = {});

// Times whole compiles through the C API, of all the shaders in each iteration, and counts the bytes of their
// output and of the memory that the compiler keeps.
void timeCompiles(benchmark::State& state, std::span<const Shader> shaders, bool validate);

}  // namespace shlc::bench
