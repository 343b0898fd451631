#include "lower/interpolation.h"

#include "ir/checks.h"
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

Scalar innermostScalar(const ir::Types& types, ir::TypeId type) {
  while (!ir::isScalarOrVector(type)) type = types[type].element;
  return ir::scalarOf(type);
}

}  // namespace

Value Interpolator::evaluate(Intrinsic intrinsic, Value attribute, Value position) {
  if (!m_.stops.requireStage(Stage::Pixel, "evaluating an attribute")) return attribute;
  Evaluation evaluation{intrinsic, intrinsic == Intrinsic::EvaluateSnapped ? inPixels(b_, position) : position};
  return evaluateParts(attribute, evaluation);
}

Value Interpolator::evaluateParts(Value whole, Evaluation& evaluation) {
  const ir::TypeId type = b_.typeOf(whole);
  if (ir::isScalar(type)) return evaluateScalar(whole, evaluation);
  ir::ValueList parts;
  for (uint32_t i = 0; i < b_.types()[type].count; ++i) parts.push(evaluateParts(b_.extract(whole, i), evaluation));
  return b_.construct(type, parts);
}

Value Interpolator::evaluateScalar(Value scalar, Evaluation& evaluation) {
  const auto refuse = [&](std::string_view reason) {
    if (!std::exchange(evaluation.hasFailed, true)) {
      m_.error(b_.origin(), {"bad-attribute-source", "'{}' needs {}"}, infoOf(evaluation.intrinsic).name.view(),
               reason);
    }
    return scalar;
  };
  const Source source = trace(scalar);
  const ir::Global* input = b_[source.whole].op == Op::Global ? ir::globalOf(b_.module(), source.whole) : nullptr;
  if (input == nullptr || input->storage != ir::Storage::Input) {
    return refuse("an input, or a copy of one that no condition, loop or run-time index chooses");
  }

  const Scalar wanted = ir::scalarOf(b_.typeOf(scalar));
  if (evaluation.intrinsic == Intrinsic::AttributeAtVertex) {
    if (!input->flags.has(ir::GlobalFlag::PerVertex)) {
      return refuse("a 'nointerpolation' input that is not a system value");
    }
    return ir::convertScalars(b_, readVertex(source, evaluation.position), wanted);
  }
  const Scalar held = innermostScalar(b_.types(), input->type);
  if (input->flags.has({ir::GlobalFlag::Flat, ir::GlobalFlag::PerVertex}) || !isFloating(held)) return scalar;
  if (input->builtIn == ir::BuiltIn::FragCoord) return refuse("an input other than 'SV_Position'");
  if (held != Scalar::Float) return refuse("an input of 32 bits, since SPIR-V interpolates no other");
  return b_.convert(interpolate(source, evaluation.position), wanted);
}

// The whole vector is interpolated, so that its components share one instruction.
Value Interpolator::interpolate(Source source, Value position) {
  ir::TypeId line = b_.typeOf(source.whole);
  ir::ValueList address{source.whole};
  for (; !ir::isScalarOrVector(line); line = b_.types()[line].element) {
    address.push(b_.uint(source.path.back()));
    source.path.pop_back();
  }
  ir::ValueList operands{b_.address(line, address)};
  if (position != Value::None) operands.push(position);
  return b_.extract(b_.compute(Op::Interpolate, line, operands), source.path.empty() ? 0 : source.path.back());
}

Value Interpolator::readVertex(Source source, Value vertex) {
  const ir::Type vertices = b_.types()[b_.typeOf(source.whole)];
  Value part = b_.load(b_.address(vertices.element, {source.whole, b_.binary(Op::Min, vertex, vertices.count - 1)}));
  for (source.path.pop_back(); !source.path.empty(); source.path.pop_back()) {
    part = b_.extract(part, source.path.back());
  }
  return part;
}

Value Interpolator::originOf(Value argument) const {
  if (const Value* origin = origins_.find(indexOf(argument))) return *origin;
  Source firstPart{argument, {0}};
  return b_[argument].op != Op::Parameter && stepBack(firstPart) ? argument : Value::None;
}

Interpolator::Source Interpolator::trace(Value scalar) const {
  Source source{scalar, {}};
  for (uint32_t steps = 0; steps < kMostSteps && stepBack(source);) ++steps;
  return source;
}

// Moves to the value that the scalar was copied from, if there is one.
bool Interpolator::stepBack(Source& source) const {
  auto& [whole, path] = source;
  const ir::Inst& inst = b_[whole];
  const auto operands = b_.module().operands(whole);
  switch (inst.op) {
    case Op::Parameter: whole = originOf(whole); return true;
    case Op::Convert:
      if (!isFloating(ir::scalarOf(inst.type))) return false;
      [[fallthrough]];
    case Op::Load: whole = operands[0]; return true;
    case Op::NotEqual:  // A bool crosses as a uint.
      if (b_.constantOf(operands[1]) != 0 || ir::scalarOf(b_.typeOf(operands[0])) != Scalar::Uint) return false;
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
