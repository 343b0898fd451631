// The part of validation that looks at one thing at a time: the operands and type of an instruction or a global.
#pragma once

#include "ir/module.h"

namespace shlc::ir {

// Thrown inside the validator only.
struct Breach {
  const char* rule;
};

inline void require(bool holds, const char* rule) {
  if (!holds) throw Breach{rule};
}

// `result` is that of the function that holds the instruction, if one does.
void checkTypes(const Module& module, Value value, TypeId result);
void checkGlobal(const Module& module, const Global& global);

}  // namespace shlc::ir
