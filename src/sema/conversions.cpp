// Implicit conversions: which exist, how they rank, and the common type of operands.
#include <algorithm>

#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {
namespace {

uint64_t scalarCost(Scalar from, Scalar to) {
  if (from == to) return kExact;
  if (isFloating(from) != isFloating(to) || from == Scalar::Bool || to == Scalar::Bool) {
    // Of candidates that are otherwise equal, the everyday types win.
    const bool isUsual = to == Scalar::Int || (to == Scalar::Float && from != Scalar::Bool);
    const uint64_t unusual = isUsual ? 0 : to == Scalar::Uint ? 1 : to == Scalar::Float ? 2 : 3;
    return kChangeOfClass + (to == Scalar::Bool ? kNarrowing : unusual * kLiteralFit);
  }
  const auto steps = uint64_t(std::abs(int(to) - int(from)));
  return steps * (to > from && isSigned(from) == isSigned(to) ? kPromotion : kNarrowing);
}

bool isLine(Numeric numeric) { return !numeric.isFullMatrix(); }

uint64_t shapeCost(Numeric from, Numeric to) {
  if (from.rows == to.rows && from.columns == to.columns) return kExact;
  if (from.count() == 1) return to.count() == 1 ? kSpread : 2 * kSpread;
  if (to.count() == 1) return kTruncation + from.count() * kSpread;
  if (from.isMatrix() && to.isMatrix()) {
    return to.rows <= from.rows && to.columns <= from.columns ? kTruncation + (from.count() - to.count()) * kSpread
                                                              : kImpossible;
  }
  if (from.count() == to.count()) return kSpread;
  return isLine(from) && isLine(to) && to.count() < from.count() ? kTruncation + (from.count() - to.count()) * kSpread
                                                                 : kImpossible;
}

}  // namespace

bool Checker::literalFits(NodeId literal, Scalar scalar) const {
  const Scalar own = numericOf(typeOf(literal)).scalar;
  const uint64_t value = program_.scalarsOf(literal)[0];
  if (isFloating(own)) return isFloating(scalar);
  if (!isInteger(scalar)) return false;
  return isSigned(own) && int64_t(value) < 0 ? isSigned(scalar) && value >= smallest(scalar) : value <= largest(scalar);
}

// The highest rank among the operands, where a literal follows the others if it fits their type.
Scalar Checker::commonScalar(std::span<const NodeId> operands) const {
  Scalar common = Scalar::Bool;
  for (const NodeId operand : operands) {
    if (!isLiteral(operand)) common = std::max(common, arithmeticType(operand).scalar);
  }
  for (const NodeId operand : operands) {
    if (isLiteral(operand) && !literalFits(operand, common)) common = std::max(common, arithmeticType(operand).scalar);
  }
  return common;
}

// A single value spreads to the other's shape; otherwise the larger is cut.
std::optional<Numeric> Checker::commonShape(Numeric a, Numeric b) {
  if (a.isScalar() || (a.count() == 1 && !b.isScalar())) return b;
  if (b.count() == 1) return a;
  if (a.isMatrix() == b.isMatrix()) return Numeric{a.scalar, std::min(a.rows, b.rows), std::min(a.columns, b.columns)};
  if (a.count() != b.count() && !(isLine(a) && isLine(b))) return std::nullopt;
  return Numeric{a.scalar, 0, uint8_t(std::min(a.count(), b.count()))};
}

TypeId Checker::commonType(NodeId left, NodeId right) const {
  if (typeOf(left) == typeOf(right) && isNumeric(typeOf(left))) return typeOf(left);
  const auto shape = commonShape(arithmeticType(left), arithmeticType(right));
  return shape ? shape->with(commonScalar({{left, right}})) : TypeId::Error;
}

uint64_t Checker::conversionCost(NodeId value, TypeId to) {
  const TypeId from = typeOf(value);
  if (from == to) return kExact;
  if (!isLiteral(value) || !isNumeric(to)) return conversionCost(from, to);
  const Numeric target = numericOf(to);
  if (!literalFits(value, target.scalar)) {
    // Given `f(u, -1)`, it is the literal that gives way.
    return conversionCost(from, to) -
           (isInteger(target.scalar) && isInteger(numericOf(from).scalar) ? kPromotion : kExact);
  }
  const uint64_t preference = target.scalar == numericOf(from).scalar ? 0 : target.scalar == Scalar::Uint ? 1 : 2;
  return preference * kLiteralFit + shapeCost(numericOf(from), target);
}

uint64_t Checker::conversionCost(TypeId from, TypeId to) {
  if (from == to || from == TypeId::Error || to == TypeId::Error) return kExact;
  const Type source = types_[from];
  if (isNumeric(to)) {
    if (!isNumeric(from) && (source.kind != TypeKind::Enum || isScopedEnum(from))) return kImpossible;
    const Numeric numeric = numericOf(types_.underlying(from));
    const uint64_t shape = shapeCost(numeric, numericOf(to));
    if (shape == kImpossible) return shape;
    return shape + scalarCost(numeric.scalar, numericOf(to).scalar) + (isNumeric(from) ? kExact : kPromotion);
  }
  if (from == TypeId::Null) return types_[to].isPointerOrArrayRef() ? kExact : kImpossible;
  if (source.kind == TypeKind::Resource && infoOf(source.resource()).kind == ResourceClass::Block) {
    return source.first == to || derivesFrom(source.first, to) ? kSpread : kImpossible;
  }
  if (source.kind == TypeKind::Array && types_.kind(to) == TypeKind::Array && source.second == types_[to].second) {
    const bool sameShape = isNumeric(source.first) && isNumeric(types_[to].first) &&
                           numericOf(source.first).with(Scalar::Bool) == numericOf(types_[to].first).with(Scalar::Bool);
    return sameShape || types_.kind(source.first) == TypeKind::Array ? conversionCost(source.first, types_[to].first)
                                                                     : kImpossible;
  }
  return derivesFrom(from, to) ? kNarrowing : kImpossible;
}

