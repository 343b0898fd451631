// Compiles shaders for tests, with flags read by the command's own code and with the IR validated.
#pragma once

#include <shlc/shlc.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace shlc::test {

// Any files named among the flags are read, and come before `source`.
Result compile(const Source& source, std::string_view flags = "");

// The module's words. Throws the diagnostics if it does not compile.
std::vector<uint32_t> compileOrThrow(const Source& source, std::string_view flags = "");

// A shader under tests/. While it lasts, its folder is the current one, so that diagnostics name files briefly.
class ShaderFile {
 public:
  explicit ShaderFile(const std::filesystem::path& path);
  ShaderFile(const ShaderFile&) = delete;
  ShaderFile& operator=(const ShaderFile&) = delete;
  ~ShaderFile();

  const Source& source() const { return source_; }
  // What each `// flags:` line holds, or one empty string if there is none.
  std::vector<std::string> flagLines() const;

 private:
  std::filesystem::path previousFolder_;
  Source source_;
};

// The *.shlsl files under a folder of tests/, in order, whose paths hold the text in $SHLC_ONLY if that is set.
std::vector<std::filesystem::path> shaderFiles(std::string_view folder);

}  // namespace shlc::test
