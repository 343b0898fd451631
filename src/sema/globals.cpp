// Variables outside functions: statics, group memory, resources, and the members of constant buffers.
#include "sema/checker.h"

namespace shlc::sema {

void Checker::declareGlobal(SyntaxId declaration, ScopeId scope, GlobalId buffer, Entities& declared) {
  Global global{{declaration, scope}};
  global.name = syntax_.name(declaration);
  global.buffer = buffer;
  const uint32_t id = indexOf(program_.globals.add(global));
  if (syntax_.variable(declaration).qualifier == SyntaxId::None) {
    introduce(scope, Key::value(global.name), EntityKind::Global, id, declaration);
  }
  declared.push({EntityKind::Global, id});
}

GlobalId Checker::makeBuffer(SyntaxId at, NameId name, Resource kind) {
  const TypeId block = types_.make(TypeKind::Struct, indexOf(program_.structs.add({{at}})));
  types_[block].record = program_.records.add({});
  Global buffer{{at}};
  buffer.kind = GlobalKind::Bound;
  buffer.name = name;
  buffer.type = types_.resource(kind, block);
  return program_.globals.add(buffer);
}

void Checker::declareBuffer(SyntaxId declaration, ScopeId scope, Entities& declared) {
  const Modifiers modifiers = syntax_[declaration].modifiers;
  const GlobalId buffer =
      makeBuffer(declaration, modifiers.has(Modifier::Unnamed) ? NameId::None : syntax_.name(declaration),
                 modifiers.has(Modifier::TextureBuffer) ? Resource::TextureBuffer : Resource::ConstantBuffer);
  program_.globals[buffer].scope = scope;
  declared.push({EntityKind::Global, indexOf(buffer)});
  for (const SyntaxId member : syntax_.children(syntax_.child(declaration, 1))) {
    if (syntax_[member].kind == SyntaxKind::Variable) {
      declareGlobal(member, scope, buffer, declared);
    } else {
      declare(member, scope, declared);
    }
  }
}

void Checker::resolveGlobal(GlobalId id) {
  Global& global = program_.globals[id];
  if (global.state != State::Declared) return;
  global.state = State::Resolving;
  const Elsewhere there(*this, global.scope, global.syntax);
  if (syntax_[global.syntax].kind == SyntaxKind::Buffer) {
    global.attributes = resolveAttributes(syntax_.child(global.syntax, 0));
  } else if (const VariableSyntax parts = syntax_.variable(global.syntax); parts.qualifier != SyntaxId::None) {
    defineStaticMember(global.syntax);
  } else {
    const WrittenType written = resolveVariableType(global.syntax);
    forbidModifiers(global.syntax, Modifier::Out, "a global variable");
    global.type = written.type;
    global.modifiers = written.modifiers;
    global.attributes = resolveAttributes(parts.annotations);
    classifyGlobal(id, parts.initializer);
    if (global.definition != GlobalId::None) resolveGlobal(global.definition);
    if (global.type == TypeId::Error && global.buffer != GlobalId::None) {
      // The layout of the other members is then unknown.
      context_.declaration = program_.globals[global.buffer].syntax;
      inheritUnsupported(global.syntax);
    }
  }
  global.state = State::Resolved;
}

void Checker::classifyGlobal(GlobalId id, SyntaxId initializer) {
  Global& global = program_.globals[id];
  const Attributes attributes = program_.attributes[global.attributes];

  if (global.modifiers.has(Modifier::GroupShared)) return makeGroupShared(global, initializer);
  if (attributes.constantId != kUnset) {
    initializeGlobal(global, initializer);
    global.kind = GlobalKind::SpecConstant;
    global.isConstant = false;
    const bool valid = isScalar(types_.underlying(global.type)) && node(global.initializer).kind == NodeKind::Constant;
    if (!valid && global.type != TypeId::Error && !failed(global.initializer)) {
      error(global.syntax, {"bad-spec-constant", "a specialization constant must be a scalar with a constant default"});
    }
    return;
  }
  if (global.modifiers.has(Modifier::Static)) return initializeGlobal(global, initializer);

  if (initializer != SyntaxId::None && global.type != TypeId::Error) {
    warning(global.syntax,
            {"ignored-initializer",
             "the host supplies '{}', so its initializer is ignored; "
             "declare it 'static' to keep the value"},
            global.name);
  }
  if (attributes.pushConstant && types_.kind(global.type) != TypeKind::Resource) {
    global.type = types_.resource(Resource::ConstantBuffer, global.type);
  }
  const TypeId sized = withHostLength(global.type);
  global.lacksSize = sized != global.type && options_.unboundedArraySize == 0;
  global.type = objectType(sized, global.syntax);
  if (global.type == TypeId::Error) return;

  if (types_[global.type].traits.has(Trait::HoldsResource)) {
    global.kind = GlobalKind::Bound;
    return;
  }
  global.kind = GlobalKind::Member;
  forbidReferences(global.type, global.syntax, "a buffer");
  if (global.buffer != GlobalId::None) return;
  if (looseUniforms_ == GlobalId::None) {
    looseUniforms_ = makeBuffer(global.syntax, intern("$Globals"), Resource::ConstantBuffer);
  }
  global.buffer = looseUniforms_;
}

// The host says how long an unsized array of resources is.
TypeId Checker::withHostLength(TypeId type) {
  const bool unsized = types_.kind(type) == TypeKind::Array && types_[type].second == TypeId::None;
  if (!unsized || types_.kind(types_.innermostElement(type)) != TypeKind::Resource) return type;
  return types_.array(types_[type].first, std::max(options_.unboundedArraySize, 1U));
}

void Checker::makeGroupShared(Global& global, SyntaxId initializer) {
  global.kind = GlobalKind::Group;
  global.type = objectType(global.type, global.syntax);
  forbidReferences(global.type, global.syntax, "group memory");
  if (initializer != SyntaxId::None) {
    warning(initializer, {"ignored-initializer", "group memory starts as zero, so this initializer is ignored"});
  }
}

void Checker::initializeGlobal(Global& global, SyntaxId written) {
  if (written == SyntaxId::None) {
    global.type = objectType(global.type, global.syntax);
  } else {
    TypeId type = global.type;
    global.initializer = folded(initializer(written, type));
    global.type = type;
    global.isConstant = global.modifiers.has(Modifier::Const) && isSettled(global.initializer);
  }
  if (global.owner != FunctionId::None || failed(global.initializer)) return;
  global.uses = takeUses();
  global.effects = context_.body.effects;
  if (context_.generics != TypeId::None && (!global.modifiers.has(Modifier::Const) || written == SyntaxId::None)) {
    error(global.syntax, {"static-in-generic", "a static member of a generic struct must be a constant"});
  }
}

// `uint S::count = 0;`
void Checker::defineStaticMember(SyntaxId declaration) {
  const VariableSyntax parts = syntax_.variable(declaration);
  TypeId structure = TypeId::None;
  const ScopeId scope = resolveQualifier(parts.qualifier, structure);
  if (scope == ScopeId::None) return;
  const Entity member = findOwn(scope, Key::value(syntax_.name(declaration)));
  if (member.kind != EntityKind::Global) return reportNothingToDefine(declaration);
  resolveGlobal(GlobalId(member.id));
  Global& global = program_.globals[GlobalId(member.id)];
  if (global.kind != GlobalKind::Static || global.initializer != NodeId::None) {
    return reportRedefinition(declaration, member.position);
  }
  const Elsewhere there(*this, global.definition != GlobalId::None ? context_.scope : scope, global.syntax);
  initializeGlobal(global, parts.initializer);
}

void Checker::reportNothingToDefine(SyntaxId definition) {
  error(definition, {"nothing-to-define", "this definition of '{}' matches no declaration"}, syntax_.name(definition));
}

// Gives each cbuffer, and $Globals, the struct of its members.
void Checker::finishBuffers() {
  std::vector<Global*> members;
  for (uint32_t id = indexOf(firstGlobal_); id < program_.globals.size(); ++id) {
    Global& global = program_.globals[GlobalId(id)];
    if (global.kind == GlobalKind::Member) members.push_back(&global);
  }
  std::ranges::stable_sort(members, {}, &Global::buffer);

  std::vector<Field> fields;
  for (size_t i = 0; i < members.size(); ++i) {
    Global& member = *members[i];
    member.field = uint32_t(fields.size());
    fields.push_back({member.name, member.type, member.syntax, member.attributes, member.modifiers});
    if (i + 1 < members.size() && members[i + 1]->buffer == member.buffer) continue;
    const Global& buffer = program_.globals[member.buffer];
    const TypeId block = types_[buffer.type].first;
    layOutFields(block, fields, buffer.syntax);
    program_.records[types_[block].record].fields = program_.fields.add(fields);
    fields.clear();
  }
}

}  // namespace shlc::sema
