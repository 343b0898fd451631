#include "cli/driver.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <map>
#include <thread>

#include "cli/failure.h"
#include "cli/job.h"

namespace shlc::cli {
namespace {

namespace fs = std::filesystem;

// Whatever the path's spelling, and through any links. Empty for a stream or a device, which loses nothing.
fs::path identityOf(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(path, ignored) ? fs::path()
                                                    : fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

void refuseCollisions(const Command& command) {
  std::map<fs::path, const Input*> readers;
  for (const Input& input : command.inputs) readers.emplace(identityOf(input.path), &input);

  std::map<fs::path, const Input*> writers;
  for (const Input& input : std::span(command.inputs).last(command.separately ? command.inputs.size() : 1)) {
    for (const std::string& path : writtenPaths(command, input)) {
      const fs::path file = identityOf(path);
      if (file.empty()) continue;
      if (readers.contains(file)) throw Failure("the output would overwrite the input '{}'", readers[file]->path);
      const auto [writer, isFirst] = writers.emplace(file, &input);
      if (isFirst) continue;
      if (writer->second == &input) throw Failure("two outputs would both be written to '{}'", path);
      throw Failure("'{}' and '{}' would both be written to '{}'", writer->second->path, input.path, path);
    }
  }
}

void runSeparately(const Command& command, Reporter& reporter) {
  const size_t count = command.inputs.size();
  std::vector<std::promise<JobReport>> reports(count);
  std::atomic<size_t> next = 0;
  const auto work = [&](Compiler compiler) {
    for (size_t i = next++; i < count; i = next++) {
      reports[i].set_value(runJob(compiler, command, {&command.inputs[i], 1}));
    }
  };

  std::vector<std::future<void>> workers(
      std::clamp<size_t>(command.jobs != 0 ? command.jobs : std::thread::hardware_concurrency(), 1, count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work, Compiler());

  for (size_t i = 0; i < count; ++i) {
    reporter.showProgress(i, count);
    reporter.add(reports[i].get_future().get());
  }
}

}  // namespace

void run(const Command& command, Reporter& reporter) {
  refuseCollisions(command);
  if (command.separately && command.inputs.size() > 1) return runSeparately(command, reporter);
  Compiler compiler;
  reporter.add(runJob(compiler, command, command.inputs));
}

}  // namespace shlc::cli
