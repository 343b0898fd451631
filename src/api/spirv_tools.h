// SPIRV-Tools, or in a build without it, a refusal of whatever needs it.
#pragma once

#include "api/result.h"
#include "spirv/tools.h"

namespace shlc {

#if SHLC_SPIRV_TOOLS
using SpirvTools = spirv::Tools;
#else
struct SpirvTools {
  static std::optional<std::string> validate(std::span<const uint32_t>, Target, Layout) { throw absent("spirv-val"); }
  static std::string disassemble(std::span<const uint32_t>, Target) { throw absent("a disassembler"); }

  static Rejection absent(const std::string& tool) {
    return misuse("this build of shlc lacks SPIRV-Tools, and so " + tool);
  }
};
#endif

}  // namespace shlc
