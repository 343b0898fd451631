#include "reflect/sizes.h"

#include <algorithm>
#include <bit>

namespace shlc::reflect {

using ir::TypeKind;

// A type's parts have lower ids than it does.
Sizes::Sizes(const ir::Types& types) : types_(types) {
  for (uint32_t id = 0; id < types.size(); ++id) facts_.add(measure(ir::TypeId(id)));
}

Sizes::Facts Sizes::measure(ir::TypeId id) const {
  const ir::Type& type = types_[id];
  switch (type.kind) {
    case TypeKind::Scalar:
    case TypeKind::Vector: {
      const uint32_t bytes = bitWidth(ir::scalarOf(id)) / 8 * ir::sizeOf(id);
      return {bytes, std::bit_ceil(bytes), false, bytes};
    }
    case TypeKind::Matrix:
    case TypeKind::Array: {
      const Facts& element = facts_[type.element];
      const uint64_t stride = type.stride != 0 ? type.stride : roundUp(element.size, element.alignment);
      const uint64_t bytes = stride * std::max(type.count, 1U);
      return {bytes, element.alignment, element.hasLooseVector, bytes};
    }
    case TypeKind::Struct:
    case TypeKind::Block: return measureStruct(id);
    default: return {};
  }
}

Sizes::Facts Sizes::measureStruct(ir::TypeId id) const {
  Facts facts;
  for (const ir::Member& member : types_.members(id)) {
    const Facts& part = facts_[member.type];
    const uint64_t offset = member.offset != ir::kNoOffset ? member.offset : roundUp(facts.size, part.alignment);
    facts.size = std::max(facts.size, offset + part.size);
    facts.alignment = std::max(facts.alignment, part.alignment);
    facts.hasLooseVector |= part.hasLooseVector || (ir::isVector(member.type) && offset % part.alignment != 0);
    facts.extent = std::max(facts.extent, offset + extent(member));
  }
  facts.size = roundUp(facts.size, facts.alignment);
  return facts;
}

uint64_t Sizes::extent(const ir::Member& member) const {
  const ir::Type& type = types_[member.type];
  if (type.kind != TypeKind::Matrix) return facts_[member.type].extent;
  return uint64_t(member.matrixStride) * (member.vectorsContiguous ? type.count : ir::sizeOf(type.element));
}

}  // namespace shlc::reflect
