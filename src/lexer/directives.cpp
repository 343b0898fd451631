// The choice of directive, conditionals, and the small directives.
#include <charconv>
#include <utility>

#include "lexer/preprocessing.h"

namespace shlc {
namespace {

bool opensConditional(Word word) { return word == Word::If || word == Word::Ifdef || word == Word::Ifndef; }
bool continuesConditional(Word word) { return word == Word::Elif || word == Word::Else || word == Word::Endif; }

// The text of a string literal that names a file or holds a pragma.
std::string unquote(std::string_view quoted) {
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
    text += quoted[i];
  }
  return text;
}

}  // namespace

// Each directive reads to the end of its line.
void Preprocessing::directive(SourceLoc hash) {
  const Token name = nextUnexpanded();
  if (opensConditional(name.word)) return openConditional(hash, name);
  if (continuesConditional(name.word)) {
    if (!continueConditional(name)) skipBranches();
    return;
  }
  switch (name.word) {
    case Word::Define: return define();
    case Word::Undef: return undefine();
    case Word::Include: return include(name);
    case Word::Line: return line(next());
    case Word::Pragma: pragma(); return skipDirective();
    case Word::Version:
      diagnostics_.error(range(name), {"glsl-source", "'#version' marks this as GLSL, and shlc compiles only HLSL"});
      throw Abandoned{};
    case Word::Error:
    case Word::Warning: return userMessage(name);
    default: break;
  }
  if (name.kind == TokenKind::Number) return line(name);  // As other preprocessors write it.
  if (name.kind != TokenKind::End) {
    diagnostics_.error(range(name), {"unknown-directive", "unknown directive '#{}'"}, spelling(name, names_));
  }
  skipDirective();
}

void Preprocessing::endDirective() {
  if (const Token extra = nextUnexpanded(); extra.kind != TokenKind::End) {
    diagnostics_.warning(range(extra), {"extra-tokens", "extra tokens at the end of the directive"});
  }
  skipDirective();
}

void Preprocessing::skipDirective() {
  while (!memory_.pending.empty()) nextUnexpanded();
  lexer_.leaveDirective();
}

void Preprocessing::openConditional(SourceLoc hash, const Token& name) {
  spend(1, name);
  bool taken = false;
  if (name.word == Word::If) {
    taken = readCondition();
  } else if (const std::optional<Token> macro = readMacroName()) {
    taken = (findMacro(*macro) != MacroId::None) == (name.word == Word::Ifdef);
    OpenFile& file = memory_.files.back();
    if (name.word == Word::Ifndef && hash == file.firstToken) file.guard = macro;
    endDirective();
  } else {
    skipDirective();
  }
  memory_.conditionals.push_back({range(name), taken, false});
  if (!taken) skipBranches();
}

// Obeys #elif, #else or #endif, and says whether the text after it is to be read.
bool Preprocessing::continueConditional(const Token& name) {
  OpenFile& file = memory_.files.back();
  if (memory_.conditionals.size() == file.outerConditionals) {
    diagnostics_.error(range(name), {"unmatched-directive", "#{} without #if"}, names_[name.text]);
    skipDirective();
    return true;
  }
  const bool outermost = memory_.conditionals.size() == file.outerConditionals + 1;
  const std::optional<Token> guard = outermost ? std::exchange(file.guard, std::nullopt) : std::nullopt;
  if (name.word == Word::Endif) {
    endDirective();
    memory_.conditionals.pop_back();
    if (guard && lexer_.peek().kind == TokenKind::End) file.header->guard = *guard;
    return true;
  }

  Conditional& conditional = memory_.conditionals.back();
  if (conditional.sawElse) {
    diagnostics_.error(range(name), {"directive-after-else", "#{} after #else"}, names_[name.text]);
  }
  if (name.word == Word::Else) {
    conditional.sawElse = true;
    endDirective();
    return !std::exchange(conditional.taken, true);
  }
  if (!conditional.taken) return conditional.taken = readCondition();
  skipDirective();
  return false;
}

// Skips to the next branch that is taken, or past the #endif.
void Preprocessing::skipBranches() {
  for (size_t nested = 0;;) {
    if (!lexer_.skipToDirective()) return;
    const Token name = nextUnexpanded();
    if (nested == 0 && continuesConditional(name.word)) {
      if (continueConditional(name)) return;
      continue;
    }
    if (opensConditional(name.word)) ++nested;
    if (name.word == Word::Endif) --nested;
    skipDirective();
  }
}

