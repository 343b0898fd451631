// Describes a module's entry points to the host, in the structs of the C API.
#pragma once

#include <shlc/reflection.h>

#include <memory>
#include <memory_resource>
#include <span>

#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc::reflect {

struct Reflection {
  std::span<const shlc_entry_point> entryPoints;
  std::pmr::monotonic_buffer_resource memory{std::pmr::new_delete_resource()};  // Holds all that they point to.
};

// The SPIR-V that was made from the module, and how.
struct Emitted {
  std::span<const uint32_t> words;
  Target target;
  const CodeOptions& options;
  bool webGpu;
};

// The module has been swept. Throws Abandoned past a limit.
std::unique_ptr<const Reflection> reflect(const ir::Module& module, const Names& names, const Emitted& emitted,
                                          Diagnostics& diagnostics);

}  // namespace shlc::reflect
