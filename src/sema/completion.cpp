// Completing a type: finding its size and what it holds, and checking that no reference leaves thread memory.
#include "sema/checker.h"

namespace shlc::sema {

bool Checker::completeAnew(TypeId id, SyntaxId at) {
  const Type type = types_[id];
  constexpr Extent kReference{1, 1, 1};
  switch (type.kind) {
    case TypeKind::Array: return completeArray(id, at);
    case TypeKind::Enum: finishType(id, types_[type.first].extent, {}, 0, at); return true;
    case TypeKind::Pointer:
    case TypeKind::ArrayRef:
      finishType(id, kReference, Trait::HoldsPointer, 0, at);
      if (type.space() != Space::Thread) {
        forbidReferences(type.first, at, type.space() == Space::Group ? "group memory" : "a buffer");
      }
      return true;
    case TypeKind::Resource:
      if (!checkElementType(id, at)) return false;
      finishType(id, kReference, Trait::HoldsResource, 0, at);
      if (type.first != TypeId::None) forbidReferences(type.first, at, "a buffer");
      return true;
    case TypeKind::Struct: return completeStruct(id, at);
    default: finishType(id, {}, {}, 0, at); return true;
  }
}

bool Checker::completeStruct(TypeId structure, SyntaxId at) {
  completing_.push({FunctionId::None, structure, at, kUnset});
  Record& record = open(structure);
  const bool isRecursive = record.state == State::Resolving;
  const bool isDefined = record.declaration != StructId::None || record.isOpaque;
  if (isDefined && record.state == State::Declared) resolveFields(structure, record, at);
  completing_.pop();

  if (isRecursive) {
    error(at, {"recursive-struct", "'{}' contains itself; a pointer to it may be held instead"}, structure);
  } else if (!isDefined) {
    reportUndefined(structure, at);
  } else if (record.isBroken) {
    inheritUnsupported(program_.structs[record.declaration].syntax);
    refuse();
  }
  return isDefined && !isRecursive && !record.isBroken;
}

TypeId Checker::reportUndefined(TypeId structure, SyntaxId at) {
  return typeError(at, {"incomplete-struct", "'{}' has no definition{}"}, structure,
                   types_[structure].first == TypeId::None ? "" : ": no one specialization fits its arguments best");
}

bool Checker::completeArray(TypeId array, SyntaxId at) {
  if (types_[array].second == TypeId::None) {
    error(at, {"unsized-array", "'{}' needs a length, or an initializer that gives one"}, array);
    return false;
  }
  if (objectType(types_[array].first, at) == TypeId::Error) return false;
  const Type element = types_[types_[array].first];
  const uint32_t length = std::max(types_.length(array), 1U);
  if (uint64_t(std::max(element.extent.scalars, 1U)) * length > limits_.typeScalars.most) {
    exceed(at, limits_.typeScalars);
  }
  if (options_.logical && element.traits.has(Trait::HoldsPointer)) {
    error(at, {"logical-array", "Logical Mode does not allow an array of references ('{}')"}, array);
  }
  Extent extent = element.extent;
  extent.scalars *= length;
  extent.bytes *= length;
  extent.parts += 1;
  finishType(array, extent, element.traits & kHeldTraits, element.depth + 1, at);
  return true;
}

bool Checker::checkElementType(TypeId resource, SyntaxId at) {
  const ResourceInfo& info = infoOf(types_[resource].resource());
  const TypeId element = types_[resource].first;
  if (types_.isDependent(element)) return true;
  if (info.isImage()) {
    const Numeric texel = numericOf(element);
    const bool fits = isNumeric(element) && !texel.isFullMatrix() && texel.scalar != Scalar::Double;
    if (!fits) error(at, {"bad-texel-type", "a texel must be a scalar or vector other than double, not '{}'"}, element);
    return fits;
  }
  if (info.kind != ResourceClass::Block || types_.kind(element) == TypeKind::Struct) {
    return objectType(element, at) != TypeId::Error;
  }
  error(at, {"bad-block-type", "{} holds a struct, not '{}'"}, info.name.view(), element);
  return false;
}

void Checker::finishType(TypeId id, Extent extent, Flags<Trait> traits, uint32_t depth, SyntaxId at) {
  Type& type = types_[id];
  type.extent = extent;
  type.traits |= traits | Trait::Complete;
  type.depth = std::max(type.depth, uint16_t(depth));
  limitDepth(id, at);
}

// The type of a variable, field or element: complete, and not void.
TypeId Checker::objectType(TypeId type, SyntaxId at) {
  if (type == TypeId::Void) return typeError(at, {"void-object", "there are no values of type 'void'"});
  return complete(type, at) ? type : TypeId::Error;
}

// The check waits, as the type may be the very struct that is being completed.
void Checker::forbidReferences(TypeId type, SyntaxId at, const char* holder) {
  if (!isNumeric(type)) pendingChecks_.push({type, at, context_.scope, holder});
}

void Checker::runPendingChecks() {
  for (size_t next = 0; next < pendingChecks_.size();) {
    const PendingCheck check = pendingChecks_[next++];
    if (check.parameter != TypeId::None) checkConformance(check.type, check.parameter, check.at);
    if (check.holder == nullptr || types_.isDependent(check.type)) continue;
    if (objectType(check.type, check.at) == TypeId::Error || !types_.holdsReferences(check.type)) continue;
    error(check.at, {"reference-outside-thread", "'{}' cannot be in {}, because only thread memory may hold a {}"},
          check.type, check.holder, types_[check.type].traits.has(Trait::HoldsPointer) ? "reference" : "resource");
    noteReferenceChain(check);
  }
  pendingChecks_.clear();
}

void Checker::noteReferenceChain(const PendingCheck& check) {
  noteTypedefs(check.at, check.scope);
  for (TypeId type = types_.innermostElement(check.type); types_.kind(type) == TypeKind::Struct;) {
    const auto fields = program_.fieldsOf(type);
    const Field field =
        *std::ranges::find_if(fields, [this](const Field& each) { return types_.holdsReferences(each.type); });
    if (field.isBase) {
      note(field.syntax, "'{}' inherits from '{}'", type, field.type);
    } else {
      note(field.syntax, "'{}' has the field '{}', of type '{}'", type, field.name, field.type);
      noteTypedefs(field.syntax, program_.recordOf(type).scope);
    }
    type = types_.innermostElement(field.type);
  }
}

// Follows the first typedef in `written` that stands for a type with a reference in it.
void Checker::noteTypedefs(SyntaxId written, ScopeId scope) {
  constexpr size_t kMostSteps = 64;
  std::vector<SyntaxId> pending{written};
  for (size_t steps = 0; !pending.empty() && steps < kMostSteps; ++steps) {
    const SyntaxId next = pending.back();
    pending.pop_back();
    const SyntaxKind kind = syntax_[next].kind;
    if (kind != SyntaxKind::Name && kind != SyntaxKind::Qualified) {
      const auto parts = syntax_.children(next);
      pending.insert(pending.end(), parts.rbegin(), parts.rend());
      continue;
    }
    const Elsewhere there(*this, scope, next);
    const Found found = lookUpName(next, Key::type(syntax_.name(next)));
    if (found.kind != EntityKind::Typedef) continue;
    const Typedef alias = program_.typedefs[TypedefId(found.id)];
    if (!types_.holdsReferences(alias.type) && !types_.isDependent(alias.type)) continue;
    note(alias.syntax, "'{}' is a typedef of '{}'", syntax_.name(alias.syntax), alias.type);
    pending = {syntax_.child(alias.syntax, 0)};
    scope = alias.scope;
  }
}

}  // namespace shlc::sema
