#include <shlc/shlc.hpp>

#include <future>

#include "catch.h"
#include "text.h"

extern "C" uint32_t first_word_from_c(const char* text);

namespace shlc::test {
namespace {

constexpr const char* kKernel = R"(RWStructuredBuffer<uint> data;
[numthreads(4, 1, 1)] compute void main(uint i : SV_DispatchThreadID) { data[i] = data[i + 1] / i; }
)";

std::vector<uint32_t> wordsOf(const Result& result) { return {result.words().begin(), result.words().end()}; }

}  // namespace

TEST_CASE("C can compile a string", "[api]") {
  CHECK(first_word_from_c(kKernel) == 0x07230203);
  CHECK(first_word_from_c("nonsense") == 0);
}

TEST_CASE("A result holds one kind of output and outlives its compiler", "[api]") {
  const auto compile = [](shlc_output kind) { return Compiler().compile({"a", kKernel}, Options().output(kind)); };
  const Result binary = compile(SHLC_OUTPUT_SPIRV);
  CHECK(binary.status() == SHLC_OK);
  CHECK(!binary.words().empty());
  CHECK(binary.text().empty());
  CHECK(binary.log().empty());
  CHECK(contains(compile(SHLC_OUTPUT_ASSEMBLY).text(), "OpEntryPoint GLCompute"));
  CHECK(compile(SHLC_OUTPUT_ASSEMBLY).words().empty());
  CHECK(contains(compile(SHLC_OUTPUT_PREPROCESSED).text(), "RWStructuredBuffer"));
  CHECK(contains(compile(SHLC_OUTPUT_IR).text(), "function main("));
}

TEST_CASE("The target is raised only when the shader needs it", "[api]") {
  const Source wave{
      "a", "RWStructuredBuffer<uint> b; [numthreads(4, 1, 1)] compute void f() { b[0] = WaveActiveSum(b[1]); }"};
  CHECK(Compiler().compile({"a", kKernel}).target() == SHLC_TARGET_VULKAN_1_0);
  CHECK(Compiler().compile(wave).target() == SHLC_TARGET_VULKAN_1_1);
  CHECK(Compiler().compile(wave, Options().target(SHLC_TARGET_VULKAN_1_3)).target() == SHLC_TARGET_VULKAN_1_3);
}

TEST_CASE("Diagnostics come as data and as text", "[api]") {
  const Result result = Compiler().compile({"a.hlsl", "\n/*\xC3\xA9*/ int f() { return missing; }"});
  CHECK(result.status() == SHLC_ERROR_SOURCE);
  CHECK(result.words().empty());
  CHECK(result.log().starts_with("a.hlsl:2:24: error: "));
  REQUIRE(result.diagnostics().size() == 1);
  const shlc_diagnostic error = result.diagnostics()[0];
  CHECK(error.severity == SHLC_SEVERITY_ERROR);
  CHECK(std::string(error.file) == "a.hlsl");
  CHECK(!std::string(error.name).empty());
  CHECK(contains(error.message, "missing"));
  CHECK(error.caret.line == 2);
  CHECK(error.caret.column == 24);
  CHECK(error.begin.offset == 25);
  CHECK(error.begin.utf16_offset == 24);
  CHECK(error.end.offset == 32);
}

TEST_CASE("Notes follow their error", "[api]") {
  const Result result = Compiler().compile({"a", "#define M missing\nint f() { return M; }"});
  REQUIRE(result.diagnostics().size() == 2);
  CHECK(result.diagnostics()[1].severity == SHLC_SEVERITY_NOTE);
}

TEST_CASE("Warnings can be silenced or made errors", "[api]") {
  const Source source{"a", std::string("#warning look\n") + kKernel};
  Compiler compiler;
  const Result plain = compiler.compile(source);
  REQUIRE(plain.diagnostics().size() == 1);
  CHECK(plain.status() == SHLC_OK);
  const std::string name = plain.diagnostics()[0].name;
  CHECK(compiler.compile(source, Options().warning("-w")).log().empty());
  CHECK(compiler.compile(source, Options().warning("-Wno-" + name)).log().empty());
  CHECK(compiler.compile(source, Options().warning("-Werror")).status() == SHLC_ERROR_SOURCE);
  CHECK(compiler.compile(source, Options().warning("-Werror").warning("-Wno-error=" + name)).status() == SHLC_OK);
}

