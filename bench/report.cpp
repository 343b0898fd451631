#include "report.h"

#include <fmt/core.h>

#include <algorithm>

namespace shlc::bench {

std::string Report::add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
  return name;
}

void Report::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    const double time = run.GetAdjustedCPUTime();
    if (run.run_type != Run::RT_Iteration || time == 0) continue;  // A failed run has no time.
    const auto count = [&](const char* name) { return run.counters.contains(name) ? run.counters.at(name).value : 0; };
    Measure& best =
        measures_.try_emplace(run.benchmark_name(), Measure{time, count("bytes"), count("memory")}).first->second;
    best.time = std::min(best.time, time);
  }
}

void Report::Finalize() {
  std::ostream& out = GetOutputStream();
  out << fmt::format("\n{:>9} {:>9} {:>9}\n", "CPU time", "output", "memory");
  for (const auto& [numerator, denominator] : comparisons_) {
    if (!measures_.contains(numerator) || !measures_.contains(denominator)) continue;
    const Measure& above = measures_[numerator];
    const Measure& below = measures_[denominator];
    const auto ratio = [](double a, double b) { return a != 0 && b != 0 ? fmt::format("{:.2f}x", a / b) : ""; };
    out << fmt::format("{:>9} {:>9} {:>9}  {} over {}\n", ratio(above.time, below.time),
                       ratio(above.bytes, below.bytes), ratio(above.memory, below.memory), numerator, denominator);
  }
}

}  // namespace shlc::bench
