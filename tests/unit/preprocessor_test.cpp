#include <bit>
#include <limits>

#include "catch.h"
#include "front_end.h"
#include "lexer/number.h"

namespace shlc::testing {
namespace {

// The tokens with a space between them, and then the name of each diagnostic.
std::string expand(std::string_view text, FrontEnd& run) {
  std::string out;
  if (run.preprocess(text)) {
    for (const Token* token = &run.tree.tokens[run.preprocessed.first]; token->kind != TokenKind::End; ++token) {
      out.append(out.empty() ? "" : " ").append(spelling(*token, run.tree.names));
    }
  }
  return run.reported().empty() ? out : out + "!" + run.reported();
}

std::string expand(std::string_view text) {
  FrontEnd run;
  return expand(text, run);
}

bool holds(const std::string& condition) { return expand("#if " + condition + "\nyes\n#endif") == "yes"; }

TEST_CASE("A number ends before a swizzle") {
  CHECK(expand("0.xxxx 1.0.xx 1.f.xx 2.rrr 1..xx") == "0 . xxxx 1.0 . xx 1.f . xx 2 . rrr 1. . xx");
  CHECK(expand("1.#INF 1e+5f .5h 0xE+1") == "1.#INF 1e+5f .5h 0xE + 1");
}

TEST_CASE("Numbers are read with their suffixes") {
  CHECK(readNumber("0x1Fu")->bits == 31);
  CHECK(readNumber("017")->bits == 15);
  CHECK(readNumber("0b101")->bits == 5);
  CHECK(readNumber("'\\n'")->bits == 10);
  CHECK(readNumber("18446744073709551615ull")->suffix == Number::Suffix::UnsignedLong);
  CHECK(readNumber("09.5h")->bits == std::bit_cast<uint64_t>(9.5));
  CHECK(readNumber("1.0lf")->suffix == Number::Suffix::Double);
  CHECK(readNumber("1.#INF")->bits == std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity()));
  CHECK(readNumber("1e999")->bits == readNumber("1.#INF")->bits);
  CHECK(readNumber("1e-999")->bits == 0);
  for (const char* malformed : {"08", "0x", "1e", "1uu", "2D", "1.0u", "18446744073709551616", "''", "'ab'"}) {
    CAPTURE(malformed);
    CHECK(!readNumber(malformed));
  }
}

TEST_CASE("Text is read as people save it") {
  CHECK(expand("\xEF\xBB\xBF#define A 1\r\n#define B 2\rA B // \xE9\xFF") == "1 2");
  CHECK(expand("fl\\\noat <\\\r\n<\\ \n= 1\\\n2 \"a\\\nb\" /\\\n* c *\\\n/ // d\\\ne\nf") == "float <<= 12 \"ab\" f");
  CHECK(expand("\\\n#define A \"a'\\\"\"\\\n 'b'\n/**/ #undef B\nA /*\n*/ #") == "\"a'\\\"\" 'b' #");
  CHECK(expand("#def\\\nine F\\\n(x) x\nF(1)") == "1");
  CHECK(expand("#if 0\ndon't \xFF\n\"/*\"\n/*\n#endif\n*/\n#else\na\n#endif") == "a");
  CHECK(expand("a /* b") == "a!unterminated-comment");
  CHECK(expand("a ` \"b\nc") == "a c!stray-character unterminated-quote");
}

TEST_CASE("Clang's queries all give zero") {
  CHECK(expand("__has_feature(a) __has_builtin(f(x, y)) __has_extension b") == "0 0 0 b!expected-token");
  CHECK(holds("defined(__has_attribute) && !__has_attribute(x)"));
  CHECK(expand("#define __has_feature(x) 1\n__has_feature(a)") == "1");
}

TEST_CASE("_Pragma does what #pragma does") {
  FrontEnd run;
  CHECK(expand("#define P(x) _Pragma(#x) b\na P(pack_matrix(row_major)) _Pragma(\"shader_stage(compute) c\")", run) ==
        "a b");
  const Token* a = &run.tree.tokens[run.preprocessed.first];
  CHECK(!a[0].flags.has(TokenFlag::PackRowMajor));
  CHECK(a[1].flags.has(TokenFlag::PackRowMajor));
  CHECK(run.preprocessed.stage == Stage::Compute);
  CHECK(expand("_Pragma(\"\") _Pragma(\"#if\") _Pragma(\"pack_matrix(\") a") == "a!ignored-pragma");
  CHECK(expand("_Pragma(once) a _Pragma(") == "a!invalid-pragma-operand invalid-pragma-operand expected-token");
}

TEST_CASE("Macros are rescanned, but not within themselves") {
  CHECK(expand("#define a a b\n#define b a\na") == "a a");
  CHECK(expand("#define f(x) x g\n#define g(x) f(x)\nf(1)(2)") == "1 2 g");
  CHECK(expand("#define id(x) x\n#define a id(a\na) id(id)(1) id") == "a id ( 1 ) id");
  CHECK(expand("#define f(x) [x]\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)") == "[ 1 ]");
  CHECK(expand("#define f(x, y) x\nf(1) f(1") == "!macro-argument-count unterminated-macro-use");
  CHECK(expand("#define a 1\n#define a 1\n#define a 2\na") == "2!macro-redefined");
}

TEST_CASE("Operands of # and ## are not expanded") {
  const std::string macros = "#define s(x) #x\n#define xs(x) s(x)\n#define cat(a, b, c) a##b##c\n#define N 4\n";
  CHECK(expand(macros + "s(N) xs(N) s( a+ \"b\\n\" ) s()") == R"("N" "4" "a+ \"b\\n\"" "")");
  CHECK(expand(macros + "cat(N,1,) cat(,,N) cat(,,) cat(1,.,5f) cat(a b,,c d) cat(<,<,=)") == "N1 4 1.5f a bc d <<=");
  CHECK(expand(macros + "cat(a,+,)") == "a +!invalid-paste");
  CHECK(expand("#define a ## b\n#define f(x) #y") == "!paste-without-operand stringize-without-parameter");
}

TEST_CASE("Macros may be variadic") {
  CHECK(expand("#define f(x, ...) g(x, ##__VA_ARGS__)\nf(1) f(1, 2, 3)") == "g ( 1 ) g ( 1 , 2 , 3 )");
  CHECK(expand("#define E\n#define f(...) a __VA_OPT__(, (__VA_ARGS__))\nf(E) f(1)") == "a a , ( 1 )");
  CHECK(expand("#define f(rest...) #rest\nf(a, b)") == "\"a, b\"");
}

TEST_CASE("Conditions are 64-bit arithmetic") {
  CHECK(holds("(1 << 40) > 0 && -1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4"));
  CHECK(holds("true && !false && !unknown && 'a' == 97 && (0 ? 1 / 0 : 1) && (1 || 1 / 0)"));
  CHECK(holds("defined __SHLC__ && __HLSL_VERSION == 2021 && !defined(__HLSL_ENABLE_16_BIT)"));
  CHECK(holds("__SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY && !__has_include(<none.h>)"));
  CHECK(expand("#define D defined(D)\n#if D\na\n#elif 1 / 0\n#endif") == "a");
  CHECK(expand("#if 1 / 0\n#endif\n#if 1 +\n#endif") == "!condition-divides-by-zero invalid-condition");
  CHECK(expand("#endif\n#if 0\n#else\n#else") == "!unmatched-directive directive-after-else unterminated-conditional");
}

TEST_CASE("Guarded headers are read once") {
  FrontEnd run;
  run.files = {{"once", "#pragma once\na"},
               {"guarded", "// c\n#ifndef G\n#define G\nb\n#endif\n"},
               {"dir/open.h", "#ifndef O\n#define O\n#endif\nc"}};
  const std::string includes = "#include \"once\"\n#include <guarded>\n#include H\n";
  run.options.macros = {{"H", "<dir/open.h>"}, {"__spirv__", std::nullopt}};
  CHECK(expand(includes + includes + "__spirv__", run) == "a b c c __spirv__");
  CHECK(run.preprocessed.includes == std::vector<std::string>{"once", "guarded", "dir/open.h"});
  CHECK(run.tree.sources.files().size() == 6);
  CHECK(expand("#include \"none\"\na") == "!include-not-found");
}

TEST_CASE("Predefined macros follow #line") {
  CHECK(expand("#define L __LINE__\nL\n#line 40 \"a\\\\b\"\nL __FILE__ __COUNTER__ __COUNTER__ _Pragma(\"x\")") ==
        R"(2 40 "a\\b" 0 1)");
}

TEST_CASE("Preprocessed text keeps its tokens, lines and pragmas") {
  FrontEnd run;
  REQUIRE(run.preprocess(
      "#pragma shader_stage(fragment)\n#define M -\n  a -M b.c\n\nd\n#pragma pack_matrix(row_major)\ne"));
  CHECK(printPreprocessed(run.preprocessed, run.tree.sources, run.tree.names, run.tree.tokens) ==
        "#pragma shader_stage(fragment)\n#line 3 \"main\"\n  a - - b.c\n\nd\n#pragma pack_matrix(row_major)\n#line "
        "7\ne\n");
}

TEST_CASE("Runaway preprocessing ends at a limit") {
  std::string doubling = "#define m0\n";
  for (int i = 1; i <= 40; ++i) doubling += fmt::format("#define m{0} m{1} m{1}\n", i, i - 1);
  const std::string nested = repeat("f(", 1000) + "a" + repeat(")", 1000);
  for (const std::string& text :
       {doubling + "m40", "#define f(x) x\n" + nested, std::string("#include \"self\""), "#if " + repeat("(", 100000),
        "#define g(x) x##x\n#define f(x) g(x)\n" + repeat("f(", 60) + "a" + repeat(")", 60)}) {
    FrontEnd run;
    run.limits.tokens.most = 1U << 16;
    run.files = {{"self", "#include \"self\""}};
    CHECK(expand(text, run) == "!limit-exceeded");
  }
}

}  // namespace
}  // namespace shlc::testing
