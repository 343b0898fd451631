// A function is built once for each shape of its arguments: which targets its references have, and which of their
// lanes are constant. Only what varies is passed, so a reference to a known variable costs nothing.
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::FunctionId;

// Past this many times the program's size, plus the spare, a function is no longer copied for new targets.
constexpr uint64_t kMostGrowth = 8;
constexpr uint64_t kSpareNodes = 50'000;

constexpr uint32_t kPassed = 0;  // In a key, for a lane. Any other word is the constant.

// A word of a key says how each argument is passed.
uint32_t passingOf(std::optional<Space> pointsInto, bool comesBack) {
  return pointsInto ? 2 + uint32_t(*pointsInto) : comesBack ? 1 : 0;
}

}  // namespace

// The key: the function and its Setting; for each argument, how it is passed and, if it is one reference, its lanes;
// the origins of what is passed, if the function rereads an input; and then each flow that is not open.
struct Lowerer::Shape {
  SmallVector<uint32_t, 32> key;
  ir::ValueList passed;
  SmallVector<Flow> flows;
};

Lowerer::Shape Lowerer::shapeOf(FunctionId callee, std::span<const Argument> arguments, bool keepsTargets) {
  Shape shape{{indexOf(callee), m_.stops.setting().bits()}};
  const auto parameters = program_.locals[program_.functions[callee].locals];
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    shape.key.push(passingOf(argument.pointsInto, argument.comesBack));
    if (!argument.pointsInto && !types_[parameters[i].type].isReference()) {
      shape.passed.push(argument.datum.value);
      for (uint32_t each = 0; each < data_.references(parameters[i].type); ++each) {
        shape.flows.push(m_.flows[argument.datum.flows + each]);
      }
      continue;
    }
    const Reference reference = data_.unpack(argument.datum);
    shape.flows.push(reference.flow);
    for (uint32_t lane = 0; lane < ir::sizeOf(b_.typeOf(argument.datum.value)); ++lane) {
      // Other constant indices would each make a copy.
      const auto constant = b_.constantOf(reference.lanes[lane]);
      const bool isBuiltIn =
          keepsTargets && constant && (constant == 0 || lane == Reference::Tag || lane == Reference::Length);
      shape.key.push(isBuiltIn ? indexOf(reference.lanes[lane]) : kPassed);
      if (!isBuiltIn) shape.passed.push(reference.lanes[lane]);
    }
  }
  if (program_.functions[callee].effects.has(kRereadsInput)) {
    for (const Value each : shape.passed) shape.key.push(indexOf(interpolator_.originOf(each)));
  }
  for (const Flow flow : shape.flows) {
    shape.key.push(keepsTargets && !flow.isOpen() ? flow.bits() : Flow(Flow::Open, 0).bits());
  }
  return shape;
}

SmallVector<TypeId> Lowerer::outgoingTypes(FunctionId callee, std::span<const Argument> arguments) const {
  const sema::Function& function = program_.functions[callee];
  SmallVector<TypeId> types;
  if (function.result != TypeId::Void) types.push(function.result);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].comesBack) types.push(program_.locals.at(function.locals, i).type);
  }
  return types;
}

uint32_t Lowerer::specialize(FunctionId callee, std::span<const Argument> arguments, Shape& shape) {
  if (const auto known = keys_.find(shape.key)) return *known;
  const sema::Function& function = program_.functions[callee];
  const bool keepsTargets = copiedNodes_ < kMostGrowth * program_.nodes.size() + kSpareNodes;
  if (!keepsTargets) {
    shape = shapeOf(callee, arguments, false);
    if (const auto known = keys_.find(shape.key)) return *known;
  }
  copiedNodes_ += function.nodeCount;

  // Several values come back in a struct.
  SmallVector<ir::Member> members;
  uint32_t references = 0;
  for (const TypeId type : outgoingTypes(callee, arguments)) {
    members.push({data_.irType(type)});
    references += data_.references(type);
  }
  const ir::TypeId result = members.size() > 1 ? b_.types().structure(ir::TypeKind::Struct, NameId::None, members)
                            : members.empty()  ? ir::TypeId::Void
                                               : members[0].type;
  const NameId name = function.key.form() == FunctionForm::Named ? function.key.name() : NameId::None;
  const FlowList inflows = m_.flows.makeList(uint32_t(shape.flows.size()), [&](uint32_t i) {
    return keepsTargets && !shape.flows[i].isOpen() ? shape.flows[i] : m_.flows.open();
  });
  specializations_.push({b_.module().functions.add({name, result}), m_.stops.setting(), inflows});
  const uint32_t id = keys_.add(shape.key);

  // To know where the references that come back point, the body is needed now. That takes room on the stack.
  if (references != 0 && frame_.depth + program_.syntax[function.syntax].height < m_.limits().nesting.most) {
    build(id, true);
  } else {
    specializations_[id].outflows = m_.flows.openList(references);
  }
  return id;
}

