// The fields of a struct type, and where each lies among the rest.
#include "sema/checker.h"
#include "support/align.h"

namespace shlc::sema {

bool Checker::isField(SyntaxId member) const {
  return syntax_[member].kind == SyntaxKind::Variable && !syntax_[member].modifiers.has(Modifier::Static);
}

void Checker::resolveFields(TypeId structure, Record& record, SyntaxId at) {
  const Nested nested(*this, at, 2);
  record.state = State::Resolving;
  std::vector<Field> fields;
  if (const TypeId pattern = patternOf(structure); pattern != structure) {
    const Elsewhere there(*this, record.scope, program_.structs[record.declaration].syntax);
    record.isBroken |= !complete(pattern, at);
    const Bindings bindings = memberBindings(structure);
    const auto shared = program_.fieldsOf(pattern);
    fields.assign(shared.begin(), shared.end());
    for (Field& field : fields) field.type = objectType(substitute(field.type, bindings, at), at);
  } else if (record.declaration != StructId::None) {
    const SyntaxId declaration = program_.structs[record.declaration].syntax;
    const Elsewhere there(*this, record.scope, declaration);
    const auto members = syntax_.children(syntax_.structure(declaration).members);
    fields.reserve(record.bases.count + members.size());
    for (const TypeId base : program_.typeLists[record.bases]) {
      fields.push_back({.type = base, .syntax = declaration, .isBase = true});
    }
    for (const SyntaxId member : members) {
      if (isField(member)) fields.push_back(resolveField(member));
    }
    record.isBroken |= context_.refused;
  }
  record.isBroken |= std::ranges::count(fields, TypeId::Error, &Field::type) != 0;
  if (!record.isBroken) layOutFields(structure, fields, at);
  spendOn<Field>(at, fields.size());
  record.fields = program_.fields.add(fields);
  record.state = State::Resolved;
}

Field Checker::resolveField(SyntaxId declaration) {
  const VariableSyntax parts = syntax_.variable(declaration);
  const WrittenType written = resolveDeclaredType(declaration, parts.type);
  forbidModifiers(declaration, {Modifier::Out, Modifier::GroupShared}, "a field");
  Field field{.name = written.modifiers.has(Modifier::Unnamed) ? NameId::None : syntax_.name(declaration),
              .type = objectType(written.type, declaration),
              .syntax = declaration,
              .attributes = resolveAttributes(parts.annotations),
              .modifiers = written.modifiers};
  if (parts.initializer != SyntaxId::None) {
    error(parts.initializer, {"field-initializer", "a field cannot have an initializer"});
  }
  if (parts.bitWidth == SyntaxId::None || field.type == TypeId::Error) return field;

  const auto bits = integerConstant(expression(parts.bitWidth));
  const TypeId integer = types_.underlying(field.type);
  const bool fits = isScalar(integer) && isInteger(numericOf(integer).scalar) &&
                    bits.value_or(1) - 1 < bitWidth(numericOf(integer).scalar);
  if (fits) {
    field.bits = uint8_t(bits.value_or(1));
  } else {
    error(declaration, {"bad-bit-field", "a bit-field must be an integer or enum, and from 1 bit to its type's width"});
  }
  return field;
}

void Checker::layOutFields(TypeId structure, std::vector<Field>& fields, SyntaxId at) {
  Extent total{0, 1, 0};
  Flags<Trait> traits;
  uint32_t depth = 0;
  const Field* previous = nullptr;
  for (Field& field : fields) {
    const Type type = types_[field.type];
    const bool sharesWord = field.bits != 0 && previous != nullptr && previous->bits != 0 &&
                            types_.underlying(previous->type) == types_.underlying(field.type) &&
                            uint32_t(previous->firstBit + previous->bits + field.bits) <= type.extent.bytes * 8;
    total.bytes = sharesWord ? previous->before.bytes : roundUp(total.bytes, type.extent.alignment);
    field.before = total;
    field.slot = previous == nullptr ? 0 : previous->slot + (sharesWord ? 0 : 1);
    field.firstBit = sharesWord ? uint8_t(previous->firstBit + previous->bits) : 0;
    previous = &field;

    total.scalars += type.extent.scalars;
    total.parts += type.extent.parts;
    total.references += type.extent.references;
    total.bytes += type.extent.bytes;
    total.alignment = std::max(total.alignment, type.extent.alignment);
    if (std::max(total.scalars, total.parts) > limits_.typeScalars.most) exceed(at, limits_.typeScalars);
    traits |= type.traits & kHeldTraits;
    if (field.bits != 0) traits |= Trait::HoldsBitField;
    depth = std::max<uint32_t>(depth, type.depth);
  }
  total.bytes = roundUp(total.bytes, total.alignment);
  finishType(structure, total, traits, depth + 1, at);
}

}  // namespace shlc::sema
