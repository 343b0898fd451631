// What stands between angle brackets.
#include "parser/grammar.h"

namespace shlc {

SyntaxId Parser::parseApplied(SyntaxId name) {
  Items parts(scratch_);
  parts.push(name);
  const Token* close = parseGenericArguments(parts);
  return add(SyntaxKind::Applied, close, parts.items());
}

SyntaxId Parser::parseSpecializedArguments() {
  const Token* first = at_;
  Items arguments(scratch_);
  parseGenericArguments(arguments);
  return addList(first, arguments);
}

// generic-arguments: '<' (generic-argument (',' generic-argument)*)? '>'
const Token* Parser::parseGenericArguments(Items& arguments) {
  const Nested nested(*this);
  take();
  if (!at(Greater) && !at(ShiftRight)) {
    do {
      arguments.push(parseGenericArgument());
    } while (accept(Comma));
  }
  return expectClosingAngle();
}

SyntaxId Parser::parseGenericArgument() {
  return lookahead_.isTypeArgument(at_) ? parseType() : parseConditional(true);
}

// A longer token that starts with `>` gives up that character and stays.
const Token* Parser::expectClosingAngle() {
  if (!at(ShiftRight) && !at(GreaterEqual) && !at(ShiftRightEqual)) return expect(Greater);
  at_->kind = at(ShiftRight) ? Greater : at(GreaterEqual) ? Equal : GreaterEqual;
  at_->loc = at_->loc + 1;
  return at_;
}

// generic-parameters: '<' (generic-parameter (',' generic-parameter)*)? '>'
SyntaxId Parser::parseGenericParameters(bool isTemplate) {
  const Token* first = expect(Less);
  Items parameters(scratch_);
  if (!at(Greater)) {
    do {
      parameters.push(parseGenericParameter(isTemplate));
    } while (accept(Comma));
  }
  expectClosingAngle();
  return addList(first, parameters);
}

// generic-parameter: ('typename' | 'class') name? ('=' type)?
//                  | name (':' protocol ('&' protocol)*)? ('=' type)?     but not in a template
//                  | type name? ('=' constant)?
SyntaxId Parser::parseGenericParameter(bool isTemplate) {
  const Token* name = at_;
  const auto endsName = [](TokenKind kind) {
    return kind == Comma || kind == Greater || kind == GreaterEqual || kind == Colon || kind == Equal;
  };
  if (at(Word::Template)) unsupported(at_, "a template as a template's parameter");
  const bool dependentType =
      at(Word::Typename) && at_[1].kind == Identifier && (at_[2].kind == ColonColon || at_[2].kind == Less);
  const bool isType = (!dependentType && (accept(Word::Typename) || accept(Word::Class))) ||
                      (!isTemplate && at(Identifier) && endsName(at_[1].kind));
  const SyntaxId type = isType ? kNone : parseType();
  if (at(Ellipsis)) unsupported(at_, "a variadic template");

  const bool named = at(Identifier);
  if (named) {
    name = take();
    lookahead_.declareScoped(*name, isType ? NameUse::Type : NameUse::Variable);
  }
  const Modifiers modifiers = named ? Modifiers() : Modifier::Unnamed;
  if (!isType) {
    return add(SyntaxKind::ValueParameter, name, {type, accept(Equal) ? parseConditional(true) : kNone}, 0, modifiers);
  }
  const SyntaxId protocols = !isTemplate && accept(Colon) ? parseTypeNames(Amp) : kNone;
  return add(SyntaxKind::TypeParameter, name, {protocols, accept(Equal) ? parseType() : kNone}, 0, modifiers);
}

// In `struct V<T, 2>`, the items that declare something are its parameters, and all are the arguments that it is for.
void Parser::parseStructGenerics(const Token* name, StructSyntax& parts) {
  if (!lookahead_.seenAs(*name, NameUse::GenericStruct)) {
    parts.generics = parseGenericParameters(false);
    return;
  }
  const Token* first = take();
  SmallVector<SyntaxId> parameters;
  Items arguments(scratch_);
  do {
    if (startsGenericParameter()) {
      parameters.push(parseGenericParameter(false));
      arguments.push(add(SyntaxKind::Name, &tree_.token(parameters.back())));
    } else {
      arguments.push(parseGenericArgument());
    }
  } while (accept(Comma));
  expectClosingAngle();
  parts.generics = add(SyntaxKind::List, first, parameters);
  if (parameters.size() != arguments.size()) parts.specialized = addList(first, arguments);
}

bool Parser::startsGenericParameter() {
  if (at(Word::Typename) || at(Word::Class)) return true;
  if (at(Identifier)) {
    const TokenKind next = at_[1].kind;
    if (next == Colon || next == Equal) return true;
    if (next == Comma || next == Greater) {
      return !lookahead_.namesType(*at_) && !lookahead_.seenAs(*at_, NameUse::Variable);
    }
  }
  const Token* declarator = lookahead_.findDeclarator(at_);
  return declarator && declarator != at_;
}

}  // namespace shlc
