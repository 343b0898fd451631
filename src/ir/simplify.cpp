// The builder's values without effects. Each is folded or simplified if that takes only a look at its operands.
#include <algorithm>
#include <cmath>

#include "ir/builder.h"
#include "ir/queries.h"
#include "sema/fold.h"

namespace shlc::ir {
namespace {

using Components = SmallVector<uint8_t, 4>;

uint8_t shuffled(const Inst& shuffle, uint32_t position) { return uint8_t(shuffle.immediate >> (8 * position)); }

}  // namespace

// Gives None unless `fold` has a constant for every component.
template <class Fold>
Value Builder::foldComponents(TypeId type, const Fold& fold) {
  std::array<Value, 4> parts{};
  for (uint32_t i = 0; i < sizeOf(type); ++i) {
    const std::optional<uint64_t> bits = fold(i);
    if (!bits) return Value::None;
    parts[i] = constant(scalarType(scalarOf(type)), *bits);
  }
  return construct(type, std::span<const Value>(parts).first(sizeOf(type)));
}

Value Builder::unary(Op op, Value operand) {
  const TypeId type = typeOf(operand);
  if (op == Op::IsNan || op == Op::IsInf) return compute(op, withScalar(type, Scalar::Bool), {operand});
  if (isLiteral(module_[operand].op)) {
    const Value folded = foldComponents(
        type, [&](uint32_t i) { return fold(Intrinsic(op), scalarOf(type), constantOf(operand, i).value_or(0), 0); });
    if (folded != Value::None) return folded;
  }
  if ((op == Op::Not || op == Op::Negate) && module_[operand].op == op) return this->operand(operand, 0);
  return compute(op, type, {operand});
}

Value Builder::binary(Op op, Value left, Value right) {
  if (typeOf(left) != typeOf(right)) {
    const uint32_t size = std::max(sizeOf(typeOf(left)), sizeOf(typeOf(right)));
    left = spread(left, size);
    right = spread(right, size);
  }
  const Scalar scalar = scalarOf(typeOf(left));
  const TypeId type = isComparison(Intrinsic(op)) ? withScalar(typeOf(left), Scalar::Bool) : typeOf(left);
  const bool leftKnown = isLiteral(module_[left].op);
  const bool rightKnown = isLiteral(module_[right].op);
  Value simpler = Value::None;
  if (leftKnown && rightKnown) {
    simpler = foldComponents(type, [&](uint32_t i) {
      return fold(Intrinsic(op), scalar, constantOf(left, i).value_or(0), constantOf(right, i).value_or(0));
    });
  } else if (leftKnown || rightKnown) {
    const bool commutes = op == Op::Add || op == Op::Multiply || (op >= Op::And && op <= Op::NotEqual);
    if (leftKnown && commutes) std::swap(left, right);
    simpler = identity(op, left, right);
  }
  if (simpler != Value::None) return simpler;

  if (op == Op::Multiply && isFloating(scalar) && isVector(type)) {
    if (const Value by = spreadScalar(right); by != Value::None) {
      return compute(Op::VectorTimesScalar, type, {left, by});
    }
    if (const Value by = spreadScalar(left); by != Value::None) {
      return compute(Op::VectorTimesScalar, type, {right, by});
    }
  }
  return compute(op, type, {left, right});
}

// The operand that is the result, given a constant on the right; or None.
Value Builder::identity(Op op, Value left, Value right) const {
  const auto bits = constantOf(right);
  const Scalar scalar = scalarOf(typeOf(left));
  if (!bits) return Value::None;
  if (isFloating(scalar)) {
    return (op == Op::Multiply || op == Op::Divide) && bits == floatConstant(1) ? left : Value::None;
  }
  const auto allSet = [&] { return bits == fold(Intrinsic::Not, scalar, 0, 0); };
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::Xor: return bits == 0 ? left : Value::None;
    case Op::Multiply: return bits == 1 ? left : bits == 0 ? right : Value::None;
    case Op::Divide: return bits == 1 ? left : Value::None;
    case Op::And: return allSet() ? left : bits == 0 ? right : Value::None;
    case Op::Or: return bits == 0 ? left : allSet() ? right : Value::None;
    default: return Value::None;
  }
}

