// Replacing a macro's use: arguments, substitution, # and ##.
#include "lexer/preprocessing.h"

namespace shlc {
namespace {

constexpr size_t kExpansionCost = 2;  // In tokens, for its record and its MacroEnd.
constexpr size_t kBytesPerToken = 4;  // What the text that # and ## make counts as.

void takeSpacing(Token& token, const Token& from) {
  token.flags = token.flags.without(TokenFlag::Spaced) | (from.flags & TokenFlag::Spaced);
}

// Whether the parameter at `i` is an operand of # or ##.
bool isOperand(std::span<const Token> body, size_t i) {
  const TokenKind before = i > 0 ? body[i - 1].kind : TokenKind::End;
  const TokenKind after = i + 1 < body.size() ? body[i + 1].kind : TokenKind::End;
  return before == TokenKind::Hash || before == TokenKind::HashHash || after == TokenKind::HashHash;
}

}  // namespace

void appendEscaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c == '\n' || c == '\r' ? ' ' : c;
  }
}

// Pushes the replacement of the macro that `name` names, or says that this is no use of it.
bool Preprocessing::expand(Token& name, MacroId id) {
  if (name.flags.has(TokenFlag::Unexpandable)) return false;
  if (id == MacroId::Predefined) {
    expandPredefined(name);
    return true;
  }
  Invocation call{memory_.macros[id], memory_.arguments.size(), ExpansionId::None};
  if (call.macro.active) {
    name.flags |= TokenFlag::Unexpandable;
    return false;
  }

  ScratchList scratch(memory_.scratch);
  const ScratchList arguments(memory_.arguments);
  SourceLoc end = range(name).end;
  if (call.macro.functionLike) {
    Token last = nextUnexpanded();
    if (last.kind != TokenKind::LeftParen) {
      unread(last);
      return false;
    }
    if (!readArguments(name, call.macro, last) || !checkArgumentCount(name, call.macro, call.firstArgument)) {
      return true;
    }
    if (last.expansion == name.expansion && last.loc > name.loc) end = last.loc + 1;
  }

  const uint32_t depth = sources_.depth(name.expansion) + 1;
  if (depth > limits_.macroDepth.most) diagnostics_.exceed(range(name), limits_.macroDepth);
  spend(kExpansionCost + call.macro.body.count, name);
  call.expansion = sources_.addExpansion({name.loc, end, name.expansion, depth, call.macro.name});

  std::span<const Token> replacement = memory_.bodies[call.macro.body];
  if (!call.macro.verbatim) {
    expandArguments(call);
    const uint32_t first = scratch.size();
    substitute(call, replacement);
    replacement = scratch.items().subspan(first);
  }

  PlainVector<Token>& pending = memory_.pending;
  pending.push({TokenKind::MacroEnd, Word::None, {}, NameId(id), name.loc, ExpansionId::None});
  for (size_t i = replacement.size(); i-- > 0;) {
    if (replacement[i].kind == TokenKind::Nothing) {
      pending.back().flags |= replacement[i].flags;  // The space before it stays.
      continue;
    }
    pending.push(replacement[i]);
    if (call.macro.verbatim) pending.back().expansion = call.expansion;
  }
  takeSpacing(pending.back(), name);
  memory_.macros[id].active = true;
  return true;
}

bool Preprocessing::readArguments(const Token& name, const Macro& macro, Token& close) {
  PlainVector<Token>& scratch = memory_.scratch;
  auto first = uint32_t(scratch.size());
  uint32_t count = 0;
  bool namesMacro = false;
  for (size_t depth = 0;;) {
    Token token = nextUnexpanded();
    spend(1, name);
    if (token.kind == TokenKind::End) {
      diagnostics_.error(range(name), {"unterminated-macro-use", "the arguments of macro '{}' have no closing ')'"},
                         names_[name.text]);
      unread(token);
      return false;
    }
    const bool separates = token.kind == TokenKind::Comma && !(macro.variadic && count + 1 == macro.parameterCount);
    if (depth == 0 && (separates || token.kind == TokenKind::RightParen)) {
      const Range<Token> written{first, uint32_t(scratch.size()) - first};
      memory_.arguments.push({written, namesMacro ? std::nullopt : std::optional(written)});
      close = token;
      if (!separates) return true;
      first += written.count;
      namesMacro = false;
      ++count;
      continue;
    }
    if (token.kind == TokenKind::LeftParen) ++depth;
    if (token.kind == TokenKind::RightParen) --depth;
    if (const MacroId inner = findMacro(token); inner != MacroId::None) {
      namesMacro = true;
      // It may no longer be active by the time that the argument is expanded.
      if (memory_.macros[inner].active) token.flags |= TokenFlag::Unexpandable;
    }
    scratch.push(token);
  }
}

bool Preprocessing::checkArgumentCount(const Token& name, const Macro& macro, size_t firstArgument) {
  PlainVector<MacroArgument>& arguments = memory_.arguments;
  size_t count = arguments.size() - firstArgument;
  if (macro.parameterCount == 0 && count == 1 && arguments.back().written.empty()) count = 0;
  if (macro.variadic && count + 1 == macro.parameterCount) {
    arguments.push({{}, Range<Token>()});
    return true;
  }
  if (count == macro.parameterCount) return true;
  const uint32_t needed = macro.parameterCount - (macro.variadic ? 1 : 0);
  diagnostics_.error(range(name), {"macro-argument-count", "macro '{}' takes {}{} argument{}, not {}"},
                     names_[name.text], macro.variadic ? "at least " : "", needed, needed == 1 ? "" : "s", count);
  diagnostics_.note({macro.name, macro.name + names_[name.text].size(), macro.name}, "it is defined here");
  return false;
}

