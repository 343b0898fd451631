// Stages as glslc names them. Asking for one that shlc does not compile throws Failure.
#pragma once

#include <shlc/shlc.h>

#include <optional>
#include <string_view>

namespace shlc::cli {

std::optional<shlc_stage> stageNamed(std::string_view name);

// From a name such as x.vert or x.vert.hlsl; SHLC_STAGE_ANY if it gives none.
shlc_stage stageOfFile(std::string_view path);

// Whether it is .vert or the like, supported or not.
bool isStageExtension(std::string_view extension);

}  // namespace shlc::cli
