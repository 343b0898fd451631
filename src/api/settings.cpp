#include "api/settings.h"

#include <charconv>
#include <cstring>
#include <new>
#include <string_view>

using namespace shlc;

namespace {

// The public enums count in the same order as the internal ones.
static_assert(SHLC_STAGE_COMPUTE - 1 == unsigned(Stage::Compute));
static_assert(SHLC_LAYOUT_GLSLC == unsigned(Layout::Glslc));
static_assert(SHLC_BOUNDS_TRAP == unsigned(Bounds::Trap));
static_assert(SHLC_BINDING_UNORDERED_ACCESS == unsigned(BindingClass::Unordered));

constexpr Target kTargets[] = {Target::Vulkan10, Target::Vulkan11, Target::Vulkan12, Target::Vulkan13,
                               Target::Vulkan11};
static_assert(std::size(kTargets) == SHLC_TARGET_WEBGPU + 1);

// Leaves room to add a base, a register and a position in a struct.
constexpr uint32_t kMostBinding = 1U << 30;

std::optional<Stage> toStage(shlc_stage stage) {
  return stage == SHLC_STAGE_ANY ? std::nullopt : std::optional(Stage(stage - 1));
}

template <class Change>
shlc_status changeIf(bool valid, Change change) try {
  if (!valid) return SHLC_ERROR_ARGUMENT;
  change();
  return SHLC_OK;
} catch (const std::bad_alloc&) {
  return SHLC_ERROR_MEMORY;
}

bool* findFlag(shlc_options& options, shlc_flag flag) {
  switch (flag) {
    case SHLC_FLAG_16BIT_TYPES: return &options.language.native16BitTypes;
    case SHLC_FLAG_ROW_MAJOR: return &options.language.rowMajor;
    case SHLC_FLAG_LOGICAL: return &options.language.logical;
    case SHLC_FLAG_ROBUST_RESOURCES: return &options.code.robustResources;
    case SHLC_FLAG_STRICT_FLOAT: return &options.code.strictFloat;
    case SHLC_FLAG_AUTO_BIND: return &options.code.autoBind;
    case SHLC_FLAG_INVERT_Y: return &options.code.invertY;
    case SHLC_FLAG_VALIDATE: return &options.validate;
    case SHLC_FLAG_VALIDATE_IR: return &options.validateIr;
    case SHLC_FLAG_COLOR: return &options.color;
    case SHLC_FLAG_REFLECT: return &options.reflect;
    case SHLC_FLAG_DEBUG_INFO: return &options.code.debugInfo;
    case SHLC_FLAG_BASES_BY_LETTER: return &options.code.basesByLetter;
    case SHLC_FLAG_WARN_OF_GLSLC: return &options.code.warnOfGlslc;
  }
  return nullptr;
}

bool isName(const char* text) { return text != nullptr && *text != '\0'; }

}  // namespace

shlc_options* shlc_options_create() { return new (std::nothrow) shlc_options; }

