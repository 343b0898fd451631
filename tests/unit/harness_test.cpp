// The execution tests are worth only as much as their comparisons.
#include "catch.h"
#include "compile.h"
#include "gpu.h"
#include "scenario.h"
#include "values.h"

namespace shlc::test {

TEST_CASE("Numbers take their type from their spelling", "[harness]") {
  CHECK(fromBytes<uint32_t>(pack(parseNumbers("-1 0x10, 1.0 7*2 2..0 1.0h -2h 1l 2.0l"))) ==
        std::vector<uint32_t>{~0U, 16, 0x3F800000, 7, 7, 2, 1, 0, 0xFFFE3C00, 1, 0, 0, 0x40000000});
  CHECK_THROWS(parseNumbers("1.0f"));
  CHECK_THROWS(parseNumbers("~1"));
}

TEST_CASE("Expected numbers match only what they say", "[harness]") {
  const auto match = [](const char* expected, const char* actual) {
    return differences(parseNumbers(expected), pack(parseNumbers(actual))).empty();
  };
  CHECK(match("1 _ 0.0 nan inf ~1.0", "1 9 -0.0 0xFFC00001 inf 1.001 5"));
  CHECK(!match("1", "1.0"));
  CHECK(!match("1.0", "1.0000001"));
  CHECK(!match("~1.0", "1.01"));
  CHECK(!match("~1.0", "nan"));
  CHECK(!match("inf", "-inf"));
  CHECK(!match("1 2", "1"));
}

TEST_CASE("A misspelt directive is an error", "[harness]") {
  CHECK_THROWS(parseScenario("//> bufer 0 -> 1"));
  CHECK_THROWS(parseScenario("//> sampler 0 lineer"));
  CHECK_THROWS(parseScenario("//> push: 1 -> 1"));
}

TEST_CASE("A test in C++ can run a shader", "[harness]") {
  const auto words = compileOrThrow({"double.comp", R"(
    RWStructuredBuffer<int> data;
    [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] *= 2; })"});
  Bindings bindings{{{.kind = Kind::Buffer, .data = toBytes<int>({1, 2, 3})}}};
  dispatch({words}, bindings);
  CHECK(fromBytes<int>(bindings.resources[0].data) == std::vector{2, 4, 6});
}

}  // namespace shlc::test
