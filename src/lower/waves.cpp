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
  for (uint32_t i = 0; i < ir::sizeOf(b.typeOf(value)); ++i)
    each.push(b.emit(Op::WaveAllEqual, ir::kBool, {b.extract(value, i)}));
  return b.construct(ir::withScalar(b.typeOf(value), Scalar::Bool), each);
}

Value isHelperLane(Machine& m) {
  if (m.stops.setting().stage != Stage::Pixel) return m.b.boolean(false);
  const Value fromTheStart = builtIn(m, BuiltIn::HelperInvocation, ir::kBool);
  return m.b.binary(Op::Or, fromTheStart, m.stops.hasDiscarded());
}

}  // namespace

Value applyAcrossLanes(Machine& m, Intrinsic intrinsic, ir::Operands arguments) {
  using enum Intrinsic;
  ir::Builder& b = m.b;
  const Value x = arguments.empty() ? Value::None : arguments[0];
  switch (intrinsic) {
    case WaveIsFirstLane: return b.emit(Op::WaveIsFirstLane, ir::kBool, {});
    case WaveAllEqual: return allEqual(b, x);
    case WaveBallot: return b.emit(Op::WaveBallot, ir::kUint4, {x});
    case WaveReadLane: return readLane(m, x, arguments[1]);
    case WaveLaneCount: return builtIn(m, BuiltIn::SubgroupSize);
    case WaveLaneIndex: return builtIn(m, BuiltIn::SubgroupInvocationId);
    case WaveCountBits:
    case WavePrefixCountBits:
      return b.emit(intrinsic == WaveCountBits ? Op::BallotCount : Op::BallotPrefixCount, ir::kUint,
                    {b.emit(Op::WaveBallot, ir::kUint4, {x})});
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
