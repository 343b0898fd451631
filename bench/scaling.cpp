#include "scaling.h"

#include <fmt/core.h>

#include "shader.h"

namespace shlc::bench {
namespace {

// `pattern` once for each i from 1 to `count`, where {0} is i and {1} is i - 1.
std::string repeat(int count, std::string_view pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1) + '\n';
  return text;
}

// The body reads `data`, which the compiler cannot know, and adds to `sum`, which is written out.
std::string shader(const std::string& declarations, const std::string& body) {
  return fmt::format(
      "RWStructuredBuffer<uint> data;\n{}"
      "[numthreads(1, 1, 1)] void main() {{\nuint seed = data[0];\nuint sum = 0;\n{}data[0] = sum;\n}}\n",
      declarations, body);
}

std::string functions(int count) {
  return shader(repeat(count, "uint f{0}(uint x) {{ return x < {0} ? x * {0} : x ^ {1}; }}"),
                repeat(count, "sum += f{0}(sum + seed);"));
}

std::string statements(int count) { return shader("", repeat(count, "sum = (sum << 3) ^ (seed + {0});")); }

std::string locals(int count) {
  return shader("", repeat(count, "uint v{0} = seed * {0};") + repeat(count, "sum ^= v{0};"));
}

std::string branches(int count) { return shader("", repeat(count, "if (sum > seed) sum -= {0}; else seed ^= sum;")); }

std::string macros(int count) {
  return shader(repeat(count, "#define M{0}(x) ((x) * {0})"), repeat(count, "sum ^= M{0}(seed);"));
}

std::string overloads(int count) {
  return shader(repeat(count, "struct S{0} {{ uint x; }}; uint f(S{0} s) {{ return s.x * {0}; }}"),
                repeat(count, "S{0} s{0} = {{sum}}; sum ^= f(s{0}) + seed;"));
}

std::string entryPoints(int count) {
  return "RWStructuredBuffer<uint> data;\n" +
         repeat(count, "[numthreads(1, 1, 1)] compute void main{0}() {{ data[0] *= {0}; }}");
}

std::string pointersWithOwnTargets(int count) {
  return shader("", repeat(count, "uint v{0} = seed; thread uint* p{0} = &v{0}; *p{0} += sum; sum ^= *p{0};"));
}

std::string onePointerManyTargets(int count) {
  return shader("", "thread uint* p = null;\n" + repeat(count, "uint v{0} = {0}; if (seed == {0}) p = &v{0};") +
                        repeat(count, "*p += {0}; sum ^= *p;"));
}

std::string chainOfChoices(int count) {
  return shader("", "uint v0 = 0; thread uint* p0 = &v0;\n" +
                        repeat(count, "uint v{0} = {0}; thread uint* p{0} = seed > {0} ? p{1} : &v{0}; sum += *p{0};"));
}

std::string genericInstances(int count) {
  return shader("T pick<T>(bool first, T a, T b) { if (first) return a; return b; }\n" +
                    repeat(count, "struct S{0} {{ uint x; }};"),
                repeat(count, "S{0} a{0}, b{0}; a{0}.x = sum; b{0}.x = {0}; sum += pick(sum < seed, a{0}, b{0}).x;"));
}

std::string callChain(int depth) {
  return shader("thread uint* f0(thread uint* p) { return p; }\n" +
                    repeat(depth, "thread uint* f{0}(thread uint* p) {{ *p = *p * 3 + {0}; return f{1}(p); }}"),
                fmt::format("sum = *f{}(&seed);\n", depth));
}

}  // namespace

void addScalingBenchmarks(Report& report) {
  const std::pair<const char*, std::string (*)(int)> generators[] = {{"functions", functions},
                                                                     {"statements", statements},
                                                                     {"locals", locals},
                                                                     {"branches", branches},
                                                                     {"macros", macros},
                                                                     {"overloads", overloads},
                                                                     {"entry-points", entryPoints},
                                                                     {"own-targets", pointersWithOwnTargets},
                                                                     {"many-targets", onePointerManyTargets},
                                                                     {"chain-of-choices", chainOfChoices},
                                                                     {"instances", genericInstances},
                                                                     {"call-chain", callChain}};
  for (const auto& generator : generators) {
    for (const bool validate : {false, true}) {
      const auto add = [&](int size) {
        const Shader generated{{"generated.comp", generator.second(size)}, SHLC_STAGE_COMPUTE};
        return Report::add(fmt::format("scaling/{}{}/{}", generator.first, validate ? "+validation" : "", size),
                           [=](benchmark::State& state) {
                             timeCompiles(state, {&generated, 1}, validate);
                           });
      };
      const std::string small = add(100);
      report.compare(add(1000), small);
    }
  }
}

}  // namespace shlc::bench
