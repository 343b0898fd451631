// Checking once, and emitting often.
#include <future>

#include "catch.h"
#include "compile.h"
#include "gpu.h"
#include "text.h"

namespace shlc::test {
namespace {

const char* const kLibrary =
    "T twice<T: Addable>(T x) { return x + x; }\nint offset();\nRWStructuredBuffer<int> data;\n";
const char* const kKernels = R"(
[numthreads(1, 1, 1)] compute void main() { data[0] = twice(data[0]) + offset(); }
[numthreads(1, 1, 1)] compute void clear() { data[0] = 0; })";

Result succeeded(Result result) {
  INFO(result.log());
  REQUIRE(result);
  return result;
}

// What the module's `main` makes of 10.
int run(const Result& emitted) {
  INFO(emitted.log());
  REQUIRE(emitted);
  Bindings bindings{{{.data = toBytes<int>({10})}}};
  dispatch({emitted.words()}, bindings);
  return fromBytes<int>(bindings.resources[0].data)[0];
}

}  // namespace

TEST_CASE("A checked module gives the words that its sources give", "[api]") {
  Compiler compiler;
  const Source sources[] = {{"lib", kLibrary}, {"main", std::string(kKernels) + "int offset() { return 3; }"}};
  const Result library = succeeded(Compiler().check(sources[0]));
  const Result both = succeeded(compiler.checkAgainst(library.module(), sources[1]));
  CHECK(both.words().empty());
  for (const char* entryPoint : {"", "main", "clear"}) {
    const Options options = Options().entryPoint(entryPoint);
    const Result fromText = succeeded(compiler.compileAll(sources, options));
    CHECK(std::ranges::equal(compiler.emit(both.module(), options).words(), fromText.words()));
    CHECK(std::ranges::equal(compiler.compileAgainst(library.module(), sources[1], options).words(), fromText.words()));
  }
  CHECK(run(compiler.emit(both.module())) == 23);
}

TEST_CASE("Linking supplies a function from a module that was checked apart", "[api]") {
  Compiler compiler;
  const Result library = succeeded(compiler.check({"lib", kLibrary}));
  const Result kernels = succeeded(compiler.checkAgainst(library.module(), {"kernels", kKernels}));
  const Result one = succeeded(compiler.check({"one", "#include <value>\nint offset() { return VALUE * SIGN; }"},
                                              Options().define("SIGN", "-1"), [](const shlc_include&) {
                                                return Source{"value", "#define VALUE 1"};
                                              }));
  const Result two = succeeded(compiler.checkAgainst(library.module(), {"two", "int offset() { return twice(1); }"}));

  CHECK(run(compiler.emit(compiler.link({kernels.module(), one.module()}).module())) == 19);
  CHECK(run(compiler.emit(compiler.link({one.module(), kernels.module()}).module())) == 19);
  CHECK(run(compiler.emit(compiler.link({kernels.module(), two.module(), library.module()}).module())) == 22);

  const Result missing = compiler.emit(kernels.module());
  CHECK(missing.status() == SHLC_ERROR_SOURCE);
  CHECK(contains(missing.log(), "offset"));
  CHECK(compiler.emit(kernels.module(), Options().entryPoint("clear")).status() == SHLC_OK);
  const Result twice = compiler.link({kernels.module(), one.module(), two.module()});
  CHECK(twice.log().starts_with("two:1:5: error: "));
  CHECK(twice.module() == nullptr);
}

TEST_CASE("A module keeps its stage, and does not need the one that it was checked against", "[api]") {
  Compiler compiler;
  const Source source{"a", "#pragma shader_stage(compute)\n[numthreads(1, 1, 1)] void main() { data[0] = twice(4); }"};
  const Result checked = succeeded(compiler.checkAgainst(compiler.check({"lib", kLibrary}).module(), source));
  CHECK(run(Compiler().emit(checked.module())) == 8);
}

TEST_CASE("Calls on modules refuse what they cannot use", "[api]") {
  Compiler compiler;
  const Result library = succeeded(compiler.check({"lib", kLibrary}));
  const Options narrow = Options().flag(SHLC_FLAG_16BIT_TYPES);
  CHECK(compiler.check({"a", "int f() { return missing; }"}).module() == nullptr);
  CHECK(compiler.emit(nullptr).status() == SHLC_ERROR_ARGUMENT);
  CHECK(compiler.link({}).status() == SHLC_ERROR_ARGUMENT);
  CHECK(compiler.link({library.module(), nullptr}).status() == SHLC_ERROR_ARGUMENT);
  CHECK(compiler.emit(library.module(), Options().output(SHLC_OUTPUT_PREPROCESSED)).status() == SHLC_ERROR_ARGUMENT);
  CHECK(contains(compiler.checkAgainst(library.module(), {"a", ""}, narrow).log(), "must agree on 16-bit types"));
  CHECK_THROWS_AS(compiler.checkAgainst(compiler.check({"typo", "itn x;"}).module(), {"a", ""}), std::invalid_argument);
  CHECK(compiler.link({library.module(), compiler.check({"a", ""}, narrow).module()}).status() == SHLC_ERROR_ARGUMENT);
}

TEST_CASE("Threads share modules", "[api][threads]") {
  const Result library = succeeded(Compiler().check({"lib", std::string(kLibrary) + "int offset() { return 1; }"}));
  const Result both = succeeded(Compiler().checkAgainst(library.module(), {"main", kKernels}));
  const Options options = Options().flag(SHLC_FLAG_REFLECT);
  const Result expected = succeeded(Compiler().emit(both.module(), options));
  std::vector<std::future<bool>> threads(4);
  for (std::future<bool>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      Compiler compiler;
      const auto matches = [&](const Result& result) { return std::ranges::equal(result.words(), expected.words()); };
      bool same = true;
      for (int i = 0; i < 10; ++i) {
        same &= matches(compiler.emit(both.module(), options));
        same &= matches(compiler.compileAgainst(library.module(), {"main", kKernels}, options));
        same &= matches(compiler.emit(compiler.link({library.module(), both.module()}).module(), options));
      }
      return same;
    });
  }
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

}  // namespace shlc::test
