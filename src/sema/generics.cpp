// Generic parameters and arguments: declaring, binding, substituting and deducing them.
#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {

void Checker::resolveGenerics(Declaration& declaration, SyntaxId parameters) {
  declaration.isTemplate = syntax_[declaration.syntax].modifiers.has(Modifier::Template);
  const auto written = syntax_.children(parameters);
  if (written.empty()) return;
  if (written.size() > limits_.parameters.most) exceed(declaration.syntax, limits_.parameters);

  const ScopeId outer = declaration.scope;
  const ScopeId scope = makeScope(outer);
  const Elsewhere there(*this, scope, declaration.syntax);
  TypeList own;
  for (const SyntaxId each : written) {
    const SyntaxKind kind = syntax_[each].kind;
    if (kind != SyntaxKind::TypeParameter && kind != SyntaxKind::ValueParameter) continue;
    GenericParameter parameter{.name = syntax_.name(each), .fallback = syntax_.child(each, 1), .scope = outer};
    if (kind == SyntaxKind::ValueParameter) {
      parameter.valueType = constantParameterType(syntax_.child(each, 0));
    } else {
      SmallVector<ProtocolId> protocols;
      for (const SyntaxId name : syntax_.children(syntax_.child(each, 0))) {
        if (const ProtocolId protocol = resolveProtocolName(name); protocol != ProtocolId::None) {
          protocols.push(protocol);
        }
      }
      parameter.protocols = program_.protocolLists.add(protocols);
    }
    spendOn<Type>(each, 2);
    const TypeId type = types_.make(TypeKind::Parameter, indexOf(program_.genericParameters.add(parameter)));
    if (!syntax_[each].modifiers.has(Modifier::Unnamed)) {
      const Key key = kind == SyntaxKind::TypeParameter ? Key::type(parameter.name) : Key::value(parameter.name);
      if (const Entity earlier = findOwn(scope, key)) reportRedefinition(each, earlier.position);
      // Without its protocols the parameter would fail each use, so it stands for a mistake already reported.
      const bool lostProtocol = kind == SyntaxKind::TypeParameter &&
                                parameter.protocols.count < syntax_.children(syntax_.child(each, 0)).size();
      bindGeneric(scope, parameter.name, type, lostProtocol ? TypeId::Error : type, each);
    }
    own.push(type);
  }

  TypeList all = types_.items(program_.scopes[outer].generics);
  all.append(own);
  program_.scopes[scope].generics = types_.list(all);
  declaration.generics = types_.list(own);
  declaration.scope = scope;
}

TypeId Checker::constantParameterType(SyntaxId written) {
  const TypeId type = resolveType(written);
  const TypeId number = types_.underlying(type);
  if ((isScalar(number) && !isFloating(numericOf(number).scalar)) || types_.isDependent(type)) return type;
  if (type != TypeId::Error) {
    error(written, {"bad-constant-parameter", "a constant parameter must be an integer, bool or enum, not '{}'"}, type);
  }
  return kInt;
}

void Checker::bindGeneric(ScopeId scope, NameId name, TypeId parameter, TypeId argument, SyntaxId at) {
  const TypeId valueType = genericParameter(parameter).valueType;
  if (valueType == TypeId::None) {
    put(scope, Key::type(name), {EntityKind::Type, indexOf(argument), syntax_[at].token});
  } else {
    put(scope, Key::value(name),
        {EntityKind::Constant, indexOf(genericValue(argument, valueType, at)), syntax_[at].token});
  }
}

NodeId Checker::genericValue(TypeId argument, TypeId type, SyntaxId at) {
  if (types_.kind(argument) != TypeKind::Constant) return make(NodeKind::GenericValue, type, at, {}, argument);
  return makeScalar(isScalar(types_.underlying(type)) ? type : kInt, at, types_.value(argument));
}

// A scope in which a template's parameters mean these arguments.
ScopeId Checker::bindGenerics(const Declaration& declaration, TypeId arguments) {
  const ScopeId scope = makeScope(declaration.scope);
  program_.scopes[scope].inTemplate = true;
  program_.scopes[scope].generics = TypeId::None;
  const Bindings bindings = bindingsFor(declaration.generics, arguments);
  for (size_t i = 0; i < bindings.parameters.size(); ++i) {
    const TypeId parameter = bindings.parameters[i];
    bindGeneric(scope, genericParameter(parameter).name, parameter, bindings.arguments[i], declaration.syntax);
  }
  return scope;
}

