// Google Benchmark's table, followed by the ratios between pairs of its rows.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace shlc::bench {

class Report : public benchmark::ConsoleReporter {
 public:
  Report() : ConsoleReporter(OO_None) {}

  // Registers a benchmark, and gives its name back.
  static std::string add(const std::string& name, const std::function<void(benchmark::State&)>& body);

  // Asks for the ratio of two benchmarks' times, and of their output sizes and memory if they count them.
  void compare(const std::string& numerator, const std::string& denominator) {
    comparisons_.emplace_back(numerator, denominator);
  }

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  struct Measure {
    double time;  // The least CPU time of any repetition.
    double bytes;
    double memory;
  };

  std::vector<std::pair<std::string, std::string>> comparisons_;
  std::map<std::string, Measure> measures_;
};

}  // namespace shlc::bench
