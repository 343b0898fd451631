// How the IR's enumerators are written in text.
#pragma once

#include "ir/module.h"
#include "support/static_index.h"

namespace shlc::ir {

// Each table is in the order of its enumeration.
using Spelling = InlineText<27>;

// clang-format off
inline constexpr Spelling kOpSpellings[] = {
#define PRIMITIVE(id, ...) #id,
#include "sema/primitives.def"
    "Constant", "Composite", "Zero", "SpecConstant", "Global",
    "Parameter", "Construct", "Extract", "Insert", "Shuffle", "ExtractDynamic", "InsertDynamic", "Select", "Convert",
    "Bitcast", "NonUniform", "Call", "Phi",
    "Local", "Address", "Load", "Interpolate", "Store", "ArrayLength", "Atomic", "Barrier",
    "Sample", "Gather", "QueryLevel", "ReadTexel", "WriteTexel", "Texel", "ImageSize", "ImageLevels", "ImageSamples",
    "Label", "Demote", "Lock", "Unlock", "Branch", "BranchIf", "If", "Loop", "Switch", "Return", "Kill",
    "Unreachable"};
static_assert(std::size(kOpSpellings) == size_t(Op::Unreachable) + 1);

inline constexpr Spelling kBuiltInSpellings[] = {
    "None", "Position", "PointSize", "ClipDistance", "CullDistance", "VertexIndex", "InstanceIndex", "BaseVertex",
    "BaseInstance", "DrawIndex", "DeviceIndex", "ViewIndex", "Layer", "ViewportIndex", "PrimitiveId", "FragCoord",
    "FrontFacing", "SampleId", "SampleMask", "FragDepth", "StencilRef", "HelperInvocation", "FullyCovered",
    "Barycentrics", "BarycentricsNoPerspective", "ShadingRate", "PrimitiveShadingRate", "GlobalInvocationId",
    "LocalInvocationId", "LocalInvocationIndex", "WorkgroupId", "NumWorkgroups", "SubgroupSize",
    "SubgroupInvocationId", "SubgroupId", "NumSubgroups"};
static_assert(std::size(kBuiltInSpellings) == size_t(BuiltIn::NumSubgroups) + 1);

inline constexpr Spelling kScalarSpellings[kScalarCount] = {
    "bool", "int16_t", "uint16_t", "min16int", "min16uint", "int", "uint", "int64_t", "uint64_t", "float16_t",
    "min16float", "half", "float", "double"};

inline constexpr Spelling kFormatSpellings[] = {
#define SHLC_SPELLING(id, name) name,
    SHLC_IMAGE_FORMATS(SHLC_SPELLING)
#undef SHLC_SPELLING
};

inline constexpr Spelling kDimensionSpellings[] = {"1d", "2d", "3d", "cube", "buffer", "subpass"};
inline constexpr Spelling kStageSpellings[] = {"vertex", "pixel", "compute"};
inline constexpr Spelling kModeSpellings[] = {
    "early_tests", "post_depth_coverage", "depth_greater", "depth_less", "interlock"};
inline constexpr Spelling kStorageSpellings[] = {
    "private", "group", "uniform", "buffer", "push_constant", "handle", "input", "output"};
inline constexpr Spelling kGlobalFlagSpellings[] = {
    "read_only", "write_only", "coherent", "aliased", "comparison", "counter", "flat", "no_perspective", "centroid", "sample",
    "per_vertex"};
inline constexpr Spelling kInstFlagSpellings[] = {"precise", "uniform", "non_uniform", "trap_exit"};
inline constexpr Spelling kHintSpellings[] = {"", "unroll", "loop", "flatten", "branch"};
inline constexpr Spelling kAtomicSpellings[] = {
    "add", "min", "max", "and", "or", "xor", "exchange", "compare_exchange", "signed_min", "signed_max"};
inline constexpr Spelling kBarrierSpellings[] = {"group_memory", "device_memory", "synchronize"};
inline constexpr Spelling kSampleExtraSpellings[] = {"compare", "bias", "level", "gradients", "offset", "min_level"};
// clang-format on

}  // namespace shlc::ir
