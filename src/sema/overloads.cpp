// Overload resolution: which function a call means, and if none, why each lost.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {

// Given the call, it may leave out those that cannot win.
void Checker::addOverloads(const Found& found, uint32_t distance, Candidates& candidates, const CallSite* call) {
  if (found.kind != EntityKind::Function) return;
  const auto latest = FunctionId(found.id);
  resolveOverloads(latest);
  const TypeId given = found.owner == TypeId::None ? TypeId::None : types_.list(memberBindings(found.owner).arguments);
  const size_t earlier = candidates.size();
  const auto add = [&](FunctionId id) {
    const Function& function = program_.functions[id];
    const auto known = std::span(candidates).first(earlier);
    spend(function.syntax, 1 + earlier / 16);
    if (function.state == State::Resolved && function.redeclares == FunctionId::None &&
        std::ranges::find(known, id, &Candidate::declared) == known.end()) {
      candidates.push({.declared = id, .owner = found.owner, .given = given, .distance = distance});
    }
  };

  if (call != nullptr && program_.functions[latest].ordinal > 2) {
    const Candidate exact{.declared = exactOverload(program_.functions[latest], *call), .owner = found.owner};
    if (exact.declared != FunctionId::None && (context_.exact || isAbove(exact, call->at))) return add(exact.declared);
  }
  constexpr uint32_t kManyOverloads = 16;
  if (call != nullptr && program_.functions[latest].ordinal > kManyOverloads) {
    for (const FunctionId id : overloadsForSubject(latest, *call)) add(id);
    // If none of them fits, an error lists them all.
    for (size_t i = earlier; i < candidates.size(); ++i) {
      consider(*call, candidates[i], false);
      if (candidates[i].fits()) return;
    }
    candidates = Candidates(std::span<const Candidate>(candidates.data(), earlier));
  }
  for (FunctionId id = latest; id != FunctionId::None; id = program_.functions[id].previousOverload) add(id);
  std::reverse(candidates.begin() + earlier, candidates.end());
}

// Each scope outwards, then the namespaces of the arguments' types.
void Checker::addScopedCandidates(const CallSite& call, Candidates& candidates) {
  const bool isNamed = call.key.form() == FunctionForm::Named;
  uint32_t distance = 0;
  const auto addFrom = [&](ScopeId scope) { addOverloads({findOwn(scope, call.key)}, distance, candidates, &call); };
  for (ScopeId id = isNamed ? context_.scope : ScopeId::File; id != ScopeId::None; id = program_.scopes[id].parent) {
    const Scope scope = program_.scopes[id];
    const size_t before = candidates.size();
    if (scope.structure != TypeId::None) {
      addOverloads(findMember(scope.structure, call.key), distance, candidates, &call);
    } else {
      addFrom(id);
    }
    for (uint32_t i = 0; i < scope.usings.count; ++i) addFrom(program_.scopeLists.at(scope.usings, i));
    if (candidates.size() > before) ++distance;
  }
  if (!isNamed || program_.namespaces.empty()) return;

  for (const NodeId argument : call.arguments) {
    if (types_.kind(typeOf(argument)) != TypeKind::Struct) continue;
    const Struct& declaration = program_.structs[StructId(types_[typeOf(argument)].id)];
    const ScopeId around =
        declaration.generics == TypeId::None ? declaration.scope : program_.scopes[declaration.scope].parent;
    if (around > ScopeId::File && program_.scopes[around].structure == TypeId::None) addFrom(around);
  }
}

// What is declared, and what the protocols in play promise.
Candidates Checker::visibleCandidates(const CallSite& call) {
  Candidates candidates;
  if (isDeclared(call.key)) addScopedCandidates(call, candidates);
  if (context_.generics == TypeId::None) return candidates;
  for (const TypeId parameter : types_.items(context_.generics)) {
    for (const ProtocolId protocol :
         SmallVector<ProtocolId>(program_.protocolLists[genericParameter(parameter).protocols])) {
      resolveProtocol(protocol);
      for (const FunctionId requirement : program_.functionLists[program_.protocols[protocol].requirements]) {
        spend(call.at);
        if (program_.functions[requirement].key != call.key) continue;
        candidates.push({.declared = requirement, .given = types_.list({{parameter}})});
      }
    }
  }
  return candidates;
}

