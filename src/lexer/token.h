#pragma once

#include <cstdint>
#include <string_view>

#include "lexer/names.h"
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
};

// The spelling of a punctuator.
std::string_view spelling(TokenKind kind);

// The words that the parser knows. A reserved one is a Keyword token, and any other an Identifier.
enum class Word : uint8_t { None };

enum class TokenFlag : uint8_t {
  PackRowMajor,  // Under #pragma pack_matrix(row_major).
  PackColumnMajor,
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

}  // namespace shlc
