// Runs generated programs on Vulkan, and compares what they write with the evaluator's answers. See ../README.md.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "catch.h"
#include "compile.h"
#include "evaluator.h"
#include "generator.h"
#include "reducer.h"
#include "scenario.h"
#include "text.h"

namespace shlc::test::differential {
namespace {

constexpr const char* kQuickSeeds = "1-40";

struct Failure {
  std::string kind;  // Empty if there is no failure. A reduced program must keep it.
  std::string details;
};

// With one invocation, no barrier can diverge.
std::string flags(Bounds bounds) {
  return fmt::format("-fbounds={} -fhlsl-16bit-types -w -Wno-error=divergent-barrier",
                     bounds == Bounds::Trap ? "trap" : "clamp");
}

// The lines that make the program a file for tests/run.
std::string directives(Program& program, Bounds bounds) {
  std::vector<Value> buffers = evaluate(program, bounds);
  std::string text = "// flags: " + flags(bounds) + "\n";
  for (size_t binding = 0; binding < buffers.size(); ++binding) {
    std::string given;
    std::string expected;
    for (size_t next = 0; const Value* leaf : leavesInMemory(buffers[binding])) {
      given += " " + spellScalar(leaf->type, program.buffers[binding].scalars[next++]);
      expected += " " + spellScalar(leaf->type, leaf->bits);
    }
    text += fmt::format("//> buffer {}:{} ->{}\n", binding, given, expected);
  }
  return text;
}

Failure refusal(const Result& result) {
  Failure failure{"", std::string(result.log())};
  for (const shlc_diagnostic& diagnostic : result.diagnostics()) failure.kind += diagnostic.name;
  return failure;
}

Failure check(Program& program, Bounds bounds) {
  const Result result = compile({"generated.comp", program.source()}, flags(bounds));
  if (!result) return refusal(result);
  Scenario scenario = parseScenario(directives(program, bounds));
  dispatch({result.words()}, scenario.bindings);
  for (size_t binding = 0; binding < program.buffers.size(); ++binding) {
    const std::string wrong =
        differences(scenario.expectations[binding].values, scenario.bindings.resources[binding].data);
    if (!wrong.empty()) return {"mismatch", fmt::format("in buffer {}\n{}", binding, wrong)};
  }
  return {};
}

bool isSpecified(Program& program, Bounds bounds) {
  try {
    evaluate(program, bounds);
    return true;
  } catch (const Unspecified&) {
    return false;
  }
}

// The file is written first and removed on success, so that a crash leaves it too.
void test(uint64_t seed, Program& program, Bounds bounds) {
  const std::string path = fmt::format("seed-{}-{}.shlsl", seed, bounds == Bounds::Trap ? "trap" : "clamp");
  const auto save = [&] {
    const std::string text = directives(program, bounds) + program.source();
    std::ofstream(path) << text;
  };
  save();
  const Failure failure = check(program, bounds);
  if (failure.kind.empty()) {
    std::filesystem::remove(path);
    return;
  }
  FAIL_CHECK(path << ": " << failure.details);
  if (std::getenv("SHLC_REDUCE") == nullptr) return;
  reduce(program, [&] {
    try {
      return check(program, bounds).kind == failure.kind;
    } catch (const Unspecified&) {
      return false;
    }
  });
  save();
}

}  // namespace

TEST_CASE("Generated programs compute what the evaluator does", "[differential]") {
  const char* chosen = std::getenv("SHLC_SEEDS");
  const std::vector<std::string> range = split(chosen != nullptr ? chosen : kQuickSeeds, "-");
  const uint64_t first = std::stoull(range.at(0));
  const uint64_t last = std::stoull(range.back());
  uint64_t compared = 0;
  for (uint64_t seed = first; seed <= last; ++seed) {
    for (const Bounds bounds : {Bounds::Clamp, Bounds::Trap}) {
      Program program;
      Generator(program, seed).generate();

      if (!isSpecified(program, bounds)) break;
      test(seed, program, bounds);
      if (bounds == Bounds::Trap) ++compared;
    }
  }
  if (chosen != nullptr) fmt::print("Compared {} programs in both modes.\n", compared);
  CHECK(compared >= (last - first + 1) * 9 / 10);
}

}  // namespace shlc::test::differential
