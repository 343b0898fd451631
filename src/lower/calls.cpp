// Calls: passing arguments, running a body, and what comes back from it.
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::FunctionId;
using sema::LocalFlag;
using sema::NodeKind;

// A function up to the first size is inlined, until the second has been inlined in one place. Both are in nodes.
constexpr uint32_t kMostInlined = 32;
constexpr uint32_t kMostInlinedAtOnce = 256;
// An aggregate with more scalars is not copied out of a constant buffer to be passed.
constexpr uint32_t kMostCopied = 16;

}  // namespace

Datum Lowerer::call(NodeId node) {
  const auto callee = FunctionId(program_[node].payload);
  const auto given = program_.children(node);
  SmallVector<Argument> arguments;
  SmallVector<Place, 2> copied;
  for (uint32_t i = 0; i < given.size(); ++i) {
    const bool isOut = program_[given[i]].kind == NodeKind::OutArgument;
    if (!isOut && types_[program_.typeOf(given[i])].extent.scalars <= kMostCopied) {
      arguments.push({expression(given[i])});
      continue;
    }
    const Place from = isOut ? place(program_.child(given[i], 0), Intent::Write) : place(given[i], Intent::Read);
    arguments.push(pass(from, callee, i, isOut));
    if (arguments.back().comesBack) copied.push(from);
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

Lowerer::Argument Lowerer::pass(const Place& place, FunctionId callee, uint32_t position, bool isOut) {
  const sema::Function& function = program_.functions[callee];
  const sema::Local parameter = program_.locals.at(function.locals, position);
  const uint32_t selves = function.self != TypeId::None ? 1 : 0;
  if (place.type != parameter.type) {
    const bool goesIn = program_.parameters.at(function.parameters, position - selves).modifiers.has(Modifier::In);
    return {goesIn ? Datum{data_.convert(load(place).value, place.type, parameter.type)} : data_.zero(parameter.type),
            {},
            true};
  }

  const auto space = addressSpaceOf(place);
  const auto* location = std::get_if<Location>(&place.at);
  // A pointer to a parameter is to thread memory, so such a parameter needs a copy.
  bool byReference = space && !parameter.flags.has(LocalFlag::Addressed);
  if (space == Space::Thread) {
    byReference =
        isOut && position < selves && (location == nullptr || b_[m_.roots[location->root].variable].op == Op::Global);
  } else if (!isOut) {
    byReference =
        byReference && space == Space::Constant && !parameter.flags.has(LocalFlag::Written) && !m_.stops.checksTrap();
  }
  return byReference ? Argument{data_.pack(addressOf(place), TypeKind::Pointer), space}
                     : Argument{load(place), {}, isOut};
}

Datum Lowerer::call(FunctionId callee, std::span<Argument> arguments) {
  if (!isWorthInlining(program_.functions[callee])) return callSpecialization(callee, arguments);
  return run({.kind = Frame::Inlined, .function = callee, .arguments = arguments}).result;
}

bool Lowerer::isWorthInlining(const sema::Function& callee) {
  if (frame_.kind != Frame::Inlined) inliningLeft_ = kMostInlinedAtOnce;
  const uint32_t cost = std::max(callee.nodeCount, kMostInlined / 4);
  if (callee.returnsEarly || callee.effects.has(Effect::Loop) || cost > std::min(kMostInlined, inliningLeft_))
    return false;
  inliningLeft_ -= cost;
  return true;
}

// Lowers a function's body here, and gives the frame as it ended.
Lowerer::Frame Lowerer::run(Frame frame) {
  const sema::Function& callee = program_.functions[frame.function];
  constexpr uint32_t kDepthOfCall = 8;
  frame.base = uint32_t(variables_.size());
  frame.depth = frame_.depth + kDepthOfCall + program_.syntax[callee.syntax].height;
  const Frame outer = std::exchange(frame_, frame);
  variables_.resize(frame.base + callee.locals.count);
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
  variables_.resize(frame.base);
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
  if (result.value != Value::None && program_.syntax[function().syntax].modifiers.has(Modifier::Precise))
    precise_.push_back(result.value);
  if (frame_.kind == Frame::Entry) return leaveEntry(result);
  if (frame_.kind == Frame::Called) return leaveSpecialization(result);
  frame_.result = result;
  frame_.hasReturned = true;
  for (uint32_t i = 0; i < frame_.arguments.size(); ++i) {
    if (frame_.arguments[i].comesBack) frame_.arguments[i].datum = load(localPlace(i, Intent::Read));
  }
}

}  // namespace shlc::lower
