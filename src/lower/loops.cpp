// Loops. One that cannot be shown to end is counted, so that no driver can reason from its never ending.
#include <algorithm>

#include "ir/checks.h"
#include "lower/lowerer.h"

namespace shlc::lower {

using sema::NodeKind;

struct Lowerer::Loop {
  NodeId node;
  Value entry, header;
  Join continuing, merge;
  Stops::Tally tally;
  uint32_t phiPosition = 0;
  uint32_t first = 0;  // In `saved_`: the locals before the loop, and as its header has them.
  uint32_t phis = 0;
  ir::ValueList tests = {};  // Each is made on every pass, and leaves the loop if it fails.
};

void Lowerer::loop(NodeId node) {
  const Carried carried = carry(program_.writes[regionOf(node).writes]);
  Loop loop{node, b_.block(), b_.newLabel(), {b_.newLabel(), carried}, {b_.newLabel(), carried}, m_.stops.tally()};
  loop.first = save(carried);
  b_.end(Op::Branch, {loop.header});
  const auto outside = b_.openScope();
  b_.begin(loop.header);
  loop.phiPosition = b_.position();
  for (uint32_t i = 0; i < carried.count; ++i) {
    Datum& datum = carriedValue(carried, i);
    datum = {b_.openPhi(b_.typeOf(datum.value), b_.position()),
             m_.flows.openList(data_.references(carriedType(carried, i)))};
  }
  loop.phis = save(carried);
  const Value start = b_.newLabel();
  b_.end(Op::Loop, {start, loop.continuing.label, loop.merge.label}, ir::Hint(regionOf(node).hint));
  b_.begin(start);
  const NodeId test = program_.child(node, 0);
  if (test != NodeId::None && !program_[node].flags.has(sema::NodeFlag::TestLast)) testFirst(test, loop);

  const auto inside = b_.openScope();
  Join* const breaks = std::exchange(frame_.breaks, &loop.merge);
  Join* const continues = std::exchange(frame_.continues, &loop.continuing);
  statement(program_.child(node, 2));
  jump(loop.continuing);
  frame_.breaks = breaks;
  frame_.continues = continues;
  b_.closeScope(inside);

  b_.setOrigin(program_[node].syntax);
  if (enter(loop.continuing)) {
    repeat(loop);
  } else {
    closePhis(loop, loop.phis);
    b_.end(Op::Branch, {loop.header});
  }
  b_.closeScope(outside);
  finish(loop.merge);
}

// Each side of an `&&` leaves on its own, so that each can show that the loop ends.
void Lowerer::testFirst(NodeId test, Loop& loop) {
  const auto parts = program_.children(test);
  if (program_[test].kind == NodeKind::Conditional && program_[parts[2]].kind == NodeKind::Constant &&
      program_.scalarsOf(parts[2])[0] == 0 && !effectsOf(parts[1]).has(Effect::Derivative)) {
    testFirst(parts[0], loop);
    return testFirst(parts[1], loop);
  }
  const Value condition = value(test);
  if (b_.isTrue(condition)) return;
  b_.setOrigin(program_[test].syntax);
  loop.tests.push(condition);
  const Value next = b_.newLabel();
  addEdge(loop.merge);
  b_.end(Op::BranchIf, {condition, next, loop.merge.label});
  b_.begin(next);
  assumeNotNegative(loop, condition);
  b_.assume(condition, true);
}

// For an int that starts at zero or more, and that only the loop's step changes: upwards, and never past the largest.
void Lowerer::assumeNotNegative(const Loop& loop, Value condition) {
  const NodeId step = program_.child(loop.node, 1);
  const Op test = b_[condition].op;
  if ((test != Op::Less && test != Op::LessEqual) || program_[step].kind != NodeKind::Update ||
      program_.typeOf(step) != sema::kInt) {
    return;
  }
  const sema::Node& target = program_[program_.child(step, 0)];
  const NodeId sum = program_.child(step, 2);
  if (target.kind != NodeKind::Local || program_[sum].kind != NodeKind::Intrinsic ||
      Intrinsic(program_[sum].payload) != Intrinsic::Add) {
    return;
  }
  const NodeId amount = program_.child(sum, 1);
  if (program_[amount].kind != NodeKind::Constant ||
      std::ranges::count(program_.writes[regionOf(loop.node).writes], sema::LocalId(target.payload)) != 1) {
    return;
  }

  const uint64_t stride = program_.scalarsOf(amount)[0];
  const bool staysInRange = (test == Op::Less && stride == 1) ||
                            (stride <= INT32_MAX && b_.upperBound(b_.operand(condition, 1)) + stride <= INT32_MAX);
  const Carried carried = loop.merge.carried;
  for (uint32_t i = 0; staysInRange && i < carried.count; ++i) {
    const Value phi = saved_[loop.phis + i].value;
    const bool isTested = carried_[carried.first + i] == target.payload && phi == b_.operand(condition, 0);
    if (isTested && b_.upperBound(saved_[loop.first + i].value) <= INT32_MAX) b_.assumeAtMost(phi, INT32_MAX);
  }
}

void Lowerer::closePhis(const Loop& loop, uint32_t next) {
  for (uint32_t i = 0; i < loop.merge.carried.count; ++i) {
    const Datum phi = saved_[loop.phis + i];
    b_.closePhi(phi.value, {saved_[loop.first + i].value, loop.entry, saved_[next + i].value, b_.block()});
    for (const uint32_t from : {loop.first, next}) {
      m_.flows.connect(saved_[from + i].flows, phi.flows, data_.references(carriedType(loop.merge.carried, i)));
    }
  }
}

void Lowerer::repeat(Loop& loop) {
  if (const NodeId step = program_.child(loop.node, 1); step != NodeId::None) statement(step);
  Value goesOn = b_.boolean(true);
  if (program_[loop.node].flags.has(sema::NodeFlag::TestLast)) {
    loop.tests.push(goesOn = value(program_.child(loop.node, 0)));
  }
  const uint32_t next = save(loop.merge.carried);
  closePhis(loop, next);

  ir::Ending ending = ir::Ending::Unknown;
  for (const Value test : loop.tests) ending = std::max(ending, ir::endingOf(b_, loop.header, test));
  const Value latch = b_.block();
  b_.setOrigin(program_[loop.node].syntax);
  goesOn = b_.both(goesOn, m_.stops.mayRepeat(loop.tally, ending));
  if (b_.block() != latch) closePhis(loop, next);
  if (ending == ir::Ending::Unknown || m_.options.loopLimit != 0) goesOn = b_.both(goesOn, countPass(loop));

  if (b_.isTrue(goesOn)) return b_.end(Op::Branch, {loop.header});
  addEdge(loop.merge);
  b_.end(Op::BranchIf, {goesOn, loop.header, loop.merge.label});
}

// Whether there are passes left: of the host's limit, or else of nearly 2^64.
Value Lowerer::countPass(const Loop& loop) {
  const auto count = [&](Value amount) {
    const Value counter = b_.openPhi(ir::kUint, loop.phiPosition);
    const Value next = b_.binary(Op::Add, counter, amount);
    b_.closePhi(counter, {b_.uint(0), loop.entry, next, b_.block()});
    return next;
  };
  const Value low = count(b_.uint(1));
  if (m_.options.loopLimit != 0) return b_.binary(Op::Less, low, m_.options.loopLimit);
  return b_.binary(Op::NotEqual, count(ir::convertScalars(b_, b_.binary(Op::Equal, low, 0), Scalar::Uint)), UINT32_MAX);
}

}  // namespace shlc::lower
