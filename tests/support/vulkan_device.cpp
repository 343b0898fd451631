#include "vulkan_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

// LeakSanitizer calls this by name. Lavapipe has small leaks of its own.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() { return "leak:libvulkan_lvp\n"; }

namespace shlc::test {
namespace {

constexpr Format kFormats[] = {
    {"r32f", VK_FORMAT_R32_SFLOAT, 4},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, 8},
    {"rgb32f", VK_FORMAT_R32G32B32_SFLOAT, 12},
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {"r32i", VK_FORMAT_R32_SINT, 4},
    {"rg32i", VK_FORMAT_R32G32_SINT, 8},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, 16},
    {"r32ui", VK_FORMAT_R32_UINT, 4},
    {"rg32ui", VK_FORMAT_R32G32_UINT, 8},
    {"rgba32ui", VK_FORMAT_R32G32B32A32_UINT, 16},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 4},
    {"d32f", VK_FORMAT_D32_SFLOAT, 4},
};

// Lavapipe, so that results do not depend on the machine. The instance is never destroyed, so that the driver stays
// loaded and LeakSanitizer can tell its memory from ours.
VkPhysicalDevice findSoftwareDevice() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  require(vkCreateInstance(&info, nullptr, &instance), "start; install Mesa's lavapipe (mesa-vulkan-drivers)");

  uint32_t count = 0;
  vkEnumeratePhysicalDevices(instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  vkEnumeratePhysicalDevices(instance, &count, devices.data());
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && properties.apiVersion >= VK_API_VERSION_1_3) {
      return device;
    }
  }
  throw std::runtime_error("no software Vulkan 1.3 device; install Mesa's lavapipe (mesa-vulkan-drivers)");
}

// With every core feature that the device has, but for robustness.
VkDevice createDevice(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  features.features.robustBufferAccess = VK_FALSE;
  features13.robustImageAccess = VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  VkDevice device = VK_NULL_HANDLE;
  require(vkCreateDevice(physical, &info, nullptr, &device), "create a device");
  return device;
}

struct Gpu {
  VkPhysicalDevice physical = findSoftwareDevice();
  VkDevice device = createDevice(physical);
};

const Gpu& gpu() {
  static const Gpu shared;
  return shared;
}

VkImageViewType viewType(const Shape& shape) {
  const bool array = shape.layers != 0;
  if (shape.cube) return array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  switch (shape.size.size()) {
    case 1: return array ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case 2: return array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    case 3: return VK_IMAGE_VIEW_TYPE_3D;
    default: throw std::runtime_error("a texture has one, two or three extents");
  }
}

VkExtent3D levelExtent(const Shape& shape, uint32_t level) {
  const auto extent = [&](size_t axis) {
    return axis < shape.size.size() ? std::max(shape.size[axis] >> level, 1U) : 1;
  };
  return {extent(0), extent(1), extent(2)};
}

// Where each level lies in `size` bytes of data.
std::vector<VkBufferImageCopy> levelRegions(const Shape& shape, const Format& format,
                                            const VkImageSubresourceRange& whole, size_t size) {
  std::vector<VkBufferImageCopy> regions;
  VkDeviceSize offset = 0;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const VkExtent3D extent = levelExtent(shape, level);
    regions.push_back({.bufferOffset = offset,
                       .imageSubresource = {whole.aspectMask, level, 0, whole.layerCount},
                       .imageExtent = extent});
    offset += VkDeviceSize(extent.width) * extent.height * extent.depth * whole.layerCount * format.bytes;
  }
  if (offset != size) throw std::runtime_error(fmt::format("a texture of {} bytes was given {}", offset, size));
  return regions;
}

}  // namespace

Format findFormat(std::string_view name) {
  for (const Format& format : kFormats) {
    if (format.name == name) return format;
  }
  throw std::runtime_error(fmt::format("unknown format '{}'", name));
}

VkPhysicalDeviceLimits deviceLimits() {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(gpu().physical, &properties);
  return properties.limits;
}

void require(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(fmt::format("Vulkan gave error {}: cannot {}", int(result), action));
  }
}

Submission::Submission() : device_(gpu().device) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  require(vkAllocateCommandBuffers(device_, &info, &commands_), "allocate commands");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands_, &begin), "begin commands");
}

Submission::~Submission() {
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
}

VkBuffer Submission::buffer(Bytes& data, VkBufferUsageFlags usage) {
  if (data.empty()) throw std::runtime_error("a resource needs data");
  VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = data.size(), .usage = usage});
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device_, buffer, &requirements);
  VkDeviceMemory memory =
      allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  require(vkBindBufferMemory(device_, buffer, memory, 0), "bind a buffer");

  void* mapped = nullptr;
  require(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
  std::memcpy(mapped, data.data(), data.size());
  readbacks_.emplace_back([&data, mapped] { std::memcpy(data.data(), mapped, data.size()); });
  return buffer;
}

VkImageView Submission::image(Bytes& data, const Format& format, const Shape& shape, VkImageUsageFlags usage) {
  const VkImageViewType type = viewType(shape);
  const VkImageSubresourceRange whole{
      .aspectMask = format.id == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
      .levelCount = shape.levels,
      .layerCount = std::max(shape.layers, 1U) * (shape.cube ? 6 : 1)};
  const std::vector<VkBufferImageCopy> regions = levelRegions(shape, format, whole, data.size());

  VkImage image = make(vkCreateImage, vkDestroyImage,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        .flags = shape.cube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
                        .imageType = VkImageType(VK_IMAGE_TYPE_1D + shape.size.size() - 1),
                        .format = format.id,
                        .extent = levelExtent(shape, 0),
                        .mipLevels = whole.levelCount,
                        .arrayLayers = whole.layerCount,
                        .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device_, image, &requirements);
  require(vkBindImageMemory(device_, image, allocate(requirements, 0), 0), "bind an image");

  const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = image,
                                        .subresourceRange = whole};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &transition);
  VkBuffer staging = buffer(data, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  vkCmdCopyBufferToImage(commands_, staging, image, VK_IMAGE_LAYOUT_GENERAL, shape.levels, regions.data());
  barrier();
  downloads_.emplace_back([=, this] {
    vkCmdCopyImageToBuffer(commands_, image, VK_IMAGE_LAYOUT_GENERAL, staging, whole.levelCount, regions.data());
  });

  return make(vkCreateImageView, vkDestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = type,
               .format = format.id,
               .subresourceRange = whole});
}

void Submission::finish() {
  barrier();
  for (const auto& download : downloads_) download();
  barrier();
  require(vkEndCommandBuffer(commands_), "end commands");

  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device_, 0, 0, &queue);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  require(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "submit commands");
  require(vkQueueWaitIdle(queue), "finish commands");
  for (const auto& readback : readbacks_) readback();
}

VkDeviceMemory Submission::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu().physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((requirements.memoryTypeBits >> type & 1) != 0 &&
        (memory.memoryTypes[type].propertyFlags & properties) == properties) {
      return make(vkAllocateMemory, vkFreeMemory,
                  {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, type});
    }
  }
  throw std::runtime_error("the device has no suitable memory");
}

void Submission::barrier() {
  const VkMemoryBarrier everything{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &everything, 0, nullptr,
                       0, nullptr);
}

}  // namespace shlc::test
