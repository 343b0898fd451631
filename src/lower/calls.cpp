// Calls: passing arguments, running a body, and what comes back from it.
#include <algorithm>

#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::FunctionId;
using sema::LocalFlag;
using sema::NodeKind;

// A function up to the first size is inlined, until the second has been inlined in one place. Both are in nodes.
constexpr uint32_t kMostInlined = 32;
constexpr uint32_t kMostInlinedAtOnce = 256;
// An aggregate with more scalars is passed by reference where no one could tell.
constexpr uint32_t kMostCopied = 16;

}  // namespace

Lowerer::Callee Lowerer::plan(FunctionId id) {
  const sema::Function& function = program_.functions[id];
  if (frame_.kind != Frame::Inlined) inliningLeft_ = kMostInlinedAtOnce;
  const uint32_t cost = std::max(function.nodeCount, kMostInlined / 4);
  const bool isInlined = !function.returnsEarly && !function.effects.has({Effect::Loop, Effect::Discard}) &&
                         cost <= std::min(kMostInlined, inliningLeft_);
  if (isInlined) {
    inliningLeft_ -= cost;
    copiedNodes_ += cost;
  }
  return {id, function, isInlined};
}

Datum Lowerer::call(NodeId node) {
  const Callee callee = plan(FunctionId(program_[node].payload));
  const auto given = program_.children(node);
  SmallVector<Argument> arguments;
  SmallVector<Place, 2> copied;
  for (uint32_t i = 0; i < given.size(); ++i) {
    if (program_[given[i]].kind == NodeKind::OutArgument) {
      const Place from = place(program_.child(given[i], 0), Intent::Write);
      b_.setOrigin(program_[given[i]].syntax);
      arguments.push(passOut(from, callee, i));
      if (arguments.back().comesBack) copied.push(from);
    } else if (types_[program_.typeOf(given[i])].extent.scalars > kMostCopied &&
               std::ranges::none_of(given.subspan(i + 1),
                                    [this](NodeId later) { return effectsOf(later).has(Effect::Write); })) {
      arguments.push(passIn(place(given[i], Intent::Read), callee, i));
    } else {
      arguments.push({expression(given[i])});
    }
  }

  b_.setOrigin(program_[node].syntax);
  const Datum result = call(callee, arguments);
  b_.setOrigin(program_[node].syntax);
  for (size_t i = 0, next = 0; i < given.size(); ++i) {
    if (!arguments[i].comesBack) continue;
    const Place& to = copied[next++];
    forgetFetched(to);
    store(to, {data_.convert(arguments[i].datum.value, program_.typeOf(given[i]), to.type), arguments[i].datum.flows});
  }
  return result;
}

// No other function can name such a variable.
bool Lowerer::isInFunctionMemory(const Place& place) const {
  const auto* location = std::get_if<Location>(&place.at);
  return location != nullptr && b_[m_.roots[location->root].variable].op == Op::Local;
}

Lowerer::Argument Lowerer::byReference(const Place& place) {
  return {data_.pack(addressOf(place), TypeKind::Pointer), addressSpaceOf(place)};
}

Lowerer::Argument Lowerer::passIn(const Place& place, const Callee& callee, uint32_t position) {
  const auto space = addressSpaceOf(place);
  const bool isOnlyRead =
      !program_.locals.at(callee.function.locals, position).flags.has({LocalFlag::Written, LocalFlag::Addressed});
  // A method may change its object, which the argument may be part of.
  const bool mayChange = callee.function.self != TypeId::None && position != 0;
  const bool staysAsItIs =
      space == Space::Constant ||
      (space == Space::Thread && !mayChange &&
       (isInFunctionMemory(place) ? callee.isInlined : !callee.function.effects.has(Effect::Write)));
  // An access that traps must do so even if the callee reads nothing.
  const bool isLarge = types_[place.type].extent.scalars > kMostCopied;
  return isLarge && isOnlyRead && staysAsItIs && !m_.stops.checksTrap() ? byReference(place) : Argument{load(place)};
}

Lowerer::Argument Lowerer::passOut(const Place& place, const Callee& callee, uint32_t position) {
  const sema::Local parameter = program_.locals.at(callee.function.locals, position);
  const uint32_t selves = callee.function.self != TypeId::None ? 1 : 0;
  if (place.type != parameter.type) {
    const bool goesIn =
        program_.parameters.at(callee.function.parameters, position - selves).modifiers.has(Modifier::In);
    return {goesIn ? Datum{data_.convert(load(place).value, place.type, parameter.type)} : data_.zero(parameter.type),
            {},
            true};
  }
  const auto space = addressSpaceOf(place);
  // A pointer to a parameter is to thread memory, so shared memory is copied for one.
  const bool isShared = space == Space::Thread ? position < selves && !isInFunctionMemory(place)
                                               : space && !parameter.flags.has(LocalFlag::Addressed);
  if (space && space != Space::Thread && !isShared) {
    m_.diagnostics.warning(
        program_.syntax.range(b_.origin()),
        {"copied-shared-memory",
         "this is copied in and back rather than shared, because '{}' makes a thread reference to it"},
        program_.describe(callee.function.key));
  }
  return isShared ? byReference(place) : Argument{load(place), {}, true};
}

Datum Lowerer::call(const Callee& callee, std::span<Argument> arguments) {
  if (!callee.isInlined) return callSpecialization(callee.id, arguments);
  return run({.kind = Frame::Inlined, .function = callee.id, .arguments = arguments}).result;
}

// Lowers a function's body here, and gives the frame as it ended.
Lowerer::Frame Lowerer::run(Frame frame) {
  const sema::Function& callee = program_.functions[frame.function];
  constexpr uint32_t kDepthOfCall = 8;
  frame.base = uint32_t(variables_.size());
  frame.depth = frame_.depth + kDepthOfCall + program_.syntax[callee.syntax].height;
  frame.locals = program_.locals[callee.locals];
  const Frame outer = std::exchange(frame_, frame);
  variables_.resize(frame.base + callee.locals.count, {});
  for (uint32_t i = 0; const Argument& argument : frame.arguments) {
    if (argument.pointsInto) {
      variable(i++) = {argument.datum, RootId::None, argument.pointsInto};
    } else {
      declare(i++, argument.datum);
    }
  }
  statement(callee.body);
  // Control gets here without a value only after a trap, or past a switch over every name of an enum.
  if (b_.isReachable() && !frame_.hasReturned) leave(data_.zero(callee.result));
  variables_.truncate(frame.base);
  return std::exchange(frame_, outer);
}

// The result, if there is one, and then the parameters that come back.
SmallVector<Data::Item> Lowerer::outgoing(Datum result) {
  SmallVector<Data::Item> items;
  if (function().result != TypeId::Void) items.push({result, function().result});
  for (uint32_t i = 0; i < frame_.arguments.size(); ++i) {
    if (frame_.arguments[i].comesBack) items.push({load(localPlace(i, Intent::Read)), declared(i).type});
  }
  return items;
}

void Lowerer::leave(Datum result) {
  if (result.value != Value::None && program_.syntax[function().syntax].modifiers.has(Modifier::Precise)) {
    precise_.push_back(result.value);
  }
  if (frame_.kind == Frame::Entry) return leaveEntry(result);
  if (frame_.kind == Frame::Called) return leaveSpecialization(result);
  frame_.result = result;
  frame_.hasReturned = true;
  for (uint32_t i = 0; i < frame_.arguments.size(); ++i) {
    if (frame_.arguments[i].comesBack) frame_.arguments[i].datum = load(localPlace(i, Intent::Read));
  }
}

}  // namespace shlc::lower
