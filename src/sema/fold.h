// Arithmetic on constants, with the results that the same operations have at run time. The checker and the IR
// builder both fold through here. scalar.h says how a constant is held.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "sema/intrinsics.h"
#include "sema/scalar.h"

namespace shlc {

constexpr uint64_t floatConstant(double value) { return std::bit_cast<uint64_t>(value); }

// `b` is ignored by a unary operation. Gives nothing for an operation that is left to the device.
std::optional<uint64_t> fold(Intrinsic operation, Scalar scalar, uint64_t a, uint64_t b);

uint64_t convertConstant(Scalar from, Scalar to, uint64_t constant);

}  // namespace shlc
