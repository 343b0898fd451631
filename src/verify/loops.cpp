// A loop's tests are the conditions that hold whenever it repeats. It ends if some Phi must come to fail them.
#include <algorithm>

#include "verify/context.h"

namespace shlc::verify {
namespace {

constexpr size_t kMostTestsOfPhi = 16;

struct Induction {
  Term phi;
  Term next;  // Its value on the back edge.
  Interval first;
};

struct Test {
  Term phi;
  Term condition;
};

class Loop {
 public:
  Loop(Context& context, const Block& header)
      : context_(context), terms_(context.terms), facts_(context.facts), header_(header) {
    findInductions();
    addTests(context.termOf.edgeCondition(*header.latch, header));
    for (const Block* block = header.latch; block != &header; block = block->dominator) {
      addTests(context.termOf.entryCondition(*block));
    }
    std::ranges::stable_sort(tests_, {}, &Test::phi);
  }

  void boundInductions() {
    for (const Induction& each : inductions_) {
      if (testsOf(each.phi).empty()) continue;
      const uint64_t max = allBits(terms_[each.phi].width);
      for (const Interval guess :
           {Interval{0, max}, {0, each.first.high}, {each.first.low, max}, {each.first.low, max / 2}}) {
        if (guess.contains(each.first)) tryInvariant(each, guess);
      }
    }
  }

  bool ends() {
    return neverRepeats_ || facts_.unreachable() || std::ranges::any_of(inductions_, [&](const Induction& each) {
             return !testsOf(each.phi).empty() &&
                    (stepsIntoGap(each) || shrinksToZero(each) || countsInTwoWords(each) || endsSoon(each));
           });
  }

 private:
  void findInductions() {
    for (const Instruction& phi : header_.code.subspan(1)) {
      if (phi.op != spv::OpPhi) break;
      const Shape shape = context_.module.shapeOf(phi.result);
      for (size_t i = 0; i < phi.operands.size() && !shape.floating; i += 2) {
        for (uint32_t lane = 0; lane < shape.lanes && phi[i + 1] == header_.latch->label(); ++lane) {
          inductions_.push_back({context_.termOf(phi.result, lane), context_.termOf(phi[i], lane),
                                 entryRange(context_, header_, phi, lane)});
        }
      }
    }
  }

  void addTests(Term condition) {
    if (condition == Term::None) return;
    for (const Term conjunct : terms_.conjuncts(condition)) {
      neverRepeats_ = neverRepeats_ || facts_.proves(terms_.negation(conjunct));
      if (terms_[conjunct].op != Op::And) fileTest(conjunct, conjunct, 6);
    }
  }

  // Files a test under each Phi that it seems to be about. This only chooses what to try, so it may err.
  void fileTest(Term condition, Term part, int depth) {
    const Node node = terms_[part];
    if (node.op == Op::Phi) tests_.push_back({part, condition});
    if (depth == 0 || node.a == Term::None) return;
    fileTest(condition, node.a, depth - 1);
    fileTest(condition, node.b, depth - 1);
  }

  SmallVector<Term> testsOf(Term phi) const {
    SmallVector<Term> found;
    const std::span filed(std::ranges::lower_bound(tests_, phi, {}, &Test::phi),
                          std::ranges::upper_bound(tests_, phi, {}, &Test::phi));
    // The last tests in a loop hold its counter, and the first its condition.
    for (size_t i = 0; i < std::min(filed.size(), kMostTestsOfPhi); ++i) {
      found.push(filed[i % 2 == 0 ? i / 2 : filed.size() - 1 - i / 2].condition);
    }
    return found;
  }

  // The next value of a Phi that is now within `now`, or nothing if the loop cannot repeat then.
  std::optional<Interval> nextAfter(const Induction& induction, Interval now) {
    const Facts::Mark before = facts_.mark();
    facts_.narrow(induction.phi, now);
    for (const Term test : testsOf(induction.phi)) facts_.assume(test);
    const auto next = facts_.unreachable() ? std::nullopt : std::optional(facts_.range(induction.next));
    facts_.undoTo(before);
    return next;
  }

  // By induction on the passes: if the guess holds for the next value whenever it holds for this one, it always does.
  void tryInvariant(const Induction& induction, Interval guess) {
    const Interval next = nextAfter(induction, guess).value_or(induction.first);
    if (guess.contains(next)) facts_.narrow(induction.phi, next.hull(induction.first));
  }

  // A Phi that steps by a constant, wrapping, comes to one of any n neighbouring values, where n is the step's lowest
  // set bit. This gives n, or zero for any other Phi.
  uint64_t spacingOf(const Induction& induction) const {
    if (terms_.withoutOffset(induction.next) != induction.phi) return 0;
    uint64_t step = 0;
    for (Term sum = induction.next; sum != induction.phi; sum = terms_[sum].a) step += terms_[terms_[sum].b].number;
    return step & (0 - step) & allBits(terms_[induction.phi].width);
  }

