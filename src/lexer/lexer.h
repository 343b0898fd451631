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
enum class CharacterClass : uint8_t { Other, Letter, Punctuator, Blank, LineBreak };

struct alignas(8) CharacterInfo {
  CharacterClass type;
  TokenKind alone;  // The token that it is by itself.
  bool leads;       // Whether it can start a longer punctuator.
  bool joins;       // Whether it can change the meaning of one that leads.
  bool mayBeBlank;  // Whether it can start white space, a comment or a line splice.
};

inline constexpr std::array<CharacterInfo, 256> kCharacters = [] {
  std::array<CharacterInfo, 256> table{};
  table.fill({CharacterClass::Other, TokenKind::Stray});  // GCC 12 would lose a default member initializer here.
  for (size_t c = 'a'; c <= 'z'; ++c) table[c].type = table[c - 'a' + 'A'].type = CharacterClass::Letter;
  table['_'].type = table['$'].type = CharacterClass::Letter;
  table['\n'].type = table['\r'].type = CharacterClass::LineBreak;
  for (const char c : std::string_view(" \t\v\f")) table[uint8_t(c)].type = CharacterClass::Blank;
  for (auto kind = TokenKind::LeftParen; kind <= TokenKind::CaretEqual; kind = TokenKind(uint8_t(kind) + 1)) {
    const std::string_view text = spelling(kind);
    CharacterInfo& first = table[uint8_t(text[0])];
    if (text.size() == 1) {
      first.type = CharacterClass::Punctuator;
      first.alone = kind;
    } else {
      first.leads = table[uint8_t(text[1])].joins = true;
    }
  }
  for (const char c : std::string_view("0123456789\\")) table[uint8_t(c)].joins = true;
  for (const char c : std::string_view(" \t\v\f\n\r/\\")) table[uint8_t(c)].mayBeBlank = true;
  table['#'].type = CharacterClass::Other;  // It may start a directive.
  return table;
}();

inline const CharacterInfo& infoOf(char c) { return kCharacters[uint8_t(c)]; }

class Lexer {
 public:
  Lexer() = default;
  // `text` is padded as a SourceText is, and starts at `loc`.
  Lexer(std::string_view text, SourceLoc loc, Names& names);

  // After a Directive token, the end of its line reads as End until leaveDirective().
  [[gnu::always_inline]] Token next() {
    const char* at = cursor_;
    const CharacterInfo* info = &infoOf(*at);
    if (*at == ' ') info = &infoOf(*++at);
    if (info->mayBeBlank) {
      if (info->type == CharacterClass::LineBreak && !inDirective_) at = skipLineBreaks(at);
      if (infoOf(*at).mayBeBlank) at = skipBlanks(at);
      info = &infoOf(*at);
    }
    if (info->type == CharacterClass::Letter) {
      const char* end = skipNameCharacters(at);
      if (*end != '\\') return spelled(TokenKind::Identifier, at, end, {at, size_t(end - at)});
    } else if (info->type == CharacterClass::Punctuator && !(infoOf(at[1]).joins && info->leads)) {
      return plain(info->alone, at, at + 1);
    }
    return readAnyKind(at);
  }
  // The same, as a call, for code that is seldom run.
  Token nextOutOfLine();
  Token peek() const { return Lexer(*this).nextOutOfLine(); }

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

  // These make the token that runs from `at` to `end`, and move past it.
  [[gnu::always_inline]] Token plain(TokenKind kind, const char* at, const char* end, NameId text = NameId::None,
                                     Word word = Word::None) {
    const auto flags = at != cursor_ ? Flags(TokenFlag::Spaced) : Flags<TokenFlag>();
    cursor_ = end;
    return {kind, word, flags, text, locOf(at), ExpansionId::None};
  }
  [[gnu::always_inline]] Token spelled(TokenKind kind, const char* at, const char* end, std::string_view text) {
    const NameId name = names_->internPadded(text);
    const Word word = names_->word(name);
    return plain(isReserved(word) ? TokenKind::Keyword : kind, at, end, name, word);
  }

  [[gnu::always_inline]] const char* skipLineBreaks(const char* at) {
    lineBreak_ = at;
    return skipAny<' ', '\t', '\n', '\r'>(at);
  }

  Token readAnyKind(const char* at);
  Token readSpliced(const char* at);
  Token tokenOf(TokenKind kind, const char* at, const char* end, std::string_view text);
  const char* skipBlanks(const char* at);
  const char* skipComment(const char* at);
  const char* skipLine(const char* at);

  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  const char* cursor_ = nullptr;
  const char* lineBreak_ = nullptr;  // The latest that was skipped as white space, or the start of the text.
  SourceLoc loc_ = SourceLoc::None;
  SourceLoc openComment_ = SourceLoc::None;
  Names* names_ = nullptr;
  bool inDirective_ = false;
};

}  // namespace shlc
