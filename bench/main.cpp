// Times shlc by stage and beside its peers, in one run on one thread.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/files.h"
#include "cli/stages.h"
#include "kernels.h"
#include "naga.h"
#include "report.h"
#include "scaling.h"
#include "shaderc.h"
#include "stages.h"
#include "workloads.h"

namespace shlc::bench {
namespace {

namespace fs = std::filesystem;
using benchmark::State;

std::vector<std::string> listShaders(const fs::path& folder, const std::string& listFile) {
  std::vector<std::string> paths;
  if (listFile.empty()) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (cli::isStageExtension(entry.path().extension().string())) paths.push_back(entry.path());
    }
  } else {
    std::ifstream list(listFile);
    for (std::string line; std::getline(list, line);) {
      if (!line.empty() && !line.starts_with('#')) paths.push_back(folder / line);
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

// Adds shlc's own benchmarks, and compares `peer`, if there is one, with them.
void addShlc(Report& report, const std::string& group, const std::vector<Shader>& shaders, const std::string& peer) {
  for (const bool validate : {false, true}) {
    report.compare(peer, Report::add(group + (validate ? "/shlc+validation" : "/shlc"),
                                     [=](State& state) { timeCompiles(state, shaders, validate); }));
  }
  Report::add(group + "/stages", [=](State& state) { timeStages(state, shaders); });
}

// Times only the shaders that both compilers take, and gives those.
std::vector<Shader> addFolder(Report& report, const std::vector<std::string>& paths) {
  std::vector<Shader> shaders;
  for (const std::string& path : paths) {
    try {
      Shader shader = loadShader(path, SHLC_STAGE_ANY);
      if (!shadercCompiles(shader)) throw std::runtime_error("shaderc refuses it");
      shaders.push_back(std::move(shader));
    } catch (const std::runtime_error& error) {
      fmt::print("Leaving out {}: {}\n", path, error.what());
    }
  }
  fmt::print("Timing {} of {} shaders\n", shaders.size(), paths.size());
  if (shaders.empty()) throw std::runtime_error("there are no shaders to time");
  addShlc(report, "shaders", shaders,
          Report::add("shaders/shaderc", [=](State& state) { timeShaderc(state, shaders); }));
  return shaders;
}

void addPair(Report& report, const fs::path& hlsl) {
  const std::string group = hlsl.stem();
#ifdef SHLC_BENCH_NAGA
  const std::string wgsl = cli::readText(fs::path(hlsl).replace_extension(".wgsl"));
  Report::add(group + "/naga", [=](State& state) {
    timeNaga(state, wgsl);
    state.counters["lines"] = {double(std::ranges::count(wgsl, '\n')), benchmark::Counter::kIsIterationInvariantRate};
  });
#else
  fmt::print("Not timing naga on {}: set WGPU_PREFIX to where wgpu-native is installed\n", group);
#endif
  addShlc(report, group, {loadShader(hlsl, SHLC_STAGE_COMPUTE)}, group + "/naga");
}

int run(int argc, char** argv) {
  std::string folder = SHLC_EXAMPLES_DIR;
  std::string list;
  std::vector<std::string> pairs;
  std::vector<std::string> commands;
  bool kernels = false;
  CLI::App app("Times shlc and its peers. Google Benchmark's flags work too, such as --benchmark_filter=scaling.");
  app.allow_extras();
  app.add_option("--shaders", folder, "Time shaderc on the .vert, .frag and .comp files here (default: examples/)")
      ->check(CLI::ExistingDirectory);
  app.add_option("--list", list, "Take only the files of that folder that this lists, one a line")
      ->check(CLI::ExistingFile);
  app.add_option("--pairs", pairs, "For each X.hlsl, time naga on the same program in X.wgsl")
      ->check(CLI::ExistingFile);
  app.add_option("--commands", commands, "Time each line of these files, a command line for shlc, beside shaderc")
      ->check(CLI::ExistingFile);
  app.add_flag("--kernels", kernels, "Time the output for bench/kernels on the Vulkan device");
  CLI11_PARSE(app, argc, argv);
  benchmark::Initialize(&argc, argv);
  for (const std::string& extra : app.remaining()) {
    if (!extra.starts_with("--benchmark_")) throw std::runtime_error("unknown argument " + extra);
  }

  Report report;
  const std::vector<Shader> shaders = addFolder(report, listShaders(folder, list));
  for (const std::string& pair : pairs) addPair(report, pair);
  addScalingBenchmarks(report);
  benchmark::RunSpecifiedBenchmarks(&report);
  timeThreads(shaders);
  timeProcesses(SHLC_EXAMPLES_DIR "/blur.comp");
  for (const std::string& file : commands) timeCommands(file);
  if (kernels) timeKernels(SHLC_KERNELS_DIR);
  return 0;
}

}  // namespace
}  // namespace shlc::bench

int main(int argc, char** argv) try { return shlc::bench::run(argc, argv); } catch (const std::exception& error) {
  fmt::print(stderr, "shlc_bench: {}\n", error.what());
  return 1;
}
