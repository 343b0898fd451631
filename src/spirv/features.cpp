#include "spirv/features.h"

#include <optional>

namespace shlc::spirv {
namespace {

struct Extension {
  std::string_view name = {};
  std::optional<Target> coreSince = {};
};

Extension extensionFor(spv::Capability capability) {
  // Vulkan 1.2 has this one too, but SPIRV-Tools 2023.1 does not know that.
  if (capability == spv::CapabilityInputAttachmentArrayDynamicIndexing) return {"SPV_EXT_descriptor_indexing"};
  if (capability >= spv::CapabilityShaderNonUniform &&
      capability <= spv::CapabilityStorageTexelBufferArrayNonUniformIndexing) {
    return {"SPV_EXT_descriptor_indexing", Target::Vulkan12};
  }
  switch (capability) {
    case spv::CapabilityStorageBuffer16BitAccess:
    case spv::CapabilityUniformAndStorageBuffer16BitAccess:
    case spv::CapabilityStoragePushConstant16:
    case spv::CapabilityStorageInputOutput16: return {"SPV_KHR_16bit_storage", Target::Vulkan11};
    case spv::CapabilityDrawParameters: return {"SPV_KHR_shader_draw_parameters", Target::Vulkan11};
    case spv::CapabilityDeviceGroup: return {"SPV_KHR_device_group", Target::Vulkan11};
    case spv::CapabilityMultiView: return {"SPV_KHR_multiview", Target::Vulkan11};
    case spv::CapabilityShaderViewportIndexLayerEXT: return {"SPV_EXT_shader_viewport_index_layer"};
    case spv::CapabilityStencilExportEXT: return {"SPV_EXT_shader_stencil_export"};
    case spv::CapabilityFragmentFullyCoveredEXT: return {"SPV_EXT_fragment_fully_covered"};
    case spv::CapabilityFragmentBarycentricKHR: return {"SPV_KHR_fragment_shader_barycentric"};
    case spv::CapabilityFragmentShadingRateKHR: return {"SPV_KHR_fragment_shading_rate"};
    case spv::CapabilitySampleMaskPostDepthCoverage: return {"SPV_KHR_post_depth_coverage"};
    case spv::CapabilityComputeDerivativeGroupQuadsNV:
    case spv::CapabilityComputeDerivativeGroupLinearNV: return {"SPV_NV_compute_shader_derivatives"};
    case spv::CapabilityFragmentShaderPixelInterlockEXT: return {"SPV_EXT_fragment_shader_interlock"};
    case spv::CapabilityInt64ImageEXT: return {"SPV_EXT_shader_image_int64"};
    default: return {};
  }
}

}  // namespace

void Features::add(spv::Capability capability) {
  capabilities_.push(capability);
  if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad) {
    earliestTarget_ = std::max(earliestTarget_, Target::Vulkan11);
  } else if (capability == spv::CapabilityDemoteToHelperInvocation) {
    earliestTarget_ = Target::Vulkan13;
  }
}

void Features::write(Target target, Words& words) const {
  for (const spv::Capability capability : capabilities_) words.add(spv::OpCapability, {capability});

  SmallVector<std::string_view> written;
  for (const spv::Capability capability : capabilities_) {
    const auto [name, coreSince] = extensionFor(capability);
    if (name.empty() || (coreSince && target >= *coreSince) || written.contains(name)) continue;
    written.push(name);
    words.open(spv::OpExtension, {});
    words.push(name);
    words.close();
  }
}

}  // namespace shlc::spirv
