// Upper bounds of integers, which let a check be left out. The verifier must be able to find each of them again.
#include <algorithm>
#include <bit>

#include "ir/builder.h"
#include "ir/queries.h"

namespace shlc::ir {
namespace {

constexpr uint32_t kUnbounded = UINT32_MAX;
constexpr uint32_t kMostDepth = 6;
constexpr size_t kMostFacts = 16;

bool isWord(TypeId type) {
  return isScalarOrVector(type) && (scalarOf(type) == Scalar::Int || scalarOf(type) == Scalar::Uint);
}

}  // namespace

Value Builder::withoutCast(Value value) const {
  const bool isCast = module_[value].op == Op::Convert && isWord(typeOf(value)) && isWord(typeOf(operand(value, 0)));
  return isCast ? operand(value, 0) : value;
}

void Builder::assumeAtMost(Value value, uint32_t bound) {
  if (bound < upperBound(value)) facts_.push({withoutCast(value), bound});
}

void Builder::assume(Value condition, bool holds) {
  for (uint32_t depth = 0; depth < kMostDepth && module_[condition].op == (holds ? Op::And : Op::Or); ++depth) {
    const Value last = operand(condition, 1);
    if (module_[last].op != module_[condition].op) assume(last, holds);
    condition = operand(condition, 0);
  }
  Op op = module_[condition].op;
  if (op < Op::Less || op > Op::GreaterEqual || !isWord(typeOf(operand(condition, 0)))) return;

  if (!holds) op = negated(op);
  const bool isMirrored = op >= Op::Greater;
  const Value small = operand(condition, isMirrored ? 1 : 0);
  const uint32_t bound = upperBound(operand(condition, isMirrored ? 0 : 1));
  if (typeOf(small) == kInt && (bound > INT32_MAX || upperBound(small) > INT32_MAX)) return;
  const bool isStrict = op == Op::Less || op == Op::Greater;
  assumeAtMost(small, isStrict && bound != 0 ? bound - 1 : bound);
}

uint32_t Builder::upperBound(Value value, uint32_t component, uint32_t depth) const {
  if (!isWord(typeOf(value))) return kUnbounded;
  if (const auto known = constantOf(value, component)) return uint32_t(*known);
  if (depth > kMostDepth) return kUnbounded;
  value = withoutCast(value);
  for (size_t i = facts_.size(); i > firstFact_ && facts_.size() - i < kMostFacts; --i) {
    if (facts_[i - 1].value == value) return facts_[i - 1].bound;
  }
  return uint32_t(std::min<uint64_t>(boundFromOperands(value, component, depth + 1), kUnbounded));
}

// More than 32 bits means that the value may have wrapped.
uint64_t Builder::boundFromOperands(Value value, uint32_t component, uint32_t depth) const {
  const Inst& inst = module_[value];
  const auto bound = [&](size_t index) -> uint64_t { return upperBound(operand(value, index), component, depth); };
  const auto right = [&] { return constantOf(operand(value, 1), component); };
  const bool isUnsignedWord = scalarOf(inst.type) == Scalar::Uint;
  // A signed operation acts as the unsigned one on what is not negative.
  const auto unlessNegative = [&](uint64_t operand, uint64_t result) {
    return isUnsignedWord || operand <= INT32_MAX ? result : kUnbounded;
  };

  switch (inst.op) {
    case Op::Add: return bound(0) + bound(1);
    case Op::Multiply: return bound(0) * bound(1);
    case Op::And: return std::min(bound(0), bound(1));
    case Op::Or:
    case Op::Xor: return (uint64_t(1) << std::bit_width(bound(0) | bound(1))) - 1;
    case Op::ShiftLeft: return right() ? bound(0) << (right().value_or(0) % 32) : kUnbounded;
    case Op::ShiftRight: {
      const uint64_t whole = bound(0);
      return unlessNegative(whole, whole >> (right().value_or(0) % 32));
    }
    case Op::Divide: return isUnsignedWord ? bound(0) / std::max<uint64_t>(right().value_or(1), 1) : kUnbounded;
    case Op::Remainder: return right() ? right().value_or(0) - 1 : kUnbounded;
    case Op::Min: return isUnsignedWord ? std::min(bound(0), bound(1)) : kUnbounded;
    case Op::OrderedClamp: return isUnsignedWord ? bound(2) : kUnbounded;
    case Op::Select: return std::max(bound(1), bound(2));
    case Op::NonUniform: return bound(0);
    case Op::Extract: return upperBound(operand(value, 0), uint32_t(inst.immediate), depth);
    case Op::Load: return boundOfInput(operand(value, 0), component);
    default: return kUnbounded;
  }
}

uint64_t Builder::boundOfInput(Value address, uint32_t component) const {
  const Global* global = module_[address].op == Op::Global ? globalOf(module_, address) : nullptr;
  if (global == nullptr || groupSize_[0] == 0) return kUnbounded;
  if (global->builtIn == BuiltIn::LocalInvocationId) return groupSize_[component] - 1;
  return global->builtIn == BuiltIn::LocalInvocationIndex ? groupSize_[0] * groupSize_[1] * groupSize_[2] - 1
                                                          : kUnbounded;
}

}  // namespace shlc::ir
