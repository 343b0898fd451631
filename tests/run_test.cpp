// Runs each file under run/ on Vulkan, and checks the values that its `//>` lines expect. See README.md.
#include <fmt/core.h>

#include "catch.h"
#include "compile.h"
#include "gpu.h"
#include "scenario.h"

namespace shlc::test {
namespace {

constexpr const char* kCoveringTriangle = R"(
float4 main(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); })";

// Returns the picture, if the scenario draws one.
Bytes execute(const Source& source, const std::string& flags, Scenario& scenario) {
  if (!scenario.draws) {
    const auto words = compileOrThrow(source, "-fshader-stage=comp -fentry-point=main " + flags);
    dispatch({words}, scenario.bindings, scenario.groups);
    return {};
  }
  const bool ownVertices = !scenario.vertexEntryPoint.empty();
  const std::string entryPoint = ownVertices ? scenario.vertexEntryPoint : "main";
  const auto vertex =
      ownVertices ? compileOrThrow(source, fmt::format("{} -fshader-stage=vert -fentry-point={}", flags, entryPoint))
                  : compileOrThrow({"triangle.vert", kCoveringTriangle});
  const auto pixel = compileOrThrow(source, flags + " -fshader-stage=frag -fentry-point=main");
  return draw({vertex, entryPoint}, {pixel}, scenario.bindings, scenario.drawing);
}

void check(const Source& source, const std::string& flags) {
  Scenario scenario = parseScenario(source.text);
  if (scenario.expectations.empty()) throw std::runtime_error("the file expects nothing");
  const Bytes picture = execute(source, flags, scenario);
  for (const auto& [subject, resource, values] : scenario.expectations) {
    const std::string wrong = differences(values, resource ? scenario.bindings.resources[*resource].data : picture);
    if (!wrong.empty()) FAIL_CHECK("in" << subject << "\n" << wrong);
  }
}

}  // namespace

TEST_CASE("Shaders compute what their files expect", "[run]") {
  const auto paths = shaderFiles("run");
  REQUIRE(!paths.empty());
  for (const auto& path : paths) {
    const ShaderFile file(path);
    for (const std::string& flags : file.flagLines()) {
      INFO(path.string() << flags);
      CHECK_NOTHROW(check(file.source(), flags));
    }
  }
}

}  // namespace shlc::test