FunctionId Checker::deduce(const CallSite& call, Candidate& candidate) {
  const Function& generic = program_.functions[candidate.declared];
  const auto reject = [&](Rejection why, size_t position = 0, TypeId culprit = TypeId::None) {
    candidate.reject(why, position, culprit);
    return FunctionId::None;
  };

  Bindings bindings = bindingsFor(generic.generics, candidate.given);
  const size_t given = types_.items(candidate.given).size();
  size_t next = given;
  for (const TypeId argument : types_.items(call.generics)) {
    if (next == bindings.parameters.size()) return reject(Rejection::GenericArguments);
    bindings.arguments[next] = fitArgument(bindings.parameters[next], argument);
    if (bindings.arguments[next++] == TypeId::None) return reject(Rejection::GenericArguments);
  }

  if (call.result != TypeId::None && !unify(generic.result, call.result, bindings)) return reject(Rejection::Result);

  // A parameter whose type is already known may take a conversion, so it deduces nothing.
  TypeList patterns;
  for (uint32_t i = 0; i < call.arguments.size(); ++i) {
    const TypeId pattern = program_.parameters.at(generic.parameters, i).type;
    patterns.push(next == 0 && call.result == TypeId::None ? pattern : substitute(pattern, bindings, call.at));
  }

  std::optional<uint32_t> mismatch;
  for (const bool literals : {false, true}) {
    for (uint32_t i = 0; i < patterns.size(); ++i) {
      const NodeId argument = call.arguments[i];
      if (isLiteral(argument) != literals || typeOf(argument) == TypeId::Null || !types_.isDependent(patterns[i])) {
        continue;
      }
      const bool mayFit = literals && types_.kind(patterns[i]) == TypeKind::Parameter;
      if (!unify(patterns[i], typeOf(argument), bindings) && !mayFit && !mismatch) mismatch = i;
    }
  }
  // An argument of the wrong shape says more than what it leaves undeduced.
  const auto rejectParameter = [&](Rejection why, size_t position, TypeId culprit) {
    return mismatch ? reject(Rejection::Deduced, *mismatch, patterns[*mismatch]) : reject(why, position, culprit);
  };

  for (size_t i = given; i < bindings.parameters.size(); ++i) {
    TypeId& argument = bindings.arguments[i];
    if (argument == TypeId::None &&
        passes(false, [&] { return (argument = defaultArgument(bindings, i, call.at)) != TypeId::Error; })) {
      if (argument == TypeId::None) return rejectParameter(Rejection::Undeduced, i, bindings.parameters[i]);
    }
    if (argument == TypeId::Error) return reject(Rejection::Signature);
    if (!conforms(argument, bindings.parameters[i], call.at)) {
      return rejectParameter(Rejection::Conformance, i, argument);
    }
  }
  const FunctionId instance = instantiate(candidate.declared, types_.list(bindings.arguments), call.at);
  if (instance == FunctionId::None) return reject(Rejection::Signature);

  for (uint32_t i = 0; i < patterns.size(); ++i) {
    const TypeId wanted = program_.parameters.at(program_.functions[instance].parameters, i).type;
    if (wanted != patterns[i] && patterns[i] != TypeId::Error && conversionCost(call.arguments[i], wanted) >= kSpread &&
        !(generic.isTemplate && isLiteral(call.arguments[i]))) {
      return reject(Rejection::Deduced, i, wanted);
    }
  }
  return instance;
}

void Checker::consider(const CallSite& call, Candidate& candidate, bool byLayout) {
  candidate.cost = kExact;
  candidate.rejection = Rejection::None;
  const Function& declared = program_.functions[candidate.declared];
  const size_t count = call.arguments.size();
  spend(call.at);
  const auto lacksDefault = [](const Parameter& each) { return each.fallback == SyntaxId::None; };
  if (count > declared.parameters.count ||
      std::ranges::any_of(program_.parameters[declared.parameters].subspan(count), lacksDefault)) {
    return candidate.reject(Rejection::Arity);
  }
  if (declared.generics == TypeId::None && call.generics != TypeId::None) {
    return candidate.reject(Rejection::GenericArguments);
  }
  candidate.function = declared.generics == TypeId::None ? candidate.declared : deduce(call, candidate);
  if (candidate.function == FunctionId::None) return;

  const Function& function = program_.functions[candidate.function];
  if (call.result != TypeId::None && function.result != call.result) return candidate.reject(Rejection::Result);
  for (size_t i = 0; i < count; ++i) {
    const Parameter parameter = program_.parameters.at(function.parameters, i);
    const NodeId argument = call.arguments[i];
    const bool isOut = parameter.modifiers.has(Modifier::Out);
    uint64_t cost = isOut ? copyBackCost(typeOf(argument), parameter.type, parameter.modifiers.has(Modifier::In))
                          : conversionCost(argument, parameter.type);
    if (cost == kImpossible && byLayout && !isOut && haveSameLayout(typeOf(argument), parameter.type)) {
      cost = kSameLayout;
    }
    if (cost >= (context_.exact ? kSpread : kImpossible)) {
      return candidate.reject(Rejection::Argument, i, parameter.type);
    }
    candidate.cost += cost;
  }
}

