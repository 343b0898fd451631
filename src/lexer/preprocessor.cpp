#include "lexer/preprocessor.h"

#include <utility>

#include "lexer/preprocessing.h"

namespace shlc {

Preprocessor::Preprocessor() : memory_(std::make_unique<PreprocessorMemory>()) {}
Preprocessor::~Preprocessor() = default;

Preprocessed Preprocessor::run(std::string_view name, std::string_view text, const PreprocessOptions& options,
                               Sources& sources, Names& names, Tokens& tokens, Diagnostics& diagnostics) {
  memory_->clear();
  return Preprocessing(*memory_, options, sources, names, diagnostics).run(name, text, tokens);
}

void PreprocessorMemory::clear() {
  macros.assign(indexOf(MacroId::FirstDefined), {});
  bodies.clear();
  macroByName.assign(1, MacroId::None);
  pending.clear();
  scratch.clear();
  arguments.clear();
  conditionals.clear();
  files.clear();
}

Preprocessed Preprocessing::run(std::string_view name, std::string_view text, Tokens& tokens) {
  if (text.size() > limits_.sourceBytes.most) {
    sources_.addFile(std::make_shared<SourceText>(name, ""));  // It gives the error a file name.
    diagnostics_.exceed({}, limits_.sourceBytes);
  }
  if (!options_.macros.empty()) applyMacroOptions();
  enterFile(std::make_shared<SourceText>(name, text), nullptr, {});
  result_.first = tokens.nextId();
  copyTokens(tokens);
  return std::move(result_);
}

// Reads the options as a file of directives, so that a diagnostic can show them.
void Preprocessing::applyMacroOptions() {
  const auto firstLine = [](std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); };
  std::string text;
  for (const MacroOption& option : options_.macros) {
    text.append(option.value ? "#define " : "#undef ").append(firstLine(option.name));
    if (option.value) text.append(" ").append(firstLine(*option.value));
    text += "\n\n";  // The second ends the line even after a backslash.
  }
  enterFile(std::make_shared<SourceText>("<command line>", text), nullptr, {});
  while (nextUnexpanded().kind != TokenKind::End) {
  }
  memory_.files.clear();
}

[[gnu::always_inline]] inline Token Preprocessing::take() {
  if (memory_.pending.empty()) return lexer_.next();
  const Token token = memory_.pending.back();
  memory_.pending.pop();
  return token;
}

// The hottest loop. It never takes the token's address: copying a struct from memory just after its fields were stored
// one by one stalls the processor for longer than lexing takes.
void Preprocessing::copyTokens(Tokens& tokens) {
  for (uint32_t room = limits_.tokens.most;; --room) {
    Token token = take();
    if (token.kind == TokenKind::End || token.kind >= TokenKind::Stray ||
        (token.text != NameId::None && findMacro(token) != MacroId::None)) {
      unread(token);
      token = nextForParser();
    }
    const TokenId added =
        tokens.add({token.kind, token.word, token.flags | packing_, token.text, token.loc, token.expansion});
    if (token.kind == TokenKind::End) return;
    if (room == 0) diagnostics_.exceed(range(tokens[added]), limits_.tokens);
  }
}

[[gnu::noinline]] Token Preprocessing::nextForParser() {
  Token token = next();
  for (; token.kind == TokenKind::Stray; token = next()) reportStray(token);
  return token;
}

Token Preprocessing::next() {
  while (true) {
    Token token = nextUnexpanded();
    const MacroId macro = findMacro(token);
    if (macro == MacroId::None || !expand(token, macro)) return token;
  }
}

Token Preprocessing::nextUnexpanded() {
  while (true) {
    const Token token = take();
    switch (token.kind) {
      case TokenKind::MacroEnd: memory_.macros[MacroId(token.text)].active = false; break;
      case TokenKind::Directive: directive(token.loc); break;
      case TokenKind::End:
        // The End that closes an argument has no location.
        if (token.loc == SourceLoc::None || lexer_.inDirective() || !leaveFile()) return token;
        break;
      default: return token;
    }
  }
}

void Preprocessing::reportStray(const Token& token) {
  const std::string_view text = names_[token.text];
  if (text[0] == '"' || text[0] == '\'') {
    diagnostics_.error(range(token), {"unterminated-quote", "missing closing {}"}, text[0]);
  } else {
    diagnostics_.error(range(token), {"stray-character", "stray '{}' in the program"}, text);
  }
}

// Leaves an unexpected token unread.
bool Preprocessing::expect(const Token& token, TokenKind kind, std::string_view context) {
  if (token.kind == kind) return true;
  diagnostics_.error(range(token), {"expected-token", "expected '{}' {}"}, spelling(kind), context);
  unread(token);
  return false;
}

}  // namespace shlc
