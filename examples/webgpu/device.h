// The WebGPU calls that have nothing to do with shlc. Any error from the device becomes an exception.
#pragma once

#include <webgpu.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace example {

class Device {
 public:
  Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  WGPUDevice get() const { return device_; }

  // Takes an object that was just made, and releases it with the device.
  template <class Object>
  Object own(Object object, void (*release)(Object)) {
    releases_.emplace_back([=] { release(object); });
    throwIfFailed();
    return object;
  }

  WGPUBuffer buffer(WGPUBufferUsage usage, std::span<const std::byte> contents);
  // A square of rgba8 texels.
  WGPUTexture texture(WGPUTextureUsage usage, uint32_t side, std::span<const std::byte> contents = {});
  WGPUTextureView view(WGPUTexture texture);
  WGPUCommandEncoder encoder();

  // Each submits the commands, and gives what they leave in the resource.
  std::vector<std::byte> finishAndRead(WGPUCommandEncoder commands, WGPUBuffer source);
  std::vector<std::byte> finishAndRead(WGPUCommandEncoder commands, WGPUTexture source);

 private:
  void throwIfFailed();
  std::vector<std::byte> submitAndMap(WGPUCommandEncoder commands, WGPUBuffer staging);

  std::string error_;
  std::vector<std::function<void()>> releases_;
  WGPUDevice device_ = nullptr;
  WGPUQueue queue_ = nullptr;
};

}  // namespace example
