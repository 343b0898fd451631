// A pipeline's layout and bind groups, made from shlc's reflection alone.
#pragma once

#include <shlc/reflection.h>

#include <map>
#include <string>
#include <vector>

#include "device.h"

namespace example {

// By the name that the shader gives each. The binding numbers are filled in.
using Resources = std::map<std::string, WGPUBindGroupEntry>;

class PipelineLayout {
 public:
  // The entry points come from one source, and were emitted for SHLC_TARGET_WEBGPU.
  PipelineLayout(Device& device, const std::vector<const shlc_entry_point*>& stages);

  WGPUPipelineLayout get() const { return layout_; }
  // One for each set, in order.
  std::vector<WGPUBindGroup> bind(const Resources& resources) const;

 private:
  struct Group {
    std::map<std::string, WGPUBindGroupLayoutEntry> entries;
    WGPUBindGroupLayout layout = nullptr;
  };

  void add(const shlc_binding& binding, shlc_stage stage);

  Device& device_;
  std::vector<Group> groups_;
  WGPUPipelineLayout layout_ = nullptr;
};

}  // namespace example
