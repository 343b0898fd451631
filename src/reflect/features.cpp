#include "reflect/features.h"

#include <algorithm>
#include <functional>
#include <spirv/unified1/spirv.hpp>

#include "ir/queries.h"

namespace shlc::reflect {
namespace {

// Null for a capability that every device has, or whose feature depends on how it is used.
const char* featureFor(spv::Capability capability) {
#define SHLC_INDEXING(kind)                                                                       \
  case spv::Capability##kind##ArrayDynamicIndexing: return "shader" #kind "ArrayDynamicIndexing"; \
  case spv::Capability##kind##ArrayNonUniformIndexing: return "shader" #kind "ArrayNonUniformIndexing"
  switch (capability) {
    SHLC_INDEXING(UniformBuffer);
    SHLC_INDEXING(StorageBuffer);
    SHLC_INDEXING(SampledImage);
    SHLC_INDEXING(StorageImage);
    SHLC_INDEXING(InputAttachment);
    SHLC_INDEXING(UniformTexelBuffer);
    SHLC_INDEXING(StorageTexelBuffer);
    case spv::CapabilityShaderNonUniform: return "VK_EXT_descriptor_indexing";

    case spv::CapabilityComputeDerivativeGroupQuadsNV: return "computeDerivativeGroupQuads";
    case spv::CapabilityComputeDerivativeGroupLinearNV: return "computeDerivativeGroupLinear";
    case spv::CapabilityFloat16: return "shaderFloat16";
    case spv::CapabilityFloat64: return "shaderFloat64";
    case spv::CapabilityInt16: return "shaderInt16";
    case spv::CapabilityInt64: return "shaderInt64";
    case spv::CapabilityStorageBuffer16BitAccess: return "storageBuffer16BitAccess";
    case spv::CapabilityUniformAndStorageBuffer16BitAccess: return "uniformAndStorageBuffer16BitAccess";
    case spv::CapabilityStoragePushConstant16: return "storagePushConstant16";
    case spv::CapabilityStorageInputOutput16: return "storageInputOutput16";

    case spv::CapabilityImageCubeArray:
    case spv::CapabilitySampledCubeArray: return "imageCubeArray";
    case spv::CapabilityStorageImageMultisample:
    case spv::CapabilityImageMSArray: return "shaderStorageImageMultisample";
    case spv::CapabilityImageGatherExtended: return "shaderImageGatherExtended";
    case spv::CapabilityMinLod: return "shaderResourceMinLod";
    case spv::CapabilityStorageImageExtendedFormats: return "shaderStorageImageExtendedFormats";
    case spv::CapabilityStorageImageReadWithoutFormat: return "shaderStorageImageReadWithoutFormat";
    case spv::CapabilityStorageImageWriteWithoutFormat: return "shaderStorageImageWriteWithoutFormat";
    case spv::CapabilityInt64ImageEXT: return "shaderImageInt64Atomics";

    case spv::CapabilityGroupNonUniform: return "VK_SUBGROUP_FEATURE_BASIC_BIT";
    case spv::CapabilityGroupNonUniformVote: return "VK_SUBGROUP_FEATURE_VOTE_BIT";
    case spv::CapabilityGroupNonUniformArithmetic: return "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT";
    case spv::CapabilityGroupNonUniformBallot: return "VK_SUBGROUP_FEATURE_BALLOT_BIT";
    case spv::CapabilityGroupNonUniformShuffle: return "VK_SUBGROUP_FEATURE_SHUFFLE_BIT";
    case spv::CapabilityGroupNonUniformQuad: return "VK_SUBGROUP_FEATURE_QUAD_BIT";

    case spv::CapabilityGeometry: return "geometryShader";
    case spv::CapabilityClipDistance: return "shaderClipDistance";
    case spv::CapabilityCullDistance: return "shaderCullDistance";
    case spv::CapabilityInterpolationFunction:
    case spv::CapabilitySampleRateShading: return "sampleRateShading";
    case spv::CapabilityMultiViewport: return "multiViewport";
    case spv::CapabilityMultiView: return "multiview";
    case spv::CapabilityDrawParameters: return "shaderDrawParameters";
    case spv::CapabilityShaderLayer: return "shaderOutputLayer";
    case spv::CapabilityShaderViewportIndex: return "shaderOutputViewportIndex";
    case spv::CapabilityDemoteToHelperInvocation: return "shaderDemoteToHelperInvocation";
    case spv::CapabilityFragmentBarycentricKHR: return "fragmentShaderBarycentric";
    case spv::CapabilityFragmentShaderPixelInterlockEXT: return "fragmentShaderPixelInterlock";
    case spv::CapabilityDeviceGroup: return "VK_KHR_device_group";
    case spv::CapabilityFragmentShadingRateKHR: return "VK_KHR_fragment_shading_rate";
    case spv::CapabilityShaderViewportIndexLayerEXT: return "VK_EXT_shader_viewport_index_layer";
    case spv::CapabilityStencilExportEXT: return "VK_EXT_shader_stencil_export";
    case spv::CapabilityFragmentFullyCoveredEXT: return "VK_EXT_conservative_rasterization";
    case spv::CapabilitySampleMaskPostDepthCoverage: return "VK_EXT_post_depth_coverage";
    default: return nullptr;
  }
#undef SHLC_INDEXING
}

bool hasLayout(ir::Storage storage) {
  return storage == ir::Storage::Uniform || storage == ir::Storage::Buffer || storage == ir::Storage::PushConstant;
}

bool hasExtendedWaveTypes(const ir::Module& module) {
  for (const ir::Function& function : module.functions) {
    for (const ir::Value value : module.code[function.body]) {
      if (ir::cooperationOf(module[value].op) != ir::Cooperation::Wave || module.operands(value).empty()) continue;
      if (bitWidth(ir::scalarOf(module.typeOf(module.operand(value, 0)))) != 32) return true;
    }
  }
  return false;
}

}  // namespace

Features::Features(const ir::Module& module, const Emitted& emitted, const Sizes& sizes)
    : module_(module), emitted_(emitted), sizes_(sizes) {
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; (emitted.words[at] & spv::OpCodeMask) == spv::OpCapability; at += 2) {
    if (const char* feature = featureFor(spv::Capability(emitted.words[at + 1]))) ofModule_.push_back(feature);
  }
  if (hasExtendedWaveTypes(module)) ofModule_.push_back("shaderSubgroupExtendedTypes");
  if (emitted.options.robustResources) ofModule_.insert(ofModule_.end(), {"robustBufferAccess2", "robustImageAccess2"});
}

