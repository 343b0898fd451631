// Calls: finding what is called, and passing its arguments.
#include "sema/checker.h"

namespace shlc::sema {

NodeId Checker::checkCall(SyntaxId at) {
  const Nested nested(*this, at, 2);
  const auto parts = syntax_.children(at);
  const SyntaxId written = parts[0];
  const bool isApplied = syntax_[written].kind == SyntaxKind::Applied;
  const SyntaxId callee = isApplied ? syntax_.child(written, 0) : written;
  const SyntaxKind kind = syntax_[callee].kind;
  const bool isMember = kind == SyntaxKind::Member || kind == SyntaxKind::Arrow;
  const bool isName = kind == SyntaxKind::Name || kind == SyntaxKind::Qualified;

  const Callee what = isName              ? classifyCallee(callee)
                      : isMember          ? Callee::Function
                      : namesType(callee) ? Callee::Type
                                          : Callee::Object;
  const TypeId type = what == Callee::Type ? resolveType(written) : TypeId::None;
  const NodeId object = isMember ? memberObject(callee) : what == Callee::Object ? expression(callee) : NodeId::None;
  CallSite call{at, Key::function(FunctionForm::Named, syntax_.name(callee)), {}};
  const NodeList arguments = checkArguments(parts.subspan(1), call);
  call.arguments = arguments;
  if (isApplied && what != Callee::Type) call.generics = resolveGenericArguments(syntax_.children(written).subspan(1));
  if (anyFailed(arguments) || failed(object) || type == TypeId::Error || call.generics == TypeId::Error) {
    return errorNode_;
  }

  if (what == Callee::Type) return construct(type, arguments, at);
  if (what == Callee::Object) return invoke(object, call);
  if (isMember) return callMethod(object, callee, call);
  return kind == SyntaxKind::Qualified ? callQualified(callee, call) : callNamed(callee, call);
}

// Also notes in the call what they may change.
NodeList Checker::checkArguments(std::span<const SyntaxId> written, CallSite& call) {
  const uint32_t firstWrite = program_.writes.size();
  const size_t firstUse = uses_.size();
  const Effects earlier = std::exchange(context_.body.effects, {});
  NodeList arguments;
  for (const SyntaxId each : written) arguments.push(expression(each));
  call.writes = {firstWrite, program_.writes.size() - firstWrite};
  call.argumentsAct = context_.body.effects.has(Effect::Write) || uses_.size() != firstUse;
  context_.body.effects |= earlier;
  return arguments;
}

// A variable hides a function or a type only if it could be called.
Callee Checker::classifyCallee(SyntaxId callee) {
  const NameId name = syntax_.name(callee);
  const Found value = lookUpName(callee, Key::value(name));
  if (value.kind == EntityKind::Error) return Callee::Function;
  const Key invoke = Key::function(FunctionForm::Invoke);
  if (value && isDeclared(invoke) && passes(false, [&] {
        const TypeId type = typeOf(entityValue(value, callee));
        return types_.kind(type) == TypeKind::Struct && findMember(type, invoke);
      })) {
    return Callee::Object;
  }
  if (lookUpName(callee, Key::function(FunctionForm::Named, name))) return Callee::Function;
  if (lookUpName(callee, Key::type(name))) return Callee::Type;
  if (builtInNumeric(name) != TypeId::Error) return Callee::Type;
  if (findIntrinsic(name) != nullptr) return Callee::Function;
  return isBuiltInType(name) ? Callee::Type : value ? Callee::Object : Callee::Function;
}

NodeId Checker::invoke(NodeId object, CallSite call) {
  call.key = Key::function(FunctionForm::Invoke);
  const NodeId result = callMemberOperator(object, call);
  if (result != NodeId::None) return result;
  return error(call.at, {"not-callable", "a value of type '{}' cannot be called"}, typeOf(object));
}

// Without a `name` it is the call that meets a protocol, for which a function in any namespace will do.
NodeId Checker::callNamed(SyntaxId name, const CallSite& call) {
  const IntrinsicInfo* intrinsic = findIntrinsic(call.key.name());
  if (intrinsic != nullptr && !isDeclared(call.key) && context_.generics == TypeId::None) {
    return callIntrinsic(*intrinsic, call);
  }
  Candidates candidates = visibleCandidates(call);
  if (name == SyntaxId::None && !program_.namespaces.empty() && !choose(call, candidates)) {
    spend(call.at, program_.namespaces.size());
    for (const ScopeId each : program_.namespaces) addOverloads({findOwn(each, call.key)}, 0, candidates, &call);
  }
  if (intrinsic != nullptr && candidates.empty()) return callIntrinsic(*intrinsic, call);
  if (candidates.empty() && name != SyntaxId::None) return reportUndeclared(name, "function");

  // An intrinsic is one more overload, declared above all the rest. It gives way to one that fits as well.
  const Choice choice = choose(call, candidates);
  const bool fitsAbove = choice.best != nullptr && isAbove(*choice.best, call.at);
  if (intrinsic != nullptr && !(fitsAbove && choice.best->cost < kSpread) &&
      passes(context_.exact || (fitsAbove && choice), [&] { return !failed(callIntrinsic(*intrinsic, call)); })) {
    return callIntrinsic(*intrinsic, call);
  }
  return choice ? finishCall(call, *choice.best) : reportNoMatch(call, candidates, choice);
}

NodeId Checker::callQualified(SyntaxId name, const CallSite& call) {
  const Found found = lookUpName(name, call.key);
  if (found.kind == EntityKind::Error) return errorNode_;
  if (syntax_.child(name, 0) == SyntaxId::None) {
    const ScopeId scope = std::exchange(context_.scope, ScopeId::File);
    const NodeId result = callNamed(name, call);
    context_.scope = scope;
    return result;
  }
  if (!found) return reportUndeclared(name, "function");
  return callBest(call, found);
}

NodeId Checker::callMethod(NodeId object, SyntaxId member, const CallSite& call) {
  object = unwrapBuffer(object);
  const TypeId type = typeOf(object);
  if (types_.kind(type) == TypeKind::Resource) return callResourceMethod(object, call);
  if (types_.kind(type) == TypeKind::Struct) {
    if (const Found found = findMember(type, call.key)) return callBest(call, found, object);
    if (findMember(type, Key::value(call.key.name()))) {
      return invoke(this->member(object, call.key.name(), member), call);
    }
  }
  return reportNoMethod(type, call.key.name(), member);
}

// Gives None if the object's type has no such member operator.
NodeId Checker::callMemberOperator(NodeId object, const CallSite& call) {
  if (types_.kind(typeOf(object)) != TypeKind::Struct) return NodeId::None;
  const Found found = findMember(typeOf(object), call.key);
  return found ? callBest(call, found, object) : NodeId::None;
}

NodeId Checker::callBest(const CallSite& call, const Found& overloads, NodeId object) {
  Candidates candidates;
  addOverloads(overloads, 0, candidates, &call);
  const Choice choice = choose(call, candidates);
  return choice ? finishCall(call, *choice.best, object) : reportNoMatch(call, candidates, choice);
}

NodeId Checker::finishCall(const CallSite& call, const Candidate& chosen, NodeId object) {
  const Function& function = program_.functions[chosen.function];
  if (inheritUnsupported(function.syntax)) return errorNode_;
  NodeList arguments;
  if (function.self != TypeId::None) arguments.push(passObject(object, chosen, call));
  for (uint32_t i = 0; i < function.parameters.count; ++i) {
    const Parameter parameter = program_.parameters.at(function.parameters, i);
    const NodeId argument = i < call.arguments.size() ? call.arguments[i] : defaultValue(function, parameter, call.at);
    arguments.push(parameter.modifiers.has(Modifier::Out) ? outArgument(argument, parameter.type)
                                                          : convert(argument, parameter.type));
  }
  if (anyFailed(arguments)) return errorNode_;
  const NodeId result = makeCall(chosen.function, call.at, arguments);
  if (object == NodeId::None || function.self != TypeId::None) return result;
  return make(NodeKind::Comma, typeOf(result), call.at, {object, result});
}

// A default argument is checked at each call that needs it, in the scope of the function.
NodeId Checker::defaultValue(const Function& function, const Parameter& parameter, SyntaxId at) {
  const bool isCopied = function.origin != FunctionId::None && !function.isTemplate;
  const InScope there(*this, function.scope, at);
  TypeId type = parameter.type;
  const bool isList = syntax_[parameter.fallback].kind == SyntaxKind::Braces;
  NodeId value = isList ? initializer(parameter.fallback, type) : expression(parameter.fallback);

  if (isCopied) value = copyNode(value, bindingsFor(program_.functions[function.origin].generics, function.arguments));
  return value;
}

// `this` is a reference, so the object is `inout` unless it cannot be changed or nothing could tell a copy from it.
NodeId Checker::passObject(NodeId object, const Candidate& method, const CallSite& call) {
  if (object == NodeId::None) object = thisObject(call.at);
  if (failed(object)) return object;
  const TypeId owner = program_.functions[method.function].self;
  if (typeOf(object) != owner && !derivesFrom(typeOf(object), owner)) return reportNoObject(call.at);
  object = toBase(object, owner);

  const Node root = node(rootOf(object));
  const bool isLocal = root.kind == NodeKind::Local;
  const auto assigned = program_.writes[call.writes];
  const bool isAssigned = isLocal && std::ranges::find(assigned, LocalId(root.payload)) != assigned.end();
  const Function& declared = program_.functions[method.declared];
  const bool copyServes = isLocal && !isAssigned && !call.argumentsAct && !mayWrite(method.declared) &&
                          !program_.locals.at(declared.locals, 0).flags.has({LocalFlag::Written, LocalFlag::Addressed});
  if (copyServes || !passes(false, [&] { return demand(object, Access::Write); })) return object;
  // Copying the object in and back would undo what the arguments do to it.
  if (isAssigned && !mayBeReference(root)) mark(object, Access::Address);
  return outArgument(object, owner);
}

// Whether memory may change while it runs. This errs towards yes until the call graph has been walked.
bool Checker::mayWrite(FunctionId function) const {
  const Function& each = program_.functions[function];
  return each.body == NodeId::None || each.effects.has({Effect::Write, Effect::Barrier}) ||
         indirectWriters_.find(indexOf(function)) != nullptr;
}

NodeId Checker::outArgument(NodeId place, TypeId type) {
  if (failed(place) || !demand(place, Access::Write)) return errorNode_;
  if (derivesFrom(typeOf(place), type)) place = toBase(place, type);
  return make(NodeKind::OutArgument, type, node(place).syntax, {place});
}

}  // namespace shlc::sema
