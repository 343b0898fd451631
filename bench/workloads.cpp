#include "workloads.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <thread>

#include "shaderc.h"

namespace shlc::bench {
namespace {

double cpuSeconds() { return double(std::clock()) / CLOCKS_PER_SEC; }
double wallSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
double bestOf(int rounds, double (*clock)(), const Work& work) {
  double best = HUGE_VAL;
  for (int round = 0; round < rounds; ++round) {
    const double start = clock();
    work();
    best = std::min(best, clock() - start);
  }
  return best;
}

// In kilobytes, as GNU time reports it. A child of this process would count this one's memory as its own.
double peakMemory(const std::string& command) {
  FILE* const pipe = popen(("/usr/bin/time -f %M 2>&1 " + command).c_str(), "r");
  std::array<char, 32> line{};
  const bool hasLine = pipe != nullptr && std::fgets(line.data(), int(line.size()), pipe) != nullptr;
  if (pipe == nullptr || pclose(pipe) != 0 || !hasLine) throw std::runtime_error("cannot run " + command);
  return std::stod(line.data());
}

// A word with spaces in it goes in double quotes.
std::vector<std::string> wordsOf(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

double processSeconds(const std::string& command) {
  std::vector<std::string> words = wordsOf(command);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  return bestOf(20, wallSeconds, [&] {
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
      throw std::runtime_error("cannot run " + command);
    }
  });
}

size_t preprocessedLines(Compiler& compiler, const Shader& shader) {
  std::istringstream text{
      std::string(compiler.compile(shader.source, shader.options().output(SHLC_OUTPUT_PREPROCESSED)).text())};
  size_t count = 0;
  for (std::string line; std::getline(text, line);) count += !line.empty() && !line.starts_with('#') ? 1 : 0;
  return count;
}

}  // namespace

void timeThreads(std::span<const Shader> shaders) {
  constexpr size_t kCompiles = 4000;
  std::vector<Options> options;
  for (const Shader& shader : shaders) options.push_back(shader.options().flag(SHLC_FLAG_VALIDATE, false));
  const auto compileAll = [&] {
    Compiler compiler;
    for (size_t i = 0; i < kCompiles; ++i) {
      compiler.compile(shaders[i % shaders.size()].source, options[i % shaders.size()]);
    }
  };
  const double alone = bestOf(5, wallSeconds, compileAll);
  const double together = bestOf(5, wallSeconds, [&] {
    const std::jthread other(compileAll);
    compileAll();
  });
  fmt::print("\nTwo threads compile {:.2f} times as fast as one\n", 2 * alone / together);
}

void timeProcesses(const std::string& shader) {
  const std::string peer = fmt::format(R"(glslc -x hlsl "{}" -o /dev/null)", shader);
  const std::string own = fmt::format(R"("{}" "{}" -o /dev/null)", SHLC_COMMAND, shader);
  const double peerTime = processSeconds(peer);
  const double ownTime = processSeconds(own);
  fmt::print("The command takes {:.2f} ms: {:.1f} times as fast as glslc, in {:.2f} of its memory\n", ownTime * 1e3,
             peerTime / ownTime, peakMemory(own) / peakMemory(peer));
}

void timeCommands(const std::string& file) {
  constexpr size_t kLongLines = 5000;
  struct Total {
    size_t rows = 0;
    double amount = 0;
    double seconds = 0;
  };
  Total shared;   // The amount is shaderc's time.
  Total longest;  // The amount is lines.
  std::pair<double, std::string> worst{HUGE_VAL, ""};
  Compiler compiler;
  std::ifstream list(file);
  for (std::string line; std::getline(list, line);) {
    std::vector<std::string> flags = wordsOf(line);
    if (flags.empty()) continue;
    const std::string path = flags.back();
    flags.pop_back();
    try {
      const Shader shader = loadShader(path, SHLC_STAGE_ANY, flags);
      const Options options = shader.options().flag(SHLC_FLAG_VALIDATE, false);
      const double own = bestOf(3, cpuSeconds, [&] { compiler.compile(shader.source, options); });
      if (const size_t lines = preprocessedLines(compiler, shader); lines >= kLongLines) {
        longest = {longest.rows + 1, longest.amount + double(lines), longest.seconds + own};
      }
      if (!shadercCompiles(shader)) continue;
      const double peer = bestOf(2, cpuSeconds, [&] { compileWithShaderc(shader); });
      shared = {shared.rows + 1, shared.amount + peer, shared.seconds + own};
      worst = std::min(worst, {peer / own, path});
    } catch (const std::exception& error) {
      fmt::print("Leaving out {}: {}\n", path, error.what());
    }
  }
  if (shared.rows != 0) {
    fmt::print("{}: {:.1f} times as fast as shaderc on {} shaders; the least is {:.1f}, on {}\n", file,
               shared.amount / shared.seconds, shared.rows, worst.first, worst.second);
  }
  if (longest.rows != 0) {
    fmt::print("{}: {:.0f} preprocessed lines a second on {} shaders of {} or more\n", file,
               longest.amount / longest.seconds, longest.rows, kLongLines);
  }
}

}  // namespace shlc::bench
