// All that uses SPIRV-Tools. A build without that library leaves out tools.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "support/options.h"

struct spv_context_t;

namespace shlc::spirv {

// Sets the library up for a target on first use, and keeps that for the next module.
class Tools {
 public:
  // What spirv-val objects to, if anything.
  std::optional<std::string> validate(std::span<const uint32_t> words, Target target, Layout layout);
  // Empty if the words cannot be parsed.
  std::string disassemble(std::span<const uint32_t> words, Target target);

 private:
  struct DestroyContext {
    void operator()(spv_context_t* context) const;
  };

  spv_context_t* contextFor(Target target);

  std::array<std::unique_ptr<spv_context_t, DestroyContext>, size_t(Target::Vulkan13) + 1> contexts_;
};

}  // namespace shlc::spirv
