// Files overloads by their parameter types, so that neither a redeclaration nor a usual call has to
// look at all the rest.
#include <algorithm>
#include <map>

#include "sema/checker.h"

namespace shlc::sema {
namespace {

// Adds a type to a hash that does not change when generic parameters are renamed.
uint64_t mixType(const Types& types, uint64_t hash, TypeId id) {
  for (; types.isDependent(id); id = types[id].first) {
    const Type& type = types[id];
    if (type.kind == TypeKind::Parameter) return hash;
    hash = mix(mix(hash, pairKey(type.kind, type.id)), types.isDependent(type.second) ? 0 : indexOf(type.second));
  }
  return mix(hash, indexOf(id));
}

uint64_t startHash(const Types& types, const Function& function, TypeId result) {
  const uint64_t hash = mix(0, pairKey(function.home, function.key.bits()));
  return function.key.form() == FunctionForm::Cast ? mixType(types, hash, result) : hash;
}

// The struct that a type is, or that it points to. No conversion changes it, but for that to a base.
StructId subjectOf(const Types& types, TypeId type) {
  while (types[type].isPointerOrArrayRef()) type = types[type].first;
  return types.kind(type) == TypeKind::Struct ? StructId(types[type].id) : StructId::None;
}

}  // namespace

// It is filed once for each number of arguments that it takes.
void Checker::fileOverload(FunctionId id) {
  Function& function = program_.functions[id];
  if (function.state != State::Resolved || function.redeclares != FunctionId::None || function.isFiled) return;
  function.isFiled = true;
  uint64_t hash = startHash(types_, function, function.result);
  for (const Parameter& parameter : program_.parameters[function.parameters]) {
    if (parameter.fallback != SyntaxId::None) program_.overloads.insert(hash, id);
    hash = mixType(types_, hash, parameter.type);
  }
  program_.overloads.insert(hash, id);
}

// Gives None, and files the function, if it is the first with its signature.
FunctionId Checker::earlierDeclaration(FunctionId id) {
  const Function& function = program_.functions[id];
  const auto latest = FunctionId(findOwn(function.home, function.key).id);
  if (latest == id && function.previousOverload == FunctionId::None) return FunctionId::None;
  // The one before it was not filed if it stood alone.
  fileOverload(function.previousOverload);

  uint64_t hash = startHash(types_, function, function.result);
  for (const Parameter& parameter : program_.parameters[function.parameters]) {
    hash = mixType(types_, hash, parameter.type);
  }
  const FunctionId* earlier = program_.overloads.find(hash, [&](FunctionId other) {
    spend(function.syntax);
    return declareTheSame(function, program_.functions[other]);
  });
  if (earlier != nullptr) return *earlier;
  fileOverload(id);
  return FunctionId::None;
}

bool Checker::declareTheSame(const Function& a, const Function& b) {
  if (a.home != b.home || a.key != b.key) return false;
  const auto stage = program_.markedStage(b);
  if (stage && stage != program_.markedStage(a).value_or(*stage)) return false;  // Two stages may share a name.

  const Bindings renamed = bindingsFor(a.generics, b.generics);
  if (types_.items(b.generics).size() != renamed.parameters.size()) return false;
  for (size_t i = 0; i < renamed.parameters.size(); ++i) {
    const GenericParameter& mine = genericParameter(renamed.parameters[i]);
    const GenericParameter& theirs = genericParameter(renamed.arguments[i]);
    if (mine.valueType != theirs.valueType ||
        !std::ranges::equal(program_.protocolLists[mine.protocols], program_.protocolLists[theirs.protocols])) {
      return false;
    }
  }
  // Templates may differ in their results alone, as `enable_if` needs.
  if (b.isTemplate && (b.result == TypeId::Error || substitute(a.result, renamed, a.syntax) != b.result)) return false;
  const TypeId signature = signatureOf(b);
  return signature != TypeId::Error && substitute(signatureOf(a), renamed, a.syntax) == signature;
}

// The one overload that takes the arguments just as they are, which no other can beat. None if there are several.
FunctionId Checker::exactOverload(const Function& latest, const CallSite& call) {
  if (call.generics != TypeId::None) return FunctionId::None;
  uint64_t hash = startHash(types_, latest, call.result);
  for (const NodeId argument : call.arguments) hash = mixType(types_, hash, typeOf(argument));

  FunctionId exact = FunctionId::None;
  const bool several = program_.overloads.find(hash, [&](FunctionId id) {
    spend(call.at);
    const Function& each = program_.functions[id];
    const auto parameters = program_.parameters[each.parameters];
    const bool fits = each.home == latest.home && each.key == latest.key && each.generics == TypeId::None &&
                      parameters.size() >= call.arguments.size() &&
                      (call.result == TypeId::None || call.result == each.result) &&
                      std::ranges::equal(parameters.first(call.arguments.size()), call.arguments, {}, &Parameter::type,
                                         [this](NodeId argument) { return typeOf(argument); });
    return fits && std::exchange(exact, id) != FunctionId::None;
  }) != nullptr;
  return several ? FunctionId::None : exact;
}

// The overloads up to `latest` whose first parameter is about that struct, or with None, about no struct.
Range<FunctionId> Checker::overloadsAbout(FunctionId latest, StructId subject) {
  if (bySubject_.find(pairKey(latest, StructId::None)) == nullptr) {
    std::map<StructId, std::vector<FunctionId>> groups{{StructId::None, {}}};
    for (FunctionId id = latest; id != FunctionId::None; id = program_.functions[id].previousOverload) {
      const auto parameters = program_.parameters[program_.functions[id].parameters];
      spend(program_.functions[id].syntax, 8);
      groups[parameters.empty() ? StructId::None : subjectOf(types_, parameters[0].type)].push_back(id);
    }
    for (const auto& [each, group] : groups) bySubject_.set(pairKey(latest, each), program_.functionLists.add(group));
  }
  const Range<FunctionId>* group = bySubject_.find(pairKey(latest, subject));
  return group != nullptr ? *group : Range<FunctionId>();
}

// The few among many overloads that could take the call's first argument. Gives none if that tells nothing.
SmallVector<FunctionId> Checker::overloadsForSubject(FunctionId latest, const CallSite& call) {
  const TypeId first = call.arguments.empty() ? TypeId::None : typeOf(call.arguments[0]);
  const StructId subject = subjectOf(types_, first);
  SmallVector<FunctionId> overloads;
  if (subject == StructId::None || (types_.kind(first) == TypeKind::Struct && !open(first).bases.empty())) {
    return overloads;
  }
  for (const StructId each : {subject, StructId::None}) {
    overloads.append(program_.functionLists[overloadsAbout(latest, each)]);
  }
  return overloads;
}

}  // namespace shlc::sema
