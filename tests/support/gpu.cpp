#include "gpu.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "vulkan_device.h"

namespace shlc::test {
namespace {

struct Descriptor {
  VkDescriptorType type;
  VkDescriptorBufferInfo buffer;
  VkDescriptorImageInfo image;
  VkBufferView texels;
};
using Descriptors = std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Descriptor>;  // By set, binding and element.

VkSampler makeSampler(Submission& submission, const Sampling& sampling) {
  const VkFilter filter = sampling.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const auto address = sampling.repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return submission.make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = filter,
       .minFilter = filter,
       .mipmapMode = sampling.linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
       .addressModeU = address,
       .addressModeV = address,
       .addressModeW = address,
       .compareEnable = VkBool32(sampling.compare),
       .compareOp = VK_COMPARE_OP_LESS,
       .maxLod = VK_LOD_CLAMP_NONE});
}

void describe(Submission& submission, Resource& resource, Descriptor& descriptor) {
  const auto asBuffer = [&](VkDescriptorType type, VkBufferUsageFlags usage) {
    descriptor.type = type;
    descriptor.buffer = {submission.buffer(resource.data, usage), 0, VK_WHOLE_SIZE};
  };
  const auto asTexels = [&](VkDescriptorType type, VkBufferUsageFlags usage) {
    descriptor.type = type;
    descriptor.texels = submission.make(vkCreateBufferView, vkDestroyBufferView,
                                        {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = submission.buffer(resource.data, usage),
                                         .format = findFormat(resource.format).id,
                                         .range = VK_WHOLE_SIZE});
  };
  const auto asImage = [&](VkDescriptorType type, VkImageUsageFlags usage) {
    descriptor.type = type;
    descriptor.image.imageView = submission.image(resource.data, findFormat(resource.format), resource.shape, usage);
    descriptor.image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  };
  switch (resource.kind) {
    case Kind::ConstantBuffer: asBuffer(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT); break;
    case Kind::Buffer: asBuffer(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT); break;
    case Kind::Texels:
      asTexels(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
      break;
    case Kind::WritableTexels:
      asTexels(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
      break;
    case Kind::Texture: asImage(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_IMAGE_USAGE_SAMPLED_BIT); break;
    case Kind::WritableTexture: asImage(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_IMAGE_USAGE_STORAGE_BIT); break;
    case Kind::Sampler:
      descriptor.type = VK_DESCRIPTOR_TYPE_SAMPLER;
      descriptor.image.sampler = makeSampler(submission, resource.sampling);
      break;
  }
  if (descriptor.image.sampler != VK_NULL_HANDLE && descriptor.image.imageView != VK_NULL_HANDLE) {
    descriptor.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
}

std::vector<VkDescriptorSetLayout> makeSetLayouts(Submission& submission, const Descriptors& descriptors) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const auto& [place, descriptor] : descriptors) {
    const auto [set, binding, element] = place;
    sets.resize(set + 1);
    if (element == 0) sets[set].push_back({binding, descriptor.type, 0, VK_SHADER_STAGE_ALL});
    if (sets[set].empty() || sets[set].back().binding != binding || sets[set].back().descriptorCount++ != element) {
      throw std::runtime_error("an array of resources has a gap");
    }
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(sets.size());
  for (const auto& set : sets) {
    layouts.push_back(submission.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = uint32_t(set.size()),
                                       .pBindings = set.data()}));
  }
  return layouts;
}

std::vector<VkDescriptorSet> makeSets(Submission& submission, const Descriptors& descriptors,
                                      const std::vector<VkDescriptorSetLayout>& layouts) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto& [place, descriptor] : descriptors) sizes.push_back({descriptor.type, 1});
  VkDescriptorPool pool = submission.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = uint32_t(layouts.size()),
                                           .poolSizeCount = uint32_t(sizes.size()),
                                           .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                         uint32_t(layouts.size()), layouts.data()};
  std::vector<VkDescriptorSet> sets(layouts.size());
  require(vkAllocateDescriptorSets(submission.device(), &info, sets.data()), "allocate descriptors");

  for (const auto& [place, descriptor] : descriptors) {
    const auto [set, binding, element] = place;
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[set],
                                     .dstBinding = binding,
                                     .dstArrayElement = element,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor.type,
                                     .pImageInfo = &descriptor.image,
                                     .pBufferInfo = &descriptor.buffer,
                                     .pTexelBufferView = &descriptor.texels};
    vkUpdateDescriptorSets(submission.device(), 1, &write, 0, nullptr);
  }
  return sets;
}

