#include "cli/stages.h"

#include <algorithm>

#include "cli/failure.h"

namespace shlc::cli {
namespace {

struct StageName {
  std::string_view extension;
  std::string_view word;
  shlc_stage stage = SHLC_STAGE_ANY;  // For one that is not supported.
};

constexpr StageName kStages[] = {
    {"vert", "vertex", SHLC_STAGE_VERTEX},
    {"frag", "fragment", SHLC_STAGE_PIXEL},
    {"frag", "pixel", SHLC_STAGE_PIXEL},
    {"comp", "compute", SHLC_STAGE_COMPUTE},
    {"tesc", "tesscontrol"},
    {"tese", "tesseval"},
    {"geom", "geometry"},
    {"task", "task"},
    {"mesh", "mesh"},
    {"rgen", "raygen"},
    {"rahit", "anyhit"},
    {"rchit", "closest"},
    {"rmiss", "miss"},
    {"rint", "intersect"},
    {"rcall", "callable"},
};

shlc_stage supported(const StageName& name) {
  if (name.stage != SHLC_STAGE_ANY) return name.stage;
  throw Failure("the {} stage is not supported: shlc compiles vertex, pixel and compute shaders", name.word);
}

}  // namespace

std::optional<shlc_stage> stageNamed(std::string_view name) {
  for (const StageName& known : kStages) {
    if (name == known.extension || name == known.word) return supported(known);
  }
  return std::nullopt;
}

shlc_stage stageOfFile(std::string_view path) {
  if (path.ends_with(".hlsl") || path.ends_with(".shlsl")) path = path.substr(0, path.rfind('.'));
  const std::string_view extension = path.substr(std::min(path.rfind('.'), path.size()));
  return isStageExtension(extension) ? *stageNamed(extension.substr(1)) : SHLC_STAGE_ANY;
}

bool isStageExtension(std::string_view extension) {
  return extension.starts_with('.') && std::any_of(std::begin(kStages), std::end(kStages), [&](const StageName& known) {
           return extension.substr(1) == known.extension;
         });
}

}  // namespace shlc::cli
