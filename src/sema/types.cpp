#include "sema/types.h"

namespace shlc::sema {

Types::Types() {
  types_.assign(kFixedTypes, {.traits = Trait::Complete});
  for (uint32_t index = indexOf(TypeId::FirstNumeric); index < kFixedTypes; ++index) {
    const Numeric numeric = numericOf(TypeId(index));
    Type& type = types_[TypeId(index)];
    type.kind = TypeKind::Numeric;
    type.extent.scalars = numeric.count();
    type.extent.alignment = bitWidth(numeric.scalar) / 8;
    type.extent.bytes = type.extent.alignment * numeric.count();
    if (numeric.isScalar()) continue;
    type.first = vectorType(numeric.scalar, numeric.isMatrix() ? numeric.columns : 0);
    type.extent.parts = numeric.isMatrix() ? 3 : 2;
  }
}

TypeId Types::make(TypeKind kind, uint32_t id, TypeId first, TypeId second) {
  if (first == TypeId::Error || second == TypeId::Error) return TypeId::Error;
  Type type{.kind = kind, .id = id, .first = first, .second = second};
  if (kind == TypeKind::Parameter || isDependent(first) || isDependent(second)) type.traits = Trait::Dependent;
  type.depth = uint16_t(std::max<int>(types_[first].depth + (kind == TypeKind::List ? 0 : 1), types_[second].depth));
  return intern(type);
}

TypeId Types::constant(uint64_t value, TypeId type) {
  const uint32_t id = kind(type) == TypeKind::Enum ? indexOf(type) : 0;
  return intern({.kind = TypeKind::Constant, .id = id, .first = TypeId(value), .second = TypeId(value >> 32)});
}

TypeId Types::list(std::span<const TypeId> items) {
  TypeId list = TypeId::None;
  for (size_t i = items.size(); i > 0; --i) list = make(TypeKind::List, 0, items[i - 1], list);
  return list;
}

TypeId Types::innermostElement(TypeId type) const {
  while (kind(type) == TypeKind::Array) type = types_[type].first;
  return type;
}

TypeList Types::items(TypeId list) const {
  TypeList items;
  for (; kind(list) == TypeKind::List; list = types_[list].second) items.push(types_[list].first);
  return items;
}

void Types::clear() {
  types_.resize(kFixedTypes);
  index_.clear();
}

TypeId Types::intern(const Type& type) {
  const uint64_t hash = mix(mix(0, pairKey(type.kind, type.id)), pairKey(type.first, type.second));
  const TypeId* known = index_.find(hash, [&](TypeId id) {
    const Type& each = types_[id];
    return each.kind == type.kind && each.id == type.id && each.first == type.first && each.second == type.second;
  });
  if (known) return *known;
  const TypeId id = types_.add(type);
  index_.insert(hash, id);
  return id;
}

}  // namespace shlc::sema
