// What is known at one point of a function: an interval for each term. Knowledge only grows, until it is undone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "verify/terms.h"

namespace shlc::verify {

// Unsigned, with both ends included. A condition that holds is {1, 1}.
struct Interval {
  uint64_t low;
  uint64_t high;

  static Interval of(uint64_t value) { return {value, value}; }
  bool isPoint() const { return low == high; }
  bool contains(Interval other) const { return low <= other.low && other.high <= high; }
  Interval hull(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

// Each public call does a bounded amount of work, and knows less rather than do more.
class Facts {
 public:
  struct Mark {
    size_t changes;
    bool unreachable;
  };

  explicit Facts(Terms& terms) : terms_(terms) {}

  Mark mark() const { return {changes_.size(), unreachable_}; }
  void undoTo(Mark mark);

  // Takes a condition to hold. None says nothing.
  void assume(Term condition);
  void narrow(Term term, Interval bounds);
  // Records what follows from the term's operands here, for use far from them.
  void learn(Term term);

  // Whether the assumptions contradict each other.
  bool unreachable() const { return unreachable_; }
  Interval range(Term term);
  bool proves(Term condition);
  // Proves the condition goal(value), if need be for each term that `value` selects.
  template <class Goal>
  bool provesOf(Term value, const Goal& goal, int splits = kMostSplits) {
    const Term whole = goal(value);
    const Node node = terms_[value];
    if (node.op != Op::Select || splits == 0) return proves(whole);
    const auto provesCase = [&](Term condition, Term chosen) {
      const Mark before = mark();
      assume(condition);
      const bool proved = provesOf(chosen, goal, splits - 1);
      undoTo(before);
      return proved;
    };
    return (provesCase(node.a, node.b) && provesCase(terms_.negation(node.a), node.c)) || proves(whole);
  }

 private:
  static constexpr int kMostSplits = 4;

  struct Change {
    Term term;
    Interval before;
  };

  Interval& known(Term term);
  Interval evaluate(Term term, int depth);
  Interval compute(const Node& node, int depth);
  Interval computeSelect(const Node& node, int depth);
  void assume(Term condition, int depth);
  void refine(Term term, Interval bounds, int depth);

  Terms& terms_;
  std::vector<Interval> known_;  // By term.
  std::vector<Change> changes_;
  bool unreachable_ = false;
  int fuel_ = 0;
};

}  // namespace shlc::verify
