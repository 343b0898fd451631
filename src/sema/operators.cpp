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
  const Numeric numeric = numericOf(typeOf(operand));
  if (!isNumeric(typeOf(operand)) || (token == TokenKind::Tilde && isFloating(numeric.scalar))) {
    return overloadedOperator(token, {{operand}}, at);
  }
  if (isLiteral(operand) && token != TokenKind::Bang) {
    const uint64_t value = program_.scalarsOf(operand)[0];
    if (token == TokenKind::Plus) return operand;
    if (token == TokenKind::Tilde) return literal(numeric.scalar, *fold(Intrinsic::Not, numeric.scalar, value, 0), at);
    if (isFloating(numeric.scalar)) {
      return literal(Scalar::Float, *fold(Intrinsic::Negate, Scalar::Double, value, 0), at);
    }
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
  const bool isLogical = token == TokenKind::AmpAmp || token == TokenKind::PipePipe;
  const auto known = isLogical ? evaluateScalar(left) : std::nullopt;
  const NodeId right = operandIf(!known || (*known != 0) == (token == TokenKind::AmpAmp), syntax_.child(at, 1));
  if (failed(left) || failed(right)) return errorNode_;
  if (token == TokenKind::Comma) {
    // `null` gets its type by being replaced, which would drop the left operand.
    if (typeOf(right) == TypeId::Null) return reportBadOperands(token, {{left, right}}, at);
    return make(NodeKind::Comma, typeOf(right), at, {left, right});
  }
  if (isLogical) return logical(left, right, firstWrite, at);
  return binary(token, left, right, at);
}

NodeId Checker::binary(TokenKind token, NodeId left, NodeId right, SyntaxId at) {
  if (isNumeric(typeOf(left)) && isNumeric(typeOf(right))) {
    if (const NodeId result = builtInBinary(token, left, right, at); result != NodeId::None) return result;
  }
  const bool isEquality = token == TokenKind::EqualEqual || token == TokenKind::NotEqual;
  if (isEquality && (typeOf(left) == TypeId::Null) != (typeOf(right) == TypeId::Null)) {
    const NodeId pointer = typeOf(left) == TypeId::Null ? right : left;
    if (types_.kind(typeOf(pointer)) == TypeKind::Pointer) {
      return token == TokenKind::NotEqual ? toCondition(pointer) : unary(TokenKind::Bang, pointer, at);
    }
  }
  return overloadedOperator(token, {{left, right}}, at);
}

// Gives None if the operator has no built-in meaning for these operands.
NodeId Checker::builtInBinary(TokenKind token, NodeId left, NodeId right, SyntaxId at) {
  const Intrinsic operation = intrinsicFor(token);
  const TypeId common = commonType(left, right);
  if (common == TypeId::Error) return NodeId::None;

  Numeric operands = numericOf(common);
  const bool onBits = operation >= Intrinsic::ShiftLeft && operation <= Intrinsic::Xor;
  if (onBits && isFloating(operands.scalar)) return NodeId::None;
  if (operation < Intrinsic::And || operation > Intrinsic::NotEqual) operands.scalar = promoted(operands.scalar);
  TypeId rightType = operands.type();
  if (isShift(operation)) {
    operands.scalar = promoted(arithmeticType(left).scalar);
    rightType = operands.with(promoted(arithmeticType(right).scalar));
  }

  if (isLiteral(left) && isLiteral(right) && !isComparison(operation)) {
    return foldLiterals(operation, operands.scalar, left, right, at);
  }
  const TypeId result = operands.with(isComparison(operation) ? Scalar::Bool : operands.scalar);
  return makeIntrinsic(operation, result, at, {{convert(left, operands.type()), convert(right, rightType)}});
}

NodeId Checker::foldLiterals(Intrinsic operation, Scalar scalar, NodeId left, NodeId right, SyntaxId at) {
  const auto foldAs = [&](Scalar wide) {
    const auto value = [&](NodeId each) {
      return convertConstant(arithmeticType(each).scalar, wide, program_.scalarsOf(each)[0]);
    };
    return fold(operation, wide, value(left), value(right)).value_or(0);
  };
  const uint64_t result = foldAs(isFloating(scalar) ? Scalar::Double : scalar);
  if (scalar == Scalar::Int || scalar == Scalar::Uint) {
    if (const auto exact = int64_t(foldAs(Scalar::Int64)); exact < INT32_MIN || exact > UINT32_MAX) {
      warning(at, {"literal-overflow", "this is {} in 32 bits; an operand with the suffix 'll' makes it {}"},
              int64_t(result), exact);
    }
  }
  return literal(scalar, result, at);
}

NodeId Checker::logical(NodeId left, NodeId right, uint32_t firstWrite, SyntaxId at) {
  const auto token = TokenKind(syntax_[at].detail);
  if (const NodeId call = callMemberOperator(left, {at, Key::operation(token), {&right, 1}}); call != NodeId::None) {
    return call;
  }
  const bool isAnd = token == TokenKind::AmpAmp;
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
  const bool steps = token == TokenKind::PlusPlus || token == TokenKind::MinusMinus;
  const bool onEnums = !steps && isArithmetic(operands[0]) && isArithmetic(operands.back()) &&
                       !(isNumeric(typeOf(operands[0])) && isNumeric(typeOf(operands.back())));
  const CallSite call{at, token == TokenKind::NotEqual ? Key::operation(TokenKind::EqualEqual) : key, operands};
  Candidates candidates = visibleCandidates(call);
  const Choice choice = choose(call, candidates);
  if (choice && (!onEnums || choice.best->cost < kSpread)) {
    const NodeId result = finishCall(call, *choice.best);
    return token == TokenKind::NotEqual && !failed(result) ? unary(TokenKind::Bang, result, at) : result;
  }
  if (onEnums) return enumOperator(token, operands, at);
  if (token == TokenKind::NotEqual && types_.kind(typeOf(operands[0])) == TypeKind::Struct &&
      findMember(typeOf(operands[0]), call.key)) {
    const NodeId equal = overloadedOperator(TokenKind::EqualEqual, operands, at);
    return failed(equal) ? equal : unary(TokenKind::Bang, equal, at);
  }
  const bool onNumbers = isNumeric(typeOf(operands[0])) && isNumeric(typeOf(operands.back()));
  if (candidates.empty() || (onNumbers && !choice.ambiguous)) return reportBadOperands(token, operands, at);
  return reportNoMatch(call, candidates, choice);
}

// As in DXC, operands of one enum give that enum, so that flags combine.
NodeId Checker::enumOperator(TokenKind token, std::span<const NodeId> operands, SyntaxId at) {
  const TypeId first = typeOf(operands[0]);
  const TypeId last = typeOf(operands.back());
  const bool comparesAlike = first == last && token >= TokenKind::EqualEqual && token <= TokenKind::GreaterEqual;
  if (!comparesAlike && (isScopedEnum(first) || isScopedEnum(last))) return reportBadOperands(token, operands, at);
  const auto asNumber = [&](NodeId each) {
    return isNumeric(typeOf(each)) ? each : convertNumeric(each, types_.underlying(typeOf(each)), node(each).syntax);
  };
  const NodeId result = operands.size() == 1 ? unary(token, asNumber(operands[0]), at)
                                             : builtInBinary(token, asNumber(operands[0]), asNumber(operands[1]), at);
  if (result == NodeId::None) return reportBadOperands(token, operands, at);
  return first == last && typeOf(result) == types_.underlying(first) ? convertNumeric(result, first, at) : result;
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
