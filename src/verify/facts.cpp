#include "verify/facts.h"

#include <bit>

namespace shlc::verify {
namespace {

// How far below a term, and at how many terms in all, one call looks.
constexpr int kShallow = 2;
constexpr int kDeep = 12;
constexpr int kFuel = 1000;

constexpr Interval kFalse{0, 0};
constexpr Interval kTrue{1, 1};

// The interval between two results that wrapped or did not.
Interval unlessSplit(uint64_t low, bool lowWrapped, uint64_t high, bool highWrapped, uint64_t max) {
  return lowWrapped == highWrapped ? Interval{low & max, high & max} : Interval{0, max};
}

Interval subtract(Interval a, Interval b, uint64_t max) {
  return unlessSplit(a.low - b.high, a.low < b.high, a.high - b.low, a.high < b.low, max);
}

// The result before it is cut to `width`. What is undefined gives zero.
uint64_t computeExactly(Op op, uint64_t a, uint64_t b, uint8_t width) {
  const auto extended = [&](uint64_t bits) { return int64_t(bits << (64 - width)) >> (64 - width); };
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return b == 0 ? 0 : a / b;
    case Op::Remainder: return b == 0 ? 0 : a % b;
    case Op::SignedDivide:
      return extended(b) == 0 ? 0 : extended(b) == -1 ? 0 - a : uint64_t(extended(a) / extended(b));
    case Op::SignedShift: return b == 0 ? 0 : uint64_t(extended(a) >> std::countr_zero(b));
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Less: return uint64_t(a < b);
    default: return uint64_t(a == b);
  }
}

Interval computeBinary(Op op, Interval a, Interval b, uint8_t width) {
  const uint64_t max = allBits(width);
  if (a.isPoint() && b.isPoint()) return Interval::of(computeExactly(op, a.low, b.low, width) & max);
  const Interval any{0, max};
  const uint64_t usedBits = allBits(uint32_t(std::bit_width(a.high | b.high | 1)));
  switch (op) {
    case Op::Add: return unlessSplit(a.low + b.low, a.low > max - b.low, a.high + b.high, a.high > max - b.high, max);
    case Op::Subtract: return subtract(a, b, max);
    case Op::Multiply: return b.high == 0 || a.high <= max / b.high ? Interval{a.low * b.low, a.high * b.high} : any;
    case Op::SignedDivide: return b.high <= max / 2 ? computeBinary(Op::SignedShift, a, b, width) : any;
    case Op::SignedShift: return a.high <= max / 2 ? computeBinary(Op::Divide, a, b, width) : any;
    case Op::Divide: return b.low != 0 ? Interval{a.low / b.high, a.high / b.low} : Interval{0, a.high};
    case Op::Remainder: return {0, std::min(a.high, b.high - 1)};
    case Op::And: return {0, std::min(a.high, b.high)};
    case Op::Or: return {std::max(a.low, b.low), usedBits};
    case Op::Xor: return {0, usedBits};
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Less: return a.high < b.low ? kTrue : a.low >= b.high ? kFalse : any;
    default: return a.high < b.low || b.high < a.low ? kFalse : any;
  }
}

}  // namespace

Interval& Facts::known(Term term) {
  while (known_.size() <= indexOf(term)) {
    const Node node = terms_[Term(known_.size())];
    if (node.op == Op::Constant) {
      known_.push_back(Interval::of(node.number));
    } else if (node.op >= Op::Length && node.op <= Op::SubgroupSize) {
      known_.push_back({1, INT32_MAX});
    } else {
      known_.push_back({0, allBits(node.width)});
    }
  }
  return known_[indexOf(term)];
}

void Facts::undoTo(Mark mark) {
  for (; changes_.size() > mark.changes; changes_.pop_back()) known(changes_.back().term) = changes_.back().before;
  unreachable_ = mark.unreachable;
}

void Facts::narrow(Term term, Interval bounds) {
  Interval& current = known(term);
  const Interval both{std::max(current.low, bounds.low), std::min(current.high, bounds.high)};
  if (both.low > both.high) {
    unreachable_ = true;
  } else if (!both.contains(current)) {
    changes_.push_back({term, current});
    current = both;
  }
}

