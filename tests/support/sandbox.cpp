#include "sandbox.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "cli/files.h"

namespace shlc::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
  std::string pattern = fs::temp_directory_path() / "shlc-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  root_ = pattern;
  fs::create_directory(root_ / "folder");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Finished Sandbox::run(std::string_view script) const {
  const std::string line = fmt::format("PATH='{}':$PATH; cd '{}/folder' && ({}) </dev/null >../out 2>../err",
                                       fs::path(SHLC_COMMAND).parent_path().string(), root_.string(), script);
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

void Sandbox::write(const std::string& name, std::string_view bytes) const {
  const fs::path path = root_ / "folder" / name;
  fs::create_directories(path.parent_path());
  cli::writeFile(path, bytes);
}

std::string Sandbox::read(const std::string& name) const { return cli::readText(root_ / "folder" / name); }

std::set<std::string> Sandbox::names() const {
  std::set<std::string> all;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / "folder")) all.insert(entry.path().filename());
  return all;
}

}  // namespace shlc::test
