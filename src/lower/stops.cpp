#include "lower/stops.h"

#include "ir/spellings.h"

namespace shlc::lower {

using ir::BarrierFlag;

Setting Stops::settingFor(const Entry& entry, const ir::EntryPoint& point) const {
  const bool mayTrap = checksTrap() || entry.effects.has(Effect::Trap);
  // A loop's step may discard too, and SPIR-V cannot leave from there. An interlock must be ended first.
  const bool defers =
      entry.effects.has(Effect::Discard) &&
      (entry.effects.has({Effect::Derivative, Effect::Wave, Effect::Loop}) || point.modes.has(ir::Mode::Interlock));
  const bool isPixel = entry.stage == Stage::Pixel;
  const bool hasQuads =
      isPixel || (entry.stage == Stage::Compute && (point.hasSquareQuads() || point.hasLinearQuads()));
  return {entry.stage, hasQuads, mayTrap, defers && isPixel, mayTrap ? point.invocations() : 0};
}

void Stops::requireQuads() const {
  if (setting_.hasQuads) return;
  context_.error(
      b_.origin(),
      {"no-quads",
       "this takes a derivative, which needs a pixel shader, or a compute shader whose group divides into quads"});
}

bool Stops::requireStage(Stage stage, std::string_view what) const {
  if (setting_.stage == stage) return true;
  context_.error(b_.origin(), {"stage-only", "{} needs a {} shader, but a {} shader reaches this"}, what,
                 ir::kStageSpellings[size_t(stage)].view(), ir::kStageSpellings[size_t(setting_.stage)].view());
  return false;
}

void Stops::trapIf(Value condition) {
  if (!b_.isFalse(condition)) setTrapped(b_.binary(Op::Or, hasTrapped(), condition));
}

Value Stops::hasTrapped() { return setting_.mayTrap ? isSet(trapped_) : b_.boolean(false); }
Value Stops::hasDiscarded() { return setting_.defersDiscard ? isSet(discarded_) : b_.boolean(false); }

Value Stops::mayWrite() {
  if (!setting_.mayTrap && !setting_.defersDiscard) return b_.boolean(true);
  const Value trapped = hasTrapped();
  return b_.unary(Op::Not, b_.binary(Op::Or, trapped, hasDiscarded()));
}

void Stops::discardIf(Value condition) {
  if (!requireStage(Stage::Pixel, "'discard'")) return;
  ++tally_.discards;
  condition = b_.both(condition, b_.unary(Op::Not, hasTrapped()));
  if (!setting_.defersDiscard) return killIf(condition);
  b_.when(condition, [&] {
    b_.store(flag(discarded_), b_.boolean(true));
    if (context_.options.target >= Target::Vulkan13) b_.emit(Op::Demote, ir::TypeId::Void, {});
  });
}

void Stops::discard() {
  const bool endsHere = setting_.stage == Stage::Pixel && !setting_.mayTrap && !setting_.defersDiscard;
  endsHere ? b_.end(Op::Kill, {}) : discardIf(b_.boolean(true));
}

// Even a certain kill gets its own block, since the rest of an expression may follow.
void Stops::killIf(Value condition) {
  if (b_.isFalse(condition)) return;
  const Value then = b_.newLabel();
  const Value merge = b_.newLabel();
  b_.end(Op::If, {condition, then, merge, merge});
  b_.begin(then);
  b_.end(Op::Kill, {});
  b_.begin(merge);
}

void Stops::finishInvocation() {
  if (context_.options.target < Target::Vulkan13) killIf(hasDiscarded());
}

void Stops::count(Effects effects) {
  if (effects.has(Effect::Barrier)) ++tally_.barriers;
  if (effects.has(Effect::Discard)) ++tally_.discards;
}

Value Stops::mayRepeat(Tally before, ir::Ending ending) {
  // Running a short loop out changes nothing that can be seen, and lets a driver unroll it.
  if (ending == ir::Ending::Soon) return b_.boolean(true);
  const bool holdsBarrier = tally_.barriers != before.barriers && setting_.stage == Stage::Compute;
  Value leaves = b_.boolean(false);
  if (setting_.mayTrap) leaves = holdsBarrier ? hasGroupTrapped() : b_.flagged(hasTrapped(), ir::InstFlag::TrapExit);
  // The discard may be the loop's only way out.
  if (ending == ir::Ending::Unknown && tally_.discards != before.discards) {
    leaves = b_.binary(Op::Or, leaves, hasDiscarded());
  }
  return b_.unary(Op::Not, leaves);
}

Value Stops::trapCount() {
  if (trapCount_ == Value::None) trapCount_ = b_.global({.storage = ir::Storage::Group, .type = ir::kUint});
  return trapCount_;
}

Value Stops::hasGroupTrapped() {
  const Value trapped = hasTrapped();
  b_.when(b_.both(trapped, b_.unary(Op::Not, isSet(counted_))), [&] {
    b_.store(counted_, b_.boolean(true));
    b_.emit(Op::Atomic, ir::kUint, {trapCount(), b_.uint(1)}, uint64_t(ir::AtomicOp::Add));
  });
  b_.barrier({BarrierFlag::GroupMemory, BarrierFlag::Synchronize});
  const Value count = b_.flagged(b_.load(trapCount()), ir::InstFlag::Uniform);
  b_.barrier({BarrierFlag::GroupMemory, BarrierFlag::Synchronize});
  return b_.binary(Op::Equal, count, setting_.groupSize);
}

}  // namespace shlc::lower
