// Compiles each ```hlsl block of the language's pages. A block must give the errors that its `// error: name` comments
// name, on those lines, and no other diagnostic.
#include <fmt/core.h>

#include <regex>
#include <set>

#include "catch.h"
#include "cli/files.h"
#include "compile.h"
#include "text.h"

namespace shlc::test {
namespace {

struct Example {
  std::string text;  // Blank lines keep its line numbers those of the page.
  std::string flags;
  std::multiset<std::string> errors;
};

std::string describe(size_t line, std::string_view name) { return fmt::format("{}: {}", line, name); }

// What follows `marker` on the line, if it is there.
std::string_view after(std::string_view line, std::string_view marker) {
  return contains(line, marker) ? line.substr(line.find(marker) + marker.size()) : "";
}

std::vector<Example> examplesIn(std::string_view page) {
  std::vector<Example> examples;
  bool isInside = false;
  size_t number = 0;
  for (const std::string_view line : lines(page)) {
    ++number;
    if (line.starts_with("```")) {
      isInside = line == "```hlsl";
      if (isInside) examples.push_back({.text = std::string(number, '\n')});
    } else if (isInside) {
      Example& example = examples.back();
      (example.text += line) += '\n';
      example.flags += after(line, "// flags:");
      if (const auto name = after(line, "// error: "); !name.empty()) example.errors.insert(describe(number, name));
    }
  }
  return examples;
}

}  // namespace

TEST_CASE("The examples in the docs compile, or fail as they say", "[docs]") {
  const std::regex entryPoint("\n(vertex|pixel|compute) ");
  for (const std::string page : {"language.md", "tour.md", "hlsl.md"}) {
    std::vector<Example> examples = examplesIn(cli::readText(SHLC_SOURCE_DIR "/docs/" + page));
    CHECK(!examples.empty());
    for (auto& [text, flags, errors] : examples) {
      if (!std::regex_search(text, entryPoint)) text += "[numthreads(1, 1, 1)] compute void main() {}\n";
      const Result result = compile({page, text}, flags);
      std::multiset<std::string> given;
      for (const shlc_diagnostic& each : result.diagnostics()) {
        if (each.severity != SHLC_SEVERITY_NOTE) given.insert(describe(each.caret.line, each.name));
      }
      INFO(result.log());
      CHECK(given == errors);
      CHECK(bool(result) == errors.empty());
    }
  }
}

}  // namespace shlc::test
