// The IR as text, for people and golden tests. Values and blocks are numbered as they appear in their function, and
// only what the code uses is listed, so a change shows only where it happens.
#pragma once

#include <string>

#include "ir/module.h"
#include "lexer/names.h"

namespace shlc::ir {

std::string print(const Module& module, const Names& names);

// One instruction of a function, as print() would show it.
std::string printInstruction(const Module& module, const Names& names, FunctionId function, Value value);

}  // namespace shlc::ir