// A constant, or a constant parameter.
TypeId Checker::constantArgument(SyntaxId written) {
  const NodeId value = expression(written);
  if (node(value).kind == NodeKind::GenericValue) return TypeId(node(value).payload);
  const auto constant = integerConstant(value);
  return constant ? types_.constant(*constant, typeOf(value)) : TypeId::Error;
}

TypeId Checker::resolveGenericArgument(SyntaxId argument) {
  return namesType(argument) ? resolveType(argument) : constantArgument(argument);
}

TypeId Checker::resolveGenericArguments(std::span<const SyntaxId> arguments) {
  TypeList resolved;
  for (const SyntaxId argument : arguments) resolved.push(resolveGenericArgument(argument));
  return types_.list(resolved);
}

// The argument as that parameter holds it, or None if it is of another kind.
TypeId Checker::fitArgument(TypeId parameter, TypeId argument) {
  const Type given = types_[argument];
  const TypeId from = given.kind == TypeKind::Constant    ? (given.id != 0 ? TypeId(given.id) : kInt)
                      : given.kind == TypeKind::Parameter ? genericParameter(argument).valueType
                                                          : TypeId::None;
  const TypeId to = genericParameter(parameter).valueType;
  if (argument == TypeId::Error || (from == TypeId::None && to == TypeId::None)) return argument;
  if (from == TypeId::None || to == TypeId::None) return TypeId::None;
  if (types_.isDependent(to) || types_.isDependent(from)) return argument;
  if (from != to && (isScopedEnum(from) || isScopedEnum(to))) return TypeId::None;
  if (given.kind != TypeKind::Constant) return argument;
  const Scalar scalar = numericOf(types_.underlying(to)).scalar;
  return types_.constant(convertConstant(Scalar::Uint64, scalar, types_.value(argument)), to);
}

TypeId Checker::checkArgument(TypeId parameter, TypeId argument, SyntaxId at) {
  if (const TypeId fitted = fitArgument(parameter, argument); fitted != TypeId::None) return fitted;
  const TypeId valueType = genericParameter(parameter).valueType;
  return typeError(at, {"generic-argument-kind", "'{}' must be a {}, not '{}'"}, parameter,
                   valueType == TypeId::None ? "type" : "constant '" + word(valueType) + "'", argument);
}

// Gives None if the parameter has no default.
TypeId Checker::defaultArgument(const Bindings& bindings, size_t position, SyntaxId at) {
  const GenericParameter parameter = genericParameter(bindings.parameters[position]);
  if (parameter.fallback == SyntaxId::None) return TypeId::None;
  Declaration earlier{at, parameter.scope, types_.list(std::span(bindings.parameters).first(position))};
  const InScope there(*this, bindGenerics(earlier, types_.list(std::span(bindings.arguments).first(position))), at);
  const TypeId argument = resolveGenericArgument(parameter.fallback);
  return argument == TypeId::Error ? argument : fitArgument(bindings.parameters[position], argument);
}

// The arguments of a generic struct or typedef: checked, and with defaults filled in.
TypeId Checker::completeArguments(const Declaration& declaration, SyntaxId at, std::span<const SyntaxId> arguments) {
  Bindings bindings = bindingsFor(declaration.generics);
  const size_t count = bindings.parameters.size();
  if (arguments.size() > count) return reportArgumentCount(at, count, arguments.size());
  for (size_t i = 0; i < count; ++i) {
    const TypeId parameter = bindings.parameters[i];
    const TypeId given = i < arguments.size() ? resolveGenericArgument(arguments[i]) : defaultArgument(bindings, i, at);
    if (given == TypeId::None) return reportArgumentCount(at, count, arguments.size());
    if (given == TypeId::Error) return given;
    const SyntaxId where = i < arguments.size() ? arguments[i] : at;
    if ((bindings.arguments[i] = checkArgument(parameter, given, where)) == TypeId::Error) return TypeId::Error;
    if (genericParameter(parameter).protocols.empty()) continue;
    if (!completing_.empty() && !context_.quiet) {
      pendingChecks_.push({.type = given, .at = where, .parameter = parameter});
    } else if (!checkConformance(given, parameter, where)) {
      return TypeId::Error;
    }
  }
  return types_.list(bindings.arguments);
}

