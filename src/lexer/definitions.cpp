// #define and #undef.
#include "lexer/preprocessing.h"

namespace shlc {

std::optional<Token> Preprocessing::readMacroName() {
  const Token name = nextUnexpanded();
  if (name.isName() && name.word != Word::Defined) return name;
  diagnostics_.error(range(name), {"expected-macro-name", "expected a macro's name"});
  return std::nullopt;
}

void Preprocessing::define() {
  const std::optional<Token> name = readMacroName();
  if (!name) return skipDirective();
  Macro macro;
  macro.name = name->loc;
  memory_.parameters.clear();
  const Token first = nextUnexpanded();
  macro.functionLike = first.kind == TokenKind::LeftParen && !first.flags.has(TokenFlag::Spaced);
  const bool valid =
      macro.functionLike ? readParameters(macro) && readBody(macro, nextUnexpanded()) : readBody(macro, first);
  skipDirective();
  if (!valid) return;

  const MacroId earlier = findMacro(*name);
  if (earlier == MacroId::Predefined) {
    // A build written for another compiler may well supply DXC's macros itself.
    if (name->word < Word::SixteenBitMacro) {
      diagnostics_.warning(range(*name), {"macro-redefined", "macro '{}' is redefined"}, names_[name->text]);
    }
  } else if (earlier != MacroId::None && !sameDefinition(memory_.macros[earlier], macro)) {
    const SourceLoc loc = memory_.macros[earlier].name;
    diagnostics_.warning(range(*name), {"macro-redefined", "macro '{}' is redefined"}, names_[name->text]);
    diagnostics_.note({loc, loc + names_[name->text].size(), loc}, "its earlier definition is here");
  }
  spend(2, *name);
  bind(*name, memory_.macros.add(macro));
}

void Preprocessing::undefine() {
  const std::optional<Token> name = readMacroName();
  if (!name) return skipDirective();
  bind(*name, MacroId::Undefined);
  endDirective();
}

void Preprocessing::bind(const Token& name, MacroId id) {
  if (indexOf(name.text) >= lastMacroName_) {
    lastMacroName_ = names_.size() * 2;
    memory_.macroByName.resize(lastMacroName_ + 1, MacroId::None);
  }
  memory_.macroByName[name.text] = id;
}

// `a, b)`, `a, ...)` or `a, rest...)`
bool Preprocessing::readParameters(Macro& macro) {
  std::vector<NameId>& parameters = memory_.parameters;
  Token token = nextUnexpanded();
  if (token.kind == TokenKind::RightParen) return true;
  for (;; token = nextUnexpanded()) {
    if (token.kind == TokenKind::Ellipsis) {
      parameters.push_back(names_.intern("__VA_ARGS__"));
    } else if (token.isName() && std::find(parameters.begin(), parameters.end(), token.text) == parameters.end()) {
      parameters.push_back(token.text);
      token = nextUnexpanded();
    } else {
      diagnostics_.error(range(token), {"invalid-macro-parameter", "expected a new parameter's name"});
      return false;
    }
    if (++macro.parameterCount > limits_.parameters.most) diagnostics_.exceed(range(token), limits_.parameters);
    macro.variadic = token.kind == TokenKind::Ellipsis;
    if (macro.variadic) token = nextUnexpanded();
    if (macro.variadic || token.kind != TokenKind::Comma) {
      return expect(token, TokenKind::RightParen, "after the macro's parameters");
    }
  }
}

bool Preprocessing::readBody(Macro& macro, Token token) {
  const std::vector<NameId>& parameters = memory_.parameters;
  macro.body.first = memory_.bodies.size();
  token.flags = {};
  for (; token.kind != TokenKind::End; token = nextUnexpanded()) {
    spend(1, token);
    if (const auto found = std::find(parameters.begin(), parameters.end(), token.text); found != parameters.end()) {
      token.kind = TokenKind::Parameter;
      token.word = Word::None;
      token.text = NameId(found - parameters.begin());
    }
    if (token.word == Word::VaOpt && !macro.variadic) token.word = Word::None;
    if (token.kind == TokenKind::Parameter || token.kind == TokenKind::HashHash || token.word == Word::VaOpt ||
        (token.kind == TokenKind::Hash && macro.functionLike)) {
      macro.verbatim = false;
    }
    memory_.bodies.add({token});
    ++macro.body.count;
  }
  return macro.verbatim || checkOperators(macro, memory_.bodies[macro.body], false);
}

// Expansion relies on each #, ## and __VA_OPT__ having its operands.
bool Preprocessing::checkOperators(const Macro& macro, std::span<const Token> body, bool inOptional) {
  for (size_t i = 0; i < body.size(); ++i) {
    const Token& token = body[i];
    const Token following = i + 1 < body.size() ? body[i + 1] : Token{};
    if (token.kind == TokenKind::HashHash && (i == 0 || following.kind == TokenKind::End)) {
      diagnostics_.error(range(token), {"paste-without-operand", "'##' needs a token on each side"});
      return false;
    }
    if (token.kind == TokenKind::Hash && macro.functionLike && following.kind != TokenKind::Parameter &&
        following.word != Word::VaOpt) {
      diagnostics_.error(range(token), {"stringize-without-parameter", "'#' must be followed by a macro parameter"});
      return false;
    }
    if (token.word != Word::VaOpt) continue;
    const std::optional<std::span<const Token>> contents = optionalContents(body.subspan(i));
    if (!contents || inOptional) {
      diagnostics_.error(range(token), {"invalid-va-opt", "__VA_OPT__ needs parentheses, and cannot be nested"});
      return false;
    }
    if (!checkOperators(macro, *contents, true)) return false;
    i += contents->size() + 2;
  }
  return true;
}

std::optional<std::span<const Token>> Preprocessing::optionalContents(std::span<const Token> rest) {
  if (rest.size() < 2 || rest[1].kind != TokenKind::LeftParen) return std::nullopt;
  for (size_t i = 1, depth = 0; i < rest.size(); ++i) {
    if (rest[i].kind == TokenKind::LeftParen) ++depth;
    if (rest[i].kind == TokenKind::RightParen && --depth == 0) return rest.subspan(2, i - 2);
  }
  return std::nullopt;
}

bool Preprocessing::sameDefinition(const Macro& a, const Macro& b) const {
  const std::span<const Token> first = memory_.bodies[a.body];
  const std::span<const Token> second = memory_.bodies[b.body];
  return a.functionLike == b.functionLike && a.variadic == b.variadic && a.parameterCount == b.parameterCount &&
         std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [](const Token& x, const Token& y) { return x.kind == y.kind && x.text == y.text; });
}

}  // namespace shlc
