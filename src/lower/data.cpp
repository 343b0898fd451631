#include "lower/data.h"

#include <algorithm>

#include "ir/checks.h"
#include "sema/fold.h"

namespace shlc::lower {

using sema::Numeric;
using sema::numericOf;

ir::TypeId Data::compositeType(TypeId id) {
  const sema::Type& type = types_[id];
  switch (type.kind) {
    case TypeKind::Numeric: {
      const ir::TypeId row = irType(type.first);
      const Numeric matrix = numericOf(id);
      return isFloating(matrix.scalar) ? b_.types().matrix(row, matrix.rows) : b_.types().array(row, matrix.rows);
    }
    case TypeKind::Enum: return irType(type.first);
    case TypeKind::Array: return b_.types().array(irType(type.first), types_.length(id));
    case TypeKind::Struct: break;
    default: return type.isReference() ? ir::vectorType(Scalar::Uint, laneCount(type.kind)) : ir::TypeId::Void;
  }

  if (composites_.empty()) composites_.resize(types_.size() - sema::kFixedTypes, ir::TypeId::Void);
  ir::TypeId& known = composites_[indexOf(id) - sema::kFixedTypes];
  if (known != ir::TypeId::Void) return known;
  SmallVector<ir::Member, 16> members;
  for (const sema::Field& field : context_.program.fieldsOf(id)) {
    if (field.slot == members.size()) members.push({irType(field.type), field.name});
  }
  return known = b_.types().structure(ir::TypeKind::Struct, context_.nameOf(id), members);
}

Datum Data::zero(TypeId type) {
  const ir::TypeId held = irType(type);
  if (held == ir::TypeId::Void) return {};
  return {b_.zero(held), flows_.makeList(references(type), [](uint32_t) { return Flow(); })};
}

Value Data::constant(NodeId node) {
  const sema::Node& each = context_.program[node];
  const auto scalars = context_.program.scalarsOf(node);
  if (sema::isScalar(each.type)) return constant(numericOf(each.type).scalar, scalars[0]);
  if (sema::isNumeric(each.type)) return constant(each.type, scalars);
  const uint64_t key = pairKey(each.type, each.payload);
  if (const Value* known = tables_.find(key)) return *known;
  const Value table = constant(each.type, scalars);
  tables_.set(key, table);
  return table;
}

// A floating literal has not been rounded to its type yet.
Value Data::constant(Scalar scalar, uint64_t bits) {
  scalar = representation(scalar);
  return b_.constant(ir::scalarType(scalar), isFloating(scalar) ? convertConstant(scalar, scalar, bits) : bits);
}

Value Data::constant(TypeId type, std::span<const uint64_t> scalars) {
  type = types_.underlying(type);
  if (sema::isNumeric(type)) {
    const Numeric shape = numericOf(type);
    ir::ValueList values;
    for (const uint64_t bits : scalars.first(shape.count())) values.push(constant(shape.scalar, bits));
    return fromScalars(shape, values);
  }
  DatumList parts;
  for (uint32_t i = 0, count = partCount(type); i < count; ++i) {
    const TypeId part = partType(type, i);
    parts.push({constant(part, scalars)});
    scalars = scalars.subspan(types_[part].extent.scalars);
  }
  return assemble(type, parts).value;
}

Datum Data::select(Value condition, Datum then, Datum otherwise, TypeId type) {
  if (then.value == Value::None || b_.isTrue(condition)) return then;
  return {b_.select(condition, then.value, otherwise.value),
          flows_.join(then.flows, otherwise.flows, references(type))};
}

Datum Data::field(Datum whole, const sema::Field& field) {
  return {b_.extract(whole.value, field.slot), whole.flows + field.before.references};
}

Datum Data::withField(Datum whole, TypeId type, const sema::Field& field, Datum part) {
  const uint32_t replaced = references(field.type);
  const FlowList flows = replaced == 0 ? whole.flows : flows_.makeList(references(type), [&](uint32_t i) {
    const uint32_t within = i - field.before.references;
    return flows_[within < replaced ? part.flows + within : whole.flows + i];
  });
  return {b_.insert(whole.value, part.value, field.slot), flows};
}

Value Data::bitsOf(Value word, const sema::Field& field) {
  const uint32_t unused = bitWidth(ir::scalarOf(b_.typeOf(word))) - field.bits;
  return b_.binary(Op::ShiftRight, b_.binary(Op::ShiftLeft, word, unused - field.firstBit), unused);
}

Value Data::withBits(Value word, const sema::Field& field, Value bits) {
  const Scalar scalar = ir::scalarOf(b_.typeOf(word));
  const Value mask =
      b_.constant(b_.typeOf(word), fromMemoryBits(scalar, ~uint64_t(0) >> (64 - field.bits) << field.firstBit));
  const Value kept = b_.binary(Op::And, word, b_.unary(Op::Not, mask));
  return b_.binary(Op::Or, kept, b_.binary(Op::And, b_.binary(Op::ShiftLeft, bits, field.firstBit), mask));
}

Datum Data::element(Datum whole, TypeId type, uint32_t index) {
  return {hasIrLevel(type) ? b_.extract(whole.value, index) : whole.value, whole.flows};
}

Value Data::scalarAt(Value whole, Numeric shape, uint32_t position) {
  if (!shape.isFullMatrix()) return b_.extract(whole, position);
  return b_.extract(b_.extract(whole, position / shape.columns), position % shape.columns);
}

Value Data::fromScalars(Numeric shape, ir::Operands scalars) {
  if (!shape.isFullMatrix()) return b_.construct(lineType(shape), scalars);
  ir::ValueList rows;
  for (size_t row = 0; row < shape.rows; ++row) {
    rows.push(fromScalars({shape.scalar, 0, shape.columns}, scalars.subspan(row * shape.columns, shape.columns)));
  }
  return b_.construct(irType(shape.type()), rows);
}

Value Data::swizzle(Value whole, Numeric shape, uint32_t packed, uint32_t count) {
  std::array<uint8_t, 4> positions{};
  for (uint32_t i = 0; i < count; ++i) positions[i] = packed >> 4 * i & 15;
  if (!shape.isFullMatrix()) return b_.swizzle(whole, std::span(positions).first(count));
  ir::ValueList scalars;
  for (uint32_t i = 0; i < count; ++i) scalars.push(scalarAt(whole, shape, positions[i]));
  return fromScalars({shape.scalar, 0, uint8_t(count)}, scalars);
}

Value Data::withSwizzle(Value whole, Numeric shape, uint32_t packed, Value part) {
  const uint32_t count = ir::sizeOf(b_.typeOf(part));
  if (count > 1 && !shape.isFullMatrix()) {
    uint64_t sources = 0x03020100;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t shift = 8 * (packed >> 4 * i & 15);
      sources = (sources & ~(uint64_t(0xff) << shift)) | uint64_t(shape.count() + i) << shift;
    }
    if (packed == (0x3210U & ((1U << 4 * shape.count()) - 1))) return part;
    return b_.compute(Op::Shuffle, b_.typeOf(whole), {whole, part}, sources);
  }
  for (uint32_t i = 0; i < count; ++i) {
    uint32_t position = packed >> 4 * i & 15;
    Value piece = b_.extract(part, i);
    if (shape.isFullMatrix()) {
      piece = b_.insert(b_.extract(whole, position / shape.columns), piece, position % shape.columns);
      position /= shape.columns;
    }
    whole = b_.insert(whole, piece, position);
  }
  return whole;
}

