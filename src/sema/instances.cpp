// Instances of generic functions. A generic's checked body is copied with its parameters replaced, so an instance
// calls just what the generic was found to call. A template's is checked anew instead.
#include "sema/checker.h"

namespace shlc::sema {

void Checker::countInstance(TypeId arguments, SyntaxId at) {
  spendOn<Type>(at, types_.items(arguments).size());
  if (++instanceCount_ > limits_.instances.most) exceed(at, limits_.instances);
}

// Gives None if a template's signature does not hold for these arguments.
FunctionId Checker::instantiate(FunctionId origin, TypeId arguments, SyntaxId at) {
  const uint64_t key = pairKey(origin, arguments);
  if (const FunctionId* known = program_.instances.find(key)) return *known;
  program_.instances.set(key, FunctionId::None);
  countInstance(arguments, at);

  const Function& generic = program_.functions[origin];
  const Bindings bindings = bindingsFor(generic.generics, arguments);
  Function instance{static_cast<const Declaration&>(generic)};
  instance.generics = TypeId::None;
  instance.key = generic.key;
  instance.home = generic.home;
  instance.isRequirement = generic.isRequirement;
  instance.origin = origin;
  instance.arguments = arguments;
  instance.self = substitute(generic.self, bindings, at);

  if (generic.isTemplate) {
    instance.scope = bindGenerics(generic, arguments);
    const Elsewhere there(*this, instance.scope, at);
    context_.quiet = true;
    readSignature(instance);
    if (context_.refused) return FunctionId::None;
    for (uint32_t i = 0; i < instance.parameters.count; ++i) {
      program_.parameters[instance.parameters][i].fallback = program_.parameters.at(generic.parameters, i).fallback;
    }
  } else {
    SmallVector<Parameter> parameters(program_.parameters[generic.parameters]);
    for (Parameter& parameter : parameters) parameter.type = substitute(parameter.type, bindings, at);
    spendOn<Parameter>(at, parameters.size());
    instance.parameters = program_.parameters.add(parameters);
    instance.result = substitute(generic.result, bindings, at);
  }
  const FunctionId id = program_.functions.add(instance);
  program_.instances.set(key, id);
  return id;
}

void Checker::copyBody(FunctionId id) {
  Function& instance = program_.functions[id];
  const Function& generic = program_.functions[instance.origin];
  if (generic.body == NodeId::None) return;
  const Bindings bindings = bindingsFor(generic.generics, instance.arguments);
  const Elsewhere there(*this, instance.scope, SyntaxId::None);
  context_.generics = TypeId::None;
  const uint32_t firstNode = startBody(id);
  inheritUnsupported(syntax_.function(generic.syntax).body);
  for (Local local : program_.locals[generic.locals]) {
    local.type = substitute(local.type, bindings, generic.syntax);
    locals_.push(local);
  }
  if (instance.self != TypeId::None) objectType(instance.self, instance.syntax);
  for (uint32_t i = 0; i < instance.parameters.count; ++i) {
    const Parameter parameter = program_.parameters.at(instance.parameters, i);
    objectType(parameter.type, parameter.syntax);
  }
  for (uint32_t i = 0; i < generic.globals.count; ++i) copyGlobal(GlobalId(generic.globals.first + i), bindings);
  complete(instance.result, instance.syntax);
  instance.effects = generic.effects;
  instance.returns = generic.returns;
  instance.returnsEarly = generic.returnsEarly;
  finishBody(instance, copyNode(generic.body, bindings), firstNode);
}

NodeId Checker::copyNode(NodeId original, const Bindings& bindings) {
  if (original == NodeId::None) return original;
  const Node old = node(original);
  if (old.kind == NodeKind::Constant || old.kind == NodeKind::Error) return original;
  const SyntaxId at = old.syntax;
  const TypeId type = substitute(old.type, bindings, at);
  if (type == TypeId::Error || !complete(type, at)) return errorNode_;

  ScratchList<NodeId> children(statements_);
  const bool reachable = context_.body.reachable;
  for (uint32_t i = 0; i < old.children.count; ++i) {
    const bool isArm = i > 0 && (old.kind == NodeKind::If || old.kind == NodeKind::Conditional);
    context_.body.reachable = reachable && !(isArm && evaluateScalar(children[0]) == i - 1);
    const NodeId child = copyNode(program_.child(original, i), bindings);
    context_.body.reachable = reachable;
    if (failed(child)) return errorNode_;
    children.push(child);
  }

  uint32_t payload = old.payload;
  switch (old.kind) {
    case NodeKind::GenericValue: return genericValue(substitute(TypeId(payload), bindings, at), type, at);
    case NodeKind::Global: return makeGlobal(copyGlobal(GlobalId(payload), bindings), at);
    case NodeKind::Declare: objectType(locals_[payload].type, at); break;
    case NodeKind::Element: checkConstantIndex(children[0], children[1]); break;
    case NodeKind::Intrinsic:
      if (Intrinsic(payload) == Intrinsic::LoadWord) forbidReferences(objectType(type, at), at, "a buffer");
      if (Intrinsic(payload) == Intrinsic::StoreWord) forbidReferences(typeOf(children[2]), at, "a buffer");
      break;
    case NodeKind::Call:
      payload = indexOf(copyCallee(FunctionId(payload), bindings, at));
      if (FunctionId(payload) == FunctionId::None) return errorNode_;
      break;
    case NodeKind::Accessor: {
      const Accessor generic = program_.accessors[AccessorId(payload)];
      const Accessor bound{copyCallee(generic.getter, bindings, at), copyCallee(generic.setter, bindings, at)};
      payload = indexOf(program_.accessors.add(bound));
      break;
    }
    default: break;
  }
  const NodeId copy = makeNode(old.kind, type, at, children.items(), payload);
  if (!failed(copy)) program_.nodes[copy].flags |= old.flags & Flags(NodeFlag::Postfix, NodeFlag::TestLast);
  return copy;
}

FunctionId Checker::copyCallee(FunctionId callee, const Bindings& bindings, SyntaxId at) {
  if (callee == FunctionId::None) return callee;
  const Function& function = program_.functions[callee];
  FunctionId origin = function.origin != FunctionId::None ? function.origin : callee;

  // A method of a template struct is another function in each instance of the struct.
  const Scope home = program_.scopes[function.home];
  if (home.inTemplate && types_.isDependent(home.structure)) {
    const SyntaxId declaration = program_.functions[origin].syntax;
    const TypeId owner = substitute(home.structure, bindings, at);
    Candidates methods;
    if (owner != TypeId::Error) addOverloads(findMember(owner, function.key), 0, methods);
    for (const Candidate& each : methods) {
      if (program_.functions[each.declared].syntax == declaration) origin = each.declared;
    }
  }

  FunctionId bound = origin;
  if (function.origin != FunctionId::None) {
    const TypeId arguments = substitute(function.arguments, bindings, at);
    if (arguments == TypeId::Error) return FunctionId::None;
    if ((bound = instantiate(origin, arguments, at)) == FunctionId::None) {
      error(at, {"no-matching-function", "the signature of '{}' does not hold for <{}>"}, origin, arguments);
      return bound;
    }
  }
  use(bound, at);
  return bound;
}

// Each instance has its own static and groupshared locals.
GlobalId Checker::copyGlobal(GlobalId global, const Bindings& bindings) {
  const FunctionId instance = context_.body.function;
  spend(SyntaxId::None);
  Global copy = program_.globals[global];
  if (copy.owner == FunctionId::None || copy.owner != program_.functions[instance].origin) return global;
  if (const GlobalId* known = copiedGlobals_.find(pairKey(global, instance))) return *known;
  spendOn<Global>(copy.syntax);
  copy.owner = instance;
  copy.type = objectType(substitute(copy.type, bindings, copy.syntax), copy.syntax);
  if (copy.kind == GlobalKind::Group) forbidReferences(copy.type, copy.syntax, "group memory");
  const GlobalId id = program_.globals.add(copy);
  copiedGlobals_.set(pairKey(global, instance), id);
  return id;
}

}  // namespace shlc::sema
