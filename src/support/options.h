// What the caller chooses, grouped by the stage that reads it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shlc {

enum class Stage : uint8_t { Vertex, Pixel, Compute };

// What changes the meaning of source text.
struct LanguageOptions {
  bool native16BitTypes = false;    // `half` and the minimum-precision types have 16 bits rather than 32.
  bool rowMajor = false;            // The default order of matrices in buffers.
  bool logical = false;             // Enforce Logical Mode.
  uint32_t unboundedArraySize = 0;  // Zero: an array of resources must state its size.

  bool operator==(const LanguageOptions&) const = default;
};

enum class Layout : uint8_t { Default, DirectX, Scalar, OpenGl, Glslc };
// Whether a device needs scalarBlockLayout to accept all that the layout may give.
constexpr bool needsScalarRules(Layout layout) { return layout != Layout::Default && layout != Layout::OpenGl; }

enum class Bounds : uint8_t { Clamp, Trap };
// Each has the minor version of its SPIR-V as its value.
enum class Target : uint8_t { Vulkan10, Spirv11, Spirv12, Vulkan11, Spirv14, Vulkan12, Vulkan13 };

// The kinds of resource that glslc's -f…-binding-base flags tell apart.
enum class BindingClass : uint8_t { Sampler, Texture, Image, UniformBuffer, StorageBuffer, Unordered, Count };

// The set and binding that the host gives to a register, such as t4.
struct RegisterBinding {
  char letter;
  uint32_t index;
  uint32_t set;
  uint32_t binding;
};

// What changes the code made from a checked program.
struct CodeOptions {
  std::string entryPoint;      // Empty: every marked entry point, or `main` if there is none.
  std::optional<Stage> stage;  // Needed for an entry point that the source does not mark.
  Target target = Target::Vulkan10;
  Layout layout = Layout::Default;
  Bounds bounds = Bounds::Clamp;
  uint32_t loopLimit = 0;  // Zero: none.

  bool robustResources = false;
  bool strictFloat = false;
  bool autoBind = false;
  bool invertY = false;
  bool debugInfo = false;
  bool basesByLetter = false;  // A register's letter alone chooses its binding base.
  bool warnOfGlslc = false;    // Warn wherever glslc would give a host something else.
  bool declareUnused = false;  // The IR gets a global for every resource, used or not.
  std::array<uint32_t, size_t(BindingClass::Count)> bindingBases{};
  std::vector<RegisterBinding> registerBindings;  // Of two for one register, the later holds.
};

}  // namespace shlc
