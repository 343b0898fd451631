// Making references and following them.
#include "ir/checks.h"
#include "lower/lowerer.h"

namespace shlc::lower {

Reference Lowerer::reference(NodeId node) {
  if (program_[node].kind > sema::NodeKind::Accessor) return data_.unpack(expression(node));
  const Place from = place(node, Intent::Read);
  const auto* resource = std::get_if<Descriptors>(&from.at);
  return resource != nullptr ? referenceTo(*resource) : data_.unpack(load(from));
}

Reference Lowerer::referenceTo(Descriptors resource) {
  const uint32_t tag = m_.roots[resource.root].firstTag;
  return {Flow(Flow::Exact, tag), {b_.uint(tag), resource.index, b_.uint(0), b_.uint(0)}};
}

// Nothing if the place has no address.
std::optional<Space> Lowerer::addressSpaceOf(const Place& place) const {
  if (const auto* remote = std::get_if<Remote>(&place.at)) {
    return remote->position == Value::None ? std::optional(remote->space) : std::nullopt;
  }
  const auto* location = std::get_if<Location>(&place.at);
  if (location == nullptr) return std::nullopt;
  const ir::Storage storage = m_.roots[location->root].storage;
  if (storage <= ir::Storage::Group) return storage == ir::Storage::Group ? Space::Group : Space::Thread;
  return m_.roots.resourceOf(location->root).is(ResourceTrait::Writable) ? Space::Device : Space::Constant;
}

Reference Lowerer::addressOf(const Place& place) {
  const auto* location = std::get_if<Location>(&place.at);
  return location != nullptr ? memory_.referenceTo(*location) : std::get<Remote>(place.at).reference;
}

Place Lowerer::pointee(Reference pointer, TypeId type, Space space) {
  if (space < Space::Device) pointer[Reference::Descriptor] = b_.uint(0);
  if (pointer.flow.isOpen() || pointer.flow.kind() == Flow::Null) return {type, Remote{pointer, space}};
  return {type, memory_.locate(pointer.flow.id(), pointer, accesses_.isNotNull(pointer))};
}

// A reference to a later part of the same variable. Null stays null.
Reference Lowerer::shifted(Reference reference, uint32_t tags) {
  const Value notNull = accesses_.isNotNull(reference);
  reference.flow = m_.flows.shifted(reference.flow, tags);
  Value& tag = reference[Reference::Tag];
  tag = b_.orZero(notNull, reference.flow.isOpen() ? b_.binary(Op::Add, tag, tags) : b_.uint(reference.flow.id()));
  return reference;
}

// An element of an array reference or a structured buffer.
Place Lowerer::indexed(const Reference& reference, TypeId id, Value index) {
  const sema::Type& type = types_[id];
  const bool isBuffer = type.kind == TypeKind::Resource;
  const Space space = !isBuffer                                             ? type.space()
                      : infoOf(type.resource()).is(ResourceTrait::Writable) ? Space::Device
                                                                            : Space::Constant;
  Reference pointer = isBuffer ? shifted(reference, 1) : reference;
  const Value length = reference[Reference::Length];
  const auto known = b_.constantOf(length);
  if (!isBuffer && known.value_or(0) == 0) {
    m_.stops.require(b_.binary(Op::Less, index, length));
    index = b_.binary(Op::Min, index, b_.binary(Op::Subtract, length, 1));
  } else if (!isBuffer && known != Reference::kWholeBuffer) {
    index = memory_.checkedIndex(index, uint32_t(known.value_or(0)));
  }
  pointer[Reference::Index] = b_.binary(Op::Add, pointer[Reference::Index], index);
  // An index past the end could wrap back into the buffer once the element's own indices are folded into it.
  if (pointer.flow.isOpen() && space >= Space::Device) {
    pointer[Reference::Tag] = b_.orZero(b_.binary(Op::Less, index, lengthOf(reference, id)), pointer[Reference::Tag]);
  }
  return pointee(pointer, type.first, space);
}

Value Lowerer::lengthOf(const Reference& reference, TypeId id) {
  const sema::Type& type = types_[id];
  const auto ofBuffer = [&] { return accesses_.access(reference, {Action::Length, TypeId::Void, ir::kUint}).value; };
  if (type.kind == TypeKind::Resource) return ofBuffer();
  const Value length = reference[Reference::Length];
  if (type.space() < Space::Device) return length;
  const Value isWhole = b_.binary(Op::Equal, length, Reference::kWholeBuffer);
  return b_.isFalse(isWhole) ? length : b_.select(isWhole, ofBuffer(), length);
}

Datum Lowerer::arrayRefOf(NodeId node) {
  const NodeId operand = program_.child(node, 0);
  const TypeId type = program_.typeOf(operand);
  const TypeKind kind = types_.kind(type);
  Reference result = kind == TypeKind::Array ? addressOf(place(operand, Intent::Write)) : reference(operand);
  const uint32_t length = kind == TypeKind::Array     ? types_.length(type)
                          : kind == TypeKind::Pointer ? 1
                                                      : Reference::kWholeBuffer;
  result[Reference::Length] = b_.orZero(accesses_.isNotNull(result), b_.uint(length));
  result[Reference::Index] = b_.binary(Op::Multiply, result[Reference::Index], length);
  return data_.pack(kind == TypeKind::Pointer ? result : shifted(result, 1), TypeKind::ArrayRef);
}

}  // namespace shlc::lower
