#include "lexer/lexer.h"

#include <algorithm>
#include <string>

namespace shlc {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool is(CharacterClass type, char c) { return infoOf(c).type == type; }
size_t lineBreakSize(const char* at) { return at[0] == '\r' && at[1] == '\n' ? 2 : 1; }

// The size of the line splice here, or zero. As in Clang, blanks may follow the backslash.
[[gnu::always_inline]] inline size_t spliceSize(const char* at) {
  if (*at != '\\') return 0;
  const char* end = at + 1;
  while (is(CharacterClass::Blank, *end)) ++end;
  return is(CharacterClass::LineBreak, *end) ? size_t(end - at) + lineBreakSize(end) : 0;
}

const char* skipSplices(const char* at) {
  while (const size_t size = spliceSize(at)) at += size;
  return at;
}

// The functions that make one of these stop at a line splice.
struct Lexeme {
  TokenKind kind;
  const char* end;
};

// A C preprocessing number, except that it ends before a swizzle: `0.xxx` and `1.0.rg` are three tokens each.
Lexeme scanNumber(const char* at) {
  const char exponent = at[0] == '0' && (at[1] | 0x20) == 'x' ? 'p' : 'e';
  for (bool hasDot = false;; ++at) {
    at = skipNameCharacters(at);
    if (*at == '.') {
      if (hasDot || at[1] == 'x' || at[1] == 'r') break;
      hasDot = true;
      if (at[1] == '#' && std::string_view(at, 5) == ".#INF") at += 4;
    } else if ((*at != '+' && *at != '-') || (at[-1] | 0x20) != exponent) {
      break;
    }
  }
  return {TokenKind::Number, at};
}

// One that is not closed takes the rest of its line.
Lexeme scanQuoted(const char* at) {
  using enum TokenKind;
  const char quote = *at;
  while (true) {
    at = findAny<'"', '\'', '\\', '\n', '\r'>(at + 1);
    if (*at == quote) return {quote == '"' ? String : Character, at + 1};
    if (*at == '\\' && spliceSize(at) == 0) ++at;
    if (*at == '\0' || is(CharacterClass::LineBreak, *at) || spliceSize(at) != 0) return {Stray, at};
  }
}

// The punctuator that `kind` and `c` make together, or End.
TokenKind extend(TokenKind kind, char c) {
  using enum TokenKind;
  if (c == '=' && kind >= Plus && kind <= Caret) return TokenKind(int(kind) - int(Plus) + int(PlusEqual));
  switch (kind) {
    case Colon: return c == ':' ? ColonColon : End;
    case Hash: return c == '#' ? HashHash : End;
    case Plus: return c == '+' ? PlusPlus : End;
    case Minus: return c == '-' ? MinusMinus : c == '>' ? Arrow : End;
    case Amp: return c == '&' ? AmpAmp : End;
    case Pipe: return c == '|' ? PipePipe : End;
    case Less: return c == '<' ? ShiftLeft : c == '=' ? LessEqual : End;
    case Greater: return c == '>' ? ShiftRight : c == '=' ? GreaterEqual : End;
    case Equal: return c == '=' ? EqualEqual : End;
    case Bang: return c == '=' ? NotEqual : End;
    default: return End;
  }
}

[[gnu::always_inline]] inline Lexeme scan(const char* at) {
  using enum TokenKind;
  if (isDigit(at[0]) || (at[0] == '.' && isDigit(at[1]))) return scanNumber(at);
  if (is(CharacterClass::Letter, *at)) return {Identifier, skipNameCharacters(at)};
  if (*at == '"' || *at == '\'') return scanQuoted(at);
  if (at[0] == '.' && at[1] == '.' && at[2] == '.') return {Ellipsis, at + 3};
  if (uint8_t(*at) >= 0x80) return {Stray, findFirst<false>(at, [](auto c) { return c < 0; })};
  TokenKind kind = infoOf(*at++).alone;
  for (; extend(kind, *at) != End; ++at) kind = extend(kind, *at);
  return {kind, at};
}

// Whether the text after a line splice may belong to the lexeme.
bool mayGoOn(const Lexeme& lexeme) {
  using enum TokenKind;
  if (*lexeme.end == '\\') return lexeme.kind != String && lexeme.kind != Character;
  return lexeme.kind == Dot && lexeme.end[1] == '\\';
}

}  // namespace

Lexer::Lexer(std::string_view text, SourceLoc loc, Names& names)
    : begin_(text.data()),
      end_(begin_ + text.size()),
      cursor_(skipSplices(begin_)),
      lineBreak_(cursor_),
      loc_(loc),
      names_(&names) {}

