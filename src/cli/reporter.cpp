#include "cli/reporter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "cli/files.h"
#include "cli/json.h"

namespace shlc::cli {

bool onTerminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

void Reporter::showProgress(size_t done, size_t total) {
  if (json_ || !onTerminal()) return;
  print(fmt::format("compiled {} of {}", done, total));
  progressShown_ = true;
}

void Reporter::add(JobReport report) {
  succeeded_ &= (!report.result || *report.result) && report.failure.empty();
  const std::string output = std::move(report.output);
  if (json_) {
    held_.push_back(std::move(report));
  } else {
    print(report.result ? report.result->log() : "");
    if (!report.failure.empty()) print(fmt::format("shlc: error: {}\n", report.failure));
  }
  if (!output.empty()) writeFile("-", output);
}

bool Reporter::finish() {
  if (json_) print(diagnosticsJson(held_));
  return succeeded_;
}

void Reporter::print(std::string_view text) {
  constexpr const char* kEraseLine = "\r\x1b[K";
  if (std::exchange(progressShown_, false)) std::fputs(kEraseLine, stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace shlc::cli
