#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

#include "lexer/names.h"
#include "lexer/words.h"
#include "support/arena.h"
#include "support/flags.h"
#include "support/source.h"
#include "support/static_index.h"

namespace shlc {

enum class TokenKind : uint8_t {
  End,
  Identifier,
  Keyword,
  Number,
  Character,
  String,
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Comma,
  Semicolon,
  Colon,
  ColonColon,
  Question,
  Dot,
  Arrow,
  At,
  Hash,
  HashHash,
  Ellipsis,
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  ShiftLeft,
  ShiftRight,
  Amp,
  Pipe,
  Caret,
  EqualEqual,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  AmpAmp,
  PipePipe,
  Bang,
  Tilde,
  PlusPlus,
  MinusMinus,
  Equal,
  // In the order of Plus to Caret.
  PlusEqual,
  MinusEqual,
  StarEqual,
  SlashEqual,
  PercentEqual,
  ShiftLeftEqual,
  ShiftRightEqual,
  AmpEqual,
  PipeEqual,
  CaretEqual,

  // These never leave the preprocessor.
  Stray,      // A character that starts no token, or a quote that is not closed.
  Directive,  // The # that starts a line.
  Parameter,  // In a macro's body; `text` is the parameter's index.
  MacroEnd,   // Follows a macro's replacement; `text` is the macro's id.
  Nothing,    // Stands for an empty argument beside ##.
};

// In the order of TokenKind.
inline constexpr InlineText<3> kPunctuators[] = {
    "(",  ")", "[", "]",  "{",  "}",  ",",  ";",  ":",  "::", "?",  ".",   "->",  "@",  "#",  "##", "...",
    "+",  "-", "*", "/",  "%",  "<<", ">>", "&",  "|",  "^",  "==", "!=",  "<",   "<=", ">",  ">=", "&&",
    "||", "!", "~", "++", "--", "=",  "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="};
static_assert(std::size(kPunctuators) == size_t(TokenKind::CaretEqual) - size_t(TokenKind::LeftParen) + 1);

// The spelling of a punctuator.
constexpr std::string_view spelling(TokenKind kind) {
  const size_t index = size_t(kind) - size_t(TokenKind::LeftParen);
  return index < std::size(kPunctuators) ? kPunctuators[index].view() : std::string_view();
}

// How tightly a binary operator binds, from 1 for `||`. Zero for any other token, assignments and commas included.
constexpr int precedence(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case PipePipe: return 1;
    case AmpAmp: return 2;
    case Pipe: return 3;
    case Caret: return 4;
    case Amp: return 5;
    case EqualEqual:
    case NotEqual: return 6;
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual: return 7;
    case ShiftLeft:
    case ShiftRight: return 8;
    case Plus:
    case Minus: return 9;
    case Star:
    case Slash:
    case Percent: return 10;
    default: return 0;
  }
}

enum class TokenFlag : uint8_t {
  PackRowMajor,  // Under #pragma pack_matrix(row_major).
  PackColumnMajor,
  Spaced,        // White space comes before it.
  Unexpandable,  // Names a macro, but was met inside that macro's own replacement.
};

struct Token {
  TokenKind kind;
  Word word;
  Flags<TokenFlag> flags;
  NameId text;  // None for a punctuator.
  SourceLoc loc;
  ExpansionId expansion;

  bool isName() const { return kind == TokenKind::Identifier || kind == TokenKind::Keyword; }
};
static_assert(sizeof(Token) == 16);

enum class TokenId : uint32_t {};
using Tokens = Arena<TokenId, Token>;

inline std::string_view spelling(const Token& token, const Names& names) {
  return token.text == NameId::None ? spelling(token.kind) : names[token.text];
}

inline SourceRange rangeOf(const Token& token, const Names& names) {
  return {token.loc, token.loc + spelling(token, names).size(), token.loc, token.expansion};
}

}  // namespace shlc
