#include <csignal>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/driver.h"
#include "cli/failure.h"
#include "cli/files.h"

namespace {

using namespace shlc::cli;

bool showsColor() {
  const char* refusal = std::getenv("NO_COLOR");
  return onTerminal() && (refusal == nullptr || *refusal == '\0');
}

void obey(Command command, Reporter& reporter) {
  if (!command.answer.empty()) return writeFile("-", command.answer);
  if (command.jsonDiagnostics) reporter.useJson();
  command.options.flag(SHLC_FLAG_COLOR, command.color.value_or(showsColor()));
  run(command, reporter);
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe or a limit on file size then fails the write, which is reported, rather than ending the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  Reporter reporter;
  try {
    obey(parseCommandLine(std::vector<std::string>(argv + 1, argv + argc)), reporter);
  } catch (const std::exception& error) {
    reporter.add({.failure = describe(error)});
  }
  return reporter.finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