shlc_options* shlc_options_clone(const shlc_options* options) try {
  return new shlc_options(*options);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void shlc_options_destroy(shlc_options* options) { delete options; }

shlc_status shlc_options_set_output(shlc_options* options, shlc_output output) {
  return changeIf(output <= SHLC_OUTPUT_IR, [&] { options->output = output; });
}

shlc_status shlc_options_set_entry_point(shlc_options* options, const char* name) {
  return changeIf(name != nullptr, [&] { options->code.entryPoint = name; });
}

shlc_status shlc_options_set_stage(shlc_options* options, shlc_stage stage) {
  return changeIf(stage <= SHLC_STAGE_COMPUTE, [&] { options->code.stage = toStage(stage); });
}

shlc_status shlc_options_set_fallback_stage(shlc_options* options, shlc_stage stage) {
  return changeIf(stage <= SHLC_STAGE_COMPUTE, [&] { options->fallbackStage = toStage(stage); });
}

shlc_status shlc_options_set_target(shlc_options* options, shlc_target target) {
  return changeIf(target <= SHLC_TARGET_WEBGPU, [&] {
    options->webGpu = target == SHLC_TARGET_WEBGPU;
    options->code.target = kTargets[target];
  });
}

shlc_status shlc_options_set_spirv_version(shlc_options* options, uint32_t major, uint32_t minor) {
  return changeIf(major == 1 && minor <= uint32_t(Target::Vulkan13), [&] {
    options->webGpu = false;
    options->code.target = Target(minor);
  });
}

shlc_status shlc_options_set_layout(shlc_options* options, shlc_layout layout) {
  return changeIf(layout <= SHLC_LAYOUT_GLSLC, [&] { options->code.layout = Layout(layout); });
}

shlc_status shlc_options_set_bounds(shlc_options* options, shlc_bounds bounds) {
  return changeIf(bounds <= SHLC_BOUNDS_TRAP, [&] { options->code.bounds = Bounds(bounds); });
}

shlc_status shlc_options_set_flag(shlc_options* options, shlc_flag flag, bool on) {
  bool* field = findFlag(*options, flag);
  return changeIf(field != nullptr, [&] { *field = on; });
}

shlc_status shlc_options_set_loop_limit(shlc_options* options, uint32_t passes) {
  options->code.loopLimit = passes;
  return SHLC_OK;
}

shlc_status shlc_options_set_unbounded_array_size(shlc_options* options, uint32_t size) {
  options->language.unboundedArraySize = size;
  return SHLC_OK;
}

shlc_status shlc_options_set_binding_base(shlc_options* options, shlc_stage stage, shlc_binding_class kind,
                                          uint32_t base) {
  return changeIf(stage <= SHLC_STAGE_COMPUTE && kind <= SHLC_BINDING_UNORDERED_ACCESS && base <= kMostBinding, [&] {
    options->bindingBases.push_back({toStage(stage), BindingClass(kind), base});
  });
}

shlc_status shlc_options_move_register(shlc_options* options, shlc_stage stage, const char* name, uint32_t set,
                                       uint32_t binding) {
  if (!isName(name) || std::strchr("bstu", *name) == nullptr) return SHLC_ERROR_ARGUMENT;
  RegisterBinding moved{*name, 0, set, binding};
  const auto [end, error] = std::from_chars(name + 1, name + std::strlen(name), moved.index);
  const bool isRegister = error == std::errc() && *end == '\0';
  return changeIf(isRegister && stage <= SHLC_STAGE_COMPUTE && binding <= kMostBinding, [&] {
    options->movedRegisters.push_back({toStage(stage), moved});
  });
}

shlc_status shlc_options_define(shlc_options* options, const char* name, const char* value) {
  return changeIf(isName(name) && value != nullptr, [&] { options->macros.push_back({name, value}); });
}

shlc_status shlc_options_undefine(shlc_options* options, const char* name) {
  return changeIf(isName(name), [&] { options->macros.push_back({name, std::nullopt}); });
}

shlc_status shlc_options_set_warning(shlc_options* options, const char* flag) try {
  return flag != nullptr && options->warnings.apply(flag) ? SHLC_OK : SHLC_ERROR_ARGUMENT;
} catch (const std::bad_alloc&) {
  return SHLC_ERROR_MEMORY;
}

shlc_status shlc_options_set_limit(shlc_options* options, const char* name, uint32_t most) {
  struct NamedLimit {
    std::string_view name;
    Limit Limits::*field;
  };
#define SHLC_NAME(field, ...) {#field, &Limits::field},
  constexpr NamedLimit kLimits[] = {SHLC_LIMITS(SHLC_NAME)};
#undef SHLC_NAME
  for (const NamedLimit& limit : kLimits) {
    if (name == nullptr || limit.name != name) continue;
    return changeIf(most <= (Limits().*limit.field).most, [&] { (options->limits.*limit.field).most = most; });
  }
  return SHLC_ERROR_ARGUMENT;
}

void shlc_options_set_include_callback(shlc_options* options, shlc_include_callback callback, void* user) {
  options->include = callback;
  options->includeUser = user;
}
