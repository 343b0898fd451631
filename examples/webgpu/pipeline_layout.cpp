#include "pipeline_layout.h"

#include <span>
#include <stdexcept>

namespace example {
namespace {

// Each is in the order of shlc's enumeration.
const WGPUShaderStage kStages[] = {WGPUShaderStage_None, WGPUShaderStage_Vertex, WGPUShaderStage_Fragment,
                                   WGPUShaderStage_Compute};
constexpr WGPUTextureViewDimension kDimensions[] = {
    WGPUTextureViewDimension_Undefined, WGPUTextureViewDimension_1D,       WGPUTextureViewDimension_Undefined,
    WGPUTextureViewDimension_2D,        WGPUTextureViewDimension_2DArray,  WGPUTextureViewDimension_3D,
    WGPUTextureViewDimension_Cube,      WGPUTextureViewDimension_CubeArray};
constexpr WGPUTextureSampleType kSampleTypes[] = {
    WGPUTextureSampleType_Undefined, WGPUTextureSampleType_Float, WGPUTextureSampleType_UnfilterableFloat,
    WGPUTextureSampleType_Depth,     WGPUTextureSampleType_Sint,  WGPUTextureSampleType_Uint};
constexpr WGPUStorageTextureAccess kAccesses[] = {WGPUStorageTextureAccess_ReadOnly, WGPUStorageTextureAccess_WriteOnly,
                                                  WGPUStorageTextureAccess_ReadWrite};

WGPUTextureFormat formatNamed(const std::string& name) {
  static const std::map<std::string, WGPUTextureFormat> formats = {
      {"rgba8", WGPUTextureFormat_RGBA8Unorm},    {"rgba8snorm", WGPUTextureFormat_RGBA8Snorm},
      {"rgba8i", WGPUTextureFormat_RGBA8Sint},    {"rgba8ui", WGPUTextureFormat_RGBA8Uint},
      {"rgba16f", WGPUTextureFormat_RGBA16Float}, {"rgba16i", WGPUTextureFormat_RGBA16Sint},
      {"rgba16ui", WGPUTextureFormat_RGBA16Uint}, {"r32f", WGPUTextureFormat_R32Float},
      {"r32i", WGPUTextureFormat_R32Sint},        {"r32ui", WGPUTextureFormat_R32Uint},
      {"rg32f", WGPUTextureFormat_RG32Float},     {"rg32i", WGPUTextureFormat_RG32Sint},
      {"rg32ui", WGPUTextureFormat_RG32Uint},     {"rgba32f", WGPUTextureFormat_RGBA32Float},
      {"rgba32i", WGPUTextureFormat_RGBA32Sint},  {"rgba32ui", WGPUTextureFormat_RGBA32Uint}};
  return formats.at(name);
}

WGPUBindGroupLayoutEntry layoutOf(const shlc_binding& binding) {
  WGPUBindGroupLayoutEntry entry{.binding = binding.binding};
  switch (binding.kind) {
    case SHLC_RESOURCE_UNIFORM_BUFFER:
      entry.buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = binding.minimum_size};
      return entry;
    case SHLC_RESOURCE_STORAGE_BUFFER:
      entry.buffer = {.type = binding.access == SHLC_ACCESS_READ ? WGPUBufferBindingType_ReadOnlyStorage
                                                                 : WGPUBufferBindingType_Storage,
                      .minBindingSize = binding.minimum_size};
      return entry;
    case SHLC_RESOURCE_SAMPLER: entry.sampler.type = WGPUSamplerBindingType_Filtering; return entry;
    case SHLC_RESOURCE_COMPARISON_SAMPLER: entry.sampler.type = WGPUSamplerBindingType_Comparison; return entry;
    case SHLC_RESOURCE_TEXTURE:
      entry.texture = {nullptr, kSampleTypes[binding.sample_type], kDimensions[binding.dimension],
                       binding.multisampled};
      return entry;
    case SHLC_RESOURCE_STORAGE_TEXTURE:
      entry.storageTexture = {nullptr, kAccesses[binding.access], formatNamed(binding.format),
                              kDimensions[binding.dimension]};
      return entry;
    default: throw std::invalid_argument("the entry point was not emitted for WebGPU");
  }
}

}  // namespace

PipelineLayout::PipelineLayout(Device& device, const std::vector<const shlc_entry_point*>& stages) : device_(device) {
  for (const shlc_entry_point* entry : stages) {
    for (const shlc_binding& binding : std::span(entry->bindings, entry->binding_count)) {
      if (binding.used) add(binding, entry->stage);
    }
  }
  std::vector<WGPUBindGroupLayout> layouts;
  for (Group& group : groups_) {
    std::vector<WGPUBindGroupLayoutEntry> entries;
    for (const auto& [name, entry] : group.entries) entries.push_back(entry);
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(), .entries = entries.data()};
    group.layout = device.own(wgpuDeviceCreateBindGroupLayout(device.get(), &descriptor), wgpuBindGroupLayoutRelease);
    layouts.push_back(group.layout);
  }
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = layouts.size(),
                                                .bindGroupLayouts = layouts.data()};
  layout_ = device.own(wgpuDeviceCreatePipelineLayout(device.get(), &descriptor), wgpuPipelineLayoutRelease);
}

void PipelineLayout::add(const shlc_binding& binding, shlc_stage stage) {
  WGPULimits limits{};
  wgpuDeviceGetLimits(device_.get(), &limits);
  if (binding.set >= limits.maxBindGroups) throw std::invalid_argument("the device has too few bind groups");
  if (binding.set >= groups_.size()) groups_.resize(binding.set + 1);
  WGPUBindGroupLayoutEntry& entry = groups_[binding.set].entries.emplace(binding.name, layoutOf(binding)).first->second;
  entry.visibility |= kStages[stage];
  // One stage may filter a texture that the other only loads from.
  if (binding.sample_type == SHLC_SAMPLE_FLOAT) entry.texture = layoutOf(binding).texture;
}

std::vector<WGPUBindGroup> PipelineLayout::bind(const Resources& resources) const {
  std::vector<WGPUBindGroup> made;
  for (const Group& group : groups_) {
    std::vector<WGPUBindGroupEntry> entries;
    for (const auto& [name, entry] : group.entries) entries.emplace_back(resources.at(name)).binding = entry.binding;
    const WGPUBindGroupDescriptor descriptor{
        .layout = group.layout, .entryCount = entries.size(), .entries = entries.data()};
    made.push_back(device_.own(wgpuDeviceCreateBindGroup(device_.get(), &descriptor), wgpuBindGroupRelease));
  }
  return made;
}

}  // namespace example