// Whether the parameters of one candidate could be passed to another with no conversion.
bool Checker::passesTo(const Candidate& from, const Candidate& to, const CallSite& call) {
  const Function& source = program_.functions[from.declared];
  const Function& target = program_.functions[to.declared];
  const Bindings fixed = bindingsFor(source.generics, from.given);
  Bindings bindings = bindingsFor(target.generics, to.given);
  const size_t given = types_.items(to.given).size();
  if (call.result != TypeId::None && !unify(target.result, substitute(source.result, fixed, call.at), bindings)) {
    return false;
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const TypeId actual = substitute(program_.parameters.at(source.parameters, i).type, fixed, call.at);
    if (!unify(program_.parameters.at(target.parameters, i).type, actual, bindings)) return false;
  }
  for (size_t i = given; i < bindings.parameters.size(); ++i) {
    // A parameter that only the call's own generic arguments bind is compared with its counterpart.
    const bool paired = bindings.arguments[i] == TypeId::None && i < fixed.parameters.size();
    const TypeId argument = paired ? fixed.parameters[i] : bindings.arguments[i];
    if (argument != TypeId::None && !conforms(argument, bindings.parameters[i], call.at)) return false;
  }
  return true;
}

// `byLayout` allows HLSL 2018's conversion between look-alike structs, which is a named call's last resort.
Choice Checker::choose(const CallSite& call, Candidates& candidates, bool byLayout) {
  uint32_t farthest = 0;
  for (Candidate& candidate : candidates) {
    consider(call, candidate, byLayout);
    farthest = std::max(farthest, candidate.distance);
  }
  if (candidates.size() == 1 && candidates[0].fits()) return {candidates.data()};
  for (const bool below : {false, true}) {
    for (uint32_t distance = 0; distance <= farthest; ++distance) {
      const Choice choice = chooseAmong(call, candidates, distance, below || context_.exact);
      if (choice.best != nullptr) return choice;
    }
  }
  const bool mayRetry = !byLayout && !context_.exact && call.key.form() == FunctionForm::Named;
  return mayRetry ? choose(call, candidates, true) : Choice{};
}

bool Checker::isAbove(const Candidate& candidate, SyntaxId at) const {
  const Function& function = program_.functions[candidate.declared];
  return candidate.owner != TypeId::None || function.isRequirement || function.position <= syntax_[at].token;
}

Choice Checker::chooseAmong(const CallSite& call, Candidates& candidates, uint32_t distance, bool below) {
  SmallVector<Candidate*> viable;
  uint64_t cheapest = kImpossible;
  for (Candidate& each : candidates) {
    const bool inReach = each.distance == distance || program_.functions[each.declared].isRequirement;
    if (!each.fits() || !inReach || (!below && !isAbove(each, call.at))) continue;
    viable.push(&each);
    cheapest = std::min(cheapest, each.cost);
  }
  if (viable.size() <= 1) return {viable.empty() ? nullptr : viable[0]};

  // Those that need no conversion all contend; failing any, those whose conversions rank best.
  SmallVector<Candidate*> contenders;
  for (Candidate* each : viable) {
    if (each->cost / kSpread == cheapest / kSpread) contenders.push(each);
  }
  Choice choice;
  for (Candidate* each : contenders) {
    const auto beats = [&](const Candidate* other) {
      spend(call.at);
      return other != each && passesTo(*other, *each, call) && !passesTo(*each, *other, call);
    };
    if (std::ranges::any_of(contenders, beats)) continue;
    each->contends = true;
    const int order = choice.best == nullptr ? -1 : breakTie(*each, *choice.best);
    if (order < 0) choice = {each};
    if (order == 0) choice.ambiguous = true;
  }
  return choice;
}

