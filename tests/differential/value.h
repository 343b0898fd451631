// The evaluator's values, and what the built-in operations make of them.
#pragma once

#include "program.h"

namespace shlc::test::differential {

// Thrown where the language or the device allows more than one answer, as when a float would be rounded.
struct Unspecified {};

struct Value {
  const Type* type = nullptr;
  uint64_t bits = 0;  // Of a scalar; for a reference, how many values it reaches, so that null is false.
  std::vector<Value> parts;
  Value* target = nullptr;
  bool isWholeBuffer = false;  // An index past its end gives null rather than the last element.
};

Value zero(const Type* type);
// Wraps an integer to its type.
Value scalar(const Type* type, uint64_t bits);
// The scalars and references inside, in order.
std::vector<Value*> leaves(Value& whole);
// The same as a buffer holds them, with matrices by column.
std::vector<Value*> leavesInMemory(Value& whole);
// Writes over a value without moving its parts, which pointers may point to.
void overwrite(Value& old, const Value& fresh);

Value convert(const Value& value, const Type* type);
// An operator or intrinsic, by its name in the source.
Value operate(std::string_view operation, const Type* result, const std::vector<Value>& operands);

}  // namespace shlc::test::differential