Datum Lowerer::callSpecialization(FunctionId callee, std::span<Argument> arguments) {
  const SyntaxId origin = b_.origin();
  Shape shape = shapeOf(callee, arguments, true);
  const uint32_t id = specialize(callee, arguments, shape);
  const Specialization made = specializations_[id];
  for (uint32_t i = 0; i < shape.flows.size(); ++i) {
    if (const Flow inflow = m_.flows[made.inflows + i]; inflow.isOpen()) m_.flows.connect(shape.flows[i], inflow);
  }
  m_.stops.count(program_.functions[callee].effects);
  b_.setOrigin(origin);
  const Value returned =
      b_.emit(Op::Call, b_.module().functions[made.function].result, shape.passed, indexOf(made.function));

  const auto types = outgoingTypes(callee, arguments);
  uint32_t next = 0;
  FlowList flows = made.outflows;
  const auto take = [&] {
    const Datum datum{types.size() > 1 ? b_.extract(returned, next) : returned, flows};
    flows = flows + data_.references(types[next++]);
    return datum;
  };
  const Datum result = program_.functions[callee].result != TypeId::Void ? take() : Datum{};
  for (Argument& argument : arguments) {
    if (argument.comesBack) argument.datum = take();
  }
  return result;
}

// Reads a key back: makes the parameters, begins the first block, and puts each argument together in it.
SmallVector<Lowerer::Argument> Lowerer::receive(uint32_t id) {
  const sema::Function& function = program_.functions[FunctionId(keys_[id][0])];
  auto words = keys_[id].subspan(2);
  const auto nextWord = [&] { return std::exchange(words, words.subspan(1))[0]; };
  SmallVector<Argument> arguments;
  ir::ValueList values;
  SmallVector<uint32_t> counts;
  FlowList flows = specializations_[id].inflows;
  for (uint32_t i = 0; i < function.parameters.count + (function.self != TypeId::None ? 1 : 0); ++i) {
    const TypeId type = program_.locals.at(function.locals, i).type;
    const uint32_t passing = nextWord();
    const auto pointsInto = passing >= 2 ? std::optional(Space(passing - 2)) : std::nullopt;
    arguments.push({{Value::None, flows}, pointsInto, passing == 1});
    flows = flows + (pointsInto ? 1 : data_.references(type));
    counts.push(pointsInto                   ? laneCount(TypeKind::Pointer)
                : types_[type].isReference() ? laneCount(types_.kind(type))
                                             : 1);
    for (uint32_t lane = 0; lane < counts.back(); ++lane) {
      const uint32_t word = counts.back() == 1 ? kPassed : nextWord();
      values.push(word != kPassed ? Value(word)
                                  : b_.emit(Op::Parameter, counts.back() == 1 ? data_.irType(type) : ir::kUint, {}));
    }
  }
  for (const Value value : values) {
    if (function.effects.has(kRereadsInput) && b_[value].op == Op::Parameter) {
      interpolator_.setOrigin(value, Value(nextWord()));
    }
  }
  b_.begin(b_.newLabel());
  for (size_t i = 0, first = 0; i < arguments.size(); first += counts[i++]) {
    const ir::Operands lanes(std::span<const Value>(values).subspan(first, counts[i]));
    arguments[i].datum.value = counts[i] == 1 ? lanes[0] : b_.construct(ir::vectorType(Scalar::Uint, counts[i]), lanes);
  }
  return arguments;
}

void Lowerer::build(uint32_t id, bool isAwaited) {
  specializations_[id].isBuilt = true;
  const Specialization made = specializations_[id];
  const auto callee = FunctionId(keys_[id][0]);
  const sema::Function& function = program_.functions[callee];
  m_.stops.setSetting(made.setting);
  b_.setOrigin(function.syntax);
  const auto outer = b_.beginFunction();

  SmallVector<Argument> arguments = receive(id);
  Frame frame{.kind = Frame::Called,
              .function = callee,
              .arguments = arguments,
              .returned = b_.module().functions[made.function].result};
  if (!isAwaited) frame.outflows = made.outflows;
  frame.outflowsAreOpen = !isAwaited;
  frame = run(frame);
  b_.endFunction(made.function, outer);
  if (!isAwaited) return;
  uint32_t references = 0;
  for (const TypeId type : outgoingTypes(callee, arguments)) references += data_.references(type);
  specializations_[id].outflows = frame.outflows ? *frame.outflows : m_.flows.openList(references);
}

void Lowerer::leaveSpecialization(Datum result) {
  const auto items = outgoing(result);
  ir::ValueList values;
  const FlowList flows = m_.flows.nextList();
  for (const Data::Item& item : items) {
    values.push(item.datum.value);
    for (uint32_t i = 0; i < data_.references(item.type); ++i) m_.flows.push(m_.flows[item.datum.flows + i]);
  }
  const uint32_t references = indexOf(m_.flows.nextList()) - indexOf(flows);
  if (frame_.outflowsAreOpen) {
    m_.flows.connect(flows, frame_.outflows.value_or(flows), references);
  } else {
    frame_.outflows = m_.flows.join(frame_.outflows.value_or(flows), flows, references);
  }
  b_.leave(values.size() > 1 ? b_.construct(frame_.returned, values) : values.empty() ? Value::None : values[0]);
}

}  // namespace shlc::lower
