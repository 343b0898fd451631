// Scopes, and finding names in them.
#include "sema/checker.h"

namespace shlc::sema {

Checker::Elsewhere::Elsewhere(Checker& checker, ScopeId scope, SyntaxId at)
    : nested_(checker, at, 4), checker_(checker), saved_(checker.context_) {
  const Scope& there = checker.program_.scopes[scope];
  checker.context_ = {.scope = scope,
                      .declaration = at,
                      .firstBinding = there.inFunction ? saved_.firstBinding : uint32_t(checker.bindings_.size()),
                      .generics = there.generics,
                      .body = {.firstUse = checker.uses_.size()}};
}

Checker::Elsewhere::~Elsewhere() {
  checker_.uses_.truncate(checker_.context_.body.firstUse);
  checker_.context_ = saved_;
}

Checker::InScope::InScope(Checker& checker, ScopeId scope, SyntaxId at)
    : nested_(checker, at, 4),
      context_(checker.context_),
      scope_(std::exchange(context_.scope, scope)),
      firstBinding_(std::exchange(context_.firstBinding, uint32_t(checker.bindings_.size()))) {}

Checker::InScope::~InScope() {
  context_.scope = scope_;
  context_.firstBinding = firstBinding_;
}

Checker::BlockScope::BlockScope(Checker& checker)
    : checker_(checker),
      scope_(checker.context_.scope),
      outerStart_(checker.blockStart_),
      leakedBefore_(checker.leaked_.size()) {
  checker.blockStart_ = uint32_t(checker.bindings_.size());
}

Checker::BlockScope::~BlockScope() {
  for (auto& bindings = checker_.bindings_; bindings.size() > checker_.blockStart_; bindings.pop()) {
    checker_.facts(bindings.back().name).binding = bindings.back().shadowed;
  }
  checker_.blockStart_ = outerStart_;
  checker_.context_.scope = scope_;
  checker_.leaked_.truncate(std::min(checker_.leaked_.size(), leakedBefore_));
}

void Checker::BlockScope::leak() {
  for (const LocalBinding& each : std::span(checker_.bindings_).subspan(checker_.blockStart_)) {
    checker_.leaked_.push({each.name, each.entity, false});
  }
  leakedBefore_ = checker_.leaked_.size();
}

ScopeId Checker::makeScope(ScopeId parent) {
  spendOn<Scope>(SyntaxId::None);
  const Scope outer = program_.scopes[parent];
  return program_.scopes.add(
      {.parent = parent, .generics = outer.generics, .inFunction = outer.inFunction, .inTemplate = outer.inTemplate});
}

NameId Checker::intern(std::string_view text) {
  const NameId name = syntax_.names.intern(text);
  program_.nameFacts.resize(std::max(program_.nameFacts.size(), syntax_.names.size()));
  return name;
}

void Checker::put(ScopeId scope, Key key, Entity entity) {
  spendOn<Entity>(SyntaxId::None, 3);  // The table is mostly empty.
  facts(key.name()).categories |= uint16_t(1U << key.category());
  program_.members.set(pairKey(scope, key.bits()), entity);
}

bool Checker::introduce(ScopeId scope, Key key, EntityKind kind, uint32_t id, SyntaxId at) {
  if (const Entity earlier = findOwn(scope, key)) {
    reportRedefinition(at, earlier.position);
    return false;
  }
  put(scope, key, {kind, id, syntax_[at].token});
  return true;
}

void Checker::reportRedefinition(SyntaxId at, TokenId earlier) {
  error(at, {"redefinition", "redefinition of '{}'"}, syntax_.name(at));
  noteDeclaration(earlier, "the first");
}

void Checker::noteDeclaration(TokenId name, const char* which) {
  if (!context_.quiet) diagnostics_.note(rangeOf(syntax_.tokens[name], syntax_.names), "{} is declared here", which);
}

void Checker::bindLocal(SyntaxId declaration, EntityKind kind, uint32_t id) {
  const NameId name = syntax_.name(declaration);
  uint32_t& innermost = facts(name).binding;
  if (innermost > blockStart_) reportRedefinition(declaration, bindings_[innermost - 1].entity.position);
  bindings_.push({name, innermost, {kind, id, syntax_[declaration].token}});
  innermost = uint32_t(bindings_.size());
}

Entity Checker::findOwn(ScopeId scope, Key key) const {
  const Entity* entity = isDeclared(key) ? program_.members.find(pairKey(scope, key.bits())) : nullptr;
  return entity ? *entity : Entity{};
}

Found Checker::findIn(ScopeId scope, Key key) {
  if (const TypeId structure = program_.scopes[scope].structure; structure != TypeId::None) {
    return findMember(structure, key);
  }
  if (const Entity own = findOwn(scope, key)) return {own};
  for (const ScopeId used : program_.scopeLists[program_.scopes[scope].usings]) {
    if (const Entity entity = findOwn(used, key)) return {entity};
  }
  return {};
}

Found Checker::findMember(TypeId structure, Key key) {
  const Record& record = open(structure);
  if (const Entity own = findOwn(record.scope, key)) return {own, structure};
  for (uint32_t i = 0; i < record.bases.count; ++i) {
    spend(SyntaxId::None);
    if (const Found inherited = findMember(program_.typeLists.at(record.bases, i), key)) return inherited;
  }
  return {};
}

Found Checker::lookUpInScopes(Key key, SyntaxId at) {
  for (ScopeId scope = context_.scope; scope != ScopeId::None; scope = program_.scopes[scope].parent) {
    const Found found = findIn(scope, key);
    const bool comesLater =
        found.kind == EntityKind::Global && found.owner == TypeId::None && found.position > syntax_[at].token;
    if (found && !comesLater) return found;
  }
  return {};
}

Found Checker::lookUpQualified(SyntaxId name, Key key) {
  TypeId structure = TypeId::None;
  const ScopeId scope = resolveQualifier(syntax_.child(name, 0), structure);
  if (scope == ScopeId::None) return {{EntityKind::Error}};
  return structure != TypeId::None ? findMember(structure, key) : findIn(scope, key);
}

// Gives None after an error.
ScopeId Checker::resolveQualifier(SyntaxId qualifier, TypeId& structure) {
  if (qualifier == SyntaxId::None) return ScopeId::File;
  const Nested nested(*this, qualifier);
  const SyntaxKind kind = syntax_[qualifier].kind;
  TypeId type = TypeId::Error;
  if (kind == SyntaxKind::Name || kind == SyntaxKind::Qualified) {
    const Found found = lookUpName(qualifier, Key::type(syntax_.name(qualifier)));
    if (found.kind == EntityKind::Namespace) return ScopeId(found.id);
    type = resolveNamedType(qualifier, found, std::nullopt).type;
  } else {
    type = resolveType(qualifier);
  }

  if (types_.kind(type) == TypeKind::Enum) return program_.enums[EnumId(types_[type].id)].members;
  if (types_.kind(type) == TypeKind::Struct && open(type).scope != ScopeId::None) {
    structure = type;
    return open(type).scope;
  }
  if (type != TypeId::Error) error(qualifier, {"no-members", "'{}' has no members to name with '::'"}, type);
  return ScopeId::None;
}

}  // namespace shlc::sema
