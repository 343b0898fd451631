#include "ir/types.h"

namespace shlc::ir {
namespace {
constexpr uint32_t kFixedTypes = 1 + kScalarCount * 4;
}

Types::Types() {
  types_.add({});
  while (types_.size() < kFixedTypes) {
    const TypeId id = types_.nextId();
    if (isScalar(id)) {
      types_.add({.kind = TypeKind::Scalar});
    } else {
      types_.add({.kind = TypeKind::Vector, .element = scalarType(scalarOf(id)), .count = sizeOf(id)});
    }
  }
}

TypeId Types::matrix(TypeId vector, uint32_t count) {
  return intern({.kind = TypeKind::Matrix, .element = vector, .count = count});
}

TypeId Types::array(TypeId element, uint32_t count, uint32_t stride) {
  return intern({.kind = TypeKind::Array, .element = element, .count = count, .stride = stride});
}

TypeId Types::image(Image image, Scalar component) {
  return intern({.kind = TypeKind::Image, .image = image, .element = scalarType(component)});
}

TypeId Types::sampler() { return intern({.kind = TypeKind::Sampler}); }

TypeId Types::structure(TypeKind kind, NameId name, std::span<const Member> members) {
  const Range<Member> range = members_.add(members);
  return types_.add({.kind = kind, .count = range.count, .firstMember = range.first, .name = name});
}

void Types::clear() {
  types_.resize(kFixedTypes);
  members_.clear();
  index_.clear();
}

TypeId Types::intern(const Type& type) {
  const uint64_t hash = mix(mix(uint64_t(type.kind), pairKey(type.element, type.count)), type.stride);
  if (const TypeId* known = index_.find(hash, [&](TypeId each) { return types_[each] == type; })) return *known;
  const TypeId id = types_.add(type);
  index_.insert(hash, id);
  return id;
}

}  // namespace shlc::ir
