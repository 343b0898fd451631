// The choice of declaration; variables, typedefs, namespaces and buffers.
#include "parser/grammar.h"

namespace shlc {

// Stops at a `}` or the end.
void Parser::parseDeclarations(Items& declarations, Place place) {
  const Nested nested(*this);
  while (!at(RightBrace) && !at(End)) {
    if (accept(Semicolon)) continue;
    const Token* start = at_;
    parseDeclaration(declarations, place, kNone);
    if (failed()) recover(start);
  }
}

// '{' declaration* '}'
SyntaxId Parser::parseBracedDeclarations(Place place) {
  const Token* leftBrace = expect(LeftBrace);
  Items declarations(scratch_);
  parseDeclarations(declarations, place);
  expectClosingBrace(leftBrace);
  return addList(leftBrace, declarations);
}

// declaration: attribute* ('template' generic-parameters)? modifier* (word-declaration | type declarators)
void Parser::parseDeclaration(Items& declarations, Place place, SyntaxId attributes) {
  const uint32_t before = declarations.size();
  Specifiers specifiers{.place = place, .attributes = attributes};
  parseModifiers(specifiers);
  if (at(Word::Template)) {
    parseTemplate(declarations, specifiers);
  } else {
    parseAfterModifiers(declarations, specifiers);
  }
  if (failed() && declarations.size() == before) declarations.push(errorNode());
}

void Parser::parseTemplate(Items& declarations, Specifiers& specifiers) {
  const Token* keyword = take();
  if (!at(Less)) {
    // An explicit instantiation adds nothing, since every instance that is used is made.
    while (!at(Semicolon) && !at(LeftBrace) && !at(RightBrace) && !at(End)) take();
    return expectSemicolon();
  }
  const Lookahead::Scope scope(lookahead_);
  specifiers.generics = parseGenericParameters(true);
  specifiers.modifiers |= Modifier::Template;
  if (at(Word::Template)) unsupported(keyword, "defining a template's member template outside it");
  parseModifiers(specifiers);
  parseAfterModifiers(declarations, specifiers);
}

void Parser::parseAfterModifiers(Items& declarations, Specifiers& specifiers) {
  if (!at(Word::None) && parseWordDeclaration(declarations, specifiers)) return;
  if (at(Identifier) && at_[1].kind == LeftParen && text(at_) == "layout") {
    return fail(at_,
                {"unsupported-layout", "'layout' is GLSL's; write [[vk::binding]], [[vk::push_constant]] or the like"});
  }
  if (specifiers.place == Place::Struct && (at(Tilde) || (at(Identifier) && at_[1].kind == LeftParen))) {
    return unsupported(at_, at(Tilde) ? "a destructor" : "a C++ constructor");
  }
  if (parseDeclarationType(declarations, specifiers, false)) parseDeclarators(declarations, specifiers);
}

// Parses a declaration that a word introduces, and says whether there was one.
bool Parser::parseWordDeclaration(Items& declarations, Specifiers& specifiers) {
  const bool outer = specifiers.place == Place::File || specifiers.place == Place::Namespace;
  const auto opensBody = [this] {
    return at_[1].kind == Identifier && (at_[2].kind == LeftBrace || at_[2].kind == Colon || at_[2].kind == Less);
  };
  const auto keep = [&](SyntaxId declaration) {
    declarations.push(orError(declaration));
    return true;
  };
  switch (at_->word) {
    case Word::Typedef: parseTypedef(declarations, specifiers); return true;
    case Word::Using: return keep(parseUsing(specifiers));
    case Word::Operator: return specifiers.place != Place::Block && keep(parseFunction(specifiers, kNone));
    case Word::Namespace: return outer && keep(parseNamespace());
    case Word::Cbuffer:
    case Word::Tbuffer: return outer && keep(parseBuffer(specifiers));
    case Word::StaticAssert: return at_[1].kind == LeftParen && keep(parseStaticAssert());
    case Word::Protocol: return outer && opensBody() && keep(parseProtocol());
    case Word::Interface:
      if (at_[1].kind != Identifier || lookahead_.namesType(*at_)) return false;
      fail(at_, {"unsupported-interface", "interfaces are not supported; use a protocol"});
      return true;
    case Word::Technique:
      if (!outer || (at_[1].kind != LeftBrace && !opensBody())) return false;
      take();
      accept(Identifier);
      skipEffectAnnotations();
      skipBraces();
      return true;
    default: return false;
  }
}

// declarators: function | variable (',' variable)* ';'
void Parser::parseDeclarators(Items& declarations, const Specifiers& specifiers) {
  const SyntaxId qualifier = parseQualifier();
  if (specifiers.generics == kNone || tree_[qualifier].kind != SyntaxKind::Applied) {
    return parseQualifiedDeclarators(declarations, specifiers, qualifier);
  }
  // The generic parameters are those of the struct that the qualifier names.
  Specifiers inner = specifiers;
  inner.generics = kNone;
  inner.modifiers = inner.modifiers.without(Modifier::Template);
  const uint32_t first = declarations.size();
  parseQualifiedDeclarators(declarations, inner, qualifier);
  if (failed() || declarations.size() == first) return;
  const SyntaxId member = declarations[first];
  declarations[first] =
      add(SyntaxKind::OuterMember, &tree_.token(member), {specifiers.generics, member}, 0, Modifier::Template);
}

void Parser::parseQualifiedDeclarators(Items& declarations, const Specifiers& specifiers, SyntaxId qualifier) {
  if (startsFunction()) {
    if (specifiers.place == Place::Block) return parseLocalFunction(specifiers);
    return declarations.push(orError(parseFunction(specifiers, qualifier)));
  }
  if (specifiers.generics != kNone) return declarations.push(orError(parseVariableTemplate(specifiers)));
  while (!failed()) {
    declarations.push(parseVariable(specifiers, qualifier));
    if (!accept(Comma)) break;
    qualifier = parseQualifier();
  }
  expectSemicolon();
}

// qualifier: (name generic-arguments? '::')*
SyntaxId Parser::parseQualifier() {
  SyntaxId qualifier = kNone;
  while (at(Identifier)) {
    const Token* after = at_[1].kind == Less ? lookahead_.skipAngles(at_ + 1) : at_ + 1;
    if (!after || after->kind != ColonColon) break;
    qualifier = qualifier == kNone ? add(SyntaxKind::Name, take()) : add(SyntaxKind::Qualified, take(), {qualifier});
    if (at(Less)) qualifier = parseApplied(qualifier);
    expect(ColonColon);
  }
  return qualifier;
}

// variable: name array-suffix* annotation* ('=' initializer)?
// The name outlives a mistake in the rest, so that its uses are not reported too.
SyntaxId Parser::parseVariable(const Specifiers& specifiers, SyntaxId qualifier) {
  const bool inStruct = specifiers.place == Place::Struct;
  Modifiers modifiers = specifiers.modifiers;
  const Token* name = at_;
  if (inStruct && at(Colon)) {
    modifiers |= Modifier::Unnamed;  // Padding among bit-fields.
  } else if (accept(Identifier)) {
    lookahead_.declareScoped(*name, NameUse::Variable);
    if (inStruct || specifiers.place == Place::Namespace) lookahead_.declare(*name, NameUse::Member);
  } else {
    expected("a name");
    return errorNode();
  }

  VariableSyntax parts{specifiers.type, kNone, specifiers.attributes, kNone, qualifier};
  if (!at(Equal) && !at(Semicolon)) {
    parts.type = orError(parseArraySuffixes(parts.type));
    parts.annotations = parseAnnotations(parts.annotations, inStruct ? &parts.bitWidth : nullptr);
    if (failed()) parts.annotations = parts.bitWidth = kNone;
  }
  if (specifiers.place != Place::Block && !inStruct) skipEffectState();
  if (accept(Equal) || failed()) parts.initializer = orError(parseInitializer());
  return add(SyntaxKind::Variable, name,
             {parts.type, parts.initializer, parts.annotations, parts.bitWidth, parts.qualifier}, 0, modifiers);
}

// variable-template: name generic-arguments? array-suffix* ('=' initializer)? ';'
// It becomes a template struct whose one member has the same name, and parseName() reads `v<T>` as `v<T>::v`.
SyntaxId Parser::parseVariableTemplate(const Specifiers& specifiers) {
  if (!specifiers.modifiers.has(Modifier::Static)) unsupported(at_, "a variable template that is not 'static'");
  const Token* name = expectName();
  if (failed()) return kNone;
  lookahead_.declare(*name, {NameUse::Generic, NameUse::VariableTemplate});
  const SyntaxId specialized = at(Less) ? parseSpecializedArguments() : kNone;
  const SyntaxId type = parseArraySuffixes(specifiers.type);
  const SyntaxId member =
      add(SyntaxKind::Variable, name, {type, accept(Equal) ? parseInitializer() : kNone, kNone, kNone, kNone}, 0,
          specifiers.modifiers.without(Modifier::Template));
  expectSemicolon();
  return add(SyntaxKind::Struct, name, {specifiers.generics, specialized, kNone, add(SyntaxKind::List, name, {member})},
             0, Modifier::Template);
}

void Parser::declareType(const Token* name, const Specifiers& specifiers, bool generic) {
  if (name->kind != Identifier) return;
  if (specifiers.place == Place::Block) {
    lookahead_.declareScoped(*name, NameUse::Type);
  } else {
    lookahead_.declare(*name, NameUse::Type);
  }
  if (generic) lookahead_.declare(*name, NameUse::Generic);
}

// 'typedef' (alias | type name array-suffix* (',' name array-suffix*)* ';')
void Parser::parseTypedef(Items& declarations, Specifiers& specifiers) {
  take();
  if (at(Identifier)) {
    const Token* after = at_[1].kind == Less ? lookahead_.skipAngles(at_ + 1) : at_ + 1;
    // The angles seem to stay open where `>=` ends them.
    if (!after || after->kind == Equal) return declarations.push(orError(parseAlias(specifiers)));
  }
  if (specifiers.generics != kNone) return unsupported(at_ - 1, "a typedef after 'template'");
  parseModifiers(specifiers);
  if (!parseDeclarationType(declarations, specifiers, true)) return;
  const SyntaxId type = wrapModifiers(specifiers, specifiers.modifiers);
  do {
    const Token* name = expectName();
    if (failed()) return;
    declareType(name, specifiers, false);
    declarations.push(add(SyntaxKind::Typedef, name, {orError(parseArraySuffixes(type)), kNone}));
  } while (accept(Comma));
  expectSemicolon();
}

// alias: name attribute* generic-parameters? '=' type ';'
SyntaxId Parser::parseAlias(const Specifiers& specifiers) {
  const Token* name = take();
  if (startsAttribute()) parseAttributes(kNone);  // Only inline SPIR-V gives these a meaning.
  declareType(name, specifiers, specifiers.generics != kNone || at(Less));
  const Lookahead::Scope scope(lookahead_);
  const SyntaxId generics =
      specifiers.generics == kNone && at(Less) ? parseGenericParameters(false) : specifiers.generics;
  expect(Equal);
  const SyntaxId type = parseType();
  expectSemicolon();
  return add(SyntaxKind::Typedef, name, {type, generics}, 0, specifiers.modifiers & Modifier::Template);
}

// 'using' (alias | 'namespace' type-name ';' | qualified-name ';')
SyntaxId Parser::parseUsing(const Specifiers& specifiers) {
  const Token* keyword = take();
  if (at(Identifier) && (at_[1].kind == Equal || at_[1].kind == LeftBracket)) return parseAlias(specifiers);
  const bool isNamespace = accept(Word::Namespace);
  const SyntaxId name = parseTypeName();
  if (!isNamespace && tree_[name].kind != SyntaxKind::Qualified) expected(ColonColon);
  expectSemicolon();
  return add(isNamespace ? SyntaxKind::UsingNamespace : SyntaxKind::UsingName, keyword, {name});
}

// 'namespace' (name ('::' name)*)? '{' declaration* '}'. Starts at the `namespace` or a `::`.
SyntaxId Parser::parseNamespace() {
  const Nested nested(*this);
  const Token* name = take();
  if (name->kind == Keyword && at(LeftBrace)) {
    // Its names are used without qualification, so they stay in scope.
    return parseNamespaceBody(name, Modifier::Unnamed);
  }
  name = expectName();
  if (at(ColonColon)) return add(SyntaxKind::Namespace, name, {parseNamespace()});
  if (at(Equal)) unsupported(name, "a namespace alias");
  const Lookahead::Scope scope(lookahead_);
  return parseNamespaceBody(name, {});
}

SyntaxId Parser::parseNamespaceBody(const Token* name, Modifiers modifiers) {
  const Token* leftBrace = expect(LeftBrace);
  Items declarations(scratch_);
  parseDeclarations(declarations, Place::Namespace);
  expectClosingBrace(leftBrace);
  return add(SyntaxKind::Namespace, name, declarations.items(), 0, modifiers);
}

// ('cbuffer' | 'tbuffer') name? annotation* '{' declaration* '}'
SyntaxId Parser::parseBuffer(const Specifiers& specifiers) {
  const Token* name = take();
  Modifiers modifiers = name->word == Word::Tbuffer ? Modifier::TextureBuffer : Modifiers();
  if (at(Identifier)) {
    name = take();
  } else {
    modifiers |= Modifier::Unnamed;
  }
  const SyntaxId annotations = parseAnnotations(specifiers.attributes);
  return add(SyntaxKind::Buffer, name, {annotations, parseBracedDeclarations(specifiers.place)}, 0, modifiers);
}

// 'static_assert' '(' conditional (',' string)? ')' ';'
SyntaxId Parser::parseStaticAssert() {
  const Token* keyword = take();
  take();
  const SyntaxId condition = parseConditional(false);
  SyntaxId message = kNone;
  if (accept(Comma)) {
    if (!at(String)) expected("a string");
    message = parseOtherPrimary();
  }
  expect(RightParen);
  expectSemicolon();
  return add(SyntaxKind::StaticAssert, keyword, {condition, message});
}

}  // namespace shlc
