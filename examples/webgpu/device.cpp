#include "device.h"

#include <wgpu.h>

#include <stdexcept>
#include <utility>

namespace example {
namespace {

constexpr uint32_t kTexelBytes = 4;

template <class Status, class Object>
void receive(Status /*status*/, Object object, WGPUStringView /*message*/, void* destination, void* /*unused*/) {
  *static_cast<Object*>(destination) = object;
}

void recordError(const WGPUDevice* /*device*/, WGPUErrorType /*type*/, WGPUStringView message, void* error,
                 void* /*unused*/) {
  static_cast<std::string*>(error)->append(message.data, message.length);
}

void recordMapping(WGPUMapAsyncStatus status, WGPUStringView /*message*/, void* error, void* /*unused*/) {
  if (status != WGPUMapAsyncStatus_Success) static_cast<std::string*>(error)->append("cannot map a buffer");
}

}  // namespace

// wgpu-native answers each request before returning from it.
Device::Device() {
  WGPUInstance instance = own(wgpuCreateInstance(nullptr), wgpuInstanceRelease);
  WGPUAdapter adapter = nullptr;
  wgpuInstanceRequestAdapter(instance, nullptr,
                             {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = receive, .userdata1 = &adapter});
  if (adapter == nullptr) throw std::runtime_error("WebGPU found no adapter");
  const WGPUDeviceDescriptor descriptor{.uncapturedErrorCallbackInfo = {.callback = recordError, .userdata1 = &error_}};
  wgpuAdapterRequestDevice(own(adapter, wgpuAdapterRelease), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = receive, .userdata1 = &device_});
  if (device_ == nullptr) throw std::runtime_error("WebGPU gave no device");
  queue_ = own(wgpuDeviceGetQueue(own(device_, wgpuDeviceRelease)), wgpuQueueRelease);
}

Device::~Device() {
  for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
}

void Device::throwIfFailed() {
  if (!error_.empty()) throw std::runtime_error(std::exchange(error_, {}));
}

WGPUBuffer Device::buffer(WGPUBufferUsage usage, std::span<const std::byte> contents) {
  const WGPUBufferDescriptor descriptor{.usage = usage | WGPUBufferUsage_CopyDst, .size = contents.size()};
  WGPUBuffer made = own(wgpuDeviceCreateBuffer(device_, &descriptor), wgpuBufferRelease);
  wgpuQueueWriteBuffer(queue_, made, 0, contents.data(), contents.size());
  return made;
}

WGPUTexture Device::texture(WGPUTextureUsage usage, uint32_t side, std::span<const std::byte> contents) {
  const WGPUTextureDescriptor descriptor{.usage = usage | WGPUTextureUsage_CopyDst,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = {side, side, 1},
                                         .format = WGPUTextureFormat_RGBA8Unorm,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1};
  const WGPUTexelCopyTextureInfo made{.texture = own(wgpuDeviceCreateTexture(device_, &descriptor), wgpuTextureRelease),
                                      .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{0, side * kTexelBytes, side};
  if (!contents.empty()) {
    wgpuQueueWriteTexture(queue_, &made, contents.data(), contents.size(), &layout, &descriptor.size);
  }
  return made.texture;
}

WGPUTextureView Device::view(WGPUTexture texture) {
  return own(wgpuTextureCreateView(texture, nullptr), wgpuTextureViewRelease);
}

WGPUCommandEncoder Device::encoder() {
  return own(wgpuDeviceCreateCommandEncoder(device_, nullptr), wgpuCommandEncoderRelease);
}

std::vector<std::byte> Device::finishAndRead(WGPUCommandEncoder commands, WGPUBuffer source) {
  const uint64_t size = wgpuBufferGetSize(source);
  WGPUBuffer staging = buffer(WGPUBufferUsage_MapRead, std::vector<std::byte>(size));
  wgpuCommandEncoderCopyBufferToBuffer(commands, source, 0, staging, 0, size);
  return submitAndMap(commands, staging);
}

std::vector<std::byte> Device::finishAndRead(WGPUCommandEncoder commands, WGPUTexture source) {
  const uint32_t side = wgpuTextureGetWidth(source);
  const WGPUTexelCopyTextureInfo from{.texture = source, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{{0, side * kTexelBytes, side},
                                   buffer(WGPUBufferUsage_MapRead, std::vector<std::byte>(side * side * kTexelBytes))};
  const WGPUExtent3D size{side, side, 1};
  wgpuCommandEncoderCopyTextureToBuffer(commands, &from, &to, &size);
  return submitAndMap(commands, to.buffer);
}

std::vector<std::byte> Device::submitAndMap(WGPUCommandEncoder commands, WGPUBuffer staging) {
  WGPUCommandBuffer finished = own(wgpuCommandEncoderFinish(commands, nullptr), wgpuCommandBufferRelease);
  wgpuQueueSubmit(queue_, 1, &finished);
  const size_t size = wgpuBufferGetSize(staging);
  wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, size,
                     {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = recordMapping, .userdata1 = &error_});
  wgpuDevicePoll(device_, /*wait=*/1, nullptr);
  throwIfFailed();
  const auto* bytes = static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging, 0, size));
  return {bytes, bytes + size};
}

}  // namespace example