uint32_t Data::partCount(TypeId type) const {
  return types_.kind(type) == TypeKind::Struct ? context_.program.recordOf(type).fields.count
                                               : types_.elementCount(type);
}

TypeId Data::partType(TypeId type, uint32_t position) const {
  return types_.kind(type) == TypeKind::Struct ? context_.program.fieldsOf(type)[position].type : types_[type].first;
}

Datum Data::part(Datum whole, TypeId type, uint32_t position) {
  if (types_.kind(type) != TypeKind::Struct) return element(whole, type, position);
  const sema::Field& each = context_.program.fieldsOf(type)[position];
  const Datum held = field(whole, each);
  return each.bits == 0 ? held : Datum{bitsOf(held.value, each)};
}

Datum Data::assemble(TypeId type, std::span<const Datum> parts) {
  ir::ValueList values;
  FlowList flows = flows_.nextList();
  if (types_.kind(type) != TypeKind::Struct) {
    flows = parts[0].flows;
    for (const Datum& each : parts) {
      values.push(each.value);
      flows = flows_.join(flows, each.flows, references(type));
    }
    return {b_.construct(irType(type), values), flows};
  }
  const auto fields = context_.program.fieldsOf(type);
  for (size_t i = 0; i < parts.size(); ++i) {
    const sema::Field& field = fields[i];
    if (field.slot == values.size()) values.push(field.bits == 0 ? parts[i].value : b_.zero(irType(field.type)));
    if (field.bits != 0) values[field.slot] = withBits(values[field.slot], field, parts[i].value);
    for (uint32_t each = 0; each < references(field.type); ++each) flows_.push(flows_[parts[i].flows + each]);
  }
  return {b_.construct(irType(type), values), flows};
}

