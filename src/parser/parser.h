// The door to src/parser.
#pragma once

#include "lexer/token.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc {

// Parses the tokens of `tree` from `first` to their End, and gives the List of their declarations. It goes on after a
// mistake, and throws Abandoned past a limit. No path down the tree is longer than the limit on nesting.
SyntaxId parse(SyntaxTree& tree, TokenId first, Diagnostics& diagnostics);

}  // namespace shlc
