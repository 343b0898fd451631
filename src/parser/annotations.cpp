// Attributes, what follows a declaration's colons, and the effect framework's leftovers.
#include "parser/grammar.h"

namespace shlc {
namespace {

// Each declarator of a declaration gets its own copy of the list.
constexpr uint32_t kMostAttributes = 32;

// Such as `ps` or `vs_5_0`.
bool isProfile(std::string_view name) {
  return name.size() >= 2 && name[1] == 's' && (name.size() == 2 || name[2] == '_');
}

}  // namespace

// ('[' attribute (',' attribute)* ']' | '[' '[' attribute (',' attribute)* ']' ']')*, added to the `earlier` List.
SyntaxId Parser::parseAttributes(SyntaxId earlier) {
  const Nested nested(*this);
  const Token* first = at_;
  Items attributes(scratch_);
  for (const SyntaxId attribute : tree_.children(earlier)) attributes.push(attribute);
  while (accept(LeftBracket)) {
    const bool doubled = accept(LeftBracket);
    while (!at(RightBracket)) {
      if (attributes.size() >= kMostAttributes) {
        fail(at_, {"too-many-attributes", "more than {} attributes in one place"}, kMostAttributes);
      }
      attributes.push(parseAttribute());
      if (!accept(Comma)) break;
    }
    if (doubled) expect(RightBracket);
    expect(RightBracket);
  }
  return addList(first, attributes);
}

// attribute: (name '::')* name arguments?
SyntaxId Parser::parseAttribute() {
  AttributeSpace space = AttributeSpace::Plain;
  const Token* name = at(Keyword) ? take() : expectName();
  while (accept(ColonColon)) {
    space = space == AttributeSpace::Plain && name->word == Word::Vk ? AttributeSpace::Vulkan : AttributeSpace::Other;
    name = at(Keyword) ? take() : expectName();
  }
  Items arguments(scratch_);
  if (at(LeftParen)) parseArguments(arguments);
  return add(SyntaxKind::Attribute, name, arguments.items(), uint8_t(space));
}

// (':' (semantic | register | packoffset | bit-width))*, added to the List of `attributes`.
// Only a caller that passes `bitWidth` allows one. As in DXC, a lone name is a semantic even then.
SyntaxId Parser::parseAnnotations(SyntaxId attributes, SyntaxId* bitWidth) {
  if (startsAttribute()) attributes = parseAttributes(attributes);
  skipEffectAnnotations();
  if (!at(Colon)) return attributes;
  const Token* first = at_ + 1;
  Items annotations(scratch_);
  for (const SyntaxId attribute : tree_.children(attributes)) annotations.push(attribute);
  while (accept(Colon)) {
    const TokenKind next = at(Identifier) ? at_[1].kind : End;
    if (next == LeftParen && at(Word::Register)) {
      annotations.push(parseRegister());
    } else if (next == LeftParen && at(Word::PackOffset)) {
      annotations.push(parsePackOffset());
    } else if (next == LeftParen && (text(at_) == "read" || text(at_) == "write")) {
      parseAttribute();  // The stages that may use a field of a ray's payload.
    } else if (bitWidth && (!at(Identifier) || next == ColonColon || next == LeftParen || precedence(next) != 0)) {
      *bitWidth = parseConditional(false);
    } else {
      annotations.push(add(SyntaxKind::Semantic, at(Identifier) ? take() : expected("a semantic")));
    }
  }
  skipEffectAnnotations();
  return annotations.size() == 0 ? kNone : addList(first, annotations);
}

// 'register' '(' name (',' name)* ')'
SyntaxId Parser::parseRegister() {
  const Token* keyword = take();
  take();
  Items items(scratch_);
  do {
    const Token* item = at(Identifier) ? take() : expected("a register such as 't0'");
    if (!at(Comma) || !isProfile(text(item))) items.push(add(SyntaxKind::Name, item));
  } while (accept(Comma));
  expect(RightParen);
  return add(SyntaxKind::Register, keyword, items.items());
}

// 'packoffset' '(' name ('.' name)? ')'
SyntaxId Parser::parsePackOffset() {
  const Token* keyword = take();
  take();
  const SyntaxId slot = add(SyntaxKind::Name, at(Identifier) ? take() : expected("an offset such as 'c0'"));
  const SyntaxId component = accept(Dot) ? add(SyntaxKind::Name, expectName()) : kNone;
  expect(RightParen);
  return add(SyntaxKind::PackOffset, keyword, {slot, component});
}

// '<' (anything ';')* '>', which only an effect's editor reads.
void Parser::skipEffectAnnotations() {
  if (!at(Less) || (at_[1].kind != Greater && at_[1].kind != Identifier)) return;
  const Token* token = at_ + 1;
  while (token->kind == Identifier && token[1].kind == Identifier) {
    while (token->kind != Semicolon && token->kind != End) ++token;
    if (token->kind == Semicolon) ++token;
  }
  at_ += token - at_;
  expect(Greater);
}

// ('=' 'sampler_state')? '{' anything '}'
void Parser::skipEffectState() {
  if (at(Equal) && at_[1].word == Word::SamplerState && at_[2].kind == LeftBrace) at_ += 2;
  if (!at(LeftBrace)) return;
  diagnostics_.warning(range(at_), {"effect-state", "this state block is ignored; an initializer needs '='"});
  skipBraces();
}

}  // namespace shlc