Value Data::convert(Value value, TypeId fromType, TypeId toType) {
  if (fromType == toType) return value;
  const Numeric from = numericOf(types_.underlying(fromType));
  const Numeric to = numericOf(types_.underlying(toType));
  const auto converted = [&](Value line) { return ir::convertScalars(b_, line, representation(to.scalar)); };
  if (!from.isFullMatrix() && !to.isFullMatrix()) {
    return from.count() == 1 ? b_.spread(converted(value), to.count()) : converted(b_.leading(value, to.count()));
  }
  ir::ValueList parts;
  if (from.isFullMatrix() && to.isFullMatrix()) {
    for (uint32_t row = 0; row < to.rows; ++row) parts.push(converted(b_.leading(b_.extract(value, row), to.columns)));
    return b_.construct(irType(to.type()), parts);
  }
  for (uint32_t i = 0; i < to.count(); ++i) parts.push(converted(scalarAt(value, from, to.sourceOf(i, from))));
  return fromScalars(to, parts);
}

Value Data::fill(ir::TypeId type, Value scalar) {
  if (ir::isScalar(type)) return ir::convertScalars(b_, scalar, ir::scalarOf(type));
  ir::ValueList parts;
  for (uint32_t i = 0; i < b_.types()[type].count; ++i) {
    const ir::TypeId part = b_.types().part(type, i);
    parts.push(i > 0 && part == b_.types().part(type, i - 1) ? parts.back() : fill(part, scalar));
  }
  return b_.construct(type, parts);
}

Value Data::repack(TypeId type, Value whole) {
  ir::ValueList scalars;
  forEachScalar(whole, [&](Value each) { scalars.push(each); });
  ir::Operands rest = scalars;
  return deal(irType(type), rest);
}

Value Data::deal(ir::TypeId type, ir::Operands& scalars) {
  if (ir::isScalar(type)) return fill(type, std::exchange(scalars, scalars.subspan(1)).front());
  ir::ValueList parts;
  for (uint32_t i = 0; i < b_.types()[type].count; ++i) parts.push(deal(b_.types().part(type, i), scalars));
  return b_.construct(type, parts);
}

Datum Data::construct(TypeId type, std::span<const Item> items) {
  const auto isLine = [](TypeId each) { return sema::isNumeric(each) && !numericOf(each).isFullMatrix(); };
  if (isLine(type) && items.size() > 1 && std::ranges::all_of(items, isLine, &Item::type)) {
    ir::ValueList lines;
    for (const Item& item : items) lines.push(ir::convertScalars(b_, item.datum.value, ir::scalarOf(irType(type))));
    return {b_.construct(irType(type), lines)};
  }
  SmallVector<Item> stack(items);
  std::ranges::reverse(stack);
  return take(type, stack);
}

// An item is split only as far as it must be.
Datum Data::take(TypeId type, SmallVector<Item>& stack) {
  if (types_[type].extent.scalars == 0) return zero(type);
  while (true) {
    const Item next = stack.back();
    const uint32_t scalars = types_[next.type].extent.scalars;
    const bool alike = sema::isNumeric(type) && sema::isNumeric(next.type) &&
                       numericOf(type).with(Scalar::Bool) == numericOf(next.type).with(Scalar::Bool);
    if (next.type == type || alike || (isLeaf(type) && isLeaf(next.type))) {
      stack.pop();
      if (next.type == TypeId::Null) return zero(type);
      return {convert(next.datum.value, next.type, type), next.datum.flows};
    }
    if (!isLeaf(type) && scalars <= types_[type].extent.scalars) break;
    stack.pop();
    for (uint32_t i = partCount(next.type); i > 0; --i) {
      stack.push({part(next.datum, next.type, i - 1), partType(next.type, i - 1)});
    }
  }
  DatumList parts;
  for (uint32_t i = 0, count = partCount(type); i < count; ++i) parts.push(take(partType(type, i), stack));
  return assemble(type, parts);
}

Reference Data::unpack(Datum datum) {
  Reference reference{flows_[datum.flows]};
  const uint32_t count = ir::sizeOf(b_.typeOf(datum.value));
  for (uint32_t lane = 0; lane < Reference::LaneCount; ++lane) {
    reference.lanes[lane] = lane < count ? b_.extract(datum.value, lane) : b_.uint(0);
  }
  if (const auto tag = b_.constantOf(reference[Reference::Tag])) {
    reference.flow = *tag == 0 ? Flow() : Flow(Flow::Exact, uint32_t(*tag));
  } else if (reference.flow.kind() <= Flow::Exact) {
    reference[Reference::Tag] = b_.uint(reference.flow.id());
  }
  return reference;
}

Datum Data::pack(const Reference& reference, TypeKind kind) {
  const auto lanes = std::span(reference.lanes).first(laneCount(kind));
  return {b_.construct(ir::vectorType(Scalar::Uint, laneCount(kind)), lanes), flows_.push(reference.flow)};
}

}  // namespace shlc::lower
