#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/driver.h"
#include "cli/failure.h"
#include "cli/files.h"

namespace {

bool terminalShowsColor() {
  const char* terminal = std::getenv("TERM");
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb" &&
         (refusal == nullptr || *refusal == '\0');
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace shlc::cli;
  // A closed pipe or a limit on file size then fails the write, which is reported, rather than ending the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  Command command = parseCommandLine(std::vector<std::string>(argv + 1, argv + argc));
  if (!command.answer.empty()) {
    writeFile("-", command.answer);
    return EXIT_SUCCESS;
  }
  command.options.flag(SHLC_FLAG_COLOR, command.color.value_or(terminalShowsColor()));
  return run(command) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fputs(shlc::cli::describe(error).c_str(), stderr);
  return EXIT_FAILURE;
}
