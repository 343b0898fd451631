// What a module asks of the device: capabilities, and the extensions or the version of Vulkan that bring them.
#pragma once

#include "spirv/words.h"
#include "support/options.h"
#include "support/small_vector.h"

namespace shlc::spirv {

class Features {
 public:
  void require(spv::Capability capability) {
    if (!capabilities_.contains(capability)) add(capability);
  }

  // The earliest target that has all the capabilities.
  Target earliestTarget() const { return earliestTarget_; }

  // Writes each OpCapability and OpExtension.
  void write(Target target, Words& words) const;

 private:
  void add(spv::Capability capability);

  SmallVector<spv::Capability, 16> capabilities_ = {spv::CapabilityShader};
  Target earliestTarget_ = Target::Vulkan10;
};

}  // namespace shlc::spirv