std::vector<const char*> Features::neededBy(Stage stage, const Usage& usage) const {
  std::vector<const char*> features = ofModule_;
  for (uint32_t i = 0; i < module_.globals.size(); ++i) {
    const Uses uses = usage.globals[ir::GlobalId(i)];
    if (!uses.empty()) add(module_.globals[ir::GlobalId(i)], uses, stage, features);
  }
  std::sort(features.begin(), features.end(), [](std::string_view a, std::string_view b) { return a < b; });
  features.erase(std::unique(features.begin(), features.end(), std::equal_to<std::string_view>()), features.end());
  return features;
}

void Features::add(const ir::Global& global, Uses uses, Stage stage, std::vector<const char*>& features) const {
  if (uses.has(Use::WideAtomic) && global.storage != ir::Storage::Handle) {
    features.push_back(global.storage == ir::Storage::Group ? "shaderSharedInt64Atomics" : "shaderBufferInt64Atomics");
  }
  if (global.blendIndex != 0) features.push_back("dualSrcBlend");
  if (global.builtIn == ir::BuiltIn::ViewportIndex) features.push_back("multiViewport");
  // Without these, Vulkan wants every resource declared read-only, whether it is written or not.
  if (stage != Stage::Compute && isWritable(module_.types, global)) {
    features.push_back(stage == Stage::Vertex ? "vertexPipelineStoresAndAtomics" : "fragmentStoresAndAtomics");
  }
  if (!hasLayout(global.storage)) return;
  if (needsScalarRules(emitted_.options.layout)) {
    features.push_back("scalarBlockLayout");
  } else if (emitted_.target == Target::Vulkan10 && sizes_.hasLooseVector(global.type)) {
    features.push_back("VK_KHR_relaxed_block_layout");
  }
}

}  // namespace shlc::reflect
