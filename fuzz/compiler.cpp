// Any text must give a module that spirv-val and the safety verifier accept, or an error in the source.
#include <shlc/shlc.hpp>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace {

// The stage comes from the text, so that a plain shader is a good seed. The rest come from its length, which nearly
// every mutation changes.
shlc::Options optionsFor(std::string_view text) {
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  size_t choices = text.size();
  const auto choose = [&](size_t count) {
    const size_t chosen = choices % count;
    choices /= count;
    return chosen;
  };
  shlc::Options options;
  options.fallbackStage(mentions("numthreads")  ? SHLC_STAGE_COMPUTE
                        : mentions("SV_Target") ? SHLC_STAGE_PIXEL
                                                : SHLC_STAGE_VERTEX);
  options.bounds(choose(2) == 0 ? SHLC_BOUNDS_CLAMP : SHLC_BOUNDS_TRAP);
  options.target(choose(2) == 0 ? SHLC_TARGET_VULKAN_1_0 : SHLC_TARGET_VULKAN_1_3);
  options.flag(SHLC_FLAG_16BIT_TYPES, choose(2) == 0);
  options.flag(SHLC_FLAG_ROBUST_RESOURCES, choose(2) == 0);
  options.flag(SHLC_FLAG_STRICT_FLOAT, choose(2) == 0);
  options.loopLimit(choose(2) == 0 ? 0 : 100);
  options.layout(shlc_layout(choose(SHLC_LAYOUT_OPENGL + 1)));
  options.unboundedArraySize(4).flag(SHLC_FLAG_AUTO_BIND).flag(SHLC_FLAG_REFLECT).flag(SHLC_FLAG_VALIDATE_IR);
  // Under the sanitizers, an input that reached a default limit would look like a hang.
  for (const char* limit : {"tokens", "checkedNodes", "instructions"}) options.limit(limit, 1U << 16);
  return options.limit("checkingSteps", 1U << 19).limit("blocks", 1024);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const shlc::Source source{"fuzzed.hlsl", std::string(data, data + size)};
  const shlc::Result result = shlc::Compiler().compile(source, optionsFor(source.text));
  if (result.status() != SHLC_OK && result.status() != SHLC_ERROR_SOURCE) {
    std::cerr << result.log();
    std::abort();
  }
  return 0;
}