// Between candidates of which neither is more specific: negative if the first wins, zero if neither does.
int Checker::breakTie(const Candidate& a, const Candidate& b) {
  if (a.cost != b.cost) return a.cost < b.cost ? -1 : 1;
  const Function& first = program_.functions[a.function];
  const Function& second = program_.functions[b.function];
  if (signatureOf(first) != signatureOf(second)) return 0;
  // A protocol's promise stands for whichever function will keep it, and two protocols may make the same one.
  if (first.isRequirement || second.isRequirement) return second.isRequirement ? 1 : -1;
  return int(first.origin != FunctionId::None) - int(second.origin != FunctionId::None);
}

TypeId Checker::argumentTypes(std::span<const NodeId> arguments) {
  TypeList types;
  for (const NodeId argument : arguments) types.push(typeOf(argument));
  return types_.list(types);
}

NodeId Checker::reportNoMatch(const CallSite& call, const Candidates& candidates, Choice choice) {
  // A mistake in a candidate's own signature has been reported, and may be why it lost.
  const auto isBroken = [this](const Candidate& each) {
    const Function& function = program_.functions[each.declared];
    return !function.isTemplate && signatureOf(function) == TypeId::Error;
  };
  if (context_.quiet || (diagnostics_.failed() && std::ranges::any_of(candidates, isBroken))) return refuse();

  const std::string name = call.key.form() == FunctionForm::Cast ? "operator " + word(call.result) : word(call.key);
  const std::string arguments = call.arguments.empty() ? "" : word(argumentTypes(call.arguments));
  if (choice.ambiguous) {
    error(call.at, {"ambiguous-call", "the call '{}({})' is ambiguous"}, name, arguments);
  } else {
    error(call.at, {"no-matching-function", "nothing matches the call '{}({})'"}, name, arguments);
  }
  constexpr size_t kMostNotes = 12;
  size_t notes = 0;
  for (const Candidate& candidate : candidates) {
    if (choice.ambiguous && !candidate.contends && candidates.size() > kMostNotes) continue;
    if (notes++ < kMostNotes) noteRejection(call, candidate);
  }
  if (notes > kMostNotes) note(call.at, "and {} more candidates", notes - kMostNotes);
  return errorNode_;
}

void Checker::noteRejection(const CallSite& call, const Candidate& candidate) {
  const Function& function = program_.functions[candidate.declared];
  const SyntaxId at = function.syntax != SyntaxId::None ? function.syntax : call.at;
  const FunctionId id = candidate.declared;
  const uint32_t position = candidate.position;
  switch (candidate.rejection) {
    case Rejection::None:
      return note(at, candidate.contends ? "'{}' fits, and no other candidate is more specific" : "'{}' fits less well",
                  id);
    case Rejection::Arity:
      return note(at, "'{}' takes {} argument{}", id, function.parameters.count,
                  function.parameters.count == 1 ? "" : "s");
    case Rejection::GenericArguments:
      return note(at, "'{}' does not take the generic arguments <{}>", id, call.generics);
    case Rejection::Undeduced: return note(at, "'{}': nothing determines '{}'", id, candidate.culprit);
    case Rejection::Signature: return note(at, "'{}': its signature does not hold for these arguments", id);
    case Rejection::Result: return note(at, "'{}' gives another type", id);
    case Rejection::Argument:
      return note(at, "'{}': argument {} is '{}', which does not convert to '{}'", id, position + 1,
                  typeOf(call.arguments[position]), candidate.culprit);
    case Rejection::Deduced:
      return note(at, "'{}': argument {} is '{}', not '{}', and no conversion helps to deduce a parameter", id,
                  position + 1, typeOf(call.arguments[position]), candidate.culprit);
    case Rejection::Conformance: {
      const TypeId parameter = types_.items(function.generics)[position];
      note(at, "'{}': '{}' does not conform to what '{}' requires", id, candidate.culprit, parameter);
      return noteNonConformance(candidate.culprit, parameter, call.at);
    }
  }
}

}  // namespace shlc::sema
