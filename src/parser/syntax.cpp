#include "parser/syntax.h"

#include <algorithm>

#include "support/static_index.h"

namespace shlc {
namespace {

using Base = NumericName::Base;

struct BaseName {
  InlineText<11> name;
  Base base;
};

constexpr BaseName kBaseNames[] = {
    {"bool", Base::Bool},
    {"int", Base::Int},
    {"int32_t", Base::Int},
    {"uint", Base::Uint},
    {"uint32_t", Base::Uint},
    {"dword", Base::Uint},
    {"float", Base::Float},
    {"float32_t", Base::Float},
    {"half", Base::Half},
    {"double", Base::Double},
    {"float64_t", Base::Double},
    {"int16_t", Base::Int16},
    {"uint16_t", Base::Uint16},
    {"float16_t", Base::Float16},
    {"int64_t", Base::Int64},
    {"uint64_t", Base::Uint64},
    {"min16float", Base::Min16Float},
    {"min10float", Base::Min16Float},
    {"min16int", Base::Min16Int},
    {"min12int", Base::Min16Int},
    {"min16uint", Base::Min16Uint},
};

// Takes a digit from 1 to 4 off the end of `name`, or gives zero.
uint8_t takeDimension(std::string_view& name) {
  if (name.empty() || name.back() < '1' || name.back() > '4') return 0;
  const auto dimension = uint8_t(name.back() - '0');
  name.remove_suffix(1);
  return dimension;
}

TokenId firstToken(const SyntaxTree& tree, SyntaxId id) {
  using enum SyntaxKind;
  for (;; id = tree.child(id, 0)) {
    const Syntax& node = tree[id];
    switch (node.kind) {
      case Qualified:
        if (tree.child(id, 0) == SyntaxId::None) return TokenId(indexOf(node.token) - 1);
        break;
      case Applied:
      case ArrayType:
      case PointerType:
      case ArrayRefType:
      case Postfix:
      case Binary:
      case Assign:
      case Conditional:
      case Call:
      case Member:
      case Arrow:
      case Index: break;
      default: return node.token;
    }
  }
}

TokenId lastToken(const SyntaxTree& tree, SyntaxId id) {
  using enum SyntaxKind;
  for (TokenId last{}; id != SyntaxId::None;) {
    const Syntax& node = tree[id];
    last = std::max(last, node.token);
    SyntaxId next = SyntaxId::None;
    switch (node.kind) {
      case ArrayType: next = tree.child(id, 0); break;  // The element's brackets come later.
      case List:
      case ModifiedType:
      case Prefix:
      case Binary:
      case Assign:
      case Conditional:
      case Cast:
      case SizeOf:
      case Braces:
      case Attribute:
      case Register:
      case PackOffset:
        for (const SyntaxId child : tree.children(id)) next = child == SyntaxId::None ? next : child;
        break;
      default: break;
    }
    if (next == SyntaxId::None) return last;
    id = next;
  }
  return {};
}

// The token that a diagnostic points at: an operator, a name or the start.
TokenId caretToken(const SyntaxTree& tree, SyntaxId id) {
  using enum SyntaxKind;
  while (true) {
    switch (tree[id].kind) {
      case Applied:
      case ArrayType:
      case PointerType:
      case ArrayRefType:
      case Call:
      case Index: id = tree.child(id, 0); break;
      default: return tree[id].token;
    }
  }
}

// Parentheses leave no node, and a closing brace has none. This takes in those that the tokens leave unmatched.
void balance(const Tokens& tokens, const Token*& first, const Token*& last) {
  using enum TokenKind;
  constexpr std::ptrdiff_t kMostTokens = 256;
  if (last - first > kMostTokens || last->kind == End) return;
  int open = 0;
  int unopened = 0;
  for (const Token* token = first; token <= last; ++token) {
    if (token->kind == LeftParen || token->kind == LeftBrace) ++open;
    if (token->kind == RightParen || token->kind == RightBrace) open > 0 ? --open : ++unopened;
  }
  for (; unopened > 0 && first != &*tokens.begin() && first[-1].kind == LeftParen; --unopened) --first;
  for (; open > 0 && (last[1].kind == RightParen || last[1].kind == RightBrace); --open) ++last;
}

}  // namespace

std::optional<NumericName> readNumericName(std::string_view name) {
  if (name == "int8_t4_packed" || name == "uint8_t4_packed") return NumericName{Base::Uint};
  const uint8_t columns = takeDimension(name);
  uint8_t rows = 0;
  if (columns != 0 && name.ends_with('x')) {
    name.remove_suffix(1);
    rows = takeDimension(name);
    if (rows == 0) return std::nullopt;
  }
  const BaseName* row = StaticIndex<kBaseNames>::find(name);
  return row ? std::optional(NumericName{row->base, rows, columns}) : std::nullopt;
}

SourceRange SyntaxTree::range(SyntaxId id) const {
  if (id == SyntaxId::None) return {};
  const Token* first = &tokens[firstToken(*this, id)];
  const Token* last = &tokens[lastToken(*this, id)];
  if (first == last) return rangeOf(*first, names);
  balance(tokens, first, last);
  return sources.join(rangeOf(*first, names), rangeOf(tokens[caretToken(*this, id)], names), rangeOf(*last, names));
}

void SyntaxTree::clear() {
  sources.clear();
  names.clear();
  tokens.clear();
  nodes.assign(1, {SyntaxKind::List, 0, 0, {}, {}, {}});
  lists.clear();
  nameUses.clear();
}

}  // namespace shlc
