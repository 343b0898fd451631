#include "kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>
#include <random>
#include <set>

#include "gpu.h"
#include "shader.h"
#include "shaderc.h"

namespace shlc::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<uint32_t>;

// As kernels/common.hlsli has them.
constexpr uint32_t kSide = 256;
constexpr size_t kCells = size_t(kSide) * kSide;

struct Run {
  double seconds;  // Of the whole process, since the device is software.
  std::vector<float> output;
};

Run run(const Words& words, uint32_t repeats) {
  static const test::Bytes input = [] {
    std::vector<float> numbers(4 * kCells);
    std::ranges::generate(numbers, [random = std::mt19937()]() mutable { return float(random() >> 8) / (1 << 24); });
    return test::toBytes(numbers);
  }();
  test::Bindings bindings{{{.binding = 0, .data = input}, {.binding = 1, .data = test::Bytes(kCells * sizeof(float))}},
                          test::toBytes<uint32_t>({kSide})};
  const std::clock_t start = std::clock();
  test::dispatch({words}, bindings, {kSide, 1, repeats});
  return {double(std::clock() - start) / CLOCKS_PER_SEC, test::fromBytes<float>(bindings.resources[1].data)};
}

Words compile(const Shader& shader, const Options& options) {
  const Result result = Compiler().compile(shader.source, options);
  if (!result) throw std::runtime_error(std::string(result.log()));
  return {result.words().begin(), result.words().end()};
}

void requireSame(const Run& expected, const Run& actual, const fs::path& kernel) {
  // A ray that grazes a sphere may go either way. Cells that a kernel does not write earn it no strays.
  const size_t mostStrays = (kCells - size_t(std::ranges::count(expected.output, 0.0F))) / 1000;
  const auto differ = [](float a, float b) { return size_t(!(std::abs(a - b) <= 1e-3F * (1 + std::abs(a)))); };
  if (std::inner_product(expected.output.begin(), expected.output.end(), actual.output.begin(), size_t(0), std::plus(),
                         differ) > mostStrays) {
    throw std::runtime_error(fmt::format("the compilers disagree on {}", kernel.string()));
  }
}

// The time of each module over that of the first. Making the pipeline is timed too, and taken off.
std::vector<double> ratios(const std::vector<Words>& modules, const fs::path& kernel) {
  constexpr int kRounds = 5;
  constexpr double kSecondsOfWork = 0.15;
  const Run expected = run(modules[0], 1);
  uint32_t repeats = 2;
  const double once = run(modules[0], 1).seconds;
  while (run(modules[0], repeats).seconds - once < kSecondsOfWork) repeats *= 2;

  std::vector<double> shortRuns(modules.size(), HUGE_VAL);
  std::vector<double> longRuns = shortRuns;
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < modules.size(); ++i) {
      const Run single = run(modules[i], 1);
      requireSame(expected, single, kernel);
      shortRuns[i] = std::min(shortRuns[i], single.seconds);
      longRuns[i] = std::min(longRuns[i], run(modules[i], repeats).seconds);
    }
  }
  std::vector<double> result;
  for (size_t i = 1; i < modules.size(); ++i) {
    result.push_back((longRuns[i] - shortRuns[i]) / (longRuns[0] - shortRuns[0]));
  }
  return result;
}

}  // namespace

void timeKernels(const fs::path& folder) {
  std::set<fs::path> kernels;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".comp") kernels.insert(entry.path());
  }
  fmt::print("\n{:<20}{:>9}{:>9}{:>9}{:>9}\n", "over shaderc -O", "clamp", "trap", "robust", "generic");
  std::array<double, 3> products{1, 1, 1};
  for (const fs::path& kernel : kernels) {
    const Shader shader = loadShader(kernel, SHLC_STAGE_COMPUTE);
    std::vector modules{optimizeWithShaderc(shader), compile(shader, shader.options()),
                        compile(shader, shader.options().bounds(SHLC_BOUNDS_TRAP)),
                        compile(shader, shader.options().flag(SHLC_FLAG_ROBUST_RESOURCES))};
    if (const fs::path path = fs::path(kernel).replace_extension(".shlsl"); fs::exists(path)) {
      const Shader twin = loadShader(path, SHLC_STAGE_COMPUTE);
      modules.push_back(compile(twin, twin.options()));
    }
    const std::vector<double> row = ratios(modules, kernel);
    fmt::print("{:<20}", kernel.stem().string());
    for (const double ratio : row) fmt::print("{:>9.2f}", ratio);
    fmt::print("\n");
    std::ranges::transform(products, row, products.begin(), std::multiplies());
  }
  fmt::print("{:<20}", "geometric mean");
  for (const double product : products) fmt::print("{:>9.2f}", std::pow(product, 1.0 / double(kernels.size())));
  fmt::print("\n");
}

}  // namespace shlc::bench
