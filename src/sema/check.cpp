// Checking a module: declare every name, define each declaration in order, then make the instances that they need.
#include "sema/check.h"

#include "sema/checker.h"

namespace shlc::sema {

void check(Program& program, SyntaxId declarations, const LanguageOptions& options, Diagnostics& diagnostics) {
  Checker(program, options, diagnostics).checkModule(declarations);
}

Checker::Checker(Program& program, const LanguageOptions& options, Diagnostics& diagnostics)
    : program_(program),
      syntax_(program.syntax),
      types_(program.types),
      options_(options),
      diagnostics_(diagnostics),
      limits_(diagnostics.limits()),
      errorNode_(program.nodes.add({NodeKind::Error, {}, TypeId::Error, SyntaxId::None, 0, {}})),
      firstGlobal_(program.globals.nextId()) {
  program.nameFacts.resize(std::max<size_t>(syntax_.names.size(), size_t(TokenKind::CaretEqual) + 1));
  program.nodes.reserveMore(syntax_.nodes.size());
  program.nodeLists.reserveMore(syntax_.nodes.size());
}

void Checker::checkModule(SyntaxId declarations) {
  Entities declared;
  declared.reserve(syntax_.children(declarations).size());
  declareAll(declarations, ScopeId::File, declared);
  for (const Entity entity : declared) {
    define(entity);
    runPendingChecks();
  }
  finishBuffers();

  // A generic that calls itself would ask for instances without end, so look for recursion before making any.
  if (checkCallGraph() && !wanted_.empty()) {
    checkWantedBodies();
    checkCallGraph();
  }
}

void Checker::declareAll(SyntaxId list, ScopeId scope, Entities& declared) {
  for (const SyntaxId declaration : syntax_.children(list)) declare(declaration, scope, declared);
}

void Checker::declare(SyntaxId declaration, ScopeId scope, Entities& declared) {
  spendOn<Declaration>(declaration, 2);
  switch (syntax_[declaration].kind) {
    case SyntaxKind::Variable: return declareGlobal(declaration, scope, GlobalId::None, declared);
    case SyntaxKind::Function: return declareFunction(declaration, scope, declared);
    case SyntaxKind::Struct: return declareStruct(declaration, scope, declared);
    case SyntaxKind::OuterMember: return declareOuterMember(declaration, scope);
    case SyntaxKind::Enum: return declareEnum(declaration, scope, declared);
    case SyntaxKind::Buffer: return declareBuffer(declaration, scope, declared);
    case SyntaxKind::Namespace: return declareNamespace(declaration, scope, declared);
    case SyntaxKind::UsingNamespace:
    case SyntaxKind::UsingName: return declareUsing(declaration, scope);
    case SyntaxKind::Typedef: {
      const uint32_t id = indexOf(program_.typedefs.add({{declaration, scope}}));
      // Headers repeat typedefs, and C names a struct again with one: defining it compares the two.
      const Key key = Key::type(syntax_.name(declaration));
      if (!findOwn(scope, key)) introduce(scope, key, EntityKind::Typedef, id, declaration);
      return declared.push({EntityKind::Typedef, id});
    }
    case SyntaxKind::Protocol: {
      const NameId name = syntax_.name(declaration);
      const uint32_t id = indexOf(program_.protocols.add({{declaration, scope}, name}));
      introduce(scope, Key::type(name), EntityKind::Protocol, id, declaration);
      return declared.push({EntityKind::Protocol, id});
    }
    case SyntaxKind::StaticAssert:
      return declared.push({EntityKind::Assertion, indexOf(program_.assertions.add({declaration, scope}))});
    default: return;
  }
}

void Checker::define(Entity entity) {
  switch (entity.kind) {
    case EntityKind::Global: return resolveGlobal(GlobalId(entity.id));
    case EntityKind::Function: return defineFunction(FunctionId(entity.id));
    case EntityKind::Struct: return defineStruct(StructId(entity.id));
    case EntityKind::Enum: return void(resolveEnum(EnumId(entity.id)));
    case EntityKind::Typedef: return defineTypedef(TypedefId(entity.id));
    case EntityKind::Protocol: return resolveProtocol(ProtocolId(entity.id));
    case EntityKind::Assertion: {
      const Declaration assertion = program_.assertions[entity.id];
      const Elsewhere there(*this, assertion.scope, assertion.syntax);
      return checkStaticAssert(assertion.syntax);
    }
    default: return;
  }
}

void Checker::declareNamespace(SyntaxId declaration, ScopeId scope, Entities& declared) {
  if (syntax_[declaration].modifiers.has(Modifier::Unnamed)) return declareAll(declaration, scope, declared);
  const Key key = Key::type(syntax_.name(declaration));
  const Entity earlier = findOwn(scope, key);
  const bool reopened = earlier.kind == EntityKind::Namespace;
  const ScopeId inner = reopened ? ScopeId(earlier.id) : makeScope(scope);
  if (!reopened && introduce(scope, key, EntityKind::Namespace, indexOf(inner), declaration)) {
    program_.namespaces.push_back(inner);
  }
  declareAll(declaration, inner, declared);
}

// Functions that join others of their name go into a scope of their own, which this gives for `scope` to use.
ScopeId Checker::importName(SyntaxId qualified, ScopeId scope) {
  const NameId name = syntax_.name(qualified);
  ScopeId overloads = ScopeId::None;
  bool any = false;
  for (const Key key : {Key::value(name), Key::type(name), Key::function(FunctionForm::Named, name)}) {
    const Found found = lookUpName(qualified, key);
    any = any || found;
    if (!found || found.kind == EntityKind::Error) continue;
    if (!findOwn(scope, key)) {
      put(scope, key, found);
    } else if (found.kind == EntityKind::Function) {
      put(overloads = makeScope(scope), key, found);
    }
  }
  if (!any) reportUndeclared(qualified, "name");
  return overloads;
}

void Checker::declareUsing(SyntaxId declaration, ScopeId scope) {
  const Elsewhere there(*this, scope, declaration);
  const SyntaxId target = syntax_.child(declaration, 0);
  if (syntax_[target].kind == SyntaxKind::Error) return;
  TypeId structure = TypeId::None;
  const bool isName = syntax_[declaration].kind == SyntaxKind::UsingName;
  const ScopeId used = isName ? importName(target, scope) : resolveQualifier(target, structure);
  if (used == ScopeId::None) return;
  // Taking in what that namespace uses keeps lookup from having to follow chains, or cycles.
  SmallVector<ScopeId> usings(program_.scopeLists[program_.scopes[scope].usings]);
  const auto add = [&](ScopeId each) {
    if (each != scope && !usings.contains(each)) usings.push(each);
  };
  add(used);
  for (const ScopeId each : program_.scopeLists[program_.scopes[used].usings]) add(each);
  if (usings.size() > limits_.nesting.most) exceed(declaration, limits_.nesting);
  program_.scopes[scope].usings = program_.scopeLists.add(usings);
}

void Checker::checkStaticAssert(SyntaxId declaration) {
  if (integerConstant(condition(syntax_.child(declaration, 0))).value_or(1) != 0) return;
  const SyntaxId reason = syntax_.child(declaration, 1);
  error(declaration, {"static-assert", "static assertion failed{}"},
        reason == SyntaxId::None ? std::string() : ": " + std::string(syntax_.text(reason)));
}

void Checker::checkWantedBodies() {
  // Each body may want more, so the list grows under this loop.
  for (instantiating_ = 0; instantiating_ < wanted_.size(); ++instantiating_) {
    const FunctionId id = wanted_[instantiating_].function;
    const Function& function = program_.functions[id];
    if (function.isRequirement) {
      if (!diagnostics_.failed()) buildWitness(id);  // A failed conformance has been reported in better words.
    } else if (function.origin != FunctionId::None && !function.isTemplate) {
      copyBody(id);
    } else {
      checkBody(id);
    }
    runPendingChecks();
  }
  instantiating_ = kUnset;
}

void Checker::noteInstantiation() {
  constexpr size_t kMostNotes = 8;
  size_t notes = 0;
  const auto add = [&](const Need& need, const auto& instance) {
    if (need.at != SyntaxId::None && ++notes <= kMostNotes) {
      note(need.at, "in '{}', which is first needed here", instance);
    }
  };
  for (size_t i = completing_.size(); i > 0; --i) {
    const Need& need = completing_[i - 1];
    if (program_.structs[StructId(types_[need.structure].id)].isTemplate) add(need, need.structure);
  }
  for (uint32_t i = instantiating_; i != kUnset && notes <= kMostNotes; i = wanted_[i].cause) {
    add(wanted_[i], wanted_[i].function);
  }
  if (notes > kMostNotes) note(SyntaxId::None, "the rest of the chain of instances is not shown");
}

}  // namespace shlc::sema
