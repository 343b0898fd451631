// A call and the functions that it might mean, while overloads are resolved.
#pragma once

#include <cstdint>
#include <span>

#include "sema/declarations.h"
#include "support/small_vector.h"

namespace shlc::sema {

// A call that is looking for its function.
struct CallSite {
  SyntaxId at;
  Key key;
  std::span<const NodeId> arguments;
  TypeId generics = TypeId::None;  // The list written between angle brackets.
  TypeId result = TypeId::None;    // What a cast must give.
  Range<LocalId> writes = {};      // In Program::writes: the locals that the arguments assign to.
  bool argumentsAct = false;       // They may write to something else too.
};

enum class Rejection : uint8_t {
  None,
  Arity,
  GenericArguments,
  Undeduced,
  Conformance,
  Signature,
  Argument,
  Deduced,
  Result
};

struct Candidate {
  FunctionId declared = FunctionId::None;
  TypeId owner = TypeId::None;  // The struct of a method.
  TypeId given = TypeId::None;  // The list of leading generic arguments that the struct or protocol fixes.
  uint32_t distance = 0;        // How many scopes out it was found.

  FunctionId function = FunctionId::None;  // With its generic parameters bound, if it fits.
  uint64_t cost = 0;
  Rejection rejection = Rejection::None;
  uint32_t position = 0;          // Of the argument or generic parameter at fault.
  TypeId culprit = TypeId::None;  // The parameter's type, or the type that does not conform.
  bool contends = false;          // No candidate that fits is more specific.

  bool fits() const { return rejection == Rejection::None; }
  void reject(Rejection why, size_t where = 0, TypeId what = TypeId::None) {
    rejection = why;
    position = uint32_t(where);
    culprit = what;
  }
};
using Candidates = SmallVector<Candidate, 2>;

struct Choice {
  const Candidate* best = nullptr;
  bool ambiguous = false;
  explicit operator bool() const { return best != nullptr && !ambiguous; }
};

// What converting an argument costs. Any sum of one rank stays below the next.
enum Cost : uint64_t {
  kExact = 0,
  kLiteralFit = 1,  // Needs no conversion, but is not the type that the literal prefers.
  kSpread = uint64_t(1) << 10,
  kPromotion = uint64_t(1) << 20,
  kNarrowing = uint64_t(1) << 30,
  kChangeOfClass = uint64_t(1) << 40,
  kTruncation = uint64_t(1) << 50,
  kSameLayout = uint64_t(1) << 54,
  kImpossible = uint64_t(1) << 63,
};

}  // namespace shlc::sema
