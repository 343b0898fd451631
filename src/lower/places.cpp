// Places: finding one, reading it and writing it. A part of what is in memory is accessed alone.
#include "ir/checks.h"
#include "ir/queries.h"
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::NodeKind;
using sema::numericOf;

}  // namespace

// A place that is only to be read may be no more than its value.
Place Lowerer::place(NodeId id, Intent intent) {
  const sema::Node& node = program_[id];
  const auto parts = program_.children(id);

  switch (node.kind) {
    case NodeKind::Local: return localPlace(node.payload, intent);
    case NodeKind::Global: return globalPlace(sema::GlobalId(node.payload));
    case NodeKind::Field: return fieldOf(place(parts[0], intent), node.payload, intent);
    case NodeKind::Swizzle: return swizzleOf(place(parts[0], intent), node.payload, node.type, intent);
    case NodeKind::Element: {
      const TypeId type = program_.typeOf(parts[0]);
      if (types_[type].isReference()) {
        const Reference whole = reference(parts[0]);
        return indexed(whole, type, ir::toIndex(b_, value(parts[1])));
      }
      const Place whole = place(parts[0], intent);
      return elementOf(whole, ir::toIndex(b_, value(parts[1])), intent);
    }
    case NodeKind::Contents: {
      const sema::Type& type = types_[program_.typeOf(parts[0])];
      const Reference target = reference(parts[0]);
      return type.kind == TypeKind::Pointer ? pointee(target, node.type, type.space())
                                            : pointee(shifted(target, 1), node.type, Space::Constant);
    }
    case NodeKind::Texel:
    case NodeKind::Bytes: {
      const bool hasLevel = parts.size() > 2 && parts[2] != NodeId::None;
      return {node.type,
              Remote{reference(parts[0]), Space::Device, value(parts[1]), hasLevel ? value(parts[2]) : Value::None}};
    }
    case NodeKind::Accessor: return accessorPlace(id, intent);
    case NodeKind::Assign:
    case NodeKind::Update: {
      Place target{node.type};
      const Datum result = node.kind == NodeKind::Assign ? assign(id, &target) : update(id, &target);
      forgetFetched(target);
      return intent == Intent::Read || node.flags.has(sema::NodeFlag::Postfix) ? Place{node.type, result} : target;
    }
    default: return {node.type, expression(id)};
  }
}

Place Lowerer::localPlace(uint32_t local, Intent intent) {
  const Variable each = variable(local);
  const TypeId type = declared(local).type;
  if (each.root != RootId::None) return {type, memory_.whole(each.root)};
  if (each.pointsInto) return pointee(data_.unpack(each.datum), type, *each.pointsInto);
  return intent == Intent::Read ? Place{type, each.datum} : Place{type, InLocal{local}};
}

Place Lowerer::fieldOf(const Place& whole, uint32_t position, Intent intent) {
  const sema::Field& field = program_.fieldsOf(whole.type)[position];
  Place result{field.type};
  if (const auto* location = std::get_if<Location>(&whole.at)) {
    result.at = memory_.field(*location, field);
    if (field.modifiers.has(Modifier::Precise)) precise_.push_back(m_.roots[location->root].variable);
  } else if (const auto space = addressSpaceOf(whole)) {
    result.at = Remote{shifted(addressOf(whole), field.before.parts), *space};
  } else {
    result = partOf(whole, {Part::Field, &field}, field.type, intent);
  }
  return field.bits == 0 ? result : partOf(result, {Part::Bits, &field}, field.type, intent);
}