TypeId Checker::reportArgumentCount(SyntaxId name, size_t wanted, size_t given) {
  return typeError(name, {"generic-argument-count", "'{}' takes {} generic argument{}, not {}"}, syntax_.name(name),
                   wanted, wanted == 1 ? "" : "s", given);
}

Bindings Checker::bindingsFor(TypeId parameters, TypeId arguments) const {
  Bindings bindings{types_.items(parameters), types_.items(arguments)};
  while (bindings.arguments.size() < bindings.parameters.size()) bindings.arguments.push(TypeId::None);
  return bindings;
}

TypeId Checker::substitute(TypeId id, const Bindings& bindings, SyntaxId at) {
  if (!types_.isDependent(id)) return id;
  const Type type = types_[id];
  if (type.kind == TypeKind::Parameter) {
    const size_t position = bindings.positionOf(id);
    return position == Bindings::kAbsent || bindings.arguments[position] == TypeId::None ? id
                                                                                         : bindings.arguments[position];
  }
  if (type.kind == TypeKind::List) {
    TypeList items = types_.items(id);
    spend(at, items.size() * (1 + bindings.parameters.size() / 32));
    for (TypeId& item : items) item = substitute(item, bindings, at);
    return types_.list(items);
  }
  spend(at);
  const TypeId first = substitute(type.first, bindings, at);
  const TypeId second = substitute(type.second, bindings, at);
  if (type.kind == TypeKind::Array) return makeArray(first, second, at);
  if (type.kind == TypeKind::Shape) return makeShape(first, second, at);
  return limitDepth(types_.make(type.kind, type.id, first, second), at);
}

// Binds the parameters in `pattern` so that it equals `actual`. Error stands for a part that deduces nothing.
bool Checker::unify(TypeId pattern, TypeId actual, Bindings& bindings) {
  if (!types_.isDependent(pattern)) return pattern == actual || pattern == TypeId::Error;
  spend(SyntaxId::None);
  const Type wanted = types_[pattern];
  if (wanted.kind == TypeKind::Parameter) {
    const size_t position = bindings.positionOf(pattern);
    if (position == Bindings::kAbsent) return pattern == actual;
    TypeId& bound = bindings.arguments[position];
    if (bound == TypeId::None) bound = actual;
    return bound == actual;
  }
  if (wanted.kind == TypeKind::Shape && isNumeric(actual) && !isScalar(actual)) {
    const Numeric numeric = numericOf(actual);
    TypeList sizes;
    if (numeric.isMatrix()) sizes.push(types_.constant(numeric.rows));
    sizes.push(types_.constant(numeric.columns));
    return unify(wanted.first, scalarType(numeric.scalar), bindings) &&
           unify(wanted.second, types_.list(sizes), bindings);
  }
  const Type given = types_[actual];
  return wanted.kind == given.kind && wanted.id == given.id && unify(wanted.first, given.first, bindings) &&
         unify(wanted.second, given.second, bindings);
}

// Whether some binding of the parameters on both sides might make them equal.
bool Checker::mayUnify(TypeId a, TypeId b) {
  if (a == b || (!types_.isDependent(a) && !types_.isDependent(b))) return a == b;
  spend(SyntaxId::None);
  const Type x = types_[a];
  const Type y = types_[b];
  const auto isOpen = [](const Type& type) { return type.kind == TypeKind::Parameter || type.kind == TypeKind::Shape; };
  return isOpen(x) || isOpen(y) ||
         (x.kind == y.kind && x.id == y.id && mayUnify(x.first, y.first) && mayUnify(x.second, y.second));
}

void Checker::collectParameters(TypeId type, TypeList& parameters) {
  for (; types_.isDependent(type); type = types_[type].second) {
    spend(SyntaxId::None);
    if (types_.kind(type) == TypeKind::Parameter && !parameters.contains(type)) parameters.push(type);
    collectParameters(types_[type].first, parameters);
  }
}

}  // namespace shlc::sema
