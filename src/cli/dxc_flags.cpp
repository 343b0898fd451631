#include "cli/dxc_flags.h"

namespace shlc::cli {
namespace {

struct DxcFlag {
  std::string_view start;
  std::string_view replacement;
};

constexpr std::string_view kNothing = "leave it out";

// The first that matches holds.
constexpr DxcFlag kDxcFlags[] = {
    {"-T", "use -fshader-stage=vert|frag|comp, and -fentry-point=NAME for -E"},
    {"-E", "use -fentry-point=NAME"},
    {"-Fo", "use -o FILE"},
    {"-Fc", "use -S -o FILE"},
    {"-P", "use -E"},
    {"-Zi", "use -g"},
    {"-Zpr", "use -frow-major"},
    {"-Vd", "use --no-validate"},
    {"-enable-16bit-types", "use -fhlsl-16bit-types"},
    {"-fspv-target-env", "use --target-env"},
    {"-fvk-use-dx-layout", "use -flayout=dx"},
    {"-fvk-use-gl-layout", "use -flayout=gl"},
    {"-fvk-use-scalar-layout", "use -flayout=scalar"},
    {"-fvk-b-shift", "use -fubo-binding-base N"},
    {"-fvk-s-shift", "use -fsampler-binding-base N"},
    {"-fvk-t-shift", "use -ftexture-binding-base N"},
    {"-fvk-u-shift", "use -fuav-binding-base N"},
    {"-fvk-bind-register", "use -fresource-set-binding REGISTER SET N"},
    {"-fvk-invert-y", "use -finvert-y"},
    {"-fvk-use-dx-position-w", "take 1 / w of a pixel shader's SV_Position in the source"},
    {"-spirv", kNothing},
    {"-HV", kNothing},
    {"-O", kNothing},
    {"-Zpc", kNothing},
};

}  // namespace

std::string_view replacementForDxcFlag(std::string_view argument) {
  for (const DxcFlag& flag : kDxcFlags) {
    if (argument.starts_with(flag.start)) return flag.replacement;
  }
  return {};
}

}  // namespace shlc::cli