// The scalar in every component, or None.
Value Builder::spreadScalar(Value vector) const {
  if (module_[vector].op != Op::Construct && module_[vector].op != Op::Composite) return Value::None;
  const auto parts = module_.operands(vector);
  return std::ranges::count(parts, parts[0]) == sizeOf(typeOf(vector)) ? parts[0] : Value::None;
}

Value Builder::select(Value condition, Value then, Value otherwise) {
  if (const auto known = constantOf(condition)) return *known != 0 ? then : otherwise;
  if (then == otherwise) return then;
  const TypeId type = typeOf(then);
  if (type == kBool && isFalse(otherwise)) return both(condition, then);
  if (type == kBool && isTrue(then)) return binary(Op::Or, condition, otherwise);
  if (isScalarOrVector(type)) return compute(Op::Select, type, {spread(condition, sizeOf(type)), then, otherwise});
  if (types()[type].kind != TypeKind::Matrix) return closeDetour(openDetour(condition), then, otherwise);
  ValueList rows;
  for (uint32_t i = 0; i < types()[type].count; ++i) {
    const Value first = extract(then, i);
    rows.push(select(condition, first, extract(otherwise, i)));
  }
  return construct(type, rows);
}

Value Builder::convert(Value number, Scalar to) {
  const Scalar from = scalarOf(typeOf(number));
  const TypeId type = withScalar(typeOf(number), to);
  if (from == to) return number;
  if (isLiteral(module_[number].op)) {
    return foldComponents(type,
                          [&](uint32_t i) { return convertConstant(from, to, constantOf(number, i).value_or(0)); });
  }
  const Value original = withoutCast(number);
  return typeOf(original) == type ? original : compute(Op::Convert, type, {number});
}

Value Builder::bitcast(Value number, TypeId to) {
  const TypeId from = typeOf(number);
  if (from == to) return number;
  const bool sameSize = sizeOf(from) == sizeOf(to);
  if (sameSize && isInteger(scalarOf(from)) && isInteger(scalarOf(to))) return convert(number, scalarOf(to));
  if (module_[number].op == Op::Bitcast && typeOf(operand(number, 0)) == to) return operand(number, 0);
  if (sameSize && isLiteral(module_[number].op)) {
    const Value folded = foldComponents(to, [&](uint32_t i) {
      const uint64_t bits =
          fromMemoryBits(scalarOf(to), toMemoryBits(scalarOf(from), constantOf(number, i).value_or(0)));
      // A constant does not keep the payload of a NaN.
      return isFloating(scalarOf(to)) && std::isnan(std::bit_cast<double>(bits)) ? std::nullopt : std::optional(bits);
    });
    if (folded != Value::None) return folded;
  }
  return compute(Op::Bitcast, to, {number});
}

Value Builder::construct(TypeId type, Operands parts) {
  if (parts.size() == 1 && typeOf(parts[0]) == type) return parts[0];
  if (!std::ranges::all_of(parts, [this](Value part) { return isLiteral(module_[part].op); })) {
    const Value whole = regather(type, parts);
    return whole != Value::None ? whole : compute(Op::Construct, type, parts);
  }
  if (std::ranges::all_of(
          parts, [this](Value part) { return module_[part].op != Op::Composite && module_[part].immediate == 0; })) {
    return zero(type);
  }
  if (parts.size() == types()[type].count) return intern(Op::Composite, type, parts, 0);
  ValueList scalars;
  for (const Value part : parts) {
    for (uint32_t i = 0; i < sizeOf(typeOf(part)); ++i) scalars.push(extract(part, i));
  }
  return intern(Op::Composite, type, scalars, 0);
}

// If the parts were all taken from one whole, that or a swizzle of it; else None.
Value Builder::regather(TypeId type, Operands parts) {
  if (module_[parts[0]].op != Op::Extract || parts.size() != types()[type].count) return Value::None;
  const Value whole = operand(parts[0], 0);
  Components components;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Inst& part = module_[parts[i]];
    if (part.op != Op::Extract || operand(parts[i], 0) != whole || (!isVector(type) && part.immediate != i)) {
      return Value::None;
    }
    components.push(uint8_t(part.immediate));
  }
  if (isVector(type) && isVector(typeOf(whole))) return swizzle(whole, components);
  return typeOf(whole) == type ? whole : Value::None;
}

