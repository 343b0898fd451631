// Operators and assignments. One that has a built-in meaning for its operands skips overload resolution.
#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {
namespace {

// The binary operators have the same order as tokens and as intrinsics.
constexpr Intrinsic intrinsicFor(TokenKind token) {
  return Intrinsic(uint8_t(Intrinsic::Add) + uint8_t(token) - uint8_t(TokenKind::Plus));
}
static_assert(intrinsicFor(TokenKind::Caret) == Intrinsic::Xor &&
              intrinsicFor(TokenKind::GreaterEqual) == Intrinsic::GreaterEqual);

constexpr TokenKind withoutEqual(TokenKind token) {
  return TokenKind(uint8_t(TokenKind::Plus) + uint8_t(token) - uint8_t(TokenKind::PlusEqual));
}

constexpr Scalar promoted(Scalar scalar) { return scalar == Scalar::Bool ? Scalar::Int : scalar; }

}  // namespace

NodeId Checker::prefix(SyntaxId at) {
  const auto token = TokenKind(syntax_[at].detail);
  if (token == TokenKind::PlusPlus || token == TokenKind::MinusMinus) return step(at);
  const NodeId operand = expression(syntax_.child(at, 0));
  if (failed(operand)) return operand;
  switch (token) {
    case TokenKind::Star: return dereference(operand, at);
    case TokenKind::Amp: return addressOf(operand, at);
    case TokenKind::At: return arrayRefOf(operand, at);
    default: return unary(token, operand, at);
  }
}

NodeId Checker::unary(TokenKind token, NodeId operand, SyntaxId at) {
  if (token == TokenKind::Bang && types_.kind(typeOf(operand)) == TypeKind::Pointer) operand = toCondition(operand);
  if (!isArithmetic(operand)) return overloadedOperator(token, {{operand}}, at);

  const Numeric numeric = arithmeticType(operand);
  if (token == TokenKind::Tilde && isFloating(numeric.scalar)) return reportBadOperands(token, {{operand}}, at);
  if (isLiteral(operand) && token != TokenKind::Bang) {
    const uint64_t value = program_.scalarsOf(operand)[0];
    if (token == TokenKind::Plus) return operand;
    if (token == TokenKind::Tilde) return literal(numeric.scalar, *fold(Intrinsic::Not, numeric.scalar, value, 0), at);
    if (isFloating(numeric.scalar))
      return literal(Scalar::Float, *fold(Intrinsic::Negate, Scalar::Double, value, 0), at);
    return integerLiteral(0 - value, int64_t(0 - value) < 0, at);
  }
  const TypeId type = numeric.with(token == TokenKind::Bang ? Scalar::Bool : promoted(numeric.scalar));
  const NodeId value = convert(operand, type);
  if (token == TokenKind::Plus) return failed(value) ? value : make(NodeKind::Convert, type, at, {value});
  return makeIntrinsic(token == TokenKind::Minus ? Intrinsic::Negate : Intrinsic::Not, type, at, {{value}});
}

NodeId Checker::binary(SyntaxId at) {
  const auto token = TokenKind(syntax_[at].detail);
  const NodeId left = expression(syntax_.child(at, 0));
  const uint32_t firstWrite = program_.writes.size();
  const NodeId right = expression(syntax_.child(at, 1));
  if (failed(left) || failed(right)) return errorNode_;
  if (token == TokenKind::Comma) return make(NodeKind::Comma, typeOf(right), at, {left, right});
  if (token == TokenKind::AmpAmp || token == TokenKind::PipePipe) return logical(left, right, firstWrite, at);
  return binary(token, left, right, at);
}

NodeId Checker::binary(TokenKind token, NodeId left, NodeId right, SyntaxId at) {
  if (isNumeric(typeOf(left)) && isNumeric(typeOf(right))) return builtInBinary(token, left, right, at);
  const bool isEquality = token == TokenKind::EqualEqual || token == TokenKind::NotEqual;
  if (isEquality && (typeOf(left) == TypeId::Null) != (typeOf(right) == TypeId::Null)) {
    const NodeId pointer = typeOf(left) == TypeId::Null ? right : left;
    if (types_.kind(typeOf(pointer)) == TypeKind::Pointer) {
      return token == TokenKind::NotEqual ? toCondition(pointer) : unary(TokenKind::Bang, pointer, at);
    }
  }
  return overloadedOperator(token, {{left, right}}, at);
}

