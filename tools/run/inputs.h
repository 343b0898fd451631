// Makes the resources of an entry point from its reflection, and from what the user set by name.
#pragma once

#include <shlc/reflection.h>

#include <map>
#include <string>
#include <vector>

#include "gpu.h"

namespace shlc::run {

struct Inputs {
  std::map<std::string, std::string> values;  // Numbers parted by commas, or a texture's file.
  std::map<std::string, uint32_t> lengths;    // Of buffers.
  uint32_t defaultLength = 1;
  uint32_t width = 1;  // Of storage textures.
  uint32_t height = 1;
};

struct Prepared {
  test::Bindings bindings;
  std::vector<const shlc_binding*> described;  // For each of its resources.
};

// Whatever is not set is zero. Throws Failure for a name that the entry point lacks.
Prepared prepare(const shlc_entry_point& entry, Inputs inputs);

// The length of the run-time array in a buffer of this many bytes; zero if there is none.
uint32_t lengthOf(const shlc_type& block, size_t bytes);

}  // namespace shlc::run
