// Files overloads by their parameter types, so that neither a redeclaration nor a call that fits one exactly has to
// look at all the rest.
#include <algorithm>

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

}  // namespace shlc::sema
