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
    const double bytes = run.counters.contains("bytes") ? run.counters.at("bytes").value : 0;
    Measure& best = measures_.try_emplace(run.benchmark_name(), Measure{time, bytes}).first->second;
    best.time = std::min(best.time, time);
  }
}

void Report::Finalize() {
  std::ostream& out = GetOutputStream();
  out << fmt::format("\n{:>9} {:>9}\n", "CPU time", "output");
  for (const auto& [numerator, denominator] : comparisons_) {
    if (!measures_.contains(numerator) || !measures_.contains(denominator)) continue;
    const Measure& above = measures_[numerator];
    const Measure& below = measures_[denominator];
    const std::string size = above.bytes != 0 ? fmt::format("{:.2f}x", above.bytes / below.bytes) : "";
    out << fmt::format("{:>8.2f}x {:>9}  {} over {}\n", above.time / below.time, size, numerator, denominator);
  }
}

}  // namespace shlc::bench
