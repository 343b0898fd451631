// The tests' Vulkan device, and the objects that one run makes on it.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <string_view>
#include <vector>

#include "gpu.h"

namespace shlc::test {

struct Format {
  std::string_view name;
  VkFormat id;
  uint32_t bytes;
};
Format findFormat(std::string_view name);

VkPhysicalDeviceLimits deviceLimits();

// Throws unless `result` is success.
void require(VkResult result, std::string_view action);

// One submission to the device, with everything that it needs. Images stay in the general layout throughout.
class Submission {
 public:
  Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  VkDevice device() const { return device_; }
  VkCommandBuffer commands() const { return commands_; }

  // Makes an object that lasts as long as the submission.
  template <class Handle, class Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const std::type_identity_t<Info>& info) {
    Handle handle{};
    require(create(device_, &info, nullptr, &handle), "create an object");
    return own(handle, destroy);
  }
  template <class Handle>
  Handle own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanups_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }

  // Each starts with the given data, and finish() writes its last contents back there.
  VkBuffer buffer(Bytes& data, VkBufferUsageFlags usage);
  VkImageView image(Bytes& data, const Format& format, const Shape& shape, VkImageUsageFlags usage);

  // Runs the recorded commands and waits for them.
  void finish();

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags properties);
  void barrier();

  VkDevice device_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> downloads_;  // Record copies from images to their buffers.
  std::vector<std::function<void()>> readbacks_;  // Copy from buffers to the caller's data.
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace shlc::test
