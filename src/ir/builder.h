// Builds the IR. It folds constants, simplifies, reuses equal values and tracks ranges as it goes, so that a sweep of
// dead code is the only clean-up. checks.h has the operations that must be made safe first.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace shlc::ir {

using ValueList = SmallVector<Value>;

// A list of values as an argument. It must not lie in the module, which may move as it grows.
struct Operands : std::span<const Value> {
  // NOLINTBEGIN(google-explicit-constructor)
  Operands() = default;
  Operands(std::initializer_list<Value> values) : span(std::data(values), values.size()) {}
  Operands(std::span<const Value> values) : span(values) {}
  Operands(const ValueList& values) : span(values.data(), values.size()) {}
  // NOLINTEND(google-explicit-constructor)
};

class Builder {
 public:
  Builder(Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics);

  Module& module() const { return module_; }
  Types& types() const { return module_.types; }
  const Inst& operator[](Value value) const { return module_[value]; }
  TypeId typeOf(Value value) const { return module_.typeOf(value); }
  Value operand(Value value, size_t index) const { return module_.operand(value, index); }

  // The source of the instructions that follow.
  SyntaxId origin() const { return origin_; }
  void setOrigin(SyntaxId origin) { origin_ = origin; }
  // Ends the compile if `amount` is past the limit.
  void enforce(const Limit& limit, uint64_t amount) const {
    if (amount > limit.most) exceed(limit);
  }

  // Constants. A vector has the same one in each component.
  Value constant(TypeId type, uint64_t bits);
  Value number(TypeId type, double value);
  Value uint(uint32_t value);
  Value boolean(bool value) const { return value ? true_ : false_; }
  Value zero(TypeId type);
  Value global(const Global& global);
  Value specConstant(SpecConstant declared, Value fallback);
  bool isTrue(Value value) const { return value == true_; }
  bool isFalse(Value value) const { return value == false_; }
  // The constant in every component of a scalar or vector, or in the one given.
  std::optional<uint64_t> constantOf(Value value) const;
  std::optional<uint64_t> constantOf(Value value, uint32_t component) const;

  // Values without effects (simplify.cpp). Where one operand is a vector, a scalar beside it spreads.
  Value unary(Op op, Value operand);
  Value binary(Op op, Value left, Value right);
  Value binary(Op op, Value left, uint64_t right) { return binary(op, left, constant(typeOf(left), right)); }
  Value both(Value left, Value right) {
    return isTrue(left) ? right : isTrue(right) ? left : binary(Op::And, left, right);
  }
  Value all(Value bools) { return isScalar(typeOf(bools)) ? bools : compute(Op::All, kBool, {bools}); }
  Value any(Value bools) { return isScalar(typeOf(bools)) ? bools : compute(Op::Any, kBool, {bools}); }
  Value select(Value condition, Value then, Value otherwise);  // Of any type.
  Value orZero(Value condition, Value value) {
    return isTrue(condition) ? value : select(condition, value, zero(typeOf(value)));
  }
  Value convert(Value number, Scalar to);  // A float must be in the range of the integer that it becomes.
  Value bitcast(Value number, TypeId to);
  Value construct(TypeId type, Operands parts);
  Value spread(Value value, uint32_t size);
  Value extract(Value whole, uint32_t index);  // A scalar is its own only part, here and below.
  Value insert(Value whole, Value part, uint32_t index);
  Value swizzle(Value vector, std::span<const uint8_t> components);
  Value leading(Value vector, uint32_t size);
  // Any other. An equal value that is at hand stands for it.
  Value compute(Op op, TypeId type, Operands operands, uint64_t immediate = 0);

  // The same, for one whose operands belong to no function. It is computed once, where the function starts.
  Value computeAtStart(Op op, TypeId type, Value operand);

  // An instruction that is never merged with another.
  Value emit(Op op, TypeId type, Operands operands, uint64_t immediate = 0);
  Value local(Value initial);
  Value address(TypeId type, Operands variableAndIndices);
  Value load(Value address);
  void store(Value address, Value value) { emit(Op::Store, TypeId::Void, {address, value}); }
  void barrier(Flags<BarrierFlag> flags) { emit(Op::Barrier, TypeId::Void, {}, flags.bits()); }
  Value flagged(Value value, InstFlag flag);

  // What dominates a stretch of code: the values that it may reuse, and the ranges known to hold in it.
  struct Scope {
    uint32_t outer;
    uint32_t facts;
  };
  Scope openScope();
  void closeScope(Scope scope);

  // Ranges (ranges.cpp): of 32-bit integers, read as unsigned.
  uint32_t upperBound(Value value) const { return upperBound(value, 0, 0); }
  void assumeAtMost(Value value, uint32_t bound);
  void assume(Value condition, bool holds);
  // The operand of a conversion between int and uint; any other value itself.
  Value withoutCast(Value value) const;

