#pragma once

#include <cstdint>
#include <string_view>

#include "lexer/names.h"
#include "lexer/words.h"
#include "support/arena.h"
#include "support/flags.h"
#include "support/source.h"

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
  MacroEnd,   // Follows a macro's replacement; `text` is the macro's name.
  Nothing,    // Stands for an empty argument beside ##.
};

// The spelling of a punctuator.
std::string_view spelling(TokenKind kind);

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
