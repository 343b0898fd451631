// Checks the rules in module.h, before or after the sweep. A breach is a fault in the compiler, never in the shader.
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"
#include "lexer/names.h"

namespace shlc::ir {

// Describes the first breach, if there is one.
std::optional<std::string> validate(const Module& module, const Names& names);

}  // namespace shlc::ir
