// The operations that SPIR-V leaves undefined for some operands, in the forms that give every operand a result. A check
// is left out only for a constant, or where the builder's ranges prove it needless. All take scalars or vectors.
#pragma once

#include <cstdint>

#include "ir/builder.h"

namespace shlc::ir {

// Any integer scalar as a uint. A negative or wider one stays too large for every array.
Value toIndex(Builder& b, Value integer);
Value isBelow(Builder& b, Value index, uint32_t count);
Value clampIndex(Builder& b, Value index, uint32_t count);

// `op` is Divide or Remainder. By zero, an integer result has all bits set.
Value divide(Builder& b, Op op, Value dividend, Value divisor);
// The count is masked to the width.
Value shift(Builder& b, Op op, Value value, Value count);
// Between any scalars. A float truncates and saturates, and NaN becomes 0.
Value convertScalars(Builder& b, Value value, Scalar to);
// Gives `low` if the bounds are crossed, and ignores a NaN.
Value clamp(Builder& b, Value value, Value low, Value high);
Value smoothStep(Builder& b, Value from, Value to, Value value);

}  // namespace shlc::ir
