// Proves that a loop ends, so that it needs no counter. The verifier must be able to prove the same.
#pragma once

#include "ir/builder.h"

namespace shlc::ir {

enum class Ending : uint8_t {
  Unknown,
  Eventually,
  Soon,  // After a few passes, whatever the input.
};

// `condition` is tested on every pass, and leaves the loop when it fails. The loop's Phis are closed, and each lists
// its first value before its next. All that was made before `header` is outside the loop.
Ending endingOf(const Builder& b, Value header, Value condition);

}  // namespace shlc::ir
