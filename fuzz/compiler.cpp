// Any text must give a module that spirv-val and the safety verifier accept, or an error in the source.
#include <shlc/shlc.hpp>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace {

// The stage and the entry point come from the text, so that a test is a good seed. The rest come from its length, which
// most mutations change. Options that make many shaders fail are seldom chosen.
shlc::Options optionsFor(std::string_view text) {
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  uint64_t choices = text.size() * 0x9e3779b97f4a7c15 >> 8;
  const auto choose = [&](size_t count) {
    const size_t chosen = choices % count;
    choices /= count;
    return chosen;
  };
  shlc::Options options;
  if (constexpr std::string_view kFlag = "-fentry-point="; mentions(kFlag)) {
    const std::string_view rest = text.substr(text.find(kFlag) + kFlag.size());
    options.entryPoint(std::string(rest.substr(0, rest.find_first_of(" \n"))));
  }
  options.fallbackStage(mentions("numthreads")  ? SHLC_STAGE_COMPUTE
                        : mentions("SV_Target") ? SHLC_STAGE_PIXEL
                                                : SHLC_STAGE_VERTEX);
  options.bounds(choose(2) == 0 ? SHLC_BOUNDS_CLAMP : SHLC_BOUNDS_TRAP);
  options.target(choose(16) == 0 ? SHLC_TARGET_WEBGPU : shlc_target(choose(SHLC_TARGET_VULKAN_1_3 + 1)));
  options.layout(shlc_layout(choose(SHLC_LAYOUT_GLSLC + 1)));
  options.loopLimit(choose(4) == 0 ? 100 : 0);
  options.flag(SHLC_FLAG_16BIT_TYPES, choose(2) == 0 || mentions("16_t"));
  options.flag(SHLC_FLAG_LOGICAL, choose(16) == 0);
  for (const shlc_flag flag : {SHLC_FLAG_ROBUST_RESOURCES, SHLC_FLAG_STRICT_FLOAT, SHLC_FLAG_ROW_MAJOR,
                               SHLC_FLAG_INVERT_Y, SHLC_FLAG_DEBUG_INFO, SHLC_FLAG_WARN_OF_GLSLC}) {
    options.flag(flag, choose(4) == 0);
  }
  options.flag(SHLC_FLAG_AUTO_BIND, choose(2) == 0);
  if (choose(4) == 0) options.define("FOLD");  // See tests/run/put.hlsli.
  options.unboundedArraySize(4).flag(SHLC_FLAG_REFLECT).flag(SHLC_FLAG_VALIDATE_IR);
  // Under the sanitizers, an input that reached a default limit would look like a hang.
  for (const char* limit : {"tokens", "checkedNodes", "instructions"}) options.limit(limit, 1U << 16);
  return options.limit("checkingSteps", 1U << 19).limit("validationSteps", 1U << 25);
}

// Most seeds include this one file.
std::optional<shlc::Source> findPutHeader(const shlc_include& request) {
  static const std::string text = [] {
    std::ifstream file(SHLC_PUT_HEADER);
    return std::string(std::istreambuf_iterator<char>(file), {});
  }();
  if (!std::string_view(request.name).ends_with("put.hlsli")) return std::nullopt;
  return shlc::Source{"put.hlsli", text};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const shlc::Source source{"fuzzed.hlsl", std::string(data, data + size)};
  const shlc::Result result = shlc::Compiler().compile(source, optionsFor(source.text), findPutHeader);
  if (result.status() != SHLC_OK && result.status() != SHLC_ERROR_SOURCE) {
    std::cerr << result.log();
    std::abort();
  }
  return 0;
}
