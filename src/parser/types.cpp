// Modifiers and types.
#include "parser/grammar.h"
#include "support/small_vector.h"

namespace shlc {
namespace {

Modifiers modifiersOf(Word word) {
  switch (word) {
    case Word::Centroid: return Modifier::Centroid;
    case Word::ColumnMajor: return Modifier::ColumnMajor;
    case Word::Compute: return Modifier::Compute;
    case Word::Const: return Modifier::Const;
    case Word::GloballyCoherent: return Modifier::GloballyCoherent;
    case Word::GroupShared: return Modifier::GroupShared;
    case Word::In: return Modifier::In;
    case Word::InOut: return {Modifier::In, Modifier::Out};
    case Word::NoInterpolation: return Modifier::NoInterpolation;
    case Word::NoPerspective: return Modifier::NoPerspective;
    case Word::Line:
    case Word::OtherStage: return Modifier::OtherStage;
    case Word::Out: return Modifier::Out;
    case Word::Pixel: return Modifier::Pixel;
    case Word::Precise: return Modifier::Precise;
    case Word::RowMajor: return Modifier::RowMajor;
    case Word::Sample: return Modifier::Sample;
    case Word::Snorm: return Modifier::Snorm;
    case Word::Static: return Modifier::Static;
    case Word::Uniform: return Modifier::Uniform;
    case Word::Unorm: return Modifier::Unorm;
    case Word::Unsigned: return Modifier::Unsigned;
    case Word::Vertex: return Modifier::Vertex;
    default: return {};
  }
}

std::optional<Space> spaceOf(Word word) {
  switch (word) {
    case Word::Thread: return Space::Thread;
    case Word::GroupShared: return Space::Group;
    case Word::Device: return Space::Device;
    case Word::Constant: return Space::Constant;
    default: return std::nullopt;
  }
}

}  // namespace

// type: modifier* type-name modifier* suffix*
SyntaxId Parser::parseType() {
  Specifiers specifiers;
  parseModifiers(specifiers);
  parseTypeAfterModifiers(specifiers);
  return wrapModifiers(specifiers, specifiers.modifiers);
}

void Parser::parseModifiers(Specifiers& specifiers) {
  specifiers.firstModifier = at_;
  while (true) {
    if (at(LeftBracket)) specifiers.attributes = parseAttributes(specifiers.attributes);
    if (at(Word::None) || !lookahead_.isModifier(at_)) break;
    const Word word = take()->word;
    specifiers.modifiers |= modifiersOf(word);
    specifiers.hasSpace |= spaceOf(word).has_value();
  }
  specifiers.afterModifiers = at_;
}

void Parser::parseTypeAfterModifiers(Specifiers& specifiers) {
  if (at(Word::Struct) || at(Word::Class) || at(Word::Enum)) take();
  const bool impliesInt = specifiers.modifiers.has(Modifier::Unsigned) &&
                          (!at(Identifier) || (at_[1].kind != Identifier && !lookahead_.namesType(*at_)));
  finishType(specifiers, impliesInt ? kNone : parseTypeName());
}

void Parser::finishType(Specifiers& specifiers, SyntaxId base) {
  while (isReservedModifier(at_->word)) specifiers.modifiers |= modifiersOf(take()->word);
  specifiers.type = base;
  base = wrapModifiers(specifiers, Modifier::Unsigned);
  specifiers.type = specifiers.hasSpace ? parseReferenceSuffixes(specifiers, base) : parseArraySuffixes(base);
  if (at(Star)) {
    fail(at_, {"pointer-without-space", "a pointer type starts with its memory space, as in 'thread int*'"});
  } else if (at(Amp) || at(AmpAmp)) {
    unsupported(at_, "a C++ reference");
  }
}

// Moves modifiers from the declaration to its type.
SyntaxId Parser::wrapModifiers(Specifiers& specifiers, Modifiers moved) {
  moved = moved & specifiers.modifiers;
  if (moved.empty()) return specifiers.type;
  specifiers.modifiers = specifiers.modifiers.without(moved);
  return add(SyntaxKind::ModifiedType, specifiers.firstModifier, {specifiers.type}, 0, moved);
}

// type-name: 'typename'? '::'? name generic-arguments? ('::' 'template'? name generic-arguments?)*
SyntaxId Parser::parseTypeName() {
  accept(Word::Typename);
  SyntaxId type = kNone;
  if (!at(ColonColon)) {
    type = add(SyntaxKind::Name, at(Identifier) ? take() : expected("a type"));
    if (at(Less)) type = parseApplied(type);
  }
  while (accept(ColonColon)) {
    accept(Word::Template);
    type = add(SyntaxKind::Qualified, expectName(), {type});
    if (at(Less)) type = parseApplied(type);
  }
  return type;
}

// ('[' expression? ']')*, of which the first is the outermost.
SyntaxId Parser::parseArraySuffixes(SyntaxId element, bool emptyIsReference) {
  if (!at(LeftBracket) || startsAttribute() || (emptyIsReference && at_[1].kind == RightBracket)) return element;
  const Nested nested(*this);
  take();
  const SyntaxId length = at(RightBracket) ? kNone : parseExpression();
  const Token* close = expect(RightBracket);
  return add(SyntaxKind::ArrayType, close, {parseArraySuffixes(element, emptyIsReference), length});
}

// ('*' | '[' ']' | '[' expression ']')*, after one memory space for all levels, or one for each from the outermost in.
SyntaxId Parser::parseReferenceSuffixes(Specifiers& specifiers, SyntaxId base) {
  SmallVector<SyntaxId> levels;
  SyntaxId type = parseArraySuffixes(base, true);
  while (at(Star) || (at(LeftBracket) && at_[1].kind == RightBracket)) {
    const SyntaxKind kind = accept(LeftBracket) ? SyntaxKind::ArrayRefType : SyntaxKind::PointerType;
    levels.push(add(kind, take(), {type}));
    type = parseArraySuffixes(levels.back(), true);
  }
  if (failed()) return type;

  SmallVector<const Token*> words;
  for (const Token* token = specifiers.firstModifier; token != specifiers.afterModifiers; ++token) {
    if (spaceOf(token->word)) words.push(token);
  }
  // A `groupshared` that no level needs says where the variable itself is.
  const bool inGroup = words.size() > levels.size() && words[0]->word == Word::GroupShared;
  if (!inGroup) specifiers.modifiers = specifiers.modifiers.without(Modifier::GroupShared);
  const size_t spaces = words.size() - (inGroup ? 1 : 0);

  if (levels.empty() && spaces != 0) {
    fail(words.back(), {"space-without-pointer", "'{}' must start a pointer or array reference type"},
         text(words.back()));
  } else if (spaces != 1 && spaces != levels.size()) {
    fail(words[0], {"space-count", "write one memory space, or one for each '*' and '[]'"});
  } else {
    for (size_t i = 0; i < levels.size(); ++i) {
      tree_.nodes[levels[i]].detail = uint8_t(*spaceOf(words[words.size() - 1 - (spaces == 1 ? 0 : i)]->word));
    }
  }
  return type;
}

}  // namespace shlc