  // One function may be built in the middle of another.
  struct Suspended {
    uint32_t firstInst, firstHoisted, firstScope, firstFact;
    Value block;
    std::array<uint32_t, 3> groupSize;
    Scope scope;
  };
  Suspended beginFunction(std::array<uint32_t, 3> groupSize = {});
  void endFunction(FunctionId function, const Suspended& outer);

  // Blocks. Between a terminator and the next Label, nothing may be built.
  bool isReachable() const { return block_ != Value::None; }
  Value block() const { return block_; }
  Value newLabel() { return create(Op::Label, TypeId::Void, {}, 0); }
  void begin(Value label);
  void end(Op terminator, Operands operands, Hint hint = Hint::None);
  void leave(Value result) { end(Op::Return, result == Value::None ? Operands() : std::span<const Value>(&result, 1)); }
  // A loop's Phis are made before their operands are known, and may be added to a header that has ended.
  uint32_t position() const { return uint32_t(order_.size()); }
  Value openPhi(TypeId type, uint32_t position);
  void closePhi(Value phi, Operands incoming) { module_.insts[phi].operands = module_.operandLists.add(incoming); }

  // Runs `body`, which gives a value of `type` or None, if the condition holds. Otherwise the result is zero.
  template <class Body>
  Value when(Value condition, TypeId type, const Body& body) {
    if (isTrue(condition)) return body();
    const Value otherwise = type == TypeId::Void ? Value::None : zero(type);
    if (isFalse(condition)) return otherwise;
    const Detour detour = openDetour(condition);
    return closeDetour(detour, body(), otherwise);
  }
  template <class Body>
  void when(Value condition, const Body& body) {
    when(condition, TypeId::Void, [&] {
      body();
      return Value::None;
    });
  }
  // Runs `body` on each index from `first`, in steps, that is less than `count`.
  template <class Body>
  void forEach(Value first, Value count, uint32_t step, const Body& body) {
    const Counting loop = openCounting(first, count);
    body(loop.index);
    closeCounting(loop, step);
  }

 private:
  struct Detour {
    Value header, merge;
    Scope scope;
  };
  struct Counting {
    Value first, index, entry, header, continuing, merge;
    Scope scope;
  };
  struct Known {
    Value value;
    uint32_t scope;
    uint32_t hash;
  };
  struct Fact {
    Value value;
    uint32_t bound;
  };

  static constexpr size_t kFirstKnown = 256;

  [[noreturn]] void exceed(const Limit& limit) const;
  Value create(Op op, TypeId type, Operands operands, uint64_t immediate);
  Value intern(Op op, TypeId type, Operands operands, uint64_t immediate);
  bool matches(Value value, Op op, TypeId type, Operands operands, uint64_t immediate) const;
  void rebuildKnown();
  bool isConstantMemory(Value address) const;
  Detour openDetour(Value condition);
  Value closeDetour(const Detour& detour, Value then, Value otherwise);
  Counting openCounting(Value first, Value count);
  void closeCounting(const Counting& loop, uint32_t step);

  template <class Fold>
  Value foldComponents(TypeId type, const Fold& fold);
  Value identity(Op op, Value left, Value right) const;
  Value spreadScalar(Value vector) const;
  Value regather(TypeId type, Operands parts);

  uint32_t upperBound(Value value, uint32_t component, uint32_t depth) const;
  uint64_t boundFromOperands(Value value, uint32_t component, uint32_t depth) const;
  uint64_t boundOfInput(Value address, uint32_t component) const;

  Module& module_;
  const SyntaxTree& syntax_;
  Diagnostics& diagnostics_;
  const Limit instructionLimit_;
  SyntaxId origin_ = SyntaxId::None;

  HashIndex<Value> constants_;
  uint64_t lookups_ = 0;
  std::array<Value, 16> smallUints_{};
  Value false_, true_;

  SmallVector<Value, 256> order_;  // The instructions of each unfinished function, innermost last.
  uint32_t firstInst_ = 0;
  ValueList hoisted_;
  uint32_t firstHoisted_ = 0;
  Value block_ = Value::None;
  std::array<uint32_t, 3> groupSize_ = {};  // Zero outside a compute entry point.

  SmallVector<Known, kFirstKnown> known_;  // Open-addressed. A value whose scope has closed gives up its slot.
  size_t knownCount_ = 0;
  SmallVector<bool, 64> scopeIsOpen_{false};
  uint32_t scope_ = 0;
  uint32_t firstScope_ = 0;
  SmallVector<Fact> facts_;
  uint32_t firstFact_ = 0;  // What a caller knows of a specialization constant may not hold at other calls.
};

}  // namespace shlc::ir
