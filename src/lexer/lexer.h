// Cuts one text into tokens. It knows nothing of macros and reports nothing: what it cannot read is a Stray token.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "lexer/names.h"
#include "lexer/scan.h"
#include "lexer/token.h"
#include "support/source.h"

namespace shlc {

// What a token that starts with a character can be.
enum class CharacterClass : uint8_t {
  Other,
  Letter,
  Single,    // A punctuator that never starts a longer one.
  Operator,  // One that may.
  Blank,
  LineBreak,
};

struct alignas(4) CharacterInfo {
  CharacterClass type;
  TokenKind alone;  // The token that it is by itself.
  bool joins;       // Whether it can change what an Operator before it means.
};

inline constexpr std::array<CharacterInfo, 256> kCharacters = [] {
  std::array<CharacterInfo, 256> table{};
  table.fill({CharacterClass::Other, TokenKind::Stray, false});
  for (size_t c = 'a'; c <= 'z'; ++c) table[c].type = table[c - 'a' + 'A'].type = CharacterClass::Letter;
  table['_'].type = table['$'].type = CharacterClass::Letter;
  table['\n'].type = table['\r'].type = CharacterClass::LineBreak;
  for (const char c : std::string_view(" \t\v\f")) table[uint8_t(c)].type = CharacterClass::Blank;
  for (auto kind = TokenKind::LeftParen; kind <= TokenKind::CaretEqual; kind = TokenKind(uint8_t(kind) + 1)) {
    const std::string_view text = spelling(kind);
    CharacterInfo& first = table[uint8_t(text[0])];
    if (text.size() == 1) {
      first.alone = kind;
      if (first.type == CharacterClass::Other) first.type = CharacterClass::Single;
    } else {
      first.type = CharacterClass::Operator;
      table[uint8_t(text[1])].joins = true;
    }
  }
  for (const char c : std::string_view("0123456789/*\\")) table[uint8_t(c)].joins = true;
  table['#'].type = CharacterClass::Other;  // It may start a directive.
  return table;
}();

class Lexer {
 public:
  Lexer() = default;
  // `text` is padded as a SourceText is, and starts at `loc`.
  Lexer(std::string_view text, SourceLoc loc, Names& names)
      : begin_(text.data()), end_(text.data() + text.size()), cursor_(begin_), loc_(loc), names_(&names) {}

  // After a Directive token, the end of its line reads as End until leaveDirective().
  [[gnu::always_inline]] Token next() {
    const char* at = cursor_;
    CharacterInfo info = kCharacters[uint8_t(*at)];
    if (*at == ' ') info = kCharacters[uint8_t(*++at)];
    if (info.type == CharacterClass::LineBreak && !inDirective_) {
      at = skipIndentation(at);
      info = kCharacters[uint8_t(*at)];
    }
    if (info.type == CharacterClass::Letter) {
      if (const char* end = skipNameCharacters(at); *end != '\\') return name(at, end);
    } else if (info.type == CharacterClass::Single ||
               (info.type == CharacterClass::Operator && !kCharacters[uint8_t(at[1])].joins)) {
      return token(info.alone, at, at + 1, NameId::None, Word::None);
    }
    return nextOfAnyKind();
  }

  // What next() would give.
  Token peek() const { return Lexer(*this).nextOfAnyKind(); }

  bool inDirective() const { return inDirective_; }
  // Skips what is left of the directive, and gives that text.
  std::string_view leaveDirective();
  // Skips lines without making tokens of them, and enters the next directive. Says whether there is one.
  bool skipToDirective();

  bool atEnd() const { return cursor_ == end_; }
  // The start of the next line, when the cursor is at the end of one.
  SourceLoc nextLineLoc() const;
  // The comment that the text ended in, if it did.
  SourceLoc openComment() const { return openComment_; }

 private:
  SourceLoc locOf(const char* at) const { return loc_ + size_t(at - begin_); }

  [[gnu::always_inline]] Token token(TokenKind kind, const char* at, const char* end, NameId text, Word word) {
    const auto flags = at != cursor_ ? Flags(TokenFlag::Spaced) : Flags<TokenFlag>();
    cursor_ = end;
    return {kind, word, flags, text, locOf(at), ExpansionId::None};
  }
  [[gnu::always_inline]] Token name(const char* at, const char* end) {
    const NameId text = names_->internPadded({at, size_t(end - at)});
    const Word word = names_->word(text);
    return token(isReserved(word) ? TokenKind::Keyword : TokenKind::Identifier, at, end, text, word);
  }

  Token nextOfAnyKind();
  Token tokenOf(TokenKind kind, const char* at, const char* end, std::string_view text);
  Token splicedToken(const char* at);
  const char* skipBlanks(const char* at, bool& startsLine);
  const char* skipComment(const char* at);
  const char* skipLine(const char* at);

  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  const char* cursor_ = nullptr;
  SourceLoc loc_ = SourceLoc::None;
  SourceLoc openComment_ = SourceLoc::None;
  Names* names_ = nullptr;
  bool inDirective_ = false;
};

}  // namespace shlc