void Facts::learn(Term term) {
  fuel_ = kFuel;
  narrow(term, evaluate(term, kShallow));
}

Interval Facts::range(Term term) {
  fuel_ = kFuel;
  return evaluate(term, kDeep);
}

bool Facts::proves(Term condition) {
  fuel_ = kFuel;
  return unreachable_ || evaluate(condition, kShallow).low == 1 || range(condition).low == 1;
}

void Facts::assume(Term condition) {
  fuel_ = kFuel;
  if (condition != Term::None) assume(condition, 2 * kShallow);
}

Interval Facts::evaluate(Term term, int depth) {
  const Interval before = known(term);
  if (before.isPoint() || depth <= 0 || --fuel_ < 0) return before;
  const Interval computed = compute(terms_[term], depth - 1);
  const Interval both{std::max(before.low, computed.low), std::min(before.high, computed.high)};
  return both.low <= both.high ? both : before;
}

Interval Facts::compute(const Node& node, int depth) {
  const Interval any{0, allBits(node.width)};
  if (node.op == Op::Select) return computeSelect(node, depth);
  if (node.op < Op::Add || node.op > Op::SignedResize) return any;
  const Interval a = evaluate(node.a, depth);
  switch (node.op) {
    case Op::Not: return a.isPoint() ? (a.low == 0 ? kTrue : kFalse) : any;
    case Op::Power: return a.high < node.width ? Interval{uint64_t(1) << a.low, uint64_t(1) << a.high} : any;
    case Op::Resize: return any.contains(a) ? a : any;
    case Op::SignedResize: return any.contains(a) && a.high < signBit(terms_[node.a].width) ? a : any;
    default: return computeBinary(node.op, a, evaluate(node.b, depth), node.width);
  }
}

Interval Facts::computeSelect(const Node& node, int depth) {
  const auto rangeIf = [&](Term condition, Term chosen) {
    const Mark before = mark();
    assume(condition, std::min(depth, 1));
    const auto result = unreachable_ ? std::nullopt : std::optional(evaluate(chosen, depth));
    undoTo(before);
    return result;
  };
  const auto then = rangeIf(node.a, node.b);
  const auto otherwise = rangeIf(terms_.negation(node.a), node.c);
  if (then && otherwise) return then->hull(*otherwise);
  return then.value_or(otherwise.value_or(Interval{0, allBits(node.width)}));
}

void Facts::assume(Term condition, int depth) {
  for (const Term conjunct : terms_.conjuncts(condition)) {
    const bool holds = terms_[conjunct].op != Op::Not;
    const Term test = holds ? conjunct : terms_[conjunct].a;
    const Node node = terms_[test];
    refine(test, holds ? kTrue : kFalse, holds && node.op == Op::And ? 0 : depth);
    if (unreachable_ || (node.op != Op::Less && node.op != Op::Equal)) continue;

    const Interval a = evaluate(node.a, depth);
    const Interval b = evaluate(node.b, depth);
    if (node.op == Op::Less && holds) {
      // If either end wraps, it says nothing.
      refine(node.a, {a.low, std::min(a.high, b.high - 1)}, 0);
      refine(node.b, {std::max(b.low, a.low + 1), b.high}, 0);
    } else if (node.op == Op::Less) {
      refine(node.a, {std::max(a.low, b.low), a.high}, 0);
      refine(node.b, {b.low, std::min(b.high, a.high)}, 0);
    } else if (holds) {
      refine(node.a, b, 0);
      refine(node.b, a, 0);
    } else if (b.isPoint() && !a.isPoint()) {
      refine(node.a, {a.low + uint64_t(a.low == b.low), a.high - uint64_t(a.high == b.low)}, 0);
    }
  }
}

// Bounds on x + constant are bounds on x too, which is how a signed comparison reaches its operands.
void Facts::refine(Term term, Interval bounds, int depth) {
  narrow(term, evaluate(term, depth));
  narrow(term, bounds);
  for (const Term base = terms_.withoutOffset(term); term != base; term = terms_[term].a) {
    const Node sum = terms_[term];
    const Interval offset = known(sum.b);
    narrow(sum.a, subtract(known(term), offset, allBits(sum.width)));
  }
}

}  // namespace shlc::verify