// Uploads the resources, and records the commands that bind them and the push constants.
VkPipelineLayout bindResources(Submission& submission, Bindings& bindings, VkPipelineBindPoint point) {
  Descriptors descriptors;
  for (Resource& resource : bindings.resources) {
    describe(submission, resource, descriptors[{resource.set, resource.binding, resource.element}]);
  }
  const std::vector<VkDescriptorSetLayout> setLayouts = makeSetLayouts(submission, descriptors);
  const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, uint32_t(bindings.pushConstants.size())};
  VkPipelineLayout layout = submission.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                            {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = uint32_t(setLayouts.size()),
                                             .pSetLayouts = setLayouts.data(),
                                             .pushConstantRangeCount = push.size != 0 ? 1U : 0U,
                                             .pPushConstantRanges = &push});
  if (!descriptors.empty()) {
    const std::vector<VkDescriptorSet> sets = makeSets(submission, descriptors, setLayouts);
    vkCmdBindDescriptorSets(submission.commands(), point, layout, 0, uint32_t(sets.size()), sets.data(), 0, nullptr);
  }
  if (push.size != 0) {
    vkCmdPushConstants(submission.commands(), layout, push.stageFlags, 0, push.size, bindings.pushConstants.data());
  }
  return layout;
}

class Specialization {
 public:
  explicit Specialization(const Bindings& bindings) {
    for (const auto& [id, value] : bindings.specConstants) {
      entries_.push_back({id, uint32_t(data_.size()), value.size()});
      data_.insert(data_.end(), value.begin(), value.end());
    }
    info_ = {uint32_t(entries_.size()), entries_.data(), data_.size(), data_.data()};
  }

  VkPipelineShaderStageCreateInfo stage(Submission& submission, VkShaderStageFlagBits kind,
                                        const Shader& shader) const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = submission.make(vkCreateShaderModule, vkDestroyShaderModule,
                                      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = shader.words.size_bytes(),
                                       .pCode = shader.words.data()}),
            .pName = shader.entryPoint.c_str(),
            .pSpecializationInfo = &info_};
  }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  Bytes data_;
  VkSpecializationInfo info_;
};

// Has a vertex buffer for each attribute, numbered in their order.
VkPipeline makeGraphicsPipeline(Submission& submission, std::span<const VkPipelineShaderStageCreateInfo> stages,
                                VkPipelineLayout layout, const Drawing& drawing, VkFormat target) {
  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const VertexAttribute& attribute : drawing.attributes) {
    const Format format = findFormat(attribute.format);
    const auto index = uint32_t(buffers.size());
    buffers.push_back({index, format.bytes, VK_VERTEX_INPUT_RATE_VERTEX});
    attributes.push_back({attribute.location, index, format.id, 0});
  }
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = uint32_t(buffers.size()),
                                                   .pVertexBindingDescriptions = buffers.data(),
                                                   .vertexAttributeDescriptionCount = uint32_t(attributes.size()),
                                                   .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, float(drawing.width), float(drawing.height), 0, 1};
  const VkRect2D scissor{{0, 0}, {drawing.width, drawing.height}};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = 1,
                                                  .pAttachments = &overwrite};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &target};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = uint32_t(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateGraphicsPipelines(submission.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "create a graphics pipeline");
  return submission.own(pipeline, vkDestroyPipeline);
}

}  // namespace

void dispatch(const Shader& shader, Bindings& bindings, std::array<uint32_t, 3> groups) {
  Submission submission;
  const Specialization specialization(bindings);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = specialization.stage(submission, VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                         .layout = bindResources(submission, bindings, VK_PIPELINE_BIND_POINT_COMPUTE)};
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateComputePipelines(submission.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "create a compute pipeline");
  vkCmdBindPipeline(submission.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, submission.own(pipeline, vkDestroyPipeline));
  vkCmdDispatch(submission.commands(), groups[0], groups[1], groups[2]);
  submission.finish();
}

Bytes draw(const Shader& vertex, const Shader& pixel, Bindings& bindings, Drawing drawing) {
  Submission submission;
  VkCommandBuffer commands = submission.commands();
  const Specialization specialization(bindings);
  const std::array stages{specialization.stage(submission, VK_SHADER_STAGE_VERTEX_BIT, vertex),
                          specialization.stage(submission, VK_SHADER_STAGE_FRAGMENT_BIT, pixel)};
  const Format format = findFormat("rgba32f");
  VkPipelineLayout layout = bindResources(submission, bindings, VK_PIPELINE_BIND_POINT_GRAPHICS);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                    makeGraphicsPipeline(submission, stages, layout, drawing, format.id));
  for (uint32_t index = 0; index < drawing.attributes.size(); ++index) {
    VkBuffer buffer = submission.buffer(drawing.attributes[index].data, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, index, 1, &buffer, &offset);
  }

  Bytes picture = toBytes(std::vector<float>(size_t(4) * drawing.width * drawing.height, -1));
  const VkRenderingAttachmentInfo target{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView =
          submission.image(picture, format, {{drawing.width, drawing.height}}, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
      .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {drawing.width, drawing.height}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &target};
  vkCmdBeginRendering(commands, &rendering);
  vkCmdDraw(commands, drawing.vertices, drawing.instances, 0, 0);
  vkCmdEndRendering(commands);
  submission.finish();
  return picture;
}

}  // namespace shlc::test