  // Whether so many neighbouring values fail a test that the Phi cannot always jump over them.
  bool stepsIntoGap(const Induction& induction) {
    const uint64_t spacing = spacingOf(induction);
    if (spacing == 0) return false;
    const uint64_t max = allBits(terms_[induction.phi].width);
    const auto moves = [&](Term term) { return terms_.withoutOffset(term) == induction.phi; };
    const auto isFixed = [&](Term term) { return terms_[term].newest < header_.code.front().word; };
    return std::ranges::any_of(testsOf(induction.phi), [&](Term condition) {
      const bool holds = terms_[condition].op != Op::Not;
      const Node test = terms_[holds ? condition : terms_[condition].a];
      if (test.op == Op::Equal && !holds) {
        return spacing == 1 && ((moves(test.a) && isFixed(test.b)) || (moves(test.b) && isFixed(test.a)));
      }
      if (test.op != Op::Less) return false;
      const auto [lower, upper] = holds ? std::pair(test.a, test.b) : std::pair(test.b, test.a);
      const uint64_t gapPastBound = spacing - uint64_t(holds);  // The bound itself fails a strict test.
      return (moves(lower) && max - facts_.range(upper).high >= gapPastBound) ||
             (moves(upper) && facts_.range(lower).low >= gapPastBound);
    });
  }

  // Whether the Phi is divided, or has zeros shifted in, until it rests at zero, which fails a test.
  bool shrinksToZero(const Induction& induction) {
    const Node next = terms_[induction.next];
    const uint64_t by = terms_.bitsOf(next.b).value_or(1);
    const uint64_t sign = signBit(next.width);
    if (next.a != induction.phi || by < 2 || nextAfter(induction, {0, 0})) return false;
    switch (next.op) {
      case Op::Divide: return true;
      case Op::SignedDivide: return by < sign;
      case Op::SignedShift: return !nextAfter(induction, {sign, allBits(next.width)});
      case Op::Multiply: return by % 2 == 0;
      default: return false;
    }
  }

  bool endsSoon(const Induction& induction) {
    constexpr int kMostPasses = 80;
    std::optional<Interval> value = induction.first;
    for (int pass = 0; pass < kMostPasses && value; ++pass) value = nextAfter(induction, *value);
    return !value;
  }

  // If `high` moves by one just when a Phi with an odd step has one value, the pair goes through all its states. It is
  // enough that one of them fails a test; this tries the first in which `high` has all its bits set.
  bool countsInTwoWords(const Induction& high) {
    const Node next = terms_[high.next];
    if (next.op != Op::Add || next.a != high.phi) return false;
    const Node carry = terms_[next.b];
    const Node test = terms_[carry.a];
    if (carry.op != Op::Select || terms_.bitsOf(carry.b) != 1 || terms_.bitsOf(carry.c) != 0) return false;
    if (test.op != Op::Equal || !terms_.bitsOf(test.b)) return false;
    const auto low = std::ranges::lower_bound(inductions_, terms_.withoutOffset(test.a), {}, &Induction::phi);
    if (low == inductions_.end() || low->phi != terms_.withoutOffset(test.a) || spacingOf(*low) != 1) return false;

    const Facts::Mark before = facts_.mark();
    facts_.narrow(low->phi, {0, 0});
    const bool fails = !nextAfter(high, Interval::of(allBits(next.width)));
    facts_.undoTo(before);
    return fails;
  }

  Context& context_;
  Terms& terms_;
  Facts& facts_;
  const Block& header_;
  std::vector<Induction> inductions_;  // In order of term.
  std::vector<Test> tests_;
  bool neverRepeats_ = false;
};

}  // namespace

Interval entryRange(Context& context, const Block& block, const Instruction& phi, uint32_t lane) {
  std::optional<Interval> all;
  for (size_t i = 0; i < phi.operands.size(); i += 2) {
    const Block& from = context.flow[phi[i + 1]];
    if (!from.isReached() || &from == block.latch) continue;
    const Interval one = context.facts.range(context.termOf(phi[i], lane));
    all = one.hull(all.value_or(one));
  }
  return all.value_or(Interval{0, UINT64_MAX});
}

void enterLoop(Context& context, const Block& header) {
  Loop loop(context, header);
  loop.boundInductions();
  header.code[header.code.size() > 1 ? header.code.size() - 2 : 0].require(loop.ends(),
                                                                           "starts a loop that may never end");
}

}  // namespace shlc::verify
