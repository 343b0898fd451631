// What the name of a global stands for.
#include "lower/lowerer.h"

namespace shlc::lower {

using sema::GlobalId;
using sema::GlobalKind;

RootId Lowerer::rootOf(GlobalId id) {
  const sema::Global& global = program_.globals[id];
  const bool startsSet = global.initializer != NodeId::None && !isInitializedByCode(global);
  return m_.roots.ofVariable(id, startsSet ? data_.constant(global.initializer) : Value::None);
}

Place Lowerer::globalPlace(GlobalId id) {
  const sema::Global& global = program_.globals[id];
  if (global.kind == GlobalKind::Static || global.kind == GlobalKind::Group) {
    const RootId root = rootOf(id);
    if (global.modifiers.has(Modifier::Precise)) precise_.push_back(m_.roots[root].variable);
    return {global.type, memory_.whole(root)};
  }
  if (global.kind == GlobalKind::Member) {
    const Location block = memory_.contents(memory_.whole(m_.roots.ofSlot(m_.roots.firstSlotOf(global.buffer))));
    return {global.type, memory_.field(block, program_.fieldsOf(block.type)[global.field])};
  }
  if (types_.kind(types_.innermostElement(global.type)) == TypeKind::Resource) {
    return {global.type, Descriptors{m_.roots.ofSlot(m_.roots.firstSlotOf(id)), b_.uint(0)}};
  }

  if (const Datum* known = globalValues_.find(indexOf(id))) return {global.type, *known};
  Datum datum;
  if (global.kind == GlobalKind::SpecConstant) {
    datum.value = b_.specConstant({program_.attributes[global.attributes].constantId, global.name},
                                  data_.constant(global.initializer));
  } else {
    uint32_t slot = m_.roots.firstSlotOf(id);
    datum = resourcesOf(id, global.type, slot);
  }
  globalValues_.set(indexOf(id), datum);
  return {global.type, datum};
}

// A struct of resources is a constant.
Datum Lowerer::resourcesOf(GlobalId id, TypeId type, uint32_t& slot) {
  if (types_.kind(types_.innermostElement(type)) == TypeKind::Resource) {
    return loadDescriptors({m_.roots.ofSlot(slot++), b_.uint(0)}, type);
  }
  if (!types_[type].traits.has(sema::Trait::HoldsResource)) {
    if (types_[type].extent.scalars != 0) {
      const sema::Global& global = program_.globals[id];
      m_.error(global.syntax,
               {"mixed-resource-struct", "'{}' holds both resources and other data, which no binding can supply"},
               m_.text(global.name));
    }
    return data_.zero(type);
  }
  DatumList parts;
  for (uint32_t i = 0; i < data_.partCount(type); ++i) parts.push(resourcesOf(id, data_.partType(type, i), slot));
  return data_.assemble(type, parts);
}

Datum Lowerer::loadDescriptors(Descriptors descriptors, TypeId type) {
  if (types_.kind(type) == TypeKind::Resource) return data_.pack(referenceTo(descriptors), TypeKind::Resource);
  DatumList elements;
  for (uint32_t i = 0; i < types_.length(type); ++i) {
    elements.push(load(elementOf({type, descriptors}, b_.uint(i), Intent::Read)));
  }
  return data_.assemble(type, elements);
}

}  // namespace shlc::lower
