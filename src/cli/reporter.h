// All that the command writes to the standard streams about its jobs.
#pragma once

#include <string>
#include <vector>

#include "cli/job.h"

namespace shlc::cli {

// Whether standard error is a terminal that understands escape sequences.
bool onTerminal();

class Reporter {
 public:
  // Holds all diagnostics back for finish(), which prints them as one array.
  void useJson() { json_ = true; }

  // Only a terminal shows it, and only until something else is printed.
  void showProgress(size_t done, size_t total);
  // Throws Failure if standard output cannot be written.
  void add(JobReport report);
  // Says whether everything succeeded.
  bool finish();

 private:
  void print(std::string_view text);

  bool json_ = false;
  bool succeeded_ = true;
  bool progressShown_ = false;
  std::vector<JobReport> held_;
};

}  // namespace shlc::cli
