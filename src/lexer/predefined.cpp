// The macros that need no #define. Their names are Words, so a shader that uses none pays nothing for them.
#include "lexer/preprocessing.h"

namespace shlc {
namespace {

std::string_view stageMacro(std::optional<Stage> stage) {
  if (!stage) return "__SHADER_STAGE_LIBRARY";
  if (stage == Stage::Compute) return "__SHADER_STAGE_COMPUTE";
  return stage == Stage::Vertex ? "__SHADER_STAGE_VERTEX" : "__SHADER_STAGE_PIXEL";
}

}  // namespace

void Preprocessing::expandPredefined(const Token& name) {
  constexpr size_t kCost = 8;  // Finding a line takes about as long as this many tokens do.
  spend(kCost, name);
  if (name.word == Word::PragmaMacro) return pragmaOperator(name);
  Token token = name;
  token.word = Word::None;
  if (name.word == Word::FileMacro) {
    std::string text = "\"";
    appendEscaped(text, locator_.locate(sources_, sources_.outermost(range(name)).caret).file);
    spend(text.size() / sizeof(Token), name);
    token.kind = TokenKind::String;
    token.text = names_.intern(text += '"');
  } else {
    token.kind = TokenKind::Number;
    token.text = names_.intern(std::to_string(predefinedValue(name)));
  }
  unread(token);
}

uint32_t Preprocessing::predefinedValue(const Token& name) {
  switch (name.word) {
    case Word::CounterMacro: return counter_++;
    case Word::HasIncludeMacro: return hasInclude(name) ? 1 : 0;
    case Word::LineMacro: return locator_.locate(sources_, sources_.outermost(range(name)).caret).position.line;
    case Word::QueryMacro:
      if (expect(nextUnexpanded(), TokenKind::LeftParen, "after the macro's name")) skipOperand();
      return 0;
    case Word::SixteenBitMacro: return 1;
    case Word::SpirvMinorMacro: return uint32_t(options_.target);
    case Word::StageMacro: return constantMacroValue(stageMacro(result_.stage ? result_.stage : options_.stage));
    default: return constantMacroValue(names_[name.text]);
  }
}

// Skips past the `)` that matches a `(` already read.
void Preprocessing::skipOperand() {
  Token token = nextUnexpanded();
  for (size_t depth = 0; token.kind != TokenKind::End; token = nextUnexpanded()) {
    if (token.kind == TokenKind::LeftParen) ++depth;
    if (token.kind == TokenKind::RightParen && depth-- == 0) break;
  }
  expect(token, TokenKind::RightParen, "after the operand");
}

}  // namespace shlc
