#include "lower/images.h"

#include "ir/checks.h"
#include "sema/fold.h"

namespace shlc::lower {
namespace {

const ir::Type& imageTypeOf(const Machine& m, const Location& image) { return m.b.types()[image.stored]; }

Value layerCount(Machine& m, Value handle) {
  return m.b.compute(m.b.types()[m.b.typeOf(handle)].image.multisampled ? Op::ImageSamples : Op::ImageLevels, ir::kUint,
                     {handle});
}

// The host binds at least one level and one sample.
Value hasLevel(Machine& m, Value handle, Value level) {
  return m.b.constantOf(level) == 0 ? m.b.boolean(true) : m.b.binary(Op::Less, level, layerCount(m, handle));
}

Value isInside(Machine& m, Value handle, Value position, Value level) {
  return m.b.all(m.b.binary(Op::Less, position, levelSize(m, handle, level)));
}

// Running off a typed buffer traps, but running off a texture does not.
Value guard(Machine& m, const Location& image, Value isInRange) {
  const Value exists = m.b.both(image.notNull, isInRange);
  m.stops.require(imageTypeOf(m, image).image.dimension == ir::Dimension::Buffer ? exists : image.notNull);
  return exists;
}

}  // namespace

Value loadHandle(Machine& m, const Location& resource) {
  return m.b.load(m.memory.addressOfResource(resource, m.roots[resource.root].variable));
}

Value levelSize(Machine& m, Value handle, Value level) {
  const ir::Image image = m.b.types()[m.b.typeOf(handle)].image;
  const uint32_t axes = image.dimension == ir::Dimension::D3                                             ? 3
                        : image.dimension == ir::Dimension::D2 || image.dimension == ir::Dimension::Cube ? 2
                                                                                                         : 1;
  const ir::TypeId type = ir::vectorType(Scalar::Uint, axes + (image.arrayed ? 1 : 0));
  return image.hasLevels() ? m.b.compute(Op::ImageSize, type, {handle, level})
                           : m.b.compute(Op::ImageSize, type, {handle});
}

Value readTexel(Machine& m, const Location& location, Value position, Value level) {
  ir::Builder& b = m.b;
  const ir::Type type = imageTypeOf(m, location);
  const Value handle = loadHandle(m, location);
  const bool checks = !m.stops.leavesChecksToDevice();
  level = level == Value::None ? b.uint(0) : ir::toIndex(b, level);

  ir::ValueList operands{handle};
  Value inRange = b.boolean(true);
  if (position != Value::None) {
    position = b.convert(position, Scalar::Uint);
    if (checks) {
      inRange = hasLevel(m, handle, level);
      level = b.orZero(inRange, level);
      inRange = b.both(inRange, isInside(m, handle, position, level));
    }
    operands.push(b.orZero(inRange, position));
  } else if (checks && b.constantOf(level) != 0) {
    m.error(b.origin(), {"unchecked-subpass-sample",
                         "Vulkan cannot tell how many samples a subpass input has, so reading any but the first needs "
                         "-frobust-resources"});
  }
  if (type.image.hasLevels() || type.image.multisampled) operands.push(level);

  const ir::TypeId wanted = m.data.irType(m.types[location.type].first);
  const Value texel =
      b.leading(b.emit(Op::ReadTexel, ir::vectorType(ir::scalarOf(type.element), 4), operands), ir::sizeOf(wanted));
  return ir::convertScalars(b, b.orZero(guard(m, location, inRange), texel), ir::scalarOf(wanted));
}

void writeTexel(Machine& m, const Location& image, Value position, Value texel) {
  ir::Builder& b = m.b;
  const Value handle = loadHandle(m, image);
  position = b.convert(position, Scalar::Uint);
  const Value inRange = m.stops.leavesChecksToDevice() ? b.boolean(true) : isInside(m, handle, position, Value::None);
  const Value exists = guard(m, image, inRange);
  const ir::TypeId component = imageTypeOf(m, image).element;
  b.when(b.both(exists, m.stops.mayWrite()), [&] {
    ir::ValueList parts{ir::convertScalars(b, texel, ir::scalarOf(component))};
    for (uint32_t i = ir::sizeOf(b.typeOf(texel)); i < 4; ++i) parts.push(b.zero(component));
    b.emit(Op::WriteTexel, ir::TypeId::Void,
           {handle, position, b.construct(ir::vectorType(ir::scalarOf(component), 4), parts)});
  });
}

Value atomicOnTexel(Machine& m, const Location& image, Value position, AtomicOperation operation) {
  using enum ir::ImageFormat;
  ir::Builder& b = m.b;
  const ir::Type type = imageTypeOf(m, image);
  if (const ir::ImageFormat format = type.image.format;
      format != R32i && format != R32ui && format != R32f && format != R64i && format != R64ui) {
    m.error(b.origin(),
            {"atomic-image-format", "an atomic operation needs an image whose format is one channel of 32 or 64 bits"});
  }
  position = b.convert(position, Scalar::Uint);
  const Value exists = guard(m, image, isInside(m, loadHandle(m, image), position, Value::None));
  return b.when(b.both(exists, m.stops.mayWrite()), b.typeOf(operation.value), [&] {
    const Value address = m.memory.addressOfResource(image, m.roots[image.root].variable);
    return m.memory.atomic(b.emit(Op::Texel, type.element, {address, position}), operation);
  });
}

Value imageDimensions(Machine& m, const Location& location, Value level) {
  ir::Builder& b = m.b;
  const ir::Image image = imageTypeOf(m, location).image;
  const Value handle = loadHandle(m, location);
  if (level == Value::None) level = b.uint(0);
  const Value exists = hasLevel(m, handle, level);
  const Value size = b.orZero(exists, levelSize(m, handle, b.orZero(exists, level)));
  ir::ValueList parts;
  for (uint32_t i = 0; i < ir::sizeOf(b.typeOf(size)); ++i) parts.push(b.extract(size, i));
  if (image.hasLevels() || image.multisampled) parts.push(layerCount(m, handle));
  while (parts.size() < 4) parts.push(b.uint(0));
  return b.construct(ir::kUint4, parts);
}

Value samplePosition(Machine& m, const Location& image, Value sample) {
  // Vulkan's standard locations, in sixteenths from the pixel's corner: a hexadecimal digit for each sample, the first
  // lowest, for 1 and 2, 4, 8, and each half of 16 samples.
  constexpr std::array<std::array<uint32_t, 4>, 2> kDigits{
      {{0xa2e6'4c88, 0xfb13'5d79, 0xbda3'c579, 0x1ef0'2486}, {0xea62'4c88, 0x1f7d'39b5, 0x3bd6'7a59, 0x0f48'c21e}}};
  ir::Builder& b = m.b;
  const Value count = layerCount(m, loadHandle(m, image));
  const Value index = b.binary(Op::Add, count, sample);
  const Value word = ir::clampIndex(b, b.binary(Op::ShiftRight, index, 3), 4);
  ir::ValueList axes;
  for (const auto& digits : kDigits) {
    const Value table =
        b.construct(ir::kUint4, {b.uint(digits[0]), b.uint(digits[1]), b.uint(digits[2]), b.uint(digits[3])});
    const Value eight = b.compute(Op::ExtractDynamic, ir::kUint, {table, word});
    const Value digit = b.binary(Op::And, ir::shift(b, Op::ShiftRight, eight, b.binary(Op::ShiftLeft, index, 2)), 15);
    const Value share = b.binary(Op::Multiply, b.convert(digit, Scalar::Float), floatConstant(1.0 / 16));
    axes.push(b.binary(Op::Subtract, share, floatConstant(0.5)));
  }
  const Value isStandard = b.binary(Op::LessEqual, count, 16);
  const Value exists = b.both(isStandard, b.binary(Op::Less, sample, count));
  return b.orZero(exists, b.construct(ir::vectorType(Scalar::Float, 2), axes));
}

}  // namespace shlc::lower