// #line NUMBER "NAME"?
void Preprocessing::line(const Token& number) {
  const std::string_view digits = spelling(number, names_);
  int32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    diagnostics_.error(range(number), {"invalid-line-number", "expected a line number"});
    return skipDirective();
  }
  std::shared_ptr<const std::string> name;
  if (const Token file = next(); file.kind == TokenKind::String) {
    name = std::make_shared<std::string>(unquote(names_[file.text]));
  } else if (file.kind != TokenKind::End) {
    diagnostics_.error(range(file), {"invalid-line-file", "expected a file's name in quotes"});
  }
  spend(4 + (name ? name->size() / sizeof(Token) : 0), number);
  skipDirective();
  sources_.addLineMark(lexer_.nextLineLoc(), uint32_t(value), std::move(name));
}

// _Pragma("TEXT")
void Preprocessing::pragmaOperator(const Token& name) {
  if (!expect(nextUnexpanded(), TokenKind::LeftParen, "after _Pragma")) return;
  descend(name);
  const Token operand = next();
  if (operand.kind != TokenKind::String) {
    diagnostics_.error(range(operand), {"invalid-pragma-operand", "_Pragma takes a string"});
    unread(operand);
    skipOperand();
  } else if (expect(next(), TokenKind::RightParen, "to end _Pragma")) {
    const SourceText text("", unquote(names_[operand.text]));
    spend(text.text().size(), name);
    PlainVector<Token>& pending = memory_.pending;
    const size_t below = pending.size();
    Lexer lexer(text.text(), name.loc, names_);
    for (Token token = lexer.nextOutOfLine(); token.kind != TokenKind::End && token.kind != TokenKind::Directive;
         token = lexer.nextOutOfLine()) {
      pending.push({token.kind, token.word, token.flags, token.text, name.loc, name.expansion});
    }
    pending.push({});
    std::reverse(pending.begin() + below, pending.end());
    pragma();
    while (pending.size() > below) nextUnexpanded();
  }
  --depth_;
}

// Reads no further than an End token.
void Preprocessing::pragma() {
  const Token name = nextUnexpanded();
  const std::string_view text = spelling(name, names_);
  if (text == "once") {
    if (Header* header = memory_.files.back().header) header->once = true;
  } else if (text == "pack_matrix") {
    const Word order = readPragmaArgument().word;
    if (order == Word::RowMajor || order == Word::ColumnMajor) {
      packing_ = order == Word::RowMajor ? TokenFlag::PackRowMajor : TokenFlag::PackColumnMajor;
    } else {
      diagnostics_.warning(range(name), {"ignored-pragma", "expected '(row_major)' or '(column_major)'"});
    }
  } else if (text == "shader_stage") {
    shaderStage(name);
  }
}

void Preprocessing::shaderStage(const Token& name) {
  const std::string_view text = spelling(readPragmaArgument(), names_);
  std::optional<Stage> stage;
  if (text == "vertex") stage = Stage::Vertex;
  if (text == "fragment" || text == "pixel") stage = Stage::Pixel;
  if (text == "compute") stage = Stage::Compute;
  if (!stage) {
    diagnostics_.error(range(name),
                       {"invalid-stage-pragma", "the stage must be 'vertex', 'fragment' or 'compute', not '{}'"}, text);
  } else if (result_.stage && result_.stage != stage) {
    diagnostics_.error(range(name), {"conflicting-stages", "an earlier #pragma shader_stage names another stage"});
  } else {
    result_.stage = stage;
  }
}

// The X of `(X)`, or an End token.
Token Preprocessing::readPragmaArgument() {
  if (next().kind != TokenKind::LeftParen) return {};
  const Token argument = next();
  return argument.kind != TokenKind::End && next().kind == TokenKind::RightParen ? argument : Token{};
}

// #error or #warning. Its text need not be tokens.
void Preprocessing::userMessage(const Token& name) {
  std::string_view text = lexer_.leaveDirective();
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (name.word == Word::Error) {
    diagnostics_.error(range(name), {"error-directive", "#error {}"}, text);
  } else {
    diagnostics_.warning(range(name), {"warning-directive", "#warning {}"}, text);
  }
}

}  // namespace shlc
