// Expressions: the dispatch, constructors and assignments.
#include "ir/checks.h"
#include "lower/arithmetic.h"
#include "lower/lowerer.h"

namespace shlc::lower {

using sema::NodeKind;

Datum Lowerer::expression(NodeId id) {
  const sema::Node& node = program_[id];
  const auto operand = [&] { return program_.child(id, 0); };
  switch (node.kind) {
    case NodeKind::Local:
      if (const Variable& each = variable(node.payload); each.root == RootId::None && !each.pointsInto) {
        return each.datum;
      }
      break;
    case NodeKind::Constant: return {data_.constant(id)};
    case NodeKind::Zero: return data_.zero(node.type);
    case NodeKind::Convert: {
      const TypeId from = program_.typeOf(operand());
      return {flushed(m_, data_.convert(flushed(m_, value(operand()), from), from, node.type), node.type)};
    }
    case NodeKind::Fill: return {data_.fill(data_.irType(node.type), value(operand()))};
    case NodeKind::Repack: return {data_.repack(node.type, value(operand()))};
    case NodeKind::Construct: return construct(id);
    case NodeKind::Intrinsic: return intrinsic(id);
    case NodeKind::Length: {
      const TypeId type = program_.typeOf(operand());
      if (types_[type].isReference()) return {lengthOf(reference(operand()), type)};
      place(operand(), Intent::Read);
      return {b_.uint(types_.length(type))};
    }
    case NodeKind::Conditional: return conditional(id);
    case NodeKind::Comma: statement(operand()); return expression(program_.child(id, 1));
    case NodeKind::AddressOf: return data_.pack(addressOf(place(operand(), Intent::Write)), TypeKind::Pointer);
    case NodeKind::ArrayRefOf: return arrayRefOf(id);
    case NodeKind::NotNull: return {accesses_.isNotNull(reference(operand()))};
    case NodeKind::Call: return call(id);
    case NodeKind::Assign: return assign(id);
    case NodeKind::Update: return update(id);
    case NodeKind::OldValue: return oldValue_;
    case NodeKind::Operand: return operand_;
    case NodeKind::Block: statement(id); return {};
    default: break;
  }
  const Place from = place(id, Intent::Read);
  b_.setOrigin(node.syntax);
  return load(from);
}

Datum Lowerer::construct(NodeId node) {
  SmallVector<Data::Item> items;
  for (const NodeId each : program_.children(node)) items.push({expression(each), program_.typeOf(each)});
  return data_.construct(program_.typeOf(node), items);
}

Datum Lowerer::assign(NodeId node, Place* assigned) {
  const Datum datum = expression(program_.child(node, 1));
  const Place target = place(program_.child(node, 0), Intent::Write);
  if (assigned != nullptr) *assigned = target;
  b_.setOrigin(program_[node].syntax);
  return assign(target, datum);
}

Datum Lowerer::update(NodeId node, Place* assigned) {
  const auto parts = program_.children(node);
  const Datum operand = parts[1] != NodeId::None ? expression(parts[1]) : Datum{};
  const Place target = place(parts[0], Intent::Write);
  if (assigned != nullptr) *assigned = target;
  b_.setOrigin(program_[node].syntax);
  const Datum old = load(target);

  const Datum outerOld = std::exchange(oldValue_, old);
  const Datum outerOperand = std::exchange(operand_, operand);
  const Datum result = expression(parts[2]);
  oldValue_ = outerOld;
  operand_ = outerOperand;
  const Datum stored = assign(target, result);
  return program_[node].flags.has(sema::NodeFlag::Postfix) ? old : stored;
}

// Gives what the place now holds, without reading it.
Datum Lowerer::assign(const Place& target, Datum datum) {
  store(target, datum);
  const auto* part = std::get_if<Part>(&target.at);
  if (part == nullptr || part->kind != Part::Bits) return datum;
  return {data_.bitsOf(b_.binary(Op::ShiftLeft, datum.value, part->field->firstBit), *part->field)};
}

}  // namespace shlc::lower
