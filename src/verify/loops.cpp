// A loop's tests are the conditions that hold whenever it repeats. It ends if some Phi must come to fail them.
#include <algorithm>

#include "verify/context.h"

namespace shlc::verify {
namespace {

constexpr size_t kMostTestsOfPhi = 8;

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
    for (const Block* block = header.latch; block != &header; block = block->dominator)
      addTests(context.termOf.entryCondition(*block));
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
    return facts_.unreachable() || std::ranges::any_of(inductions_, [&](const Induction& each) {
             return !testsOf(each.phi).empty() &&
                    (stepsIntoGap(each) || scalesMonotonically(each) || countsInTwoWords(each));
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

  void assumeTests(Term phi) {
    for (const Term test : testsOf(phi)) facts_.assume(test);
  }

  // By induction on the passes: if the guess holds for the next value whenever it holds for this one, it always does.
  void tryInvariant(const Induction& induction, Interval guess) {
    const Facts::Mark before = facts_.mark();
    facts_.narrow(induction.phi, guess);
    assumeTests(induction.phi);
    const Interval next = facts_.unreachable() ? induction.first : facts_.range(induction.next);
    facts_.undoTo(before);
    if (guess.contains(next)) facts_.narrow(induction.phi, next.hull(induction.first));
  }

  // How far from `phi` its next value may be, always the same way round. {0, 0} if that is not known.
  Interval stepOf(const Induction& induction) {
    const uint64_t max = allBits(terms_[induction.phi].width);
    const Node next = terms_[induction.next];
    Interval step{0, 0};
    if (terms_.withoutOffset(induction.next) == induction.phi) {
      for (Term sum = induction.next; sum != induction.phi; sum = terms_[sum].a)
        step.low += terms_[terms_[sum].b].number;
      step.high = step.low &= max;
    } else if ((next.op == Op::Add || next.op == Op::Subtract) && next.a == induction.phi) {
      step = facts_.range(next.b);
    } else if (next.op == Op::Add && next.b == induction.phi) {
      step = facts_.range(next.a);
    }
    if (step.low == 0) return {0, 0};
    return step.low > max / 2 ? Interval{max - step.high + 1, max - step.low + 1} : step;
  }

  // An odd step reaches every value.
  static bool isOdd(Interval step) { return step.isPoint() && step.low % 2 == 1; }

  // A value that goes round its type in steps of at most n cannot jump over n neighbours that all fail a test.
  bool stepsIntoGap(const Induction& induction) {
    const Interval step = stepOf(induction);
    if (step.low == 0) return false;
    const uint64_t max = allBits(terms_[induction.phi].width);
    const auto moves = [&](Term term) {
      return terms_.withoutOffset(term) == induction.phi || terms_.withoutOffset(term) == induction.next;
    };
    const auto isFixed = [&](Term term) { return terms_[term].newest < header_.code.front().word; };
    return std::ranges::any_of(testsOf(induction.phi), [&](Term condition) {
      const bool holds = terms_[condition].op != Op::Not;
      const Node test = terms_[holds ? condition : terms_[condition].a];
      if (test.op == Op::Equal && !holds)
        return isOdd(step) && ((moves(test.a) && isFixed(test.b)) || (moves(test.b) && isFixed(test.a)));
      if (test.op != Op::Less) return false;
      const auto [lower, upper] = holds ? std::pair(test.a, test.b) : std::pair(test.b, test.a);
      const uint64_t gapPastBound = step.high - uint64_t(holds);  // The bound itself fails a strict test.
      return (moves(lower) && max - facts_.range(upper).high >= gapPastBound) ||
             (moves(upper) && facts_.range(lower).low >= gapPastBound);
    });
  }

  // A positive value that is divided, or multiplied without wrapping, never comes back.
  bool scalesMonotonically(const Induction& induction) {
    const Node next = terms_[induction.next];
    if (next.a != induction.phi) return false;
    const Facts::Mark before = facts_.mark();
    assumeTests(induction.phi);
    const Interval value = facts_.range(induction.phi);
    const Interval factor = facts_.range(next.b);
    // Zero cannot repeat the loop, though a signed test for it may leave no trace in an unsigned interval.
    facts_.undoTo(before);
    facts_.narrow(induction.phi, {0, 0});
    assumeTests(induction.phi);
    const bool stopsAtZero = facts_.unreachable();
    facts_.undoTo(before);

    const uint64_t max = allBits(next.width);
    if (!stopsAtZero || factor.low < 2) return false;
    switch (next.op) {
      case Op::Divide: return true;
      case Op::SignedDivide: return factor.high <= max / 2;
      case Op::SignedShift: return value.high <= max / 2;
      case Op::Multiply: return value.high <= max / factor.high || (factor.isPoint() && factor.low % 2 == 0);
      default: return false;
    }
  }

  // If `high` moves by one just when a Phi with an odd step has one value, the pair goes through all its states. It is
  // enough that one of them fails a test.
  bool countsInTwoWords(const Induction& high) {
    const Node next = terms_[high.next];
    if ((next.op != Op::Add && next.op != Op::Subtract) || next.a != high.phi) return false;
    const Node carry = terms_[next.b];
    const Node test = terms_[carry.a];
    if (carry.op != Op::Select || terms_.bitsOf(carry.b) != 1 || terms_.bitsOf(carry.c) != 0) return false;
    if (test.op != Op::Equal || !terms_.bitsOf(test.b)) return false;
    const auto low = std::ranges::lower_bound(inductions_, terms_.withoutOffset(test.a), {}, &Induction::phi);
    if (low == inductions_.end() || low->phi != terms_.withoutOffset(test.a) || !isOdd(stepOf(*low))) return false;

    const auto failsAt = [&](uint64_t highBits, uint64_t lowBits) {
      const Facts::Mark before = facts_.mark();
      facts_.assume(terms_.withConstant(Op::Equal, high.phi, highBits));
      facts_.assume(terms_.withConstant(Op::Equal, low->phi, lowBits));
      assumeTests(high.phi);
      const bool fails = facts_.unreachable();
      facts_.undoTo(before);
      return fails;
    };
    return failsAt(0, 0) || failsAt(0, 1) || failsAt(UINT64_MAX, UINT64_MAX) || failsAt(UINT64_MAX, UINT64_MAX - 1);
  }

  Context& context_;
  Terms& terms_;
  Facts& facts_;
  const Block& header_;
  std::vector<Induction> inductions_;  // In order of term.
  std::vector<Test> tests_;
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
