// The semantics and [[vk::builtin]] names that stand for built-in variables.
#pragma once

#include <optional>

#include "ir/module.h"
#include "support/static_index.h"

namespace shlc::lower {

enum class Port : uint8_t { VertexIn, VertexOut, PixelIn, PixelOut, ComputeIn, ComputeOut };

constexpr Port portOf(Stage stage, ir::Storage direction) {
  return Port(uint8_t(stage) * 2 + (direction == ir::Storage::Output ? 1 : 0));
}

struct SystemValue {
  InlineText<26> name;
  Flags<Port> ports;
  ir::BuiltIn builtIn;  // None if it takes a location.
  Scalar scalar = Scalar::Uint;
  uint8_t size = 1;
  std::optional<ir::Mode> mode = {};
};

// clang-format off
inline constexpr SystemValue kSystemValues[] = {
    {"SV_Position", Port::VertexOut, ir::BuiltIn::Position, Scalar::Float, 4},
    {"SV_Position", Port::PixelIn, ir::BuiltIn::FragCoord, Scalar::Float, 4},
    {"SV_Position", Port::VertexIn, ir::BuiltIn::None},
    {"SV_Target", Port::PixelOut, ir::BuiltIn::None},
    {"SV_VertexID", Port::VertexIn, ir::BuiltIn::VertexIndex},
    {"SV_InstanceID", Port::VertexIn, ir::BuiltIn::InstanceIndex},
    {"SV_InstanceID", {Port::VertexOut, Port::PixelIn}, ir::BuiltIn::None},
    {"SV_StartVertexLocation", Port::VertexIn, ir::BuiltIn::BaseVertex},
    {"SV_StartInstanceLocation", Port::VertexIn, ir::BuiltIn::BaseInstance},
    {"SV_ViewID", {Port::VertexIn, Port::PixelIn}, ir::BuiltIn::ViewIndex},
    {"SV_ClipDistance", {Port::VertexOut, Port::PixelIn}, ir::BuiltIn::ClipDistance, Scalar::Float},
    {"SV_ClipDistance", Port::VertexIn, ir::BuiltIn::None},
    {"SV_CullDistance", {Port::VertexOut, Port::PixelIn}, ir::BuiltIn::CullDistance, Scalar::Float},
    {"SV_CullDistance", Port::VertexIn, ir::BuiltIn::None},
    {"SV_RenderTargetArrayIndex", {Port::VertexOut, Port::PixelIn}, ir::BuiltIn::Layer},
    {"SV_ViewportArrayIndex", {Port::VertexOut, Port::PixelIn}, ir::BuiltIn::ViewportIndex},
    {"SV_RenderTargetArrayIndex", Port::VertexIn, ir::BuiltIn::None},
    {"SV_ViewportArrayIndex", Port::VertexIn, ir::BuiltIn::None},
    {"SV_ShadingRate", Port::VertexOut, ir::BuiltIn::PrimitiveShadingRate},
    {"SV_ShadingRate", Port::PixelIn, ir::BuiltIn::ShadingRate},
    {"SV_PrimitiveID", Port::PixelIn, ir::BuiltIn::PrimitiveId},
    {"SV_IsFrontFace", Port::PixelIn, ir::BuiltIn::FrontFacing, Scalar::Bool},
    {"SV_SampleIndex", Port::PixelIn, ir::BuiltIn::SampleId},
    {"SV_Coverage", {Port::PixelIn, Port::PixelOut}, ir::BuiltIn::SampleMask},
    {"SV_InnerCoverage", Port::PixelIn, ir::BuiltIn::FullyCovered, Scalar::Bool},
    {"SV_Barycentrics", Port::PixelIn, ir::BuiltIn::Barycentrics, Scalar::Float, 3},
    {"SV_Depth", Port::PixelOut, ir::BuiltIn::FragDepth, Scalar::Float},
    {"SV_DepthGreaterEqual", Port::PixelOut, ir::BuiltIn::FragDepth, Scalar::Float, 1, ir::Mode::DepthGreater},
    {"SV_DepthLessEqual", Port::PixelOut, ir::BuiltIn::FragDepth, Scalar::Float, 1, ir::Mode::DepthLess},
    {"SV_StencilRef", Port::PixelOut, ir::BuiltIn::StencilRef},
    {"SV_DispatchThreadID", Port::ComputeIn, ir::BuiltIn::GlobalInvocationId, Scalar::Uint, 3},
    {"SV_GroupThreadID", Port::ComputeIn, ir::BuiltIn::LocalInvocationId, Scalar::Uint, 3},
    {"SV_GroupIndex", Port::ComputeIn, ir::BuiltIn::LocalInvocationIndex},
    {"SV_GroupID", Port::ComputeIn, ir::BuiltIn::WorkgroupId, Scalar::Uint, 3},
};

inline constexpr SystemValue kVulkanBuiltIns[] = {
    {"PointSize", Port::VertexOut, ir::BuiltIn::PointSize, Scalar::Float},
    {"PointSize", {Port::VertexIn, Port::PixelIn}, ir::BuiltIn::None},
    {"BaseVertex", Port::VertexIn, ir::BuiltIn::BaseVertex},
    {"BaseInstance", Port::VertexIn, ir::BuiltIn::BaseInstance},
    {"DrawIndex", Port::VertexIn, ir::BuiltIn::DrawIndex},
    {"DeviceIndex", {Port::VertexIn, Port::PixelIn, Port::ComputeIn}, ir::BuiltIn::DeviceIndex},
    {"HelperInvocation", Port::PixelIn, ir::BuiltIn::HelperInvocation, Scalar::Bool},
    {"NumWorkgroups", Port::ComputeIn, ir::BuiltIn::NumWorkgroups, Scalar::Uint, 3},
    {"SubgroupId", Port::ComputeIn, ir::BuiltIn::SubgroupId},
    {"NumSubgroups", Port::ComputeIn, ir::BuiltIn::NumSubgroups},
};
// clang-format on

}  // namespace shlc::lower
