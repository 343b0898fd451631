#include "stages.h"

#include <chrono>

#include "api/pipeline.h"

namespace shlc::bench {

void timeStages(benchmark::State& state, std::span<const Shader> shaders) {
  using Clock = std::chrono::steady_clock;
  std::vector<Options> options;
  for (const Shader& shader : shaders) options.push_back(shader.options());

  // Numbered, since Google Benchmark lists counters by name.
  constexpr std::array kNames = {"1.preprocess", "2.parse", "3.check",     "4.lower", "5.sweep",
                                 "6.uniformity", "7.emit",  "8.spirv-val", "9.verify"};
  std::array<std::chrono::duration<double>, kNames.size()> spent{};
  Pipeline pipeline;
  while (state.KeepRunning()) {
    for (size_t i = 0; i < shaders.size(); ++i) {
      const Source& source = shaders[i].source;
      Output output;
      auto lap = [&spent, stage = size_t(0), start = Clock::now()]() mutable {
        const Clock::time_point now = Clock::now();
        spent.at(stage++) += now - std::exchange(start, now);
      };
      pipeline.begin(*options[i].get());
      const Preprocessed tokens =
          pipeline.preprocess({source.name.c_str(), source.text.data(), source.text.size()}, output);
      lap();
      const SyntaxId declarations = pipeline.parse(tokens);
      lap();
      pipeline.check(declarations);
      lap();
      pipeline.lower(pipeline.program());
      lap();
      pipeline.sweep();
      lap();
      pipeline.checkUniformity(pipeline.program());
      lap();
      pipeline.emit(pipeline.program(), output);
      lap();
      pipeline.validateSpirv(output);
      lap();
      pipeline.verifySafety(output);
      lap();
    }
  }
  for (size_t stage = 0; stage < kNames.size(); ++stage) {
    state.counters[kNames[stage]] = benchmark::Counter(spent[stage].count(), benchmark::Counter::kAvgIterations);
  }
}

}  // namespace shlc::bench
