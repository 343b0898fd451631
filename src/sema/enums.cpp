// Enums and their enumerators.
#include <algorithm>

#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {

void Checker::declareEnum(SyntaxId declaration, ScopeId scope, Entities& declared) {
  const ScopeId members = makeScope(scope);
  const uint32_t id = indexOf(program_.enums.add({{declaration, scope}, TypeId::Error, members}));
  const Modifiers modifiers = syntax_[declaration].modifiers;
  if (!modifiers.has(Modifier::Unnamed)) {
    introduce(scope, Key::type(syntax_.name(declaration)), EntityKind::Enum, id, declaration);
  }
  program_.members.set(pairKey(ScopeId::None, declaration), {EntityKind::Enum, id});
  for (const SyntaxId each : syntax_.children(syntax_.child(declaration, 1))) {
    if (syntax_[each].kind != SyntaxKind::Enumerator) continue;
    const Key key = Key::value(syntax_.name(each));
    if (introduce(members, key, EntityKind::Enumerator, id, each) && !modifiers.has(Modifier::Scoped)) {
      introduce(scope, key, EntityKind::Enumerator, id, each);
    }
  }
  declared.push({EntityKind::Enum, id});
}

TypeId Checker::resolveEnum(EnumId id) {
  const Enum declaration = program_.enums[id];
  if (declaration.state != State::Declared) return declaration.type;
  program_.enums[id].state = State::Resolving;
  const Elsewhere there(*this, declaration.members, declaration.syntax);

  const SyntaxId written = syntax_.child(declaration.syntax, 0);
  TypeId integer = written == SyntaxId::None ? kInt : resolveType(written);
  if (!isScalar(integer) || !isInteger(numericOf(integer).scalar)) {
    if (integer != TypeId::Error) {
      error(written, {"bad-enum-base", "an enum's underlying type must be an integer, not '{}'"}, integer);
    }
    integer = kInt;
  }
  const TypeId type = program_.enums[id].type = types_.make(TypeKind::Enum, indexOf(id), integer);

  // Until the enum is whole its enumerators are plain integers, so that one can be worked out from others.
  std::vector<NodeId> enumerators;
  std::vector<uint64_t> values;
  for (const SyntaxId each : syntax_.children(syntax_.child(declaration.syntax, 1))) {
    if (syntax_[each].kind != SyntaxKind::Enumerator) continue;
    uint64_t value = values.empty() ? 0 : values.back() + 1;
    if (const SyntaxId given = syntax_.child(each, 0); given != SyntaxId::None) {
      value = integerConstant(expression(given)).value_or(value + 1);
    }
    values.push_back(convertConstant(Scalar::Uint64, numericOf(integer).scalar, value));
    enumerators.push_back(makeScalar(integer, each, values.back()));
    put(declaration.members, Key::value(syntax_.name(each)), {EntityKind::Constant, indexOf(enumerators.back())});
  }
  complete(type, declaration.syntax);
  for (const NodeId enumerator : enumerators) program_.nodes[enumerator].type = type;

  std::ranges::sort(values);
  program_.enums[id].values = program_.constants.add({values.begin(), std::unique(values.begin(), values.end())});
  program_.enums[id].state = State::Resolved;
  return type;
}

bool Checker::isScopedEnum(TypeId type) const {
  return types_.kind(type) == TypeKind::Enum &&
         syntax_[program_.enums[EnumId(types_[type].id)].syntax].modifiers.has(Modifier::Scoped);
}

}  // namespace shlc::sema
