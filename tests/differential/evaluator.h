// Runs a generated program by the language's rules, with nothing taken from the compiler.
#pragma once

#include "value.h"

namespace shlc::test::differential {

enum class Bounds : uint8_t { Clamp, Trap };

// What each of the program's buffers holds afterwards. May throw Unspecified.
std::vector<Value> evaluate(Program& program, Bounds bounds);

}  // namespace shlc::test::differential
