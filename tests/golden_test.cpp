// Compiles each file under golden/, and compares what comes out with the comment at its end. See README.md.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <regex>
#include <set>

#include "catch.h"
#include "cli/files.h"
#include "compile.h"
#include "text.h"

namespace shlc::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarker = "// ---- expected ----\n";

struct Outcome {
  std::string text;  // The file as it should be.
  std::set<std::string> diagnosticNames;
  bool internalError = false;
};

std::string asComment(std::string_view text) {
  std::string comment;
  for (const std::string_view line : lines(text)) comment += line.empty() ? "//\n" : fmt::format("// {}\n", line);
  return comment;
}

Outcome runGolden(const ShaderFile& file) {
  Source source = file.source();
  source.text.erase(std::min(source.text.find(kMarker), source.text.size()));
  if (!source.text.ends_with('\n')) source.text += '\n';

  Outcome outcome{source.text + std::string(kMarker)};
  const std::vector<std::string> flagLines = file.flagLines();
  for (const std::string& flags : flagLines) {
    const Result result = compile(source, flags);
    if (flagLines.size() > 1) outcome.text += fmt::format("// $ shlc{}\n", flags);
    outcome.text += asComment(result.log()) + asComment(result.text());
    outcome.internalError |= result.status() == SHLC_ERROR_INTERNAL;
    for (const shlc_diagnostic& diagnostic : result.diagnostics()) outcome.diagnosticNames.insert(diagnostic.name);
  }
  return outcome;
}

std::string firstDifference(std::string_view expected, std::string_view actual) {
  const auto before = lines(expected);
  const auto after = lines(actual);
  const auto [old, now] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  return fmt::format("line {}\nexpected: {}\nactual:   {}", old - before.begin() + 1,
                     old == before.end() ? "(the end)" : *old, now == after.end() ? "(the end)" : *now);
}

// A diagnostic is written {"name", "wording"}. Other pairs of strings have neither a hyphen in the first nor a space
// in the second.
std::set<std::string> diagnosticNamesIn(const std::string& code) {
  static const std::regex pair(R"re(\{\s*"([a-z0-9-]+)",\s*"([^"]*))re");
  std::set<std::string> names;
  for (std::sregex_iterator match(code.begin(), code.end(), pair); match != std::sregex_iterator(); ++match) {
    if (contains(match->str(1), "-") || contains(match->str(2), " ")) names.insert(match->str(1));
  }
  return names;
}

std::string withoutComments(std::string_view code) {
  std::string kept;
  for (const std::string_view line : lines(code)) {
    if (!line.substr(std::min(line.find_first_not_of(' '), line.size())).starts_with("//")) kept += line;
  }
  return kept;
}

}  // namespace

TEST_CASE("Golden files hold what the compiler gives", "[golden]") {
  const bool update = std::getenv("SHLC_UPDATE_GOLDEN") != nullptr;
  const std::vector<fs::path> paths = shaderFiles("golden");
  REQUIRE(!paths.empty());
  for (const fs::path& path : paths) {
    INFO(path.string());
    const ShaderFile file(path);
    Outcome outcome;
    CHECK_NOTHROW(outcome = runGolden(file));
    if (outcome.internalError) {
      FAIL_CHECK(outcome.text.substr(outcome.text.find(kMarker)));
    } else if (!outcome.text.empty() && outcome.text != file.source().text) {
      if (update) {
        cli::writeFile(path, outcome.text);
      } else {
        FAIL_CHECK(firstDifference(file.source().text, outcome.text) << "\nIf that is right, run ./dev golden");
      }
    }
  }
}

TEST_CASE("An abstraction gives the same code as its twin written by hand", "[pairs]") {
  const std::vector<fs::path> paths = shaderFiles("golden/pairs");
  REQUIRE(!paths.empty());
  for (const fs::path& path : paths) {
    INFO(path.string());
    const ShaderFile file(path);
    CHECK(compileOrThrow(file.source()) == compileOrThrow(file.source(), "-DBY_HAND"));
  }
}

TEST_CASE("Every diagnostic appears in a golden file", "[coverage]") {
  std::set<std::string> covered;
  for (const fs::path& path : shaderFiles("golden")) covered.merge(runGolden(ShaderFile(path)).diagnosticNames);

  size_t declared = 0;
  std::string missing;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(SHLC_SOURCE_DIR "/src")) {
    // The command has flags in this form, and no diagnostics.
    if (!entry.is_regular_file() || entry.path().parent_path().filename() == "cli") continue;
    for (const std::string& name : diagnosticNamesIn(withoutComments(cli::readText(entry.path())))) {
      ++declared;
      if (!covered.contains(name)) missing += fmt::format("{} in {}\n", name, entry.path().filename().string());
    }
  }
  CHECK(declared > 0);
  if (!missing.empty()) FAIL("No golden file gives:\n" << missing);
}

}  // namespace shlc::test
