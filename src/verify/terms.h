// A term names one scalar, pointer or handle as a function of others. Terms are stored once, so two values with one
// term are equal wherever both are in scope. Integers are bit patterns, compared as unsigned; a bool has one bit.
#pragma once

#include <cstdint>
#include <optional>

#include "support/arena.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace shlc::verify {

enum class Term : uint32_t { None };

// Beside each operation: its operands a, b and c, then # and its number.
enum class Op : uint8_t {
  Unknown,   // The latest value that an instruction gave.
  Phi,       // The same, for a Phi of a loop's header.
  Constant,  // # bits

  // On a and b.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  SignedDivide,
  SignedShift,  // Right, by the count whose Power is b.
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  Equal,

  Not,           // bool
  Power,         // exponent: two to that power
  Resize,        // integer: cut, or extended with zeros
  SignedResize,  // integer: cut, or extended with its sign
  Select,        // condition, then, else
  FloatClamp,    // float, low, high: never NaN
  FloatWiden,    // float

  Variable,  // # id. A pointer.
  Element,   // pointer, index, Variable: a pointer
  Written,   // Variable: whether all of it has been stored
  Handle,    // pointer: the image or sampler there

  // Each of these is at least one, and has a clear sign bit.
  Length,   // pointer to a block: of its run-time array
  Size,     // image, level # axis
  Levels,   // image
  Samples,  // image
  SubgroupSize,

  LocalIndex,
  LocalId,  // # axis
};

struct Node {
  Op op = Op::Unknown;
  uint8_t width = 64;
  Term a = Term::None;
  Term b = Term::None;
  Term c = Term::None;
  uint64_t number = 0;
  uint32_t newest = 0;  // Where the last instruction starts whose Unknown or Phi this depends on.
};

constexpr uint64_t allBits(uint32_t width) { return ~uint64_t(0) >> (64 - width); }
constexpr uint64_t signBit(uint32_t width) { return uint64_t(1) << (width - 1); }

class Terms {
 public:
  Terms() { nodes_.add({}); }

  // A copy, since making a term may move the storage.
  Node operator[](Term term) const { return nodes_[term]; }
  uint32_t size() const { return nodes_.size(); }
  std::optional<uint64_t> bitsOf(Term term) const;
  // The x of x + constant + ..., or the term itself. It looks through only a few additions.
  Term withoutOffset(Term term) const;
  Term variableOf(Term pointer) const { return nodes_[pointer].op == Op::Element ? nodes_[pointer].c : pointer; }
  // Conditions that `condition` implies: up to a few dozen parts of a conjunction.
  SmallVector<Term> conjuncts(Term condition) const;

  // A new term, unequal to every other.
  Term fresh(Op op, uint8_t width, uint32_t word) { return nodes_.add({.op = op, .width = width, .newest = word}); }
  Term make(Node node);
  Term constant(uint8_t width, uint64_t bits) {
    return make({.op = Op::Constant, .width = width, .number = bits & allBits(width)});
  }
  Term binary(Op op, Term a, Term b);
  Term withConstant(Op op, Term a, uint64_t b) { return binary(op, a, constant(nodes_[a].width, b)); }
  // Maps signed order to unsigned order, and back.
  Term flipSign(Term term) { return withConstant(Op::Add, term, signBit(nodes_[term].width)); }
  Term power(uint8_t width, Term exponent);
  Term negation(Term condition);
  Term either(Term a, Term b) { return negation(binary(Op::And, negation(a), negation(b))); }
  Term select(Term condition, Term then, Term otherwise);
  Term written(Term variable) { return make({Op::Written, 1, variable}); }

 private:
  Arena<Term, Node> nodes_;
  HashIndex<Term> index_;
};

}  // namespace shlc::verify
