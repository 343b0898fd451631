// Structs, enums and protocols.
#include "parser/grammar.h"

namespace shlc {

// The type of a declaration, which may itself declare a struct or an enum. Says whether declarators follow.
bool Parser::parseDeclarationType(Items& declarations, Specifiers& specifiers, bool isTypedef) {
  if (!at(Keyword) || !startsTypeDeclaration()) {
    parseTypeAfterModifiers(specifiers);
    return !failed();
  }
  const SyntaxId declared = at(Word::Enum) ? parseEnum(specifiers) : parseStruct(specifiers);
  if (failed()) return false;
  declarations.push(declared);
  if (!isTypedef && (accept(Semicolon) || !startsDeclarator())) return false;
  finishType(specifiers, add(SyntaxKind::DeclaredType, &tree_.token(declared), {declared}));
  return !failed();
}

// As opposed to a mention, such as `struct S s;`.
bool Parser::startsTypeDeclaration() {
  if (!at(Word::Struct) && !at(Word::Class) && !at(Word::Enum)) return false;
  if (at_[1].kind != Identifier) return at_[1].kind != ColonColon;
  const Token* after = at_[2].kind == Less ? lookahead_.skipAngles(at_ + 2) : at_ + 2;
  return !after || (after->kind != Identifier && after->kind != ColonColon && after->kind != Keyword);
}

// The `;` after a struct is optional, so a name there may as well start the next declaration.
bool Parser::startsDeclarator() {
  const Token* name = at(Word::Const) ? at_ + 1 : at_;
  const Token* after = name->kind == Identifier ? lookahead_.skipBrackets(name + 1) : nullptr;
  return after && (after->kind == Semicolon || after->kind == Comma || after->kind == Equal || after->kind == Colon);
}

// ('struct' | 'class') attribute* name? generics? (':' type-name (',' type-name)*)? ('{' declaration* '}')?
SyntaxId Parser::parseStruct(const Specifiers& specifiers) {
  const Token* name = take();
  if (at(LeftBracket)) parseAttributes(kNone);  // Only stages that are not supported give these a meaning.
  Modifiers modifiers = specifiers.modifiers & Modifier::Template;
  StructSyntax parts{specifiers.generics, kNone, kNone, kNone};
  if (at(LeftBrace) || at(Colon)) {
    modifiers |= Modifier::Unnamed;
  } else {
    name = expectName();
    declareType(name, specifiers, parts.generics != kNone || at(Less));
  }

  const Lookahead::Scope scope(lookahead_);
  if (at(Less) && parts.generics != kNone) {
    parts.specialized = parseSpecializedArguments();
  } else if (at(Less)) {
    parseStructGenerics(name, parts);
  }
  if (parts.generics != kNone) lookahead_.declare(*name, NameUse::GenericStruct);
  if (accept(Colon)) parts.bases = parseTypeNames(Comma);
  if (!at(Semicolon) || parts.bases != kNone) parts.members = parseBracedDeclarations(Place::Struct);
  return add(SyntaxKind::Struct, name, {parts.generics, parts.specialized, parts.bases, parts.members}, 0, modifiers);
}

// 'enum' ('class' | 'struct')? name? (':' type)? '{' (enumerator (',' enumerator)* ','?)? '}'
// enumerator: name ('=' conditional)?
SyntaxId Parser::parseEnum(const Specifiers& specifiers) {
  const Token* name = take();
  if (specifiers.generics != kNone) unsupported(name, "an enum template");
  const bool scoped = accept(Word::Class) || accept(Word::Struct);
  Modifiers modifiers = scoped ? Modifier::Scoped : Modifiers();
  if (scoped || at(Identifier)) {
    name = expectName();
    declareType(name, specifiers, false);
  } else {
    modifiers |= Modifier::Unnamed;
  }
  const SyntaxId underlying = accept(Colon) ? parseType() : kNone;

  const Token* leftBrace = expect(LeftBrace);
  Items enumerators(scratch_);
  while (!at(RightBrace)) {
    const Token* enumerator = expectName();
    if (failed()) break;
    lookahead_.declare(*enumerator, NameUse::Member);
    if (!scoped) lookahead_.declareScoped(*enumerator, NameUse::Variable);
    enumerators.push(add(SyntaxKind::Enumerator, enumerator, {accept(Equal) ? parseConditional(false) : kNone}));
    if (!accept(Comma)) break;
  }
  expect(RightBrace);
  return add(SyntaxKind::Enum, name, {underlying, addList(leftBrace, enumerators)}, 0, modifiers);
}

// 'protocol' name (':' type-name (',' type-name)*)? '{' function* '}'
SyntaxId Parser::parseProtocol() {
  take();
  const Token* name = take();
  const SyntaxId refined = accept(Colon) ? parseTypeNames(Comma) : kNone;
  const Token* leftBrace = expect(LeftBrace);
  Items signatures(scratch_);
  parseDeclarations(signatures, Place::Protocol);
  expectClosingBrace(leftBrace);

  SmallVector<SyntaxId> functions;
  for (const SyntaxId member : signatures.items()) {
    if (tree_[member].kind == SyntaxKind::Function && tree_.function(member).body == kNone) {
      functions.push(member);
    } else if (tree_[member].kind != SyntaxKind::Error) {
      diagnostics_.error(tree_.range(member), {"protocol-member", "a protocol holds only function signatures"});
    }
  }
  return add(SyntaxKind::Protocol, name, {refined, add(SyntaxKind::List, leftBrace, functions)});
}

SyntaxId Parser::parseTypeNames(TokenKind separator) {
  const Token* first = at_;
  Items names(scratch_);
  do {
    names.push(parseTypeName());
  } while (accept(separator));
  return addList(first, names);
}

}  // namespace shlc