// Expands each argument that is used other than as an operand of # or ##.
void Preprocessing::expandArguments(const Invocation& call) {
  const std::span<const Token> body = memory_.bodies[call.macro.body];
  for (size_t i = 0; i < body.size(); ++i) {
    size_t index = call.firstArgument;
    if (body[i].word == Word::VaOpt) {
      index += call.macro.parameterCount - 1;
    } else if (body[i].kind == TokenKind::Parameter && !isOperand(body, i)) {
      index += indexOf(body[i].text);
    } else {
      continue;
    }
    if (memory_.arguments[index].expanded) continue;
    const Range<Token> expanded = expandArgument(memory_.arguments[index].written);
    memory_.arguments[index].expanded = expanded;
  }
}

Range<Token> Preprocessing::expandArgument(Range<Token> written) {
  PlainVector<Token>& scratch = memory_.scratch;
  descend(scratch[written.first]);
  unread(Token{});
  for (uint32_t i = written.count; i-- > 0;) unread(scratch[written.first + i]);
  const auto first = uint32_t(scratch.size());
  for (Token token = next(); token.kind != TokenKind::End; token = next()) scratch.push(token);
  --depth_;
  return {first, uint32_t(scratch.size()) - first};
}

// Appends `body` to the scratch stack with its parameters replaced and its operators applied.
void Preprocessing::substitute(const Invocation& call, std::span<const Token> body) {
  PlainVector<Token>& scratch = memory_.scratch;
  for (size_t i = 0; i < body.size();) {
    const size_t first = scratch.size();
    if (body[i].kind != TokenKind::HashHash) {
      i = appendItem(call, body, i);
      continue;
    }
    Token op = body[i++];
    op.expansion = call.expansion;
    // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if there are no such arguments.
    const bool afterComma = call.macro.variadic && body[i - 2].kind == TokenKind::Comma &&
                            body[i].kind == TokenKind::Parameter &&
                            indexOf(body[i].text) + 1 == call.macro.parameterCount;
    i = appendItem(call, body, i);
    if (!afterComma) {
      paste(first, op);
    } else if (scratch[first].kind == TokenKind::Nothing) {
      scratch[first - 1].kind = TokenKind::Nothing;
    }
  }
}

// Appends at least one token, if only a Nothing, for the item of `body` at `i`. Gives the index after it.
size_t Preprocessing::appendItem(const Invocation& call, std::span<const Token> body, size_t i) {
  PlainVector<Token>& scratch = memory_.scratch;
  const size_t first = scratch.size();
  Token token = body[i];
  token.expansion = call.expansion;
  size_t after = i + 1;
  if (token.kind == TokenKind::Parameter) {
    const MacroArgument& argument = memory_.arguments[call.firstArgument + indexOf(token.text)];
    const Range<Token> tokens = isOperand(body, i) ? argument.written : *argument.expanded;
    if (!tokens.empty()) spend(tokens.count, scratch[tokens.first]);
    for (uint32_t k = 0; k < tokens.count; ++k) scratch.push(scratch[tokens.first + k]);
  } else if (token.word == Word::VaOpt) {
    const std::span<const Token> contents = *optionalContents(body.subspan(i));
    if (!memory_.arguments.back().expanded->empty()) substitute(call, contents);
    after += contents.size() + 2;
  } else if (token.kind == TokenKind::Hash && call.macro.functionLike) {
    after = appendItem(call, body, after);
    stringize(first, token);
  } else {
    scratch.push(token);
  }
  if (scratch.size() == first) {
    scratch.push({TokenKind::Nothing, Word::None, {}, NameId::None, token.loc, token.expansion});
  }
  takeSpacing(scratch[first], token);
  return after;
}

// Replaces the top of the scratch stack, from `first`, with its spelling as a string.
void Preprocessing::stringize(size_t first, const Token& hash) {
  PlainVector<Token>& scratch = memory_.scratch;
  std::string& text = memory_.text;
  text = '"';
  for (const Token& token : std::span(scratch).subspan(first)) {
    if (token.kind == TokenKind::Nothing) continue;
    const std::string_view written = spelling(token, names_);
    spend(written.size() / kBytesPerToken, hash);
    if (token.flags.has(TokenFlag::Spaced) && text.size() > 1) text += ' ';
    if (token.kind == TokenKind::String || token.kind == TokenKind::Character) {
      appendEscaped(text, written);
    } else {
      text += written;
    }
  }
  scratch.truncate(first);
  scratch.push({TokenKind::String, Word::None, {}, names_.intern(text += '"'), hash.loc, hash.expansion});
}

// Joins the token at `right` on the scratch stack to the one before it.
void Preprocessing::paste(size_t right, const Token& op) {
  PlainVector<Token>& scratch = memory_.scratch;
  Token& left = scratch[right - 1];
  if (left.kind == TokenKind::Nothing) {
    takeSpacing(scratch[right], left);
    return;
  }
  if (scratch[right].kind != TokenKind::Nothing) {
    std::string& text = memory_.text;
    text.assign(spelling(left, names_)).append(spelling(scratch[right], names_));
    const size_t size = text.size();
    spend(size / kBytesPerToken, op);
    text.append(SourceText::kPadding, '\0');
    Lexer lexer({text.data(), size}, op.loc, names_);
    Token joined = lexer.nextOutOfLine();
    if (joined.kind == TokenKind::End || !lexer.atEnd()) {
      diagnostics_.error(range(op), {"invalid-paste", "pasting makes '{}', which is not one token"},
                         std::string_view(text.data(), size));
      return;
    }
    joined.expansion = op.expansion;
    takeSpacing(joined, left);
    left = joined;
  }
  std::shift_left(scratch.begin() + right, scratch.end(), 1);
  scratch.pop();
}

}  // namespace shlc
