// A temporary folder in which to run the command as a user would.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace shlc::test {

struct Finished {
  int status;
  std::string out;
  std::string err;
};

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // Runs a line of sh in the folder, with `shlc` on the path.
  Finished run(std::string_view script) const;

  // Makes any folders on the way.
  void write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;
  // What the folder holds at its top.
  std::set<std::string> names() const;

 private:
  std::filesystem::path root_;  // Holds the folder and the captured streams.
};

}  // namespace shlc::test