Token Lexer::nextOutOfLine() { return readAnyKind(skipBlanks(cursor_)); }

Token Lexer::readAnyKind(const char* at) {
  if (at == end_ || is(CharacterClass::LineBreak, *at)) return plain(TokenKind::End, at, at);
  const Lexeme lexeme = scan(at);
  if (mayGoOn(lexeme)) return readSpliced(at);
  return tokenOf(lexeme.kind, at, lexeme.end, {at, size_t(lexeme.end - at)});
}

// Scans a copy of the text without its splices, which grows until it holds the whole token.
[[gnu::noinline]] Token Lexer::readSpliced(const char* at) {
  constexpr size_t kLookahead = 8;
  std::string copy;
  for (size_t wanted = 2 * kLookahead;; wanted *= 4) {
    copy.clear();
    for (const char* c = at; c != end_ && copy.size() < wanted; c = skipSplices(c + 1)) copy += *c;
    copy.append(SourceText::kPadding, '\0');
    const auto [kind, copyEnd] = scan(copy.data());
    const auto size = size_t(copyEnd - copy.data());
    if (size + kLookahead > wanted) continue;
    const char* last = at;
    for (size_t i = 1; i < size; ++i) last = skipSplices(last + 1);
    return tokenOf(kind, at, last + 1, {copy.data(), size});
  }
}

[[gnu::always_inline]] inline Token Lexer::tokenOf(TokenKind kind, const char* at, const char* end,
                                                   std::string_view text) {
  using enum TokenKind;
  if (kind < LeftParen || kind == Stray) return spelled(kind, at, end, text);
  if (kind != Hash || lineBreak_ < cursor_) return plain(kind, at, end);
  inDirective_ = true;
  return plain(Directive, at, end);
}

// Skips white space, splices and comments, but not the end of a directive.
const char* Lexer::skipBlanks(const char* at) {
  while (infoOf(*at).mayBeBlank) {
    if (is(CharacterClass::LineBreak, *at)) {
      if (inDirective_) break;
      at = skipLineBreaks(at);
    } else if (is(CharacterClass::Blank, *at)) {
      at = skipAny<' ', '\t'>(at + 1);
    } else {
      const char* after = *at == '/' ? skipComment(at) : at + spliceSize(at);
      if (after == at) break;
      if (*at == '\\' && at == cursor_) cursor_ = after;  // A splice is not a space: `#define F\` may go on with `(x)`.
      at = after;
    }
  }
  return at;
}

// Gives `at` if the slash there starts no comment.
[[gnu::always_inline]] inline const char* Lexer::skipComment(const char* at) {
  const char* c = skipSplices(at + 1);
  if (*c == '/') {
    while (true) {
      c = findAny<'\n', '\r', '\\'>(c);
      if (c == end_ || is(CharacterClass::LineBreak, *c)) return c;
      c += std::max<size_t>(spliceSize(c), 1);
    }
  }
  if (*c != '*') return at;
  for (c = findAny<'*'>(c + 1); c != end_; c = findAny<'*'>(c + 1)) {
    if (const char* after = skipSplices(c + 1); *c == '*' && *after == '/') return after + 1;
  }
  openComment_ = locOf(at);
  return end_;
}

const char* Lexer::skipLine(const char* at) {
  char quote = '\0';
  while (true) {
    at = findAny<'\n', '\r', '\\', '/', '"', '\''>(at);
    if (at == end_ || is(CharacterClass::LineBreak, *at)) return at;
    const char* after = at + 1;
    if (const size_t splice = spliceSize(at)) {
      after = at + splice;
    } else if (quote == '\0') {
      if (*at == '/') after = std::max(after, skipComment(at));
      if (*at == '"' || *at == '\'') quote = *at;
    } else if (*at == quote) {
      quote = '\0';
    } else if (*at == '\\' && (*after == quote || *after == '\\') && spliceSize(after) == 0) {
      ++after;
    }
    at = after;
  }
}

std::string_view Lexer::leaveDirective() {
  const char* rest = cursor_;
  if (!is(CharacterClass::LineBreak, *cursor_)) cursor_ = skipLine(cursor_);
  inDirective_ = false;
  return {rest, size_t(cursor_ - rest)};
}

bool Lexer::skipToDirective() {
  while (true) {
    const char* first = skipBlanks(cursor_);
    inDirective_ = *first == '#';
    if (inDirective_ || first == end_) {
      cursor_ = inDirective_ ? first + 1 : first;
      return inDirective_;
    }
    cursor_ = skipLine(first);
  }
}

SourceLoc Lexer::nextLineLoc() const { return locOf(atEnd() ? cursor_ : cursor_ + lineBreakSize(cursor_)); }

}  // namespace shlc
