#include "spirv/globals.h"

#include "ir/queries.h"

namespace shlc::spirv {
namespace {

using ir::BuiltIn;
using ir::GlobalFlag;
using ir::Storage;

struct BuiltInRow {
  BuiltIn builtIn;
  spv::BuiltIn number;
  spv::Capability capability = spv::CapabilityShader;
};

constexpr BuiltInRow kBuiltIns[] = {
    {BuiltIn::Position, spv::BuiltInPosition},
    {BuiltIn::PointSize, spv::BuiltInPointSize},
    {BuiltIn::ClipDistance, spv::BuiltInClipDistance, spv::CapabilityClipDistance},
    {BuiltIn::CullDistance, spv::BuiltInCullDistance, spv::CapabilityCullDistance},
    {BuiltIn::VertexIndex, spv::BuiltInVertexIndex},
    {BuiltIn::InstanceIndex, spv::BuiltInInstanceIndex},
    {BuiltIn::BaseVertex, spv::BuiltInBaseVertex, spv::CapabilityDrawParameters},
    {BuiltIn::BaseInstance, spv::BuiltInBaseInstance, spv::CapabilityDrawParameters},
    {BuiltIn::DrawIndex, spv::BuiltInDrawIndex, spv::CapabilityDrawParameters},
    {BuiltIn::DeviceIndex, spv::BuiltInDeviceIndex, spv::CapabilityDeviceGroup},
    {BuiltIn::ViewIndex, spv::BuiltInViewIndex, spv::CapabilityMultiView},
    {BuiltIn::Layer, spv::BuiltInLayer, spv::CapabilityGeometry},
    {BuiltIn::ViewportIndex, spv::BuiltInViewportIndex, spv::CapabilityMultiViewport},
    {BuiltIn::PrimitiveId, spv::BuiltInPrimitiveId, spv::CapabilityGeometry},
    {BuiltIn::FragCoord, spv::BuiltInFragCoord},
    {BuiltIn::FrontFacing, spv::BuiltInFrontFacing},
    {BuiltIn::SampleId, spv::BuiltInSampleId, spv::CapabilitySampleRateShading},
    {BuiltIn::SampleMask, spv::BuiltInSampleMask},
    {BuiltIn::FragDepth, spv::BuiltInFragDepth},
    {BuiltIn::StencilRef, spv::BuiltInFragStencilRefEXT, spv::CapabilityStencilExportEXT},
    {BuiltIn::HelperInvocation, spv::BuiltInHelperInvocation},
    {BuiltIn::FullyCovered, spv::BuiltInFullyCoveredEXT, spv::CapabilityFragmentFullyCoveredEXT},
    {BuiltIn::Barycentrics, spv::BuiltInBaryCoordKHR, spv::CapabilityFragmentBarycentricKHR},
    {BuiltIn::BarycentricsNoPerspective, spv::BuiltInBaryCoordNoPerspKHR, spv::CapabilityFragmentBarycentricKHR},
    {BuiltIn::ShadingRate, spv::BuiltInShadingRateKHR, spv::CapabilityFragmentShadingRateKHR},
    {BuiltIn::PrimitiveShadingRate, spv::BuiltInPrimitiveShadingRateKHR, spv::CapabilityFragmentShadingRateKHR},
    {BuiltIn::GlobalInvocationId, spv::BuiltInGlobalInvocationId},
    {BuiltIn::LocalInvocationId, spv::BuiltInLocalInvocationId},
    {BuiltIn::LocalInvocationIndex, spv::BuiltInLocalInvocationIndex},
    {BuiltIn::WorkgroupId, spv::BuiltInWorkgroupId},
    {BuiltIn::NumWorkgroups, spv::BuiltInNumWorkgroups},
    {BuiltIn::SubgroupSize, spv::BuiltInSubgroupSize, spv::CapabilityGroupNonUniform},
    {BuiltIn::SubgroupInvocationId, spv::BuiltInSubgroupLocalInvocationId, spv::CapabilityGroupNonUniform},
    {BuiltIn::SubgroupId, spv::BuiltInSubgroupId, spv::CapabilityGroupNonUniform},
    {BuiltIn::NumSubgroups, spv::BuiltInNumSubgroups, spv::CapabilityGroupNonUniform},
};

constexpr const BuiltInRow& rowOf(BuiltIn builtIn) { return kBuiltIns[size_t(builtIn) - 1]; }
static_assert(std::ranges::all_of(kBuiltIns, [](const BuiltInRow& row) { return &rowOf(row.builtIn) == &row; }));

spv::Capability builtInCapability(const ir::Global& global, Target target) {
  const bool picksTarget = global.builtIn == BuiltIn::Layer || global.builtIn == BuiltIn::ViewportIndex;
  if (!picksTarget || global.storage == Storage::Input) return rowOf(global.builtIn).capability;
  if (target < Target::Vulkan12) return spv::CapabilityShaderViewportIndexLayerEXT;
  return global.builtIn == BuiltIn::Layer ? spv::CapabilityShaderLayer : spv::CapabilityShaderViewportIndex;
}

void describeStageVariable(Output& output, Id id, const ir::Global& global) {
  if (global.builtIn != BuiltIn::None) {
    output.decorate(id, spv::DecorationBuiltIn, rowOf(global.builtIn).number);
    output.require(builtInCapability(global, output.target()));
  } else {
    output.decorate(id, spv::DecorationLocation, global.location);
    if (global.component != 0) output.decorate(id, spv::DecorationComponent, global.component);
    if (global.blendIndex != 0) output.decorate(id, spv::DecorationIndex, global.blendIndex);
  }
  // Where an invocation can be demoted, this changes as it runs.
  if (global.builtIn == BuiltIn::HelperInvocation && output.target() >= Target::Vulkan13) {
    output.decorate(id, spv::DecorationVolatile);
  }
  if (global.flags.has(GlobalFlag::Flat)) output.decorate(id, spv::DecorationFlat);
  if (global.flags.has(GlobalFlag::NoPerspective)) output.decorate(id, spv::DecorationNoPerspective);
  if (global.flags.has(GlobalFlag::Centroid)) output.decorate(id, spv::DecorationCentroid);
  if (global.flags.has(GlobalFlag::PerVertex)) {
    output.decorate(id, spv::DecorationPerVertexKHR);
    output.require(spv::CapabilityFragmentBarycentricKHR);
  }
  if (global.flags.has(GlobalFlag::Sample)) {
    output.decorate(id, spv::DecorationSample);
    output.require(spv::CapabilitySampleRateShading);
  }
}

void describeResource(Output& output, Id id, const ir::Global& global, const ir::Image& image) {
  output.decorate(id, spv::DecorationDescriptorSet, global.set);
  output.decorate(id, spv::DecorationBinding, global.binding);
  if (image.dimension == ir::Dimension::Subpass) {
    output.decorate(id, spv::DecorationInputAttachmentIndex, global.attachment);
  }
  if (global.storage != Storage::Buffer && !image.writable) return;
  if (global.flags.has(GlobalFlag::ReadOnly)) output.decorate(id, spv::DecorationNonWritable);
  if (global.flags.has(GlobalFlag::WriteOnly)) output.decorate(id, spv::DecorationNonReadable);
  if (global.flags.has(GlobalFlag::Aliased)) output.decorate(id, spv::DecorationAliased);
  if (global.flags.has(GlobalFlag::Coherent)) output.decorate(id, spv::DecorationCoherent);
}

struct Indexing {
  spv::Capability dynamic;
  spv::Capability nonUniform;
};

Indexing indexingOf(Storage storage, const ir::Image& image) {
#define SHLC_INDEXING(kind) \
  Indexing { spv::Capability##kind##ArrayDynamicIndexing, spv::Capability##kind##ArrayNonUniformIndexing }
  if (storage == Storage::Uniform) return SHLC_INDEXING(UniformBuffer);
  if (storage == Storage::Buffer) return SHLC_INDEXING(StorageBuffer);
  if (image.dimension == ir::Dimension::Subpass) return SHLC_INDEXING(InputAttachment);
  if (image.dimension == ir::Dimension::Buffer) {
    return image.writable ? SHLC_INDEXING(StorageTexelBuffer) : SHLC_INDEXING(UniformTexelBuffer);
  }
  return image.writable ? SHLC_INDEXING(StorageImage) : SHLC_INDEXING(SampledImage);  // A sampler counts as the latter.
#undef SHLC_INDEXING
}

}  // namespace

void describeGlobal(Output& output, const ir::Types& types, Id id, const ir::Global& global) {
  output.name(id, global.name);
  if (global.storage == Storage::Input || global.storage == Storage::Output) {
    describeStageVariable(output, id, global);
  } else if (ir::hasBinding(global.storage)) {
    describeResource(output, id, global, types[resourceTypeOf(types, global)].image);
  }
}

void require16BitStorage(Output& output, Storage storage) {
  switch (storage) {
    case Storage::Uniform: return output.require(spv::CapabilityUniformAndStorageBuffer16BitAccess);
    case Storage::Buffer: return output.require(spv::CapabilityStorageBuffer16BitAccess);
    case Storage::PushConstant: return output.require(spv::CapabilityStoragePushConstant16);
    case Storage::Input:
    case Storage::Output: return output.require(spv::CapabilityStorageInputOutput16);
    case Storage::Private:
    case Storage::Group:
    case Storage::Handle: return;
  }
}

void requireIndexing(Output& output, const ir::Types& types, const ir::Global& array, bool nonUniform) {
  const Indexing indexing = indexingOf(array.storage, types[resourceTypeOf(types, array)].image);
  output.require(indexing.dynamic);
  if (!nonUniform) return;
  output.require(spv::CapabilityShaderNonUniform);
  output.require(indexing.nonUniform);
}

}  // namespace shlc::spirv
