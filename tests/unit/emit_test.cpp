// What the back end declares, where disassemblers spell it differently and so no golden file can hold it.
#include <fmt/core.h>

#include <spirv/unified1/spirv.hpp>

#include "catch.h"
#include "compile.h"

namespace shlc::test {
namespace {

std::vector<uint32_t> modesOf(std::string_view groupSize, std::string_view value) {
  const std::vector<uint32_t> words = compileOrThrow(
      {"quads.comp", fmt::format("RWStructuredBuffer<float> data; [numthreads({})] void main() {{ data[0] = {}; }}",
                                 groupSize, value)});
  constexpr size_t kHeaderWords = 5;
  std::vector<uint32_t> modes;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
    if ((words[at] & spv::OpCodeMask) == spv::OpExecutionMode && words[at + 2] != spv::ExecutionModeLocalSize) {
      modes.push_back(words[at + 2]);
    }
  }
  return modes;
}

}  // namespace

TEST_CASE("A compute shader that takes derivatives says how its group divides into quads", "[emit]") {
  CHECK(modesOf("2, 2, 1", "ddx(data[0])") == std::vector<uint32_t>{spv::ExecutionModeDerivativeGroupQuadsNV});
  CHECK(modesOf("4, 1, 1", "ddx(data[0])") == std::vector<uint32_t>{spv::ExecutionModeDerivativeGroupLinearNV});
  CHECK(modesOf("2, 2, 1", "data[1]").empty());
}

}  // namespace shlc::test
