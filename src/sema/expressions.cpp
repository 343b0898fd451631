// Expressions: the dispatch, and literals, names and `?:`.
#include "lexer/number.h"
#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {

NodeId Checker::expression(SyntaxId at) {
  const SyntaxKind kind = syntax_[at].kind;
  if (kind == SyntaxKind::Name || kind == SyntaxKind::Qualified) return name(at);
  const Nested nested(*this, at);
  switch (kind) {
    case SyntaxKind::Number: return number(at);
    case SyntaxKind::True:
    case SyntaxKind::False: return makeScalar(kBool, at, kind == SyntaxKind::True ? 1 : 0);
    case SyntaxKind::This: return thisObject(at);
    case SyntaxKind::Prefix: return prefix(at);
    case SyntaxKind::Postfix: return step(at);
    case SyntaxKind::Binary: return binary(at);
    case SyntaxKind::Assign: return assignment(at);
    case SyntaxKind::Conditional: return conditional(at);
    case SyntaxKind::Call: return checkCall(at);
    case SyntaxKind::Member:
    case SyntaxKind::Arrow: return member(memberObject(at), syntax_.name(at), at);
    case SyntaxKind::Index: return subscript(at);
    case SyntaxKind::Cast: return castExpression(at);
    case SyntaxKind::SizeOf: return sizeOf(at);
    case SyntaxKind::String: return deferUnsupported(at, "strings, or debug output such as printf");
    case SyntaxKind::Error: return errorNode_;
    default: return reportNotAValue(at);
  }
}

// An operand that a constant condition may rule out.
NodeId Checker::operandIf(bool runs, SyntaxId at) {
  const bool reachable = std::exchange(context_.body.reachable, context_.body.reachable && runs);
  const NodeId value = expression(at);
  context_.body.reachable = reachable;
  return value;
}

NodeId Checker::reportNotAValue(SyntaxId at) {
  return error(at, {"not-a-value", "expected a value, but this names a type or a function"});
}

NodeId Checker::condition(SyntaxId at) { return toCondition(controlValue(at)); }

NodeId Checker::number(SyntaxId at) {
  NodeId& known = facts(syntax_.name(at)).number;
  if (known != NodeId::None) return copyAt(known, at);
  const NodeId value = numberAnew(at);
  // The facts outlive this module, and in the next a half may have another width.
  if (typeOf(value) == kInt || typeOf(value) == kUint || typeOf(value) == kFloat) known = value;
  return value;
}

NodeId Checker::numberAnew(SyntaxId at) {
  const auto number = readNumber(syntax_.text(at));
  if (!number) return error(at, {"bad-number", "'{}' is malformed, or too large for 64 bits"}, syntax_.name(at));

  using Suffix = Number::Suffix;
  Scalar scalar = Scalar::Float;
  switch (number->suffix) {
    case Suffix::None:
      return number->floating ? literal(Scalar::Float, number->bits, at) : integerLiteral(number->bits, false, at);
    case Suffix::Unsigned: scalar = number->bits > UINT32_MAX ? Scalar::Uint64 : Scalar::Uint; break;
    case Suffix::Long: scalar = number->bits > INT64_MAX ? Scalar::Uint64 : Scalar::Int64; break;
    case Suffix::UnsignedLong: scalar = Scalar::Uint64; break;
    case Suffix::Half: scalar = options_.native16BitTypes ? Scalar::Float16 : Scalar::Half; break;
    case Suffix::Float: break;
    case Suffix::Double: scalar = Scalar::Double; break;
  }
  const Scalar read = number->floating ? Scalar::Double : Scalar::Uint64;
  return makeScalar(scalarType(scalar), at, convertConstant(read, scalar, number->bits));
}

NodeId Checker::literal(Scalar scalar, uint64_t value, SyntaxId at) {
  const NodeId constant = makeScalar(scalarType(scalar), at, value);
  program_.nodes[constant].flags |= NodeFlag::Literal;
  return constant;
}

// It takes the first of int, uint, int64_t and uint64_t that holds it.
NodeId Checker::integerLiteral(uint64_t value, bool negative, SyntaxId at) {
  if (negative) return literal(int64_t(value) >= INT32_MIN ? Scalar::Int : Scalar::Int64, value, at);
  for (const Scalar scalar : {Scalar::Int, Scalar::Uint, Scalar::Int64}) {
    if (value <= largest(scalar)) return literal(scalar, value, at);
  }
  return literal(Scalar::Uint64, value, at);
}

NodeId Checker::name(SyntaxId at) {
  const NameId name = syntax_.name(at);
  if (const Found found = lookUpName(at, Key::value(name))) return entityValue(found, at);
  if (syntax_.text(at) == "null") return make(NodeKind::Zero, TypeId::Null, at);
  if (const Entity counter = leakedLocal(at)) return entityValue({counter}, at);
  if (lookUpName(at, Key::type(name)) || lookUpName(at, Key::function(FunctionForm::Named, name)) ||
      isBuiltInType(name)) {
    return reportNotAValue(at);
  }
  return reportUndeclared(at, "name");
}

