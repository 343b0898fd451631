// What a host relies on if it lives long, or is short of heap or stack.
#include <fmt/core.h>
#include <pthread.h>
#include <shlc/shlc.hpp>

#include <future>

#include "allocation.h"
#include "catch.h"

namespace shlc::test {
namespace {

constexpr const char* kKernel = R"(#define HALF(x) (x / 2)
#warning a diagnostic needs memory too
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] compute void main() { for (uint i = 0; i < data[0]; ++i) data[i] = HALF(i); })";

// The promise is for a release build. Frames are far larger without optimization, and under the sanitizers.
constexpr size_t kStackBytes = SHLC_SMALL_FRAMES ? 512 << 10 : 8 << 20;

shlc_status compileOnSmallStack(const std::string& text) {
  const Options options = Options().flag(SHLC_FLAG_REFLECT);
  std::packaged_task<shlc_status()> task([&] { return Compiler().compile({"a", text}, options).status(); });
  const auto start = [](void* work) -> void* {
    (*static_cast<decltype(task)*>(work))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, start, &task) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return task.get_future().get();
}

// In `pattern`, {0} counts up from zero and {1} from one.
std::string repeated(const std::string& pattern, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += fmt::format(fmt::runtime(pattern), i, i + 1);
  return all;
}

// `file` is repeated at file scope and followed by `last`; `open` and `close` are repeated around `core` in the body.
struct Nest {
  std::string file, last, before, open, core, close, after;

  std::string text(size_t depth) const {
    return "RWStructuredBuffer<int> b;\n" + repeated(file, depth) + fmt::format(fmt::runtime(last), depth) +
           "\n[numthreads(1, 1, 1)] compute void main() {\n" + before + repeated(open, depth) + core +
           repeated(close, depth) + after + ";}";
  }
};

}  // namespace

TEST_CASE("Running out of memory at any allocation is an error that the compiler survives", "[api]") {
  const shlc_source source{"a", kKernel, std::string_view(kKernel).size()};
  // SPIRV-Tools is built without exceptions, so it leaks what it holds when one passes through.
  const Options options = Options().flag(SHLC_FLAG_VALIDATE, false).flag(SHLC_FLAG_REFLECT);
  const Result base = Compiler().check({"base", "int one() { return 1; }"});
  const Result checked = Compiler().check({"a", kKernel});
  const shlc_module* modules[] = {base.module(), checked.module()};
  const std::function<shlc_result*(shlc_compiler*)> calls[] = {
      [&](shlc_compiler* compiler) { return shlc_compile_against(compiler, base.module(), &source, 1, options.get()); },
      [&](shlc_compiler* compiler) { return shlc_link(compiler, modules, 2, options.get()); }};

  for (const auto& call : calls) {
    size_t failures = 0;
    for (shlc_status status = SHLC_ERROR_MEMORY; status != SHLC_OK; ++failures) {
      CAPTURE(failures);
      Compiler compiler;
      {
        const AllocationLimit limit(failures);
        shlc_result* result = call(compiler.get());
        status = shlc_result_status(result);
        shlc_result_destroy(result);
      }
      REQUIRE((status == SHLC_OK || status == SHLC_ERROR_MEMORY));
      REQUIRE(compiler.compile({"a", kKernel}, options).status() == SHLC_OK);
    }
    CHECK(failures > 10);
  }
}

TEST_CASE("A compiler's memory stays flat over many different shaders", "[api]") {
  const Options options = Options().flag(SHLC_FLAG_REFLECT);
  Compiler compiler;
  const auto compileRange = [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      const std::string text =
          fmt::format("{}\nstruct a_long_name_that_is_new_{} {{}}{}", kKernel, i, i % 2 == 0 ? ";" : "?");
      if (bool(compiler.compile({"a", text}, options)) != (i % 2 == 0)) FAIL(text);
    }
    return bytesInUse();
  };
  const size_t settled = compileRange(1000, 1010);
  // malloc may round the same request up differently.
  CHECK(std::abs(ptrdiff_t(compileRange(1010, 1400) - settled)) < 1024);
}

TEST_CASE("No depth of nesting overflows a small stack", "[api]") {
  const Nest nests[] = {
      {"", "", "b[0] = ", "(", "b[1]", ")"},
      {"", "", "b[0] = ", "~", "b[1]"},
      {"", "", "b[0] = ", "b[", "0", "]"},
      {"", "", "b[0] = ", "b[1] / ", "2"},
      {"", "", "b[0] = ", "b[1] ? 1 : ", "2"},
      {"", "", "b[0] = ", "b[1] && (", "b[2]", ")"},
      {"", "", "b[0] = ", "(int)(float)", "b[1]"},
      {"", "", "b[0] = ", "max(b[1], ", "2", ")"},
      {"", "int f(int x) {{ return x; }}", "b[0] = ", "f(", "b[1]", ")"},
      {"", "", "", "b[{0}] += ", "1"},
      {"", "", "int x = ", "{{", "1", "}}"},
      {"", "", "", "{{", "b[0] = 1;", "}}"},
      {"", "", "", "if (b[0]) b[1] = 1; else ", "b[0] = 1"},
      {"", "", "", "while (b[0]) ", "b[0] = 1"},
      {"", "", "", "switch (b[0]) {{ case 1: ", "b[0] = 1;", "}}"},
      {"", "#define M(x) x", "b[0] = ", "M(", "1", ")"},
      {"", "struct G<T> {{ T x; }};", "", "G<", "int", ">", " g"},
      {"#define M{0} M{1}\n", "#define M{} 1", "b[0] = M0"},
      {"int f{0}() {{ return f{1}() + 1; }}\n", "int f{}() {{ return b[1]; }}", "b[0] = f0()"},
      {"void f{0}(thread int* p) {{ f{1}(p); }}\n", "void f{}(thread int* p) {{ *p = 1; }}", "int x; f0(&x); b[0] = x"},
      {"T f{0}<T>(T x) {{ return f{1}(x); }}\n", "T f{}<T>(T x) {{ return x; }}", "b[0] = f0(1)"},
      {"struct S{0} {{ S{1} s; }};\n", "struct S{} {{ int x; }}; RWStructuredBuffer<S0> s;", "s[0] = s[1]"},
      {"typedef T{1} T{0};\n", "typedef int T{};", "T0 x = 1; b[0] = x"},
  };
  for (const Nest& nest : nests) {
    CAPTURE(nest.file, nest.open);
    CHECK(compileOnSmallStack(nest.text(3)) == SHLC_OK);
    // Just inside each limit, whether a level counts once or several times, and then far outside.
    for (const size_t depth : {60, 95, 130, 195, 390, 5000}) {
      CAPTURE(depth);
      CHECK(compileOnSmallStack(nest.text(depth)) <= SHLC_ERROR_SOURCE);
    }
  }
}

}  // namespace shlc::test
