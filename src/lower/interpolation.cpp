#include "lower/interpolation.h"

#include "ir/queries.h"

namespace shlc::lower {
namespace {

// Of one trace, so that the work stays linear.
constexpr uint32_t kMostSteps = 1024;

// As in Direct3D, only the low four bits count, which also keeps the offset in the range that every device has.
Value inPixels(ir::Builder& b, Value sixteenths) {
  constexpr uint32_t kIgnoredBits = 28;
  const Value low = b.binary(Op::ShiftRight, b.binary(Op::ShiftLeft, sixteenths, kIgnoredBits), kIgnoredBits);
  return b.binary(Op::Multiply, b.convert(low, Scalar::Float), b.number(ir::kFloat, 1.0 / 16));
}

}  // namespace

Value Interpolator::evaluate(Value attribute, Value position) {
  if (!m_.stops.requireStage(Stage::Pixel, "evaluating an attribute")) return attribute;
  if (position != Value::None && ir::isVector(b_.typeOf(position))) position = inPixels(b_, position);
  hasFailed_ = false;
  return evaluateParts(attribute, position);
}

Value Interpolator::evaluateParts(Value whole, Value position) {
  const ir::TypeId type = b_.typeOf(whole);
  if (ir::isScalar(type)) return evaluateScalar(whole, position);
  ir::ValueList parts;
  for (uint32_t i = 0; i < b_.types()[type].count; ++i) parts.push(evaluateParts(b_.extract(whole, i), position));
  return b_.construct(type, parts);
}

Value Interpolator::evaluateScalar(Value scalar, Value position) {
  Source source{scalar, {}};
  for (uint32_t steps = 0; steps < kMostSteps && stepBack(source);) ++steps;
  const Value variable = b_[source.whole].op == Op::Load ? b_.operand(source.whole, 0) : source.whole;
  const ir::Global* input = b_[variable].op == Op::Global ? ir::globalOf(b_.module(), variable) : nullptr;
  if (input == nullptr || input->storage != ir::Storage::Input || input->builtIn == ir::BuiltIn::FragCoord) {
    if (!std::exchange(hasFailed_, true)) {
      m_.error(b_.origin(), {"not-an-attribute",
                             "only an input other than 'SV_Position' can be evaluated, or a copy of one that no "
                             "condition, loop or run-time index chooses"});
    }
    return scalar;
  }

  const bool isFlat = input->flags.has(ir::GlobalFlag::Flat);
  ir::TypeId line = input->type;
  ir::ValueList address{variable};
  for (; !ir::isScalarOrVector(line); line = b_.types()[line].element) {
    address.push(b_.uint(source.path.back()));
    source.path.pop_back();
  }
  if (isFlat || !isFloating(ir::scalarOf(line))) return scalar;
  if (ir::scalarOf(line) != Scalar::Float) {
    if (!std::exchange(hasFailed_, true))
      m_.error(b_.origin(), {"narrow-attribute", "SPIR-V cannot evaluate a 16-bit input; declare it as 'float'"});
    return scalar;
  }
  ir::ValueList operands{b_.address(line, address)};
  if (position != Value::None) operands.push(position);
  const Value moved = b_.compute(Op::Interpolate, line, operands);
  return b_.convert(b_.extract(moved, source.path.empty() ? 0 : source.path.back()), ir::scalarOf(b_.typeOf(scalar)));
}

// Moves to the value that the scalar was copied from, if there is one.
bool Interpolator::stepBack(Source& source) const {
  auto& [whole, path] = source;
  const ir::Inst& inst = b_[whole];
  const auto operands = b_.module().operands(whole);
  switch (inst.op) {
    case Op::Parameter:
      if (asPassed(whole) == whole) return false;
      whole = asPassed(whole);
      return true;
    case Op::Convert:
      if (!isFloating(ir::scalarOf(inst.type))) return false;
      whole = operands[0];
      return true;
    case Op::Extract:
      path.push_back(uint32_t(inst.immediate));
      whole = operands[0];
      return true;
    case Op::Insert:
      whole = operands[path.back() == inst.immediate ? 1 : 0];
      if (path.back() == inst.immediate) path.pop_back();
      return true;
    case Op::Shuffle: path.back() = uint8_t(inst.immediate >> 8 * path.back()); [[fallthrough]];
    case Op::Construct:
      for (const Value part : operands) {
        const bool isSpliced = ir::isVector(inst.type) && ir::isVector(b_.typeOf(part));
        const uint32_t size = isSpliced ? ir::sizeOf(b_.typeOf(part)) : 1;
        whole = part;
        if (path.back() < size) {
          if (!isSpliced) path.pop_back();
          break;
        }
        path.back() -= size;
      }
      return true;
    default: return false;
  }
}

}  // namespace shlc::lower
