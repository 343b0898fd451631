// Members of a template struct that are defined outside it: `template<class T> T S<T>::f() {…}`. Each instance of the
// struct takes them in as later declarations of its own members.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

SyntaxId qualifierOf(const SyntaxTree& syntax, SyntaxId member) {
  return syntax[member].kind == SyntaxKind::Function ? syntax.function(member).qualifier
                                                     : syntax.variable(member).qualifier;
}

}  // namespace

void Checker::declareOuterMember(SyntaxId declaration, ScopeId scope) {
  const Elsewhere there(*this, scope, declaration);
  const SyntaxId name = syntax_.child(qualifierOf(syntax_, syntax_.child(declaration, 1)), 0);
  const Found found = lookUpName(name, Key::type(syntax_.name(name)));
  Struct& owner = program_.structs[found.kind == EntityKind::Struct ? StructId(found.id) : StructId::None];
  if (!syntax_[owner.syntax].modifiers.has(Modifier::Template)) return reportNothingToDefine(declaration);
  owner.latestOuterMember = program_.outerMembers.add({{declaration, scope}, owner.latestOuterMember});
}

OuterMember Checker::resolveOuterMember(OuterMemberId id) {
  OuterMember member = program_.outerMembers[id];
  if (member.state != State::Declared) return member;
  member.state = program_.outerMembers[id].state = State::Resolved;
  resolveGenerics(member, syntax_.child(member.syntax, 0));
  const Elsewhere there(*this, member.scope, member.syntax);
  member.pattern = resolveType(qualifierOf(syntax_, syntax_.child(member.syntax, 1)));
  return program_.outerMembers[id] = member;
}

void Checker::adoptOuterMembers(TypeId structure, ScopeId members) {
  SmallVector<OuterMemberId> all;
  for (OuterMemberId id = program_.structs[StructId(types_[structure].id)].latestOuterMember; id != OuterMemberId::None;
       id = program_.outerMembers[id].previous) {
    all.push(id);
  }
  for (size_t i = all.size(); i > 0; --i) {
    OuterMember outer = resolveOuterMember(all[i - 1]);
    spend(outer.syntax);
    Bindings bindings = bindingsFor(outer.generics);
    if (!unify(outer.pattern, structure, bindings) || bindings.arguments.contains(TypeId::None)) continue;
    outer.scope = members;
    adoptOuterMember(syntax_.child(outer.syntax, 1), members, bindGenerics(outer, types_.list(bindings.arguments)));
  }
}

void Checker::adoptOuterMember(SyntaxId member, ScopeId members, ScopeId scope) {
  if (syntax_[member].kind == SyntaxKind::Function) {
    const FunctionId id = addFunction(member, members);
    Function& function = program_.functions[id];
    function.scope = scope;
    return findOwn(members, function.key) ? addOverload(id) : reportNothingToDefine(member);
  }
  const Entity declared = findOwn(members, Key::value(syntax_.name(member)));
  if (declared.kind != EntityKind::Global) return reportNothingToDefine(member);
  program_.globals[GlobalId(declared.id)].definition = program_.globals.add({{member, scope}});
}

}  // namespace shlc::sema