Value Builder::spread(Value value, uint32_t size) {
  if (sizeOf(typeOf(value)) == size) return value;
  const std::array parts{value, value, value, value};
  const TypeId type = vectorType(scalarOf(typeOf(value)), size);
  const Operands each(std::span<const Value>(parts).first(size));
  return isLiteral(module_[value].op) ? construct(type, each) : compute(Op::Construct, type, each);
}

Value Builder::extract(Value whole, uint32_t index) {
  constexpr int kMostSteps = 32;
  for (int steps = 0; !isScalar(typeOf(whole)); ++steps) {
    const Inst& inst = module_[whole];
    const TypeId part = types().part(inst.type, index);
    if (inst.op == Op::Zero) return zero(part);
    if (inst.op == Op::Composite || (inst.op == Op::Construct && !isVector(inst.type))) return operand(whole, index);
    if (inst.op == Op::Insert && inst.immediate == index) return operand(whole, 1);
    if (steps > kMostSteps || (inst.op != Op::Insert && inst.op != Op::Construct && inst.op != Op::Shuffle)) {
      return compute(Op::Extract, part, {whole}, index);
    }
    const auto sources = module_.operandLists[inst.operands];
    size_t source = 0;
    if (inst.op == Op::Shuffle) index = shuffled(inst, index);
    while (inst.op != Op::Insert && index >= sizeOf(typeOf(sources[source]))) {
      index -= sizeOf(typeOf(sources[source++]));
    }
    whole = sources[source];
  }
  return whole;
}

Value Builder::insert(Value whole, Value part, uint32_t index) {
  const Inst inst = module_[whole];
  if (isScalar(inst.type)) return part;
  // Small wholes stay in pieces, so that what is set piece by piece is put together once.
  constexpr uint32_t kMostPieces = 8;
  const uint32_t count = types()[inst.type].count;
  const bool inPieces = isLiteral(inst.op) || (inst.op == Op::Construct && inst.operands.count == count);
  if (!inPieces || count > kMostPieces) return compute(Op::Insert, inst.type, {whole, part}, index);
  ValueList parts;
  for (uint32_t i = 0; i < count; ++i) parts.push(i == index ? part : extract(whole, i));
  return construct(inst.type, parts);
}

Value Builder::swizzle(Value vector, std::span<const uint8_t> components) {
  const Inst inst = module_[vector];
  const auto size = uint32_t(components.size());
  const TypeId type = vectorType(scalarOf(inst.type), size);
  if (size == 1 || isScalar(inst.type)) return spread(extract(vector, components[0]), size);

  uint64_t packed = 0;
  bool inOrder = true;
  for (uint32_t i = 0; i < size; ++i) {
    packed |= uint64_t(components[i]) << (8 * i);
    inOrder = inOrder && components[i] == i;
  }
  if (inOrder && type == inst.type) return vector;
  if (inOrder && inst.op == Op::Construct && typeOf(operand(vector, 0)) == type) return operand(vector, 0);
  if (isLiteral(inst.op) || (inst.op == Op::Construct && inst.operands.count == sizeOf(inst.type))) {
    ValueList parts;
    for (const uint8_t component : components) parts.push(extract(vector, component));
    return construct(type, parts);
  }
  if (inst.op != Op::Shuffle) return compute(Op::Shuffle, type, {vector, vector}, packed);
  packed = 0;
  for (uint32_t i = 0; i < size; ++i) packed |= uint64_t(shuffled(inst, components[i])) << (8 * i);
  return compute(Op::Shuffle, type, {operand(vector, 0), operand(vector, 1)}, packed);
}

Value Builder::leading(Value vector, uint32_t size) {
  static constexpr std::array<uint8_t, 4> kInOrder{0, 1, 2, 3};
  return sizeOf(typeOf(vector)) == size ? vector : swizzle(vector, std::span(kInOrder).first(size));
}

}  // namespace shlc::ir
