#include "demos.h"

#include <shlc/shlc.hpp>

#include <cstring>
#include <fstream>
#include <sstream>

#include "device.h"
#include "pipeline_layout.h"

namespace example {
namespace {

shlc::Result orThrow(shlc::Result result) {
  if (!result) throw std::runtime_error(std::string(result.log()));
  return result;
}

shlc::Source readShader(const std::string& name) {
  std::ostringstream text;
  if (!(text << std::ifstream(SHADER_FOLDER "/" + name).rdbuf())) throw std::runtime_error("cannot read " + name);
  return {name, text.str()};
}

// What a WebGPU implementation does in createShaderModule.
shlc::Result check(const std::string& name) {
  static const shlc::Result library = orThrow(shlc::Compiler().check(readShader("library.shlsl")));
  return orThrow(shlc::Compiler().checkAgainst(library.module(), readShader(name)));
}

// What it does for each stage when it creates a pipeline.
class Stage {
 public:
  Stage(Device& device, const shlc::Result& checked, const std::string& entryPoint)
      : emitted_(orThrow(shlc::Compiler().emit(
            checked.module(),
            shlc::Options().target(SHLC_TARGET_WEBGPU).flag(SHLC_FLAG_REFLECT).entryPoint(entryPoint)))) {
    const WGPUShaderSourceSPIRV source{
        {.sType = WGPUSType_ShaderSourceSPIRV}, uint32_t(emitted_.words().size()), emitted_.words().data()};
    const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain};
    module_ = device.own(wgpuDeviceCreateShaderModule(device.get(), &descriptor), wgpuShaderModuleRelease);
  }

  WGPUShaderModule module() const { return module_; }
  const shlc_entry_point* reflection() const { return emitted_.entryPoints().data(); }
  WGPUStringView name() const { return {reflection()->name, WGPU_STRLEN}; }

  // The bytes of a constant buffer, with each member that is named at the offset that reflection gives.
  std::vector<std::byte> pack(std::string_view buffer, const std::map<std::string, std::vector<float>>& values) const {
    for (const shlc_binding& binding : std::span(reflection()->bindings, reflection()->binding_count)) {
      if (binding.name != buffer) continue;
      std::vector<std::byte> bytes(binding.minimum_size);
      for (const shlc_member& member : std::span(binding.type->members, binding.type->member_count)) {
        const std::span given = std::as_bytes(std::span(values.at(member.name)));
        std::memcpy(&bytes[member.offset], given.data(), std::min<size_t>(given.size(), member.size));
      }
      return bytes;
    }
    throw std::invalid_argument("the shader has no such buffer");
  }

