#include "ir/termination.h"

#include <algorithm>

#include "ir/queries.h"
#include "sema/fold.h"

namespace shlc::ir {
namespace {

constexpr uint32_t kMostConjuncts = 4;
constexpr uint32_t kFewPasses = 64;

class Prover {
 public:
  Prover(const Builder& b, Value header) : b_(b), header_(header) {}

  Ending prove(Value condition, uint32_t depth) {
    const Op op = b_[condition].op;
    if (b_.isFalse(condition)) return Ending::Soon;
    if (op == Op::And && depth < kMostConjuncts) {
      return std::max(prove(b_.operand(condition, 0), depth + 1), prove(b_.operand(condition, 1), depth + 1));
    }
    if (op < Op::NotEqual || op > Op::GreaterEqual) return Ending::Unknown;
    const Value left = b_.operand(condition, 0);
    const Value right = b_.operand(condition, 1);
    if (!isInteger(scalarOf(b_.typeOf(left)))) return Ending::Unknown;
    return std::max(proveTest(op, left, right), proveTest(mirrored(op), right, left));
  }

 private:
  // A Phi that becomes `phi op amount` on each pass.
  struct Induction {
    Value first;
    Op op;
    Scalar scalar;
    uint64_t amount;
  };

  // The tested value is the Phi, or what it is about to become.
  std::optional<Induction> inductionOf(Value tested) const {
    tested = b_.withoutCast(tested);
    const bool isNext = b_[tested].op <= Op::ShiftRight;
    const Value phi = isNext ? b_.operand(tested, 0) : tested;
    if (b_[phi].op != Op::Phi || phi < header_ || b_[phi].operands.count != 4 || b_.operand(phi, 1) > header_) {
      return std::nullopt;
    }
    const Value next = b_.operand(phi, 2);
    const Op op = b_[next].op;
    if (op < Op::Add || op > Op::ShiftRight || b_.operand(next, 0) != phi || (isNext && next != tested)) {
      return std::nullopt;
    }
    const auto amount = b_.constantOf(b_.operand(next, 1));
    if (!amount) return std::nullopt;
    return Induction{isNext ? Value::None : b_.operand(phi, 0), op, scalarOf(b_.typeOf(phi)), *amount};
  }

  Ending proveTest(Op test, Value tested, Value limit) const {
    const auto induction = inductionOf(tested);
    // Any other limit may move, since the test fails at one end of the range regardless.
    const bool mayBeMissed = test == Op::NotEqual && limit > header_ && !isOutsideFunctions(b_[limit].op);
    if (!induction || mayBeMissed) return Ending::Unknown;
    const Scalar scalar = scalarOf(b_.typeOf(limit));
    if (endsSoon(*induction, test, scalar, limit)) return Ending::Soon;

    bool ends = false;
    if (induction->op == Op::Add || induction->op == Op::Subtract) {
      ends = meetsLimit(*induction, test, scalar, limit);
    } else if (induction->op == Op::ShiftRight || induction->op == Op::Divide) {
      // It comes to rest at zero.
      const auto bits = b_.constantOf(limit);
      ends = isUnsigned(induction->scalar) && induction->amount > (induction->op == Op::Divide ? 1 : 0) && bits &&
             fold(Intrinsic(test), scalar, 0, *bits) == 0;
    }
    return ends ? Ending::Eventually : Ending::Unknown;
  }

  bool endsSoon(const Induction& induction, Op test, Scalar scalar, Value limit) const {
    auto value = induction.first == Value::None ? std::nullopt : b_.constantOf(induction.first);
    const auto bits = b_.constantOf(limit);
    for (uint32_t pass = 0; value && bits && pass <= kFewPasses; ++pass) {
      if (fold(Intrinsic(test), scalar, convertConstant(induction.scalar, scalar, *value), *bits) == 0) return true;
      value = fold(Intrinsic(induction.op), induction.scalar, *value, induction.amount);
    }
    return false;
  }

  // Steps that wrap visit one value in each stretch as long as the step's lowest set bit. So the loop ends if the test
  // fails on a whole stretch.
  bool meetsLimit(const Induction& induction, Op test, Scalar scalar, Value limit) const {
    const uint64_t stretch = induction.amount & (0 - induction.amount);
    const bool failsAtLimit = test != Op::LessEqual && test != Op::GreaterEqual;
    if (stretch == 1 && failsAtLimit) return true;
    const auto bits = b_.constantOf(limit);
    if (stretch == 0 || test == Op::NotEqual || !bits) return false;
    const uint64_t beyond = test <= Op::LessEqual ? largest(scalar) - *bits : *bits - smallest(scalar);
    return beyond >= stretch - (failsAtLimit ? 1 : 0);
  }

  const Builder& b_;
  Value header_;
};

}  // namespace

Ending endingOf(const Builder& b, Value header, Value condition) { return Prover(b, header).prove(condition, 0); }

}  // namespace shlc::ir
