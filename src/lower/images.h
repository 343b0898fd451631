// Textures and typed buffers: their texels, their sizes, and sampling. Every position in an image is checked here.
#pragma once

#include <span>

#include "lower/machine.h"

namespace shlc::lower {

// `level` is a level or a sample, or None for the first. A subpass input has no position.
Value readTexel(Machine& m, const Location& location, Value position, Value level);
void writeTexel(Machine& m, const Location& image, Value position, Value texel);
Value atomicOnTexel(Machine& m, const Location& image, Value position, AtomicOperation operation);
// The sizes and then the count of levels or samples, padded to a uint4.
Value imageDimensions(Machine& m, const Location& location, Value level);
Value samplePosition(Machine& m, const Location& image, Value sample);

// The arguments are those after the sampler, with None for each that was left out.
Value sample(Machine& m, Intrinsic method, const Location& image, const Location& sampler,
             std::span<const Value> arguments, ir::TypeId result);

// For the two files that implement this.
Value loadHandle(Machine& m, const Location& resource);
Value levelSize(Machine& m, Value handle, Value level);

}  // namespace shlc::lower