 private:
  shlc::Result emitted_;
  WGPUShaderModule module_ = nullptr;
};

WGPUBindGroupEntry whole(WGPUBuffer buffer) { return {.buffer = buffer, .size = WGPU_WHOLE_SIZE}; }

template <class T>
std::vector<T> fromBytes(const std::vector<std::byte>& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

WGPURenderPipeline makeRenderPipeline(Device& device, const PipelineLayout& layout, const Stage& vertex,
                                      const Stage& pixel) {
  const WGPUColorTargetState target{.format = WGPUTextureFormat_RGBA8Unorm, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .module = pixel.module(), .entryPoint = pixel.name(), .targetCount = 1, .targets = &target};
  const WGPURenderPipelineDescriptor descriptor{.layout = layout.get(),
                                                .vertex = {.module = vertex.module(), .entryPoint = vertex.name()},
                                                .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
                                                .multisample = {.count = 1, .mask = ~0U},
                                                .fragment = &fragment};
  return device.own(wgpuDeviceCreateRenderPipeline(device.get(), &descriptor), wgpuRenderPipelineRelease);
}

Resources makeChecks(Device& device) {
  const Pixel dark = {40, 40, 40, 255};
  const Pixel light = {90, 90, 90, 255};
  const std::array texels = {dark, light, light, dark};
  WGPUTexture tile = device.texture(WGPUTextureUsage_TextureBinding, 2, std::as_bytes(std::span(texels)));
  const WGPUSamplerDescriptor repeating{
      .addressModeU = WGPUAddressMode_Repeat, .addressModeV = WGPUAddressMode_Repeat, .maxAnisotropy = 1};
  return {
      {"tile", {.textureView = device.view(tile)}},
      {"repeating", {.sampler = device.own(wgpuDeviceCreateSampler(device.get(), &repeating), wgpuSamplerRelease)}}};
}

}  // namespace

std::vector<Peak> findPeaks(const std::vector<int32_t>& numbers) {
  Device device;
  const Stage stage(device, check("peaks.shlsl"), "findPeaks");
  const PipelineLayout layout(device, {stage.reflection()});
  const WGPUComputePipelineDescriptor descriptor{.layout = layout.get(),
                                                 .compute = {.module = stage.module(), .entryPoint = stage.name()}};
  WGPUComputePipeline pipeline =
      device.own(wgpuDeviceCreateComputePipeline(device.get(), &descriptor), wgpuComputePipelineRelease);

  WGPUBuffer input = device.buffer(WGPUBufferUsage_Storage, std::as_bytes(std::span(numbers)));
  WGPUBuffer peaks = device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc,
                                   std::vector<std::byte>(numbers.size() * sizeof(Peak)));
  const std::vector<WGPUBindGroup> groups = layout.bind({{"numbers", whole(input)}, {"peaks", whole(peaks)}});

  WGPUCommandEncoder commands = device.encoder();
  WGPUComputePassEncoder pass =
      device.own(wgpuCommandEncoderBeginComputePass(commands, nullptr), wgpuComputePassEncoderRelease);
  wgpuComputePassEncoderSetPipeline(pass, pipeline);
  for (uint32_t i = 0; i < groups.size(); ++i) wgpuComputePassEncoderSetBindGroup(pass, i, groups[i], 0, nullptr);
  const uint32_t width = stage.reflection()->group_size[0];
  wgpuComputePassEncoderDispatchWorkgroups(pass, (uint32_t(numbers.size()) + width - 1) / width, 1, 1);
  wgpuComputePassEncoderEnd(pass);
  return fromBytes<Peak>(device.finishAndRead(commands, peaks));
}

std::vector<Pixel> drawDisc(std::array<float, 2> center, float radius) {
  Device device;
  const shlc::Result checked = check("disc.shlsl");
  const Stage vertex(device, checked, "cover");
  const Stage pixel(device, checked, "shade");
  const PipelineLayout layout(device, {vertex.reflection(), pixel.reflection()});
  WGPURenderPipeline pipeline = makeRenderPipeline(device, layout, vertex, pixel);

  Resources resources = makeChecks(device);
  const std::vector<std::byte> scene =
      pixel.pack("Scene", {{"color", {1, 0.6F, 0}}, {"radius", {radius}}, {"center", {center[0], center[1]}}});
  resources["Scene"] = whole(device.buffer(WGPUBufferUsage_Uniform, scene));
  const std::vector<WGPUBindGroup> groups = layout.bind(resources);

  WGPUTexture picture = device.texture(WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc, kPictureSide);
  const WGPURenderPassColorAttachment target{.view = device.view(picture),
                                             .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                             .loadOp = WGPULoadOp_Clear,
                                             .storeOp = WGPUStoreOp_Store};
  const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &target};
  WGPUCommandEncoder commands = device.encoder();
  WGPURenderPassEncoder pass =
      device.own(wgpuCommandEncoderBeginRenderPass(commands, &descriptor), wgpuRenderPassEncoderRelease);
  wgpuRenderPassEncoderSetPipeline(pass, pipeline);
  for (uint32_t i = 0; i < groups.size(); ++i) wgpuRenderPassEncoderSetBindGroup(pass, i, groups[i], 0, nullptr);
  wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
  wgpuRenderPassEncoderEnd(pass);
  return fromBytes<Pixel>(device.finishAndRead(commands, picture));
}

}  // namespace example
