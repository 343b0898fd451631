#include "catch.h"
#include "front_end.h"
#include "support/spelling.h"

namespace shlc::testing {
namespace {

std::string rendered(std::string_view text, std::initializer_list<std::string_view> flags = {}) {
  FrontEnd run;
  WarningOptions options;
  for (const std::string_view flag : flags) REQUIRE(options.apply(flag));
  run.diagnostics.setWarningOptions(options);
  run.files = {{"header", "#define BAD int while\nBAD;"}};
  run.parse(text);
  return run.rendered();
}

TEST_CASE("A diagnostic shows how its text got there") {
  CHECK(rendered("#line 9 \"other\"\n#include \"header\"") ==
        "header:1:17: error: expected a name before 'while'\n#define BAD int while\n                ^~~~~\n"
        "header:2:1: note: in expansion of macro 'BAD'\nBAD;\n^~~\n"
        "other:9:10: note: included from here\n#include \"header\"\n         ^~~~~~~~\n");
}

TEST_CASE("Marks line up after tabs, wide characters and bytes that cannot be shown") {
  CHECK(rendered("\t/*\xE6\x97\xA5\xFF\x1B*/ `") ==
        "main:1:10: error: stray '`' in the program\n    /*\xE6\x97\xA5<FF><U+001B>*/ `\n" + repeat(" ", 23) + "^\n");
  const std::string spaces = repeat(" ", 100000);
  const std::string excerpt = rendered(spaces + "`" + spaces);
  CHECK(excerpt.starts_with("main:1:100001: error: stray"));
  CHECK(excerpt.size() < 500);
}

TEST_CASE("Positions are counted in UTF-16 too") {
  FrontEnd run;
  run.parse("\r\n/*\xF0\x9F\x98\x80*/`");
  const Position caret = run.diagnostics.list().at(0).caret;
  CHECK(std::vector{caret.line, caret.column, caret.offset, caret.utf16Column, caret.utf16Offset} ==
        std::vector<uint32_t>{2, 6, 10, 7, 8});
}

TEST_CASE("Flags govern warnings") {
  const char* text = "#warning a";
  CHECK(rendered(text).starts_with("main:1:2: warning: #warning a [-Wwarning-directive]\n"));
  CHECK(rendered(text, {"-Werror"}).starts_with("main:1:2: error: #warning a [-Werror,-Wwarning-directive]\n"));
  CHECK(rendered(text, {"-Werror", "-Wno-error=warning-directive"}) == rendered(text));
  CHECK(rendered(text, {"-Wno-warning-directive"}).empty());
  CHECK(rendered(text, {"-w"}).empty());
}

TEST_CASE("Only a divergent barrier can be made a warning") {
  FrontEnd run;
  WarningOptions options;
  options.apply("-Wno-error=divergent-barrier");
  options.apply("-Wno-error=other");
  run.diagnostics.setWarningOptions(options);
  run.diagnostics.error({}, {"divergent-barrier", "a"});
  CHECK(!run.diagnostics.failed());
  run.diagnostics.error({}, {"other", "b"});
  CHECK(run.diagnostics.failed());
}

TEST_CASE("Errors end at their limit") {
  FrontEnd run;
  run.limits.errors.most = 2;
  run.parse("` ` ` `");
  CHECK(run.reported() == "stray-character stray-character limit-exceeded");
  CHECK(run.rendered().ends_with("main: error: more than 2 errors\n"));
}

TEST_CASE("Only a near name is suggested") {
  const auto suggest = [](std::string_view wrong) {
    Suggester suggester(wrong);
    for (const char* name : {"x", "normal", "normalize", "SampleLevel"}) suggester.consider(name);
    return std::string(suggester.best());
  };
  CHECK(suggest("nromal") == "normal");
  CHECK(suggest("normalise") == "normalize");
  CHECK(suggest("samplelevel") == "SampleLevel");
  CHECK(suggest("y").empty());
  CHECK(suggest("position").empty());
}

}  // namespace
}  // namespace shlc::testing
