// Functions, operators and parameters.
#include "parser/grammar.h"

namespace shlc {

// At the name in a declaration.
bool Parser::startsFunction() {
  if (!at(Identifier)) return at(Word::Operator);
  const Token* after = at_[1].kind == Less ? lookahead_.skipAngles(at_ + 1) : at_ + 1;
  return after && after->kind == LeftParen;
}

// function: (name | 'operator' operator-name) generics? parameters array-suffix* 'const'? annotation* (block | ';')
// A cast has no type before it: 'operator' generics? type parameters …
SyntaxId Parser::parseFunction(const Specifiers& specifiers, SyntaxId qualifier) {
  FunctionSyntax parts{specifiers.type, specifiers.generics, kNone, kNone, kNone, qualifier, kNone};
  const Token* name = take();
  FunctionForm form = FunctionForm::Named;
  if (name->word == Word::Operator) form = parts.result == kNone ? FunctionForm::Cast : parseOperatorName(name);

  const Lookahead::Scope scope(lookahead_);
  if (at(Less) && parts.generics != kNone) {
    parts.specialized = parseSpecializedArguments();
  } else if (at(Less)) {
    parts.generics = parseGenericParameters(false);
  }
  if (form == FunctionForm::Named && parts.generics != kNone) lookahead_.declare(*name, NameUse::Generic);
  if (form == FunctionForm::Cast) parts.result = parseType();
  const Token* leftParen = at_;
  const bool wasSound = !failed();
  parts.parameters = parseParameters();
  // The function is still declared, so that calls of it are no news. Nor are the names that its body then lacks.
  const SyntaxId damage = wasSound && failed() ? errorNode() : kNone;
  if (damage != kNone && recoverInParentheses(leftParen)) parts.parameters = add(SyntaxKind::List, leftParen, {damage});
  parts.result = parseArraySuffixes(parts.result);
  accept(Word::Const);
  parts.annotations = parseAnnotations(specifiers.attributes);
  if (at(LeftBrace) && damage != kNone) {
    skipBraces();
    parts.body = damage;
  } else if (at(LeftBrace)) {
    parts.body = parseBlock();
  } else if (!accept(Semicolon)) {
    expected("a function's body or ';'");
  }
  return add(SyntaxKind::Function, name,
             {parts.result, parts.generics, parts.parameters, parts.body, parts.annotations, parts.qualifier,
              parts.specialized},
             uint8_t(form), specifiers.modifiers);
}

// A prototype in a block leaves no node, since a function may be called above its declaration anyway.
void Parser::parseLocalFunction(const Specifiers& specifiers) {
  const Nested nested(*this);
  const Token* name = at_;
  if (at(Identifier) && at_[1].kind == LeftParen) {
    const Token* first = at_ + 2;
    const bool isType = first->kind == Identifier && first[1].kind != LeftParen && lookahead_.namesType(*first);
    if (!isType && first->kind != RightParen && !lookahead_.findDeclarator(first)) {
      return fail(name + 1, {"initializer-in-parentheses", "a variable's initializer must follow '='"});
    }
  }
  if (tree_.function(parseFunction(specifiers, kNone)).body != kNone && !failed()) {
    diagnostics_.error(range(name), {"local-function", "a function cannot be defined inside another"});
  }
}

// operator-name: operator | '(' ')' | '&'? ('.' name | '[' ']') | ('.' name | '[' ']') '='
FunctionForm Parser::parseOperatorName(const Token*& name) {
  const bool ander = at(Amp) && (at_[1].kind == Dot || at_[1].kind == LeftBracket);
  if (ander) take();
  if (accept(Dot)) {
    name = expectName();
    return ander ? FunctionForm::Ander : accept(Equal) ? FunctionForm::Setter : FunctionForm::Getter;
  }
  if (accept(LeftBracket)) {
    expect(RightBracket);
    return ander ? FunctionForm::IndexAnder : accept(Equal) ? FunctionForm::IndexSetter : FunctionForm::IndexGetter;
  }
  if (accept(LeftParen)) {
    expect(RightParen);
    return FunctionForm::Invoke;
  }
  if (at(ShiftLeft) && at_[1].isName()) {
    // In `operator<<T>(…)`, this token is both the operator and the start of its generic parameters.
    at_->kind = Less;
    name = at_;
  } else {
    name = at_->kind >= Plus ? take() : expected("an operator that can be overloaded");
  }
  return FunctionForm::Operator;
}

// parameters: '(' ('void' | parameter (',' parameter)*)? ')'
SyntaxId Parser::parseParameters() {
  const Token* leftParen = expect(LeftParen);
  Items parameters(scratch_);
  if (at(Identifier) && at_[1].kind == RightParen && text(at_) == "void") take();
  if (!at(RightParen)) {
    do {
      parameters.push(parseParameter());
    } while (accept(Comma));
  }
  expect(RightParen);
  return addList(leftParen, parameters);
}

// parameter: attribute* type name? array-suffix* annotation* ('=' initializer)?
SyntaxId Parser::parseParameter() {
  if (at(Ellipsis)) unsupported(at_, "a variadic function");
  const Token* name = at_;
  Specifiers specifiers;
  parseModifiers(specifiers);
  parseTypeAfterModifiers(specifiers);
  if (at(Identifier)) {
    name = take();
    lookahead_.declareScoped(*name, NameUse::Variable);
  } else {
    specifiers.modifiers |= Modifier::Unnamed;
  }
  const SyntaxId type = parseArraySuffixes(specifiers.type);
  const SyntaxId annotations = parseAnnotations(specifiers.attributes);
  const SyntaxId initializer = accept(Equal) ? parseInitializer() : kNone;
  return add(SyntaxKind::Variable, name, {type, initializer, annotations, kNone, kNone}, 0, specifiers.modifiers);
}

}  // namespace shlc
