// Calls of intrinsics and of resources' methods.
#include "ir/checks.h"
#include "lower/arithmetic.h"
#include "lower/lowerer.h"

namespace shlc::lower {

using ir::BarrierFlag;
using sema::NodeKind;

Datum Lowerer::intrinsic(NodeId id) {
  const sema::Node& node = program_[id];
  const auto which = Intrinsic(node.payload);
  if (which >= Intrinsic::GroupBarrier) {
    if (isMethod(which)) return method(id);
    if (which == Intrinsic::GroupUniformLoad) return uniformLoad(id);
    b_.setOrigin(node.syntax);
    isAtomic(which) ? atomic(id) : barrier(which);
    return {};
  }

  Operation operation{which, node.type};
  SmallVector<Place, 2> outs;
  for (NodeId each : program_.children(id)) {
    // These two make their own bools, so that -fstrict-float can see a NaN.
    const bool quantifies = which == Intrinsic::Any || which == Intrinsic::All;
    if (quantifies && program_[each].kind == NodeKind::Convert &&
        types_[program_.typeOf(program_.child(each, 0))].extent.scalars ==
            types_[program_.typeOf(each)].extent.scalars) {
      each = program_.child(each, 0);
    }
    if (program_[each].kind == NodeKind::OutArgument) {
      outs.push(place(program_.child(each, 0), Intent::Write));
    } else {
      operation.types[operation.count] = types_.underlying(program_.typeOf(each));
      operation.arguments[operation.count++] = value(each);
    }
  }
  b_.setOrigin(node.syntax);
  if (kRereadsInput.has(infoOf(which).effect)) {
    return {interpolator_.evaluate(which, operation.arguments[0], operation.arguments[1])};
  }
  const Results results = apply(m_, operation);
  for (size_t i = 0; i < outs.size(); ++i) {
    assignOut(outs[i], results[results.size() - outs.size() + i], program_.typeOf(program_.children(id).back()));
  }
  return {node.type == TypeId::Void ? Value::None : results[0]};
}

void Lowerer::assignOut(const Place& place, Value result, TypeId type) {
  store(place, {data_.convert(result, type, place.type)});
}

void Lowerer::barrier(Intrinsic intrinsic) {
  const bool synchronizes = intrinsic >= Intrinsic::GroupSync;
  const bool onlyGroup = intrinsic == Intrinsic::GroupBarrier || intrinsic == Intrinsic::GroupSync;
  const bool onlyDevice = intrinsic == Intrinsic::DeviceBarrier || intrinsic == Intrinsic::DeviceSync;
  if ((synchronizes || onlyGroup) && !m_.stops.requireStage(Stage::Compute, "a group barrier")) return;
  Flags<BarrierFlag> flags;
  if (synchronizes) flags |= BarrierFlag::Synchronize;
  if (!onlyGroup) flags |= BarrierFlag::DeviceMemory;
  if (!onlyDevice && m_.stops.setting().stage == Stage::Compute) flags |= BarrierFlag::GroupMemory;
  m_.stops.count(infoOf(intrinsic).effects());
  b_.barrier(flags);
}

Datum Lowerer::uniformLoad(NodeId node) {
  const Place from = place(program_.child(node, 0), Intent::Write);
  b_.setOrigin(program_[node].syntax);
  barrier(Intrinsic::GroupSync);
  const Setting outside = m_.stops.setting();
  Setting between = outside;
  between.isBetweenBarriers = true;
  m_.stops.setSetting(between);
  const Datum result = load(from);
  m_.stops.setSetting(outside);
  barrier(Intrinsic::GroupSync);
  return result;
}

void Lowerer::atomic(NodeId node) {
  const auto which = Intrinsic(program_[node].payload);
  const auto arguments = program_.children(node);
  const Place target = place(program_.child(arguments[0], 0), Intent::Write);
  const bool compares = which >= Intrinsic::AtomicCompareExchange;
  const Value compared = compares ? value(arguments[1]) : Value::None;
  const Value operand = value(arguments[compares ? 2 : 1]);
  std::optional<Place> original;
  if (program_[arguments.back()].kind == NodeKind::OutArgument) {
    original = place(program_.child(arguments.back(), 0), Intent::Write);
  }

  b_.setOrigin(program_[node].syntax);
  const auto* remote = std::get_if<Remote>(&target.at);
  const Space space = remote != nullptr ? remote->space : addressSpaceOf(target).value_or(Space::Thread);
  if (space == Space::Thread) {
    return m_.error(program_[arguments[0]].syntax,
                    {"atomic-on-copy",
                     "an atomic operation needs group memory or a writable buffer, and this is neither, or is a copy"});
  }
  const Value result =
      remote != nullptr
          ? accesses_
                .access(remote->reference,
                        {Action::Atomic, target.type, b_.typeOf(operand), {remote->position, operand, compared}, which})
                .value
          : memory_.atomic(std::get<Location>(target.at), atomicOperation(which, operand, compared));
  if (original) assignOut(*original, result, program_.typeOf(arguments.back()));
}

Datum Lowerer::method(NodeId id) {
  using enum Intrinsic;
  const sema::Node& node = program_[id];
  const auto which = Intrinsic(node.payload);
  const auto children = program_.children(id);
  const TypeId resourceType = program_.typeOf(children[0]);
  Reference target = reference(children[0]);
  if (which == Dimensions) {
    dimensions(target, id);
    return {};
  }

  Request request{Action::Method, node.type, data_.irType(node.type), {}, which};
  const bool samples = which <= UnclampedLevelOfDetail;
  if (samples) request.partner = std::exchange(target, reference(children[1]));
  auto& operands = request.operands;
  for (size_t i = 0; const NodeId each : children.subspan(samples ? 2 : 1)) {
    operands[i++] = each == NodeId::None ? Value::None : value(each);
  }
  b_.setOrigin(node.syntax);

  if (which == LoadElement) return load(indexed(target, resourceType, operands[0]));
  if (which == LoadLevel) {
    const uint32_t size = ir::sizeOf(b_.typeOf(operands[0])) - 1;
    operands = {b_.leading(operands[0], size), b_.extract(operands[0], size), operands[1]};
  }
  if ((which == LoadLevel || which == LoadSample) && operands[2] != Value::None) {
    ir::ValueList offset{std::exchange(operands[2], Value::None)};
    if (b_.typeOf(offset[0]) != b_.typeOf(operands[0])) offset.push(b_.zero(ir::kInt));
    operands[0] = b_.binary(Op::Add, operands[0], b_.construct(b_.typeOf(operands[0]), offset));
  }
  if (which == SubpassLoadSample) std::swap(operands[0], operands[1]);
  if (which >= LoadLevel && which <= SubpassLoadSample) request.action = Action::Load;
  if (which >= StoreWord && which <= StoreWords4) {
    request.action = Action::Store;
    request.type = program_.typeOf(children[2]);
  }
  return accesses_.access(target, request);
}

void Lowerer::dimensions(const Reference& resource, NodeId node) {
  const auto children = program_.children(node);
  const Value level = children[1] == NodeId::None ? Value::None : value(children[1]);
  SmallVector<Place, 4> places;
  for (const NodeId each : children.subspan(2)) places.push(place(program_.child(each, 0), Intent::Write));
  b_.setOrigin(program_[node].syntax);
  const Value sizes =
      accesses_.access(resource, {Action::Method, TypeId::Void, ir::kUint4, {level}, Intrinsic::Dimensions}).value;
  for (uint32_t i = 0; i < places.size(); ++i) assignOut(places[i], b_.extract(sizes, i), sema::kUint);
}

}  // namespace shlc::lower