TEST_CASE("Includes come only from the host", "[api]") {
  const Source source{"main", "#include <outer>\n#include \"inner\"\n"};
  const Options options = Options().output(SHLC_OUTPUT_PREPROCESSED);
  std::vector<std::string> requests;
  const IncludeFinder finder = [&](const shlc_include& include) {
    requests.push_back(std::string(include.includer) + (include.angled ? " <" : " \"") + include.name);
    return Source{std::string("lib/") + include.name, include.angled ? "#include \"inner\"\n" : "word\n"};
  };
  Compiler compiler;
  const Result result = compiler.compile(source, options, finder);
  CHECK(contains(result.text(), "word"));
  CHECK(requests == std::vector<std::string>{"main <outer", "lib/outer \"inner", "main \"inner"});
  CHECK(result.includedFiles() == std::vector<std::string_view>{"lib/outer", "lib/inner"});

  CHECK(compiler.compile(source, options).status() == SHLC_ERROR_SOURCE);
  CHECK(!compiler.compile(source, options, [](const shlc_include&) { return std::nullopt; }));
  const IncludeFinder throwing = [](const shlc_include&) -> Source { throw std::range_error("from the host"); };
  CHECK_THROWS_AS(compiler.compile(source, options, throwing), std::range_error);
}

TEST_CASE("A source sees the declarations but not the macros of those before it", "[api]") {
  const Source library{"lib", "#define HIDDEN 1\nfloat4 grey() { return GIVEN; }"};
  const auto link = [&](const std::string& value) {
    const Source sources[] = {library, {"main", "pixel float4 main() : SV_Target { return " + value + "; }"}};
    return Compiler().compileAll(sources, Options().define("GIVEN", "0.5"));
  };
  CHECK(link("grey() * GIVEN").status() == SHLC_OK);
  CHECK(link("HIDDEN").log().starts_with("main:1:"));
}

TEST_CASE("Setters refuse what they do not know", "[api]") {
  Options options;
  CHECK(shlc_options_set_stage(options.get(), shlc_stage(9)) == SHLC_ERROR_ARGUMENT);
  CHECK(shlc_options_set_flag(options.get(), shlc_flag(99), true) == SHLC_ERROR_ARGUMENT);
  CHECK(shlc_options_define(options.get(), nullptr, "1") == SHLC_ERROR_ARGUMENT);
  CHECK_THROWS_AS(options.warning("error"), std::invalid_argument);
  CHECK_THROWS_AS(options.limit("colours", 1), std::invalid_argument);
  CHECK_THROWS_AS(options.limit("nesting", UINT32_MAX), std::invalid_argument);
  CHECK(Compiler().compile({"a", kKernel}, options).status() == SHLC_OK);
}

TEST_CASE("A compiler gives the same words whatever it did before", "[api]") {
  const std::vector<uint32_t> fresh = wordsOf(Compiler().compile({"a", kKernel}));
  Compiler compiler;
  for (const char* limit : {"sourceBytes", "tokens", "nesting", "instructions"}) {
    CAPTURE(limit);
    CHECK(compiler.compile({"a", kKernel}, Options().limit(limit, 1)).status() == SHLC_ERROR_SOURCE);
    CHECK(wordsOf(compiler.compile({"a", kKernel})) == fresh);
  }
  CHECK(!compiler.compile({"a", "#define data 3\nstruct main { int ("}));
  CHECK(wordsOf(compiler.compile({"a", kKernel})) == fresh);
}

TEST_CASE("Threads compile at once with shared options", "[api]") {
  const Options options;
  const std::vector<uint32_t> expected = wordsOf(Compiler().compile({"a", kKernel}));
  std::vector<std::future<bool>> threads(4);
  for (std::future<bool>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      Compiler compiler;
      bool same = true;
      for (int i = 0; i < 20; ++i) same &= wordsOf(compiler.compile({"a", kKernel}, options)) == expected;
      return same;
    });
  }
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

}  // namespace shlc::test
