// Struct declarations, their specializations, and the members of each struct type.
#include "sema/checker.h"

namespace shlc::sema {

void Checker::declareStruct(SyntaxId declaration, ScopeId scope, Entities& declared) {
  const StructId id = program_.structs.add({{declaration, scope}});
  Struct& structure = program_.structs[id];
  structure.primary = id;
  if (program_.scopes[scope].generics != TypeId::None) {
    error(declaration, {"struct-in-generic", "a struct cannot be declared inside a generic; make it generic itself"});
    return;
  }

  if (!syntax_[declaration].modifiers.has(Modifier::Unnamed)) {
    const Key key = Key::type(syntax_.name(declaration));
    if (const Entity earlier = findOwn(scope, key); earlier.kind == EntityKind::Struct) {
      structure.primary = StructId(earlier.id);
      structure.nextSpecialization = std::exchange(program_.structs[structure.primary].nextSpecialization, id);
    } else if (!introduce(scope, key, EntityKind::Struct, indexOf(id), declaration)) {
      return;
    }
  }
  program_.members.set(pairKey(ScopeId::None, declaration), {EntityKind::Struct, indexOf(structure.primary)});
  declared.push({EntityKind::Struct, indexOf(id)});
}

void Checker::resolveStruct(StructId id) {
  Struct& structure = program_.structs[id];
  if (structure.state != State::Declared) return;
  structure.state = State::Resolving;
  const StructSyntax parts = syntax_.structure(structure.syntax);
  if (structure.primary == id) {
    resolveGenerics(structure, parts.generics);
    structure.pattern = structure.generics;
    if (parts.specialized != SyntaxId::None) {
      error(structure.syntax, {"no-primary", "'{}' is specialized before its generic parameters are declared"},
            syntax_.name(structure.syntax));
    }
  } else {
    resolveStruct(structure.primary);
    resolveSpecialization(structure, program_.structs[structure.primary]);
  }
  structure.state = State::Resolved;
}

void Checker::resolveSpecialization(Struct& declaration, const Struct& primary) {
  const StructSyntax parts = syntax_.structure(declaration.syntax);
  const auto written = syntax_.children(parts.specialized != SyntaxId::None ? parts.specialized : parts.generics);
  if (syntax_[declaration.syntax].modifiers.has(Modifier::Template)) {
    resolveGenerics(declaration, parts.generics);
    const Elsewhere there(*this, declaration.scope, declaration.syntax);
    declaration.pattern = parts.specialized == SyntaxId::None ? declaration.generics
                                                              : completeArguments(primary, declaration.syntax, written);
    return;
  }

  // `struct V<T, 2>` declares no parameters: it has the primary's, under their names or under new ones.
  const TypeList parameters = types_.items(primary.generics);
  declaration.generics = primary.generics;
  declaration.isTemplate = primary.isTemplate;
  declaration.scope = makeScope(primary.scope);
  if (written.size() != parameters.size()) {
    declaration.pattern = reportArgumentCount(declaration.syntax, parameters.size(), written.size());
    return;
  }
  const Elsewhere there(*this, declaration.scope, declaration.syntax);
  TypeList pattern;
  for (size_t i = 0; i < written.size(); ++i) {
    const SyntaxKind kind = syntax_[written[i]].kind;
    const NameId name = syntax_.name(written[i]);
    const bool isWord = kind == SyntaxKind::Name || kind == SyntaxKind::TypeParameter;
    const Found type = isWord ? lookUp(Key::type(name), written[i]) : Found{};
    if (type || (isWord && isBuiltInType(name))) {
      pattern.push(checkArgument(parameters[i], resolveNamedType(written[i], type, std::nullopt).type, written[i]));
    } else if (kind == SyntaxKind::ValueParameter || (isWord && !lookUp(Key::value(name), written[i]))) {
      bindGeneric(declaration.scope, name, parameters[i], parameters[i], written[i]);
      pattern.push(parameters[i]);
    } else {
      pattern.push(checkArgument(parameters[i], resolveGenericArgument(written[i]), written[i]));
    }
  }
  declaration.pattern = types_.list(pattern);
}

void Checker::defineStruct(StructId id) {
  resolveStruct(id);
  const Struct& structure = program_.structs[id];
  if (!hasBody(structure) || structure.pattern == TypeId::Error) return;

  Bindings unused;
  for (StructId other = structure.primary; other != StructId::None;
       other = program_.structs[other].nextSpecialization) {
    const Struct& earlier = program_.structs[other];
    spend(structure.syntax);
    if (other < id && mayUnify(earlier.pattern, structure.pattern) && hasBody(earlier) &&
        serves(earlier, structure.pattern, unused) && serves(structure, earlier.pattern, unused)) {
      return reportRedefinition(structure.syntax, syntax_[earlier.syntax].token);
    }
  }
  if (structure.isTemplate) return;

  const TypeId type = types_.make(TypeKind::Struct, indexOf(structure.primary), structure.pattern);
  complete(type, structure.syntax);
  const Nested nested(*this, structure.syntax, 2);
  const Range<Entity> members = open(type).members;
  for (uint32_t i = 0; i < members.count; ++i) define(program_.entityLists.at(members, i));
}

TypeId Checker::structType(StructId primary, SyntaxId at, std::span<const SyntaxId> arguments) {
  resolveStruct(primary);
  const Struct& declaration = program_.structs[primary];
  if (declaration.state != State::Resolved) {
    reportCycle(declaration.syntax);
    return TypeId::Error;
  }
  const TypeId given = declaration.generics == TypeId::None ? withoutArguments(TypeId::None, at, arguments)
                                                            : completeArguments(declaration, at, arguments);
  const TypeId type = limitDepth(types_.make(TypeKind::Struct, indexOf(primary), given), at);
  const bool mayLackBody = given != TypeId::None && !declaration.isTemplate && !hasBody(declaration);
  if (!mayLackBody || type == TypeId::Error || types_[type].traits.has(Trait::Complete)) return type;
  Record record;
  chooseSpecialization(type, record);
  return record.declaration != StructId::None || types_.isDependent(type) ? type : reportUndefined(type, at);
}

bool Checker::serves(const Struct& declaration, TypeId arguments, Bindings& bindings) {
  bindings = bindingsFor(declaration.generics);
  return declaration.state == State::Resolved && unify(declaration.pattern, arguments, bindings);
}

void Checker::chooseSpecialization(TypeId structure, Record& record) {
  const TypeId arguments = types_[structure].first;
  Bindings bindings;
  SmallVector<StructId> fitting;
  bool undecided = false;
  for (auto id = StructId(types_[structure].id); id != StructId::None; id = program_.structs[id].nextSpecialization) {
    resolveStruct(id);
    const Struct& each = program_.structs[id];
    spend(each.syntax);
    if (!mayUnify(each.pattern, arguments) || !hasBody(each)) continue;
    if (each.pattern == arguments) {
      fitting = {id};
      undecided = false;
      break;
    }
    if (serves(each, arguments, bindings)) {
      fitting.push(id);
    } else if (types_.isDependent(arguments)) {
      undecided = true;
    }
  }
  record.isOpaque = undecided;
  if (undecided) return;

  for (const StructId id : fitting) {
    const Struct& each = program_.structs[id];
    const auto covers = [&](StructId other) { return serves(program_.structs[other], each.pattern, bindings); };
    if (!std::ranges::all_of(fitting, covers)) continue;
    serves(each, arguments, bindings);
    const TypeList given = types_.items(arguments);
    for (size_t i = 0; i < bindings.arguments.size(); ++i) {
      if (bindings.arguments[i] == TypeId::None) bindings.arguments[i] = i < given.size() ? given[i] : TypeId::Void;
    }
    record.declaration = id;
    record.bindings = each.pattern == arguments ? each.generics : types_.list(bindings.arguments);
    return;
  }
}

Record& Checker::open(TypeId structure) {
  if (types_[structure].record != RecordId::None) return program_.records[types_[structure].record];
  const RecordId id = program_.records.add({.state = State::Resolving});
  types_[structure].record = id;
  Record& record = program_.records[id];
  chooseSpecialization(structure, record);
  if (record.declaration != StructId::None) declareMembers(structure, record);
  record.state = State::Declared;
  return record;
}

// An instance of a generic struct shares the members that were checked for its pattern.
TypeId Checker::patternOf(TypeId structure) {
  const StructId id = program_.recordOf(structure).declaration;
  if (id == StructId::None || program_.structs[id].isTemplate) return structure;
  return types_.make(TypeKind::Struct, types_[structure].id, program_.structs[id].pattern);
}

Bindings Checker::memberBindings(TypeId structure) {
  const Record& record = open(structure);
  if (record.declaration == StructId::None || program_.structs[record.declaration].isTemplate) return {};
  return bindingsFor(program_.structs[record.declaration].generics, record.bindings);
}

void Checker::declareMembers(TypeId structure, Record& record) {
  const Struct& declaration = program_.structs[record.declaration];
  if (types_[structure].first != TypeId::None) countInstance(types_[structure].first, declaration.syntax);
  TypeList bases;
  if (const TypeId pattern = patternOf(structure); pattern != structure) {
    const Elsewhere there(*this, declaration.scope, declaration.syntax);
    const Record& shared = open(pattern);
    const Bindings bindings = memberBindings(structure);
    for (const TypeId base : TypeList(program_.typeLists[shared.bases])) {
      const TypeId instance = substitute(base, bindings, declaration.syntax);
      if (instance != TypeId::Error && complete(instance, declaration.syntax)) bases.push(instance);
    }
    record.isBroken = bases.size() != shared.bases.count;
    record.scope = shared.scope;
    record.bases = program_.typeLists.add(bases);
    return;
  }

  const ScopeId outer = declaration.isTemplate ? bindGenerics(declaration, record.bindings) : declaration.scope;
  const Elsewhere there(*this, outer, declaration.syntax);
  const StructSyntax parts = syntax_.structure(declaration.syntax);
  for (const SyntaxId written : syntax_.children(parts.bases)) {
    const TypeId base = objectType(resolveType(written), written);
    if (types_.kind(base) == TypeKind::Struct) {
      bases.push(base);
    } else if (base != TypeId::Error) {
      error(written, {"bad-base", "a struct can only inherit from a struct, not '{}'"}, base);
    }
  }
  record.bases = program_.typeLists.add(bases);
  record.isBroken = bases.size() != syntax_.children(parts.bases).size();
  record.scope = makeScope(outer);
  program_.scopes[record.scope].structure = structure;
  if (types_[structure].first != TypeId::None) {
    introduce(record.scope, Key::type(syntax_.name(declaration.syntax)), EntityKind::Type, indexOf(structure),
              declaration.syntax);
  }

  Entities declared;
  auto position = uint32_t(bases.size());
  for (const SyntaxId member : syntax_.children(parts.members)) {
    if (!isField(member)) {
      declare(member, record.scope, declared);
    } else if (syntax_[member].modifiers.has(Modifier::Unnamed)) {
      ++position;
    } else {
      introduce(record.scope, Key::value(syntax_.name(member)), EntityKind::Field, position++, member);
    }
  }
  record.members = program_.entityLists.add(declared);
  if (declaration.isTemplate) adoptOuterMembers(structure, record.scope);
}

}  // namespace shlc::sema