NodeId Checker::builtInBinary(TokenKind token, NodeId left, NodeId right, SyntaxId at) {
  const Intrinsic operation = intrinsicFor(token);
  const TypeId common = commonType(left, right);
  if (common == TypeId::Error) return reportBadOperands(token, {{left, right}}, at);

  Numeric operands = numericOf(common);
  const bool onBits = operation >= Intrinsic::ShiftLeft && operation <= Intrinsic::Xor;
  if (onBits && isFloating(operands.scalar)) return reportBadOperands(token, {{left, right}}, at);
  if (operation < Intrinsic::And || operation > Intrinsic::NotEqual) operands.scalar = promoted(operands.scalar);
  TypeId rightType = operands.type();
  if (isShift(operation)) {
    operands.scalar = promoted(arithmeticType(left).scalar);
    rightType = operands.with(promoted(arithmeticType(right).scalar));
  }

  if (isLiteral(left) && isLiteral(right) && !isComparison(operation)) {
    const Scalar scalar = isFloating(operands.scalar) ? Scalar::Double : operands.scalar;
    const auto exact = [&](NodeId each) {
      return convertConstant(arithmeticType(each).scalar, scalar, program_.scalarsOf(each)[0]);
    };
    return literal(operands.scalar, *fold(operation, scalar, exact(left), exact(right)), at);
  }
  const TypeId result = operands.with(isComparison(operation) ? Scalar::Bool : operands.scalar);
  return makeIntrinsic(operation, result, at, {{convert(left, operands.type()), convert(right, rightType)}});
}

NodeId Checker::logical(NodeId left, NodeId right, uint32_t firstWrite, SyntaxId at) {
  const bool isAnd = TokenKind(syntax_[at].detail) == TokenKind::AmpAmp;
  const auto isWide = [this](NodeId each) { return isArithmetic(each) && arithmeticType(each).count() > 1; };
  if (isWide(left) || isWide(right)) {
    return callIntrinsic(infoOf(isAnd ? Intrinsic::And : Intrinsic::Or), {at, {}, {{left, right}}});
  }
  left = toCondition(left);
  right = toCondition(right);
  if (failed(left) || failed(right)) return errorNode_;
  const NodeId decided = makeScalar(kBool, at, isAnd ? 0 : 1);
  return make(NodeKind::Conditional, kBool, at, {left, isAnd ? right : decided, isAnd ? decided : right},
              closeRegion(firstWrite));
}

NodeId Checker::overloadedOperator(TokenKind token, std::span<const NodeId> operands, SyntaxId at) {
  const Key key = Key::operation(token);
  const CallSite asMember{at, key, operands.subspan(1)};
  const auto memberFits = [&] { return typeOf(callMemberOperator(operands[0], asMember)) > TypeId::Error; };
  const bool hasMember = types_.kind(typeOf(operands[0])) == TypeKind::Struct && findMember(typeOf(operands[0]), key);
  if (hasMember && (!findOwn(ScopeId::File, key) || passes(context_.exact, memberFits))) {
    return callMemberOperator(operands[0], asMember);
  }

  // Enums have the built-in operators, unless an overload takes them as they are.
  const bool onEnums = operands.size() == 2 && isArithmetic(operands[0]) && isArithmetic(operands[1]);
  const CallSite call{at, token == TokenKind::NotEqual ? Key::operation(TokenKind::EqualEqual) : key, operands};
  Candidates candidates = visibleCandidates(call);
  const Choice choice = choose(call, candidates);
  if (choice && (!onEnums || choice.best->cost < kSpread)) {
    const NodeId result = finishCall(call, *choice.best);
    return token == TokenKind::NotEqual && !failed(result) ? unary(TokenKind::Bang, result, at) : result;
  }
  if (onEnums) return enumOperator(token, operands[0], operands[1], at);
  if (token == TokenKind::NotEqual && types_.kind(typeOf(operands[0])) == TypeKind::Struct &&
      findMember(typeOf(operands[0]), call.key)) {
    const NodeId equal = overloadedOperator(TokenKind::EqualEqual, operands, at);
    return failed(equal) ? equal : unary(TokenKind::Bang, equal, at);
  }
  return candidates.empty() ? reportBadOperands(token, operands, at) : reportNoMatch(call, candidates, choice);
}