// Of passing a place to an `out` or `inout` parameter.
uint64_t Checker::copyBackCost(TypeId place, TypeId parameter, bool alsoIn) {
  if (place == parameter || parameter == TypeId::Error) return kExact;
  if (derivesFrom(place, parameter)) return kNarrowing;
  if (!isNumeric(place) || !isNumeric(types_.underlying(parameter))) return kImpossible;
  return std::max(conversionCost(parameter, place), alsoIn ? conversionCost(place, parameter) : kExact);
}

// Whether they are structs or arrays that flatten to the same scalars.
bool Checker::haveSameLayout(TypeId a, TypeId b) {
  const auto isPlainAggregate = [this](TypeId id) {
    const TypeKind kind = types_.kind(id);
    const bool isAggregate = kind == TypeKind::Array || (kind == TypeKind::Struct && types_[id].first == TypeId::None);
    return isAggregate && passes(false, [&] { return complete(id, SyntaxId::None); }) &&
           !types_[id].traits.has(kHeldTraits | Trait::Dependent) && types_[id].extent.scalars != 0;
  };
  if (!isPlainAggregate(a) || !isPlainAggregate(b) || types_[a].extent.scalars != types_[b].extent.scalars) {
    return false;
  }
  TypeList first;
  TypeList second;
  collectLeaves(a, first);
  collectLeaves(b, second);
  return std::ranges::equal(first, second);
}

NodeId Checker::convertAnew(NodeId value, TypeId to) {
  const TypeId from = typeOf(value);
  if (from == TypeId::Error || to == TypeId::Error) return errorNode_;
  const SyntaxId at = node(value).syntax;
  const uint64_t cost = conversionCost(value, to);
  if (cost == kImpossible && types_.kind(from) == TypeKind::Struct) {
    // HLSL 2021's conversion members are implicit.
    const CallSite call{at, Key::function(FunctionForm::Cast), {}, TypeId::None, to};
    if (passes(false, [&] { return typeOf(callMemberOperator(value, call)) == to; })) {
      return callMemberOperator(value, call);
    }
  }
  if (cost == kImpossible && !context_.exact && haveSameLayout(from, to)) {
    warning(at, {"layout-conversion", "'{}' becomes '{}' only because their scalars match; HLSL 2021 asks for a cast"},
            from, to);
    return make(NodeKind::Construct, to, at, {value});
  }
  if (cost >= (context_.exact ? kPromotion : kImpossible)) {
    return error(at, {"no-conversion", "cannot convert '{}' to '{}'"}, from, to);
  }

  if (isNumeric(to)) {
    if (cost >= kTruncation) warning(at, {"truncation", "'{}' is cut down to '{}'"}, from, to);
    return convertNumeric(value, to, at);
  }
  switch (types_.kind(from)) {
    case TypeKind::Special: return make(NodeKind::Zero, to, at);
    case TypeKind::Array: return make(NodeKind::Construct, to, at, {value});
    default: return toBase(unwrapBuffer(value), to);
  }
}

NodeId Checker::convertNumeric(NodeId value, TypeId to, SyntaxId at) {
  if (const Node choice = node(value); choice.kind == NodeKind::Conditional && to == scalarType(Scalar::Double)) {
    // Each arm converts by itself, so that a literal in one keeps its precision.
    const NodeList parts(program_.children(value));
    return make(choice.kind, to, at, {parts[0], convertNumeric(parts[1], to, at), convertNumeric(parts[2], to, at)},
                choice.payload);
  }
  if (!isLiteral(value)) return make(NodeKind::Convert, to, at, {value});
  const Numeric target = numericOf(types_.underlying(to));
  const uint64_t scalar = convertConstant(arithmeticType(value).scalar, target.scalar, program_.scalarsOf(value)[0]);
  return makeConstant(to, at, SmallVector<uint64_t, 16>(target.count(), scalar));
}

NodeId Checker::toCondition(NodeId value) {
  if (types_.kind(typeOf(value)) != TypeKind::Pointer) return convert(value, kBool);
  return make(NodeKind::NotNull, kBool, node(value).syntax, {value});
}

bool Checker::derivesFrom(TypeId structure, TypeId base) {
  if (types_.kind(structure) != TypeKind::Struct || types_.kind(base) != TypeKind::Struct) return false;
  const Range<TypeId> bases = open(structure).bases;
  for (uint32_t i = 0; i < bases.count; ++i) {
    spend(SyntaxId::None);
    const TypeId direct = program_.typeLists.at(bases, i);
    if (direct == base || derivesFrom(direct, base)) return true;
  }
  return false;
}

// A struct's bases are its first fields.
NodeId Checker::toBase(NodeId object, TypeId base) {
  if (typeOf(object) == base || failed(object)) return object;
  const Range<TypeId> bases = open(typeOf(object)).bases;
  for (uint32_t i = 0; i < bases.count; ++i) {
    const TypeId direct = program_.typeLists.at(bases, i);
    if (direct == base || derivesFrom(direct, base)) return toBase(field(object, i, node(object).syntax), base);
  }
  return errorNode_;
}

// A ConstantBuffer<T> stands for its T wherever a struct is wanted.
NodeId Checker::unwrapBuffer(NodeId value) {
  const Type type = types_[typeOf(value)];
  if (type.kind != TypeKind::Resource || infoOf(type.resource()).kind != ResourceClass::Block) return value;
  return make(NodeKind::Contents, type.first, node(value).syntax, {value});
}

}  // namespace shlc::sema
