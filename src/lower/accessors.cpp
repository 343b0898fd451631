// Getters and setters. A pair that only names a part of its whole stands for that part, and so costs nothing.
#include "ir/checks.h"
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::NodeKind;

bool isLocal(const sema::Program& program, NodeId node, uint32_t local) {
  return program[node].kind == NodeKind::Local && program[node].payload == local;
}

// Whether both lead from a function's first parameter to the same part of it, with no index but its second parameter.
bool isSamePath(const sema::Program& program, NodeId a, NodeId b) {
  const NodeKind kind = program[a].kind;
  if (kind != program[b].kind || program[a].payload != program[b].payload || program.typeOf(a) != program.typeOf(b)) {
    return false;
  }
  if (kind < NodeKind::Field || kind > NodeKind::Swizzle) return isLocal(program, a, 0);
  if (kind == NodeKind::Element &&
      (program.types[program.typeOf(program.child(a, 0))].isReference() || !isLocal(program, program.child(a, 1), 1) ||
       !isLocal(program, program.child(b, 1), 1))) {
    return false;
  }
  return isSamePath(program, program.child(a, 0), program.child(b, 0));
}

// What `return whole.path;` returns, if any setter is `whole.path = value; return whole;`. Otherwise None.
NodeId pathOf(const sema::Program& program, sema::Accessor accessor) {
  const auto gets = program.children(program.functions[accessor.getter].body);
  if (gets.size() != 1 || program[gets[0]].kind != NodeKind::Return) return NodeId::None;
  const NodeId path = program.child(gets[0], 0);
  if (accessor.setter == sema::FunctionId::None) return isSamePath(program, path, path) ? path : NodeId::None;

  const sema::Function& setter = program.functions[accessor.setter];
  const auto sets = program.children(setter.body);
  const bool isPlain = sets.size() == 2 && program[sets[0]].kind == NodeKind::Assign &&
                       program[sets[1]].kind == NodeKind::Return &&
                       isLocal(program, program.child(sets[0], 1), setter.parameters.count - 1) &&
                       isLocal(program, program.child(sets[1], 0), 0);
  return isPlain && isSamePath(program, path, program.child(sets[0], 0)) ? path : NodeId::None;
}

}  // namespace

Place Lowerer::accessorPlace(NodeId node, Intent intent) {
  const NodeId subscript = program_.child(node, 1);
  Place whole = place(program_.child(node, 0), intent);
  if (intent == Intent::Read && effectsOf(subscript).has(Effect::Write)) whole.at = load(whole);
  const Datum index = subscript != NodeId::None ? expression(subscript) : Datum{};
  const uint32_t id = program_[node].payload;
  const NodeId path = pathOf(program_, program_.accessors[sema::AccessorId(id)]);
  return path != NodeId::None ? follow(path, whole, index.value, intent)
                              : partOf(whole, {Part::Accessor, nullptr, id, index}, program_.typeOf(node), intent);
}

Place Lowerer::follow(NodeId path, const Place& whole, Value index, Intent intent) {
  const sema::Node& step = program_[path];
  if (step.kind == NodeKind::Local) return whole;
  const Place outer = follow(program_.child(path, 0), whole, index, intent);
  if (step.kind == NodeKind::Element) return elementOf(outer, ir::toIndex(b_, index), intent);
  return step.kind == NodeKind::Field ? fieldOf(outer, step.payload, intent)
                                      : swizzleOf(outer, step.payload, step.type, intent);
}

Datum Lowerer::get(const Place& whole, const Part& accessor) {
  const Callee getter = plan(program_.accessors[sema::AccessorId(accessor.detail)].getter);
  SmallVector<Argument, 3> arguments{passIn(whole, getter, 0)};
  if (accessor.index.value != Value::None) arguments.push({accessor.index});
  return call(getter, arguments);
}

void Lowerer::set(const Part& accessor, Datum value) {
  SmallVector<Argument, 3> arguments{{load(wholeOf(accessor))}};
  if (accessor.index.value != Value::None) arguments.push({accessor.index});
  arguments.push({value});
  const Datum whole = call(plan(program_.accessors[sema::AccessorId(accessor.detail)].setter), arguments);
  store(Place(wholes_[accessor.whole].place), whole);
}

}  // namespace shlc::lower
