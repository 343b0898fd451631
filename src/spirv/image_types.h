// An image's type in SPIR-V's terms.
#pragma once

#include "ir/types.h"
#include "spirv/output.h"

namespace shlc::spirv {

inline bool isSampled(const ir::Image& image) { return !image.writable && image.dimension != ir::Dimension::Subpass; }

spv::Dim dimensionOf(const ir::Image& image);
spv::ImageFormat formatOf(const ir::Image& image);

// Requires what declaring the type needs.
void requireForImage(Output& output, const ir::Image& image, Scalar component);

}  // namespace shlc::spirv
