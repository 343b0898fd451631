// The operations that involve other invocations of a wave or a quad. They are never merged, since the set of active
// lanes may differ from one to the next.
#include "lower/arithmetic.h"

namespace shlc::lower {
namespace {

using ir::BuiltIn;

Value builtIn(Machine& m, BuiltIn which, ir::TypeId type = ir::kUint) {
  return m.b.load(
      m.roots.ofBuiltIn({.storage = ir::Storage::Input, .builtIn = which, .type = type}, m.stops.setting().stage));
}

Value readLane(Machine& m, Value value, Value lane) {
  const Value last = m.b.binary(Op::Subtract, builtIn(m, BuiltIn::SubgroupSize), 1);
  return m.b.emit(Op::WaveReadLane, m.b.typeOf(value), {value, m.b.binary(Op::Min, lane, last)});
}

Value readQuadLane(Machine& m, Value value, Value lane) {
  ir::Builder& b = m.b;
  lane = b.binary(Op::Min, lane, 3);
  if (b.constantOf(lane)) return b.emit(Op::QuadBroadcast, b.typeOf(value), {value, lane});
  return readLane(m, value, b.binary(Op::Or, b.binary(Op::And, builtIn(m, BuiltIn::SubgroupInvocationId), ~3U), lane));
}

Value swap(ir::Builder& b, Value value, uint32_t direction) {
  return b.emit(Op::QuadSwap, b.typeOf(value), {value, b.uint(direction)});
}

Value allEqual(ir::Builder& b, Value value) {
  ir::ValueList each;
  for (uint32_t i = 0; i < ir::sizeOf(b.typeOf(value)); ++i) {
    each.push(b.emit(Op::WaveAllEqual, ir::kBool, {b.extract(value, i)}));
  }
  return b.construct(ir::withScalar(b.typeOf(value), Scalar::Bool), each);
}

Value ballot(ir::Builder& b, Value condition) { return b.emit(Op::WaveBallot, ir::kUint4, {condition}); }

// Passes a value through `step` for each lane of the wave, active or not. All active lanes take the steps together.
template <class Step>
Value foldOverLanes(Machine& m, Value initial, const Step& step) {
  ir::Builder& b = m.b;
  const Value result = b.local(initial);
  b.forEach(b.uint(0), builtIn(m, BuiltIn::SubgroupSize), 1,
            [&](Value lane) { b.store(result, step(b.load(result), lane)); });
  return b.load(result);
}

Value hasLane(ir::Builder& b, Value mask, Value lane) {
  const Value index = b.binary(Op::And, b.binary(Op::ShiftRight, lane, 5), 3);
  const Value word = b.compute(Op::ExtractDynamic, ir::kUint, {mask, index});
  const Value shifted = b.binary(Op::ShiftRight, word, b.binary(Op::And, lane, 31));
  return b.binary(Op::NotEqual, b.binary(Op::And, shifted, 1), 0);
}

// Combines the values of the earlier lanes that are both active and in the mask.
Value maskedPrefix(Machine& m, Op op, Value value, Value mask) {
  ir::Builder& b = m.b;
  const Value zero = b.zero(b.typeOf(value));
  const Value identity = op == Op::Multiply ? b.number(b.typeOf(value), 1)
                         : op == Op::And    ? b.unary(Op::Not, zero)
                                            : zero;
  const Value partners = b.binary(Op::And, mask, ballot(b, b.boolean(true)));
  const Value own = builtIn(m, BuiltIn::SubgroupInvocationId);
  return foldOverLanes(m, identity, [&](Value sofar, Value lane) {
    const Value combined = b.binary(op, sofar, readLane(m, value, lane));
    const Value isEarlier = b.binary(Op::Less, lane, own);
    return b.select(b.both(isEarlier, hasLane(b, partners, lane)), combined, sofar);
  });
}

Value isHelperLane(Machine& m) {
  if (m.stops.setting().stage != Stage::Pixel) return m.b.boolean(false);
  const Value fromTheStart = builtIn(m, BuiltIn::HelperInvocation, ir::kBool);
  return m.b.binary(Op::Or, fromTheStart, m.stops.hasDiscarded());
}

}  // namespace

// Each lane in turn asks which others hold its value. It matches itself even if that is NaN.
Value matchingLanes(Machine& m, Value value) {
  ir::Builder& b = m.b;
  const Value own = builtIn(m, BuiltIn::SubgroupInvocationId);
  return foldOverLanes(m, b.zero(ir::kUint4), [&](Value matches, Value lane) {
    Value isEqual = b.boolean(true);
    m.data.forEachScalar(value, [&](Value scalar) {
      isEqual = b.both(isEqual, b.binary(Op::Equal, scalar, readLane(m, scalar, lane)));
    });
    const Value asks = b.binary(Op::Equal, lane, own);
    return b.select(asks, ballot(b, b.binary(Op::Or, isEqual, asks)), matches);
  });
}

Value applyAcrossLanes(Machine& m, Intrinsic intrinsic, ir::Operands arguments) {
  using enum Intrinsic;
  ir::Builder& b = m.b;
  const Value x = arguments.empty() ? Value::None : arguments[0];
  switch (intrinsic) {
    case WaveIsFirstLane: return b.emit(Op::WaveIsFirstLane, ir::kBool, {});
    case WaveAllEqual: return allEqual(b, x);
    case WaveBallot: return ballot(b, x);
    case WaveReadLane: return readLane(m, x, arguments[1]);
    case WaveLaneCount: return builtIn(m, BuiltIn::SubgroupSize);
    case WaveLaneIndex: return builtIn(m, BuiltIn::SubgroupInvocationId);
    case WaveCountBits: return b.emit(Op::BallotCount, ir::kUint, {ballot(b, x)});
    case WavePrefixCountBits: return b.emit(Op::BallotPrefixCount, ir::kUint, {ballot(b, x)});
    case MultiPrefixSum: return maskedPrefix(m, Op::Add, x, arguments[1]);
    case MultiPrefixProduct: return maskedPrefix(m, Op::Multiply, x, arguments[1]);
    case MultiPrefixAnd: return maskedPrefix(m, Op::And, x, arguments[1]);
    case MultiPrefixOr: return maskedPrefix(m, Op::Or, x, arguments[1]);
    case MultiPrefixXor: return maskedPrefix(m, Op::Xor, x, arguments[1]);
    case MultiPrefixCountBits:
      return b.emit(Op::BallotPrefixCount, ir::kUint, {b.binary(Op::And, ballot(b, x), arguments[1])});
    case QuadReadX:
    case QuadReadY:
    case QuadReadDiagonal: return swap(b, x, uint32_t(intrinsic) - uint32_t(QuadReadX));
    case QuadReadLane: return readQuadLane(m, x, arguments[1]);
    case QuadAny:
    case QuadAll: {
      const Op op = intrinsic == QuadAny ? Op::Or : Op::And;
      const Value inRow = b.binary(op, x, swap(b, x, 0));
      return b.binary(op, inRow, swap(b, inRow, 1));
    }
    case IsHelperLane: return isHelperLane(m);
    default: return b.emit(Op(intrinsic), b.typeOf(x), arguments);
  }
}

}  // namespace shlc::lower