// Before HLSL 2021, what a `for` declares lasts to the end of the block around it.
Entity Checker::leakedLocal(SyntaxId name) {
  for (size_t i = syntax_[name].kind == SyntaxKind::Name ? leaked_.size() : 0; i > 0; --i) {
    spend(name);
    Leaked& each = leaked_[i - 1];
    if (each.name != syntax_.name(name)) continue;
    if (!std::exchange(each.reported, true)) {
      warning(name, {"for-scope", "'{}' is used after its 'for' loop, which HLSL 2021 does not allow"}, each.name);
    }
    return each.entity;
  }
  return {};
}

NodeId Checker::entityValue(const Found& found, SyntaxId at) {
  switch (found.kind) {
    case EntityKind::Local: {
      if (context_.body.function == FunctionId::None) return reportNotConstant(at);
      Local& local = locals_[found.id];
      local.flags |= LocalFlag::Named;
      return make(NodeKind::Local, deduced(local.type, at), at, {}, found.id);
    }
    case EntityKind::Constant: return copyAt(NodeId(found.id), at);
    case EntityKind::Global: return globalValue(GlobalId(found.id), found.owner, at);
    case EntityKind::Field: {
      const NodeId object = thisObject(at);
      if (failed(object)) return object;
      if (typeOf(object) != found.owner && !derivesFrom(typeOf(object), found.owner)) return reportNoObject(at);
      return field(toBase(object, found.owner), found.id, at);
    }
    case EntityKind::Enumerator: {
      resolveEnum(EnumId(found.id));
      if (inheritUnsupported(program_.enums[EnumId(found.id)].syntax)) return errorNode_;
      const Entity resolved = findOwn(program_.enums[EnumId(found.id)].members, Key::value(syntax_.name(at)));
      if (resolved.kind == EntityKind::Constant) return copyAt(NodeId(resolved.id), at);
      reportCycle(at);
      return errorNode_;
    }
    default: return errorNode_;
  }
}

NodeId Checker::globalValue(GlobalId id, TypeId owner, SyntaxId at) {
  resolveGlobal(id);
  const Global& global = program_.globals[id];
  if (inheritUnsupported(global.syntax)) return errorNode_;
  if (global.kind == GlobalKind::Member && inheritUnsupported(program_.globals[global.buffer].syntax)) {
    return errorNode_;
  }
  if (global.isConstant) return copyAt(global.initializer, at);
  if (owner != TypeId::None && program_.scopes[global.scope].generics != TypeId::None) {
    // A generic struct's constant has no storage, since each instance has its own value.
    return global.initializer == NodeId::None ? errorNode_
                                              : copyAt(copyNode(global.initializer, memberBindings(owner)), at);
  }
  if (global.state == State::Resolving && global.type == TypeId::Error) reportCycle(at);
  return deduced(global.type, at) == TypeId::Error ? errorNode_ : makeGlobal(id, at);
}

// An `auto` variable has no type within its own initializer.
TypeId Checker::deduced(TypeId type, SyntaxId name) {
  if (type != TypeId::None) return type;
  reportCycle(name);
  return TypeId::Error;
}

NodeId Checker::thisObject(SyntaxId at) {
  const FunctionId function = context_.body.function;
  if (program_.functions[function].self == TypeId::None) return reportNoObject(at);
  return make(NodeKind::Local, locals_[0].type, at, {}, 0);
}

NodeId Checker::reportNoObject(SyntaxId at) {
  return error(at, {"no-object", "this needs an object, and only a method of its struct has one to supply"});
}

NodeId Checker::conditional(SyntaxId at) {
  const NodeId test = expression(syntax_.child(at, 0));
  const uint32_t firstWrite = program_.writes.size();
  const auto known = evaluateScalar(test);
  const NodeId left = operandIf(known != 0, syntax_.child(at, 1));
  const NodeId right = operandIf(known.value_or(0) == 0, syntax_.child(at, 2));
  if (anyFailed({{test, left, right}})) return errorNode_;
  if (isArithmetic(test) && arithmeticType(test).count() > 1) {
    return callIntrinsic(infoOf(Intrinsic::Select), {at, {}, {{test, left, right}}});
  }

  const TypeId a = typeOf(left);
  const TypeId b = typeOf(right);
  const bool mixed = isArithmetic(left) && isArithmetic(right) && (a != b || isLiteral(left) != isLiteral(right));
  TypeId type = mixed ? commonType(left, right) : conversionCost(right, a) != kImpossible ? a : b;
  if (type == TypeId::Null || (type != TypeId::Error && conversionCost(left, type) == kImpossible)) {
    type = TypeId::Error;
  }
  if (type == TypeId::Error) return error(at, {"mismatched-choices", "'?:' has no one type for '{}' and '{}'"}, a, b);
  const NodeList children{toCondition(test), convert(left, type), convert(right, type)};
  if (anyFailed(children)) return errorNode_;
  return makeNode(NodeKind::Conditional, type, at, children, indexOf(closeRegion(firstWrite)));
}

NodeId Checker::sizeOf(SyntaxId at) {
  const SyntaxId operand = syntax_.child(at, 0);
  const TypeId type = objectType(namesType(operand) ? resolveType(operand) : typeOf(expression(operand)), at);
  if (type == TypeId::Error) return errorNode_;
  if (types_.isDependent(type) || types_.holdsReferences(type) || type == TypeId::Null) {
    return error(at, {"no-size", "'{}' has no size in bytes here"}, type);
  }
  return makeScalar(kUint, at, types_[type].extent.bytes);
}

}  // namespace shlc::sema