Place Lowerer::elementOf(const Place& whole, Value index, Intent intent) {
  const TypeId type = types_[whole.type].first;
  if (const auto* location = std::get_if<Location>(&whole.at)) return {type, memory_.element(*location, index)};
  const uint32_t count = types_.elementCount(whole.type);
  index = memory_.checkedIndex(index, count);
  if (const auto* part = std::get_if<Part>(&whole.at); part != nullptr && part->kind == Part::Swizzle) {
    if (const Place source = wholes_[part->whole].place; addressSpaceOf(source)) {
      const Value digits = ir::shift(b_, Op::ShiftRight, b_.uint(part->detail), b_.binary(Op::ShiftLeft, index, 2));
      return componentOf(source, b_.binary(Op::And, digits, 15), intent);
    }
  }
  const auto within = [&](Value outer) { return b_.binary(Op::Add, b_.binary(Op::Multiply, outer, count), index); };
  if (const auto* array = std::get_if<Descriptors>(&whole.at)) {
    return {type, Descriptors{array->root, within(array->index)}};
  }
  if (const auto space = addressSpaceOf(whole)) {
    Reference pointer = shifted(addressOf(whole), 1);
    pointer[Reference::Index] = within(pointer[Reference::Index]);
    return {type, Remote{pointer, *space}};
  }
  if (intent == Intent::Read && !b_.constantOf(index) && !ir::isScalarOrVector(data_.irType(whole.type))) {
    return {type, memory_.element(spill(load(whole), whole.type), index)};
  }
  return partOf(whole, {Part::Element, nullptr, 0, {index}}, type, intent);
}

Place Lowerer::swizzleOf(const Place& whole, uint32_t packed, TypeId type, Intent intent) {
  const uint32_t count = numericOf(type).count();
  if (const auto* outer = std::get_if<Part>(&whole.at); outer != nullptr && outer->kind == Part::Swizzle) {
    uint32_t composed = 0;
    for (uint32_t i = 0; i < count; ++i) composed |= (outer->detail >> 4 * (packed >> 4 * i & 15) & 15) << 4 * i;
    return swizzleOf(Place(wholes_[outer->whole].place), composed, type, intent);
  }
  if (count > 1 || !addressSpaceOf(whole)) return partOf(whole, {Part::Swizzle, nullptr, packed}, type, intent);
  return componentOf(whole, b_.uint(packed), intent);
}

// The position counts the scalars of a vector or matrix, row by row.
Place Lowerer::componentOf(const Place& whole, Value position, Intent intent) {
  const sema::Numeric shape = numericOf(whole.type);
  if (!shape.isMatrix()) return shape.isScalar() ? whole : elementOf(whole, position, intent);
  const Place row = elementOf(whole, b_.binary(Op::Divide, position, shape.columns), intent);
  return elementOf(row, b_.binary(Op::Remainder, position, shape.columns), intent);
}

Place Lowerer::partOf(const Place& whole, Part part, TypeId type, Intent intent) {
  if (intent == Intent::Read) return {type, readPart(whole, part, type)};
  part.whole = uint32_t(wholes_.size());
  wholes_.push({whole});
  return {type, part};
}

// Only memory can be indexed at run time.
Location Lowerer::spill(Datum datum, TypeId type) {
  const bool isConstant = ir::isLiteral(b_[datum.value].op);
  Location location =
      memory_.whole(isConstant ? m_.roots.ofTable(datum.value, type) : m_.roots.makeLocal(datum.value, type));
  m_.flows.connect(datum.flows, std::exchange(location.contents, datum.flows), data_.references(type));
  return location;
}

Datum Lowerer::load(const Place& place) {
  if (const auto* datum = std::get_if<Datum>(&place.at)) return *datum;
  if (const auto* location = std::get_if<Location>(&place.at)) return memory_.load(*location);
  if (const auto* local = std::get_if<InLocal>(&place.at)) return variable(local->variable).datum;
  if (const auto* descriptors = std::get_if<Descriptors>(&place.at)) return loadDescriptors(*descriptors, place.type);
  if (const auto* remote = std::get_if<Remote>(&place.at)) {
    return accesses_.access(remote->reference,
                            {Action::Load, place.type, data_.irType(place.type), {remote->position, remote->level}});
  }
  const auto& part = std::get<Part>(place.at);
  return readPart(wholeOf(part), part, place.type);
}

// To be read.
Place Lowerer::wholeOf(const Part& part) {
  const Whole whole = wholes_[part.whole];
  const auto* outer = std::get_if<Part>(&whole.place.at);
  if (outer == nullptr || outer->kind != Part::Accessor) return whole.place;
  const Datum fetched = whole.fetched.value != Value::None ? whole.fetched : load(whole.place);
  wholes_[part.whole].fetched = fetched;
  return {whole.place.type, fetched};
}

