// The parser's entry, and how it reports mistakes and recovers from them.
#include "parser/parser.h"

#include <limits>
#include <utility>

#include "parser/grammar.h"

namespace shlc {

SyntaxId parse(SyntaxTree& tree, TokenId first, Diagnostics& diagnostics) {
  return Parser(tree, first, diagnostics).parseModule();
}

Parser::Parser(SyntaxTree& tree, TokenId first, Diagnostics& diagnostics)
    : tree_(tree),
      diagnostics_(diagnostics),
      base_(&tree.tokens[TokenId{}]),
      at_(&tree.tokens[first]),
      end_(base_ + tree.tokens.size() - 1),
      mostDepth_(std::min<uint32_t>(diagnostics.limits().nesting.most, std::numeric_limits<uint16_t>::max())),
      lookahead_(tree, at_, end_, diagnostics) {
  // Growing would copy them, and touch twice the memory.
  tree.nodes.reserveMore(size_t(end_ - at_) * 3 / 4);
  tree.lists.reserveMore(size_t(end_ - at_));
}

SyntaxId Parser::parseModule() {
  const Token* first = at_;
  Items declarations(scratch_);
  for (parseDeclarations(declarations, Place::File); !at(End); parseDeclarations(declarations, Place::File)) {
    // After another mistake, a brace too many is likely to be its echo.
    if (!lastMistake_) diagnostics_.error(range(at_), {"unmatched-brace", "this '}}' closes nothing"});
    lastMistake_ = take();
  }
  return addList(first, declarations);
}

SyntaxId Parser::addList(const Token* first, Items& items) { return add(SyntaxKind::List, first, items.items()); }

SyntaxId Parser::errorNode() { return add(SyntaxKind::Error, resume_ ? resume_ : at_); }

// Says whether the mistake is a new one.
bool Parser::startFailure() {
  if (failed()) return false;
  resume_ = std::exchange(at_, end_);
  return std::exchange(lastMistake_, resume_) != resume_;
}

const Token* Parser::expected(std::string_view what) {
  const Token* found = at_;
  if (found->word == Word::Unsupported) {
    unsupported(found, fmt::format("'{}'", text(found)));
  } else if (found->kind != End) {
    fail(found, {"expected-token", "expected {} before '{}'"}, what, text(found));
  } else if (startFailure()) {
    diagnostics_.error(rangeAfterPrevious(found), {"expected-token", "expected {} at the end of the file"}, what);
  }
  return end_;
}

const Token* Parser::expected(TokenKind kind) {
  return failed() ? end_ : expected(fmt::format("'{}'", spelling(kind)));
}

void Parser::unsupported(const Token* where, std::string_view feature) {
  fail(where, {"unsupported-syntax", "{} is not supported in HLSL"}, feature);
}

// At the end of a line, the semicolon is taken to be all that is missing.
void Parser::missingSemicolon() {
  if (failed()) return;
  if (!at(RightBrace) && !(at_->isName() && startsLine(at_))) {
    expected(Semicolon);
  } else if (std::exchange(lastMistake_, at_) != at_) {
    diagnostics_.error(rangeAfterPrevious(at_), {"expected-token", "expected ';'"});
  }
}

bool Parser::startsLine(const Token* token) const {
  const SourceLoc loc = tree_.sources.outermost(range(token)).begin;
  const SourceFile& file = tree_.sources.fileAt(loc);
  const std::string_view before = file.source->text().substr(0, indexOf(loc) - indexOf(file.begin));
  const size_t last = before.find_last_not_of(" \t");
  return last == before.npos || before[last] == '\n' || before[last] == '\r';
}

// Where something is missing before `token`.
SourceRange Parser::rangeAfterPrevious(const Token* token) const {
  if (token == base_ || token[-1].kind == End) return range(token);
  const SourceLoc end = tree_.sources.outermost(range(token - 1)).end;
  return {end, end, end};
}

void Parser::tooDeep(const Token* where) { diagnostics_.exceed(range(where), diagnostics_.limits().nesting); }

// Goes on after the statement or declaration that begins at `start` and holds the mistake.
void Parser::recover(const Token* start) {
  const Token* mistake = std::exchange(resume_, nullptr);
  int braces = 0;
  for (at_ = base_ + (start - base_); !at(End); ++at_) {
    if (at(LeftBrace)) ++braces;
    if (at(RightBrace) && braces-- == 0) return;
    if (braces > 0 || at_ < mistake) continue;
    const TokenKind next = at_[1].kind;
    const bool ends = at(Semicolon) || (at(RightBrace) && next != Semicolon && next != Comma && next != RightParen);
    if (ends && at_[1].word != Word::Else) {
      ++at_;
      return;
    }
  }
  lastMistake_ = at_;  // The braces that are still open are no news.
}

// Goes on after the `)` that matches `leftParen`, or at a `{` that comes first. Says whether there was either.
bool Parser::recoverInParentheses(const Token* leftParen) {
  if (leftParen->kind != LeftParen) return false;
  const bool takesSemicolons = leftParen[-1].word == Word::For;
  int depth = 0;
  for (Token* token = base_ + (leftParen - base_); token != end_; ++token) {
    if (token->kind == RightBrace || (token->kind == Semicolon && !takesSemicolons)) break;
    if (token->kind == LeftParen) ++depth;
    const bool closes = token->kind == RightParen && --depth == 0;
    if (closes || token->kind == LeftBrace) {
      if (token < resume_) break;
      at_ = closes ? token + 1 : token;
      resume_ = nullptr;
      return true;
    }
  }
  return false;
}

// Only the end of the file can be in the way, and what was parsed up to there is kept.
const Token* Parser::expectClosingBrace(const Token* leftBrace) {
  if (at(RightBrace)) return take();
  if (!failed() && std::exchange(lastMistake_, at_) != at_) {
    diagnostics_.error(rangeAfterPrevious(at_), {"expected-token", "expected '}}' at the end of the file"});
    diagnostics_.note(range(leftBrace), "to match this '{{'");
  }
  return at_;
}

void Parser::skipBraces() {
  const Token* leftBrace = expect(LeftBrace);
  for (int depth = 0; !at(End) && (depth > 0 || !at(RightBrace)); ++at_) {
    if (at(LeftBrace)) ++depth;
    if (at(RightBrace)) --depth;
  }
  expectClosingBrace(leftBrace);
}

}  // namespace shlc