NodeId Checker::enumOperator(TokenKind token, NodeId left, NodeId right, SyntaxId at) {
  const bool alike = typeOf(left) == typeOf(right) && isComparison(intrinsicFor(token));
  if (!alike && (isScopedEnum(typeOf(left)) || isScopedEnum(typeOf(right))))
    return reportBadOperands(token, {{left, right}}, at);
  const auto asNumber = [&](NodeId each) {
    return convertNumeric(each, types_.underlying(typeOf(each)), node(each).syntax);
  };
  return builtInBinary(token, asNumber(left), asNumber(right), at);
}

NodeId Checker::reportBadOperands(TokenKind token, std::span<const NodeId> operands, SyntaxId at) {
  error(at, {"bad-operands", "'{}' cannot be applied to ({})"}, spelling(token), argumentTypes(operands));
  for (const NodeId operand : operands) {
    if (types_.kind(typeOf(operand)) != TypeKind::Parameter) continue;
    note(at, "a generic may use only what the protocols of '{}' promise", typeOf(operand));
    break;
  }
  return errorNode_;
}

NodeId Checker::assignment(SyntaxId at) {
  const NodeId place = expression(syntax_.child(at, 0));
  const NodeId value = expression(syntax_.child(at, 1));
  if (failed(place) || failed(value)) return errorNode_;
  const auto token = TokenKind(syntax_[at].detail);
  if (token == TokenKind::Equal) return assign(place, value, at);

  const bool isConstant = node(value).kind == NodeKind::Constant;
  const NodeId old = make(NodeKind::OldValue, typeOf(place), node(place).syntax);
  const NodeId operand = isConstant ? value : make(NodeKind::Operand, typeOf(value), node(value).syntax);
  return update(place, isConstant ? NodeId::None : value, binary(withoutEqual(token), old, operand, at), at);
}

NodeId Checker::assign(NodeId place, NodeId value, SyntaxId at) {
  if (failed(place) || !demand(place, Access::Write)) return errorNode_;
  value = convert(value, typeOf(place));
  return failed(value) ? value : make(NodeKind::Assign, typeOf(place), at, {place, value});
}

NodeId Checker::update(NodeId place, NodeId operand, NodeId result, SyntaxId at) {
  if (failed(result) || !demand(place, Access::Write)) return errorNode_;
  const bool isEnum = types_.kind(typeOf(place)) == TypeKind::Enum && isScalar(typeOf(result));
  result = isEnum ? convertNumeric(result, typeOf(place), at) : convert(result, typeOf(place));
  return failed(result) ? result : make(NodeKind::Update, typeOf(place), at, {place, operand, result});
}

NodeId Checker::step(SyntaxId at) {
  const NodeId place = expression(syntax_.child(at, 0));
  if (failed(place)) return place;
  const NodeId old = make(NodeKind::OldValue, typeOf(place), node(place).syntax);
  const NodeId result = update(place, NodeId::None, stepped(TokenKind(syntax_[at].detail), old, at), at);
  if (!failed(result) && syntax_[at].kind == SyntaxKind::Postfix) program_.nodes[result].flags |= NodeFlag::Postfix;
  return result;
}

NodeId Checker::stepped(TokenKind token, NodeId old, SyntaxId at) {
  if (!isNumeric(typeOf(old))) return overloadedOperator(token, {{old}}, at);
  const NodeId one = isFloating(numericOf(typeOf(old)).scalar) ? literal(Scalar::Float, floatConstant(1), at)
                                                               : literal(Scalar::Int, 1, at);
  return builtInBinary(token == TokenKind::PlusPlus ? TokenKind::Plus : TokenKind::Minus, old, one, at);
}

}  // namespace shlc::sema
