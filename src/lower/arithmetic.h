// The operators and the intrinsics that take values and give values.
#pragma once

#include <array>

#include "lower/machine.h"

namespace shlc::lower {

// The arguments have been converted as the intrinsic's signature says. Those that are `out` are left out.
struct Operation {
  Intrinsic intrinsic;
  TypeId result;
  uint32_t count = 0;
  std::array<Value, 3> arguments = {};
  std::array<TypeId, 3> types = {sema::kUint};  // With no arguments, it has the shape of a scalar.

  sema::Numeric shape(size_t argument) const { return sema::numericOf(types[argument]); }
};

// The result, if any, and then the value for each `out` argument.
using Results = std::array<Value, 2>;

Results apply(Machine& m, const Operation& operation);
// Under -fstrict-float, turns denormals into zeros.
Value flushed(Machine& m, Value value, TypeId type);

// For the files that implement this. The first two work on each component of scalars or vectors.
Results applyToComponents(Machine& m, Intrinsic intrinsic, ir::Operands arguments, TypeId resultType);
Value applyAcrossLanes(Machine& m, Intrinsic intrinsic, ir::Operands arguments);
Value matchingLanes(Machine& m, Value value);
Value applyToWholes(Machine& m, const Operation& operation);

}  // namespace shlc::lower
