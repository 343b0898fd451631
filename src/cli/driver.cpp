#include "cli/driver.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <future>
#include <map>
#include <thread>

#include "cli/failure.h"
#include "cli/files.h"
#include "cli/job.h"

namespace shlc::cli {
namespace {

bool print(const JobReport& report) {
  std::fwrite(report.log.data(), 1, report.log.size(), stderr);
  if (!report.output.empty()) writeFile("-", report.output);
  return report.succeeded;
}

// Which of two jobs wrote a shared output last would be a matter of chance.
void refuseSharedOutputs(const Command& command) {
  std::map<std::string, std::string> writers;
  for (const Input& input : command.inputs) {
    const auto [writer, isFirst] = writers.emplace(outputPath(command, input), input.path);
    if (!isFirst && writer->first != "-") {
      throw Failure("'{}' and '{}' would both be written to '{}'", writer->second, input.path, writer->first);
    }
  }
}

void refuseToOverwriteInputs(const Command& command) {
  std::error_code ignored;
  for (const Input& input : command.inputs) {
    if (std::filesystem::equivalent(input.path, command.outputPath, ignored)) {
      throw Failure("the output would overwrite the input '{}'", input.path);
    }
  }
}

bool runSeparately(const Command& command) {
  refuseSharedOutputs(command);
  const size_t count = command.inputs.size();
  std::vector<std::promise<JobReport>> reports(count);
  std::atomic<size_t> next = 0;
  const auto work = [&](Compiler compiler) {
    for (size_t i = next++; i < count; i = next++)
      reports[i].set_value(runJob(compiler, command, {&command.inputs[i], 1}));
  };

  std::vector<std::future<void>> workers(
      std::clamp<size_t>(command.jobs != 0 ? command.jobs : std::thread::hardware_concurrency(), 1, count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work, Compiler());

  bool succeeded = true;
  for (std::promise<JobReport>& report : reports) succeeded &= print(report.get_future().get());
  return succeeded;
}

}  // namespace

bool run(const Command& command) {
  refuseToOverwriteInputs(command);
  if (command.separately && command.inputs.size() > 1) return runSeparately(command);
  Compiler compiler;
  return print(runJob(compiler, command, command.inputs));
}

}  // namespace shlc::cli
