// Shows that the verifier notices a fault in any one check that the compiler makes. See README.md.
#include <fmt/core.h>

#include <map>

#include "catch.h"
#include "compile.h"
#include "mutants.h"
#include "spirv/tools.h"
#include "text.h"
#include "verify/verify.h"

namespace shlc::test {
namespace {

using Tally = std::map<std::string_view, int>;

void checkMutants(const Source& source, const std::string& flags, Tally& tally) {
  INFO(source.name << " " << flags);
  const std::vector<uint32_t> words = compileOrThrow(source, flags);
  REQUIRE(!verify::verify(words));
  static spirv::Tools tools;
  forEachMutant(words, [&](const Mutant& mutant) {
    INFO(mutant.kind << " at %" << mutant.changedId);
    CHECK(tools.validate(mutant.words, Target::Vulkan13, Layout::Scalar).value_or("").empty());
    CHECK(verify::verify(mutant.words));
    ++tally[mutant.kind];
  });
}

}  // namespace

TEST_CASE("The verifier refuses shlc's output with any needed check broken", "[mutants]") {
  Tally tally;
  for (const char* folder : {"verify", "run"}) {
    for (const auto& path : shaderFiles(folder)) {
      const ShaderFile file(path);
      const char* stage = contains(file.source().text, "//> draw") ? "frag" : "comp";
      for (const std::string& flags : file.flagLines()) {
        if (contains(flags, "-frobust-resources")) continue;
        CHECK_NOTHROW(
            checkMutants(file.source(), fmt::format("-fshader-stage={} -fentry-point=main {}", stage, flags), tally));
      }
    }
  }
  checkMutants(ShaderFile(SHLC_SOURCE_DIR "/examples/blur.comp").source(), "", tally);
  for (const auto& path : shaderFiles("../examples/webgpu")) {
    const ShaderFile file(path);
    if (path.filename() != "library.shlsl") checkMutants(file.source(), "library.shlsl", tally);
  }

  int total = 0;
  for (const auto& [kind, count] : tally) {
    UNSCOPED_INFO(count << " " << kind);
    total += count;
  }
  CHECK((tally.size() == kMutantKinds && total >= 500));
}

}  // namespace shlc::test
