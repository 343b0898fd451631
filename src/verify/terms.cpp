#include "verify/terms.h"

#include <algorithm>
#include <utility>

namespace shlc::verify {

std::optional<uint64_t> Terms::bitsOf(Term term) const {
  return nodes_[term].op == Op::Constant ? std::optional(nodes_[term].number) : std::nullopt;
}

Term Terms::withoutOffset(Term term) const {
  constexpr int kMostAdditions = 4;
  for (int i = 0; i < kMostAdditions && nodes_[term].op == Op::Add && bitsOf(nodes_[term].b); ++i) {
    term = nodes_[term].a;
  }
  return term;
}

SmallVector<Term> Terms::conjuncts(Term condition) const {
  constexpr size_t kMost = 48;
  SmallVector<Term> found = {condition};
  for (size_t i = 0; i < found.size() && found.size() < kMost; ++i) {
    const Node& node = nodes_[found[i]];
    if (node.op == Op::And) found.append({{node.a, node.b}});
  }
  return found;
}

Term Terms::make(Node node) {
  const uint64_t hash =
      mix(mix(mix(pairKey(node.op, node.width) << 16, pairKey(node.a, node.b)), uint64_t(node.c)), node.number);
  const Term* known = index_.find(hash, [&](Term term) {
    const Node& other = nodes_[term];
    return other.op == node.op && other.width == node.width && other.a == node.a && other.b == node.b &&
           other.c == node.c && other.number == node.number;
  });
  if (known) return *known;
  node.newest = std::max({nodes_[node.a].newest, nodes_[node.b].newest, nodes_[node.c].newest});
  const Term term = nodes_.add(node);
  index_.insert(hash, term);
  return term;
}

Term Terms::binary(Op op, Term a, Term b) {
  const bool commutes = op == Op::Add || op == Op::Multiply || op == Op::Equal || (op >= Op::And && op <= Op::Max);
  if (commutes && !bitsOf(b) && (bitsOf(a) || b < a)) std::swap(a, b);
  if (op == Op::And && a == b) return a;
  const Node left = nodes_[a];
  if (const auto right = bitsOf(b)) {
    if (op == Op::Equal && left.op == Op::Constant) return constant(1, uint64_t(left.number == *right));
    if (op == Op::And && left.width == 1) return *right != 0 ? a : b;
    if (op == Op::Subtract) return withConstant(Op::Add, a, 0 - *right);
    if (op == Op::Add && left.op == Op::Constant) return constant(left.width, left.number + *right);
    if (op == Op::Add && left.op == Op::Add && bitsOf(left.b) == ((0 - *right) & allBits(left.width))) return left.a;
  }
  return make({op, op == Op::Less || op == Op::Equal ? uint8_t(1) : left.width, a, b});
}

Term Terms::power(uint8_t width, Term exponent) {
  const auto bits = bitsOf(exponent);
  return bits && *bits < width ? constant(width, uint64_t(1) << *bits) : make({Op::Power, width, exponent});
}

Term Terms::negation(Term condition) {
  return nodes_[condition].op == Op::Not ? nodes_[condition].a : make({Op::Not, 1, condition});
}

Term Terms::select(Term condition, Term then, Term otherwise) {
  if (then == otherwise) return then;
  const uint8_t width = nodes_[then].width;
  if (width == 1) {
    if (bitsOf(otherwise) == 0 || otherwise == condition) return binary(Op::And, condition, then);
    if (then == condition) return either(condition, otherwise);
    if (bitsOf(otherwise) == 1) return either(negation(condition), then);
    if (bitsOf(then)) return select(negation(condition), otherwise, then);
  }
  return make({Op::Select, width, condition, then, otherwise});
}

}  // namespace shlc::verify