void Lowerer::forgetFetched(const Place& place) {
  for (const auto* part = std::get_if<Part>(&place.at); part != nullptr;
       part = std::get_if<Part>(&wholes_[part->whole].place.at)) {
    wholes_[part->whole].fetched = {};
  }
}

void Lowerer::store(const Place& place, Datum datum) {
  if (const auto* local = std::get_if<InLocal>(&place.at)) {
    variable(local->variable).datum = datum;
    if (declared(local->variable).flags.has(sema::LocalFlag::Precise)) precise_.push_back(datum.value);
    return;
  }
  if (const auto* location = std::get_if<Location>(&place.at)) return memory_.store(*location, datum);
  if (const auto* remote = std::get_if<Remote>(&place.at)) {
    accesses_.access(remote->reference,
                     {Action::Store, place.type, ir::TypeId::Void, {remote->position, datum.value}, {}, datum.flows});
    return;
  }

  const auto& part = std::get<Part>(place.at);
  if (part.kind == Part::Accessor) return set(part, datum);
  const Place whole = wholes_[part.whole].place;
  if (part.kind != Part::Swizzle || !addressSpaceOf(whole)) {
    return store(whole, replacePart(load(wholeOf(part)), whole.type, part, datum));
  }
  // Other invocations may be writing the other components.
  const sema::Numeric shape = numericOf(place.type);
  if (!numericOf(whole.type).isMatrix() && shape.count() == numericOf(whole.type).count()) {
    return store(whole, replacePart(data_.zero(whole.type), whole.type, part, datum));
  }
  for (uint32_t i = 0; i < shape.count(); ++i) {
    const Place component = componentOf(whole, b_.uint(part.detail >> 4 * i & 15), Intent::Write);
    store(component, {b_.extract(datum.value, i)});
  }
}

Datum Lowerer::readPart(const Place& from, const Part& part, TypeId result) {
  if (part.kind == Part::Accessor) return get(from, part);
  const Datum whole = load(from);
  const TypeId type = from.type;
  switch (part.kind) {
    case Part::Field: return data_.field(whole, *part.field);
    case Part::Bits: return {data_.bitsOf(whole.value, *part.field)};
    case Part::Swizzle: return {data_.swizzle(whole.value, numericOf(type), part.detail, numericOf(result).count())};
    default: break;
  }
  if (const auto index = b_.constantOf(part.index.value)) return data_.element(whole, type, uint32_t(*index));
  if (ir::isVector(b_.typeOf(whole.value))) {
    return {b_.compute(Op::ExtractDynamic, data_.irType(result), {whole.value, part.index.value})};
  }
  return memory_.load(memory_.element(spill(whole, type), part.index.value));
}

Datum Lowerer::replacePart(Datum whole, TypeId type, const Part& part, Datum piece) {
  switch (part.kind) {
    case Part::Field:
      if (part.field->modifiers.has(Modifier::Precise)) precise_.push_back(piece.value);
      return data_.withField(whole, type, *part.field, piece);
    case Part::Bits: return {data_.withBits(whole.value, *part.field, piece.value)};
    case Part::Swizzle: return {data_.withSwizzle(whole.value, numericOf(type), part.detail, piece.value)};
    default: break;
  }
  if (!data_.hasIrLevel(type)) return piece;
  const FlowList flows = m_.flows.join(whole.flows, piece.flows, data_.references(type));
  const ir::TypeId held = b_.typeOf(whole.value);
  if (const auto index = b_.constantOf(part.index.value)) {
    return {b_.insert(whole.value, piece.value, uint32_t(*index)), flows};
  }
  if (ir::isVector(held)) return {b_.compute(Op::InsertDynamic, held, {whole.value, piece.value, part.index.value})};
  const Location copy = memory_.whole(m_.roots.makeLocal(whole.value, type));
  memory_.store(memory_.element(copy, part.index.value), piece);
  return {memory_.load(copy).value, flows};
}

}  // namespace shlc::lower
