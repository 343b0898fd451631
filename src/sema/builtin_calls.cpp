// Calls of intrinsics, checked against their rows of the table.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {
namespace {

Scalar moveInto(Domain domain, Scalar scalar) {
  const Scalar sameClass32 = isFloating(scalar) ? Scalar::Float : isSigned(scalar) ? Scalar::Int : Scalar::Uint;
  switch (domain) {
    case Domain::Any: return scalar;
    case Domain::Bool: return Scalar::Bool;
    case Domain::Numeric: return scalar == Scalar::Bool ? Scalar::Int : scalar;
    case Domain::Integer: return isInteger(scalar) ? scalar : Scalar::Uint;
    case Domain::Floating: return isFloating(scalar) ? scalar : Scalar::Float;
    case Domain::Narrow: return isFloating(scalar) && scalar != Scalar::Double ? scalar : Scalar::Float;
    case Domain::Bits16:
      return isFloating(scalar) ? Scalar::Float16 : isSigned(scalar) ? Scalar::Int16 : Scalar::Uint16;
    case Domain::Bits32: return sameClass32;
  }
  return scalar;
}

std::optional<Scalar> namedScalar(char letter) {
  switch (letter) {
    case 'b':
    case 'B': return Scalar::Bool;
    case 'i':
    case 'I': return Scalar::Int;
    case 'u':
    case 'U': return Scalar::Uint;
    case 'f':
    case 'F': return Scalar::Float;
    case 'j':
    case 'J': return Scalar::Int16;
    case 'k':
    case 'K': return Scalar::Uint16;
    case 'D': return Scalar::Double;
    case 'H': return Scalar::Float16;
    default: return std::nullopt;
  }
}

}  // namespace

const IntrinsicInfo* Checker::findIntrinsic(NameId name) {
  uint16_t& known = facts(name).intrinsic;
  if (known == 0) {
    const IntrinsicInfo* row = StaticIndex<kIntrinsics>::find(syntax_.names[name]);
    known = uint16_t(row != nullptr && row->resources.empty() ? row - kIntrinsics + 2 : 1);
  }
  return known == 1 ? nullptr : &kIntrinsics[known - 2];
}

NodeId Checker::callIntrinsic(const IntrinsicInfo& first, const CallSite& site) {
  BuiltInCall call{Intrinsic(&first - kIntrinsics), site.at, site.arguments};
  const IntrinsicInfo& next = (&first)[1];
  if (site.arguments.size() > call.signature().count && next.name.view() == first.name.view()) {
    call.intrinsic = Intrinsic(&next - kIntrinsics);
  }
  if (site.generics != TypeId::None) return reportBadArguments(call);
  if (call.intrinsic == Intrinsic::Mul) return checkMul(call);
  if (call.intrinsic == Intrinsic::GroupUniformLoad) return checkUniformLoad(call);
  if (!inferCommonType(call)) return reportBadArguments(call);
  if (isAtomic(call.intrinsic) && first.domain == Domain::Floating && node(call.arguments[0]).kind != NodeKind::Bytes) {
    return deferUnsupported(
        site.at, "floating compare-exchange outside a byte-address buffer, since SPIR-V has it only for integers");
  }
  return applySignature(call);
}

NodeId Checker::reportBadArguments(const BuiltInCall& call) {
  const std::string_view name = infoOf(call.intrinsic).name.view();
  const Signature& signature = call.signature();
  const size_t count = call.arguments.size();
  if (!signature.hasOwnRule() && (count < signature.required || count > signature.count)) {
    const bool tooFew = count < signature.required;
    const uint32_t bound = tooFew ? signature.required : signature.count;
    return error(call.at, {"intrinsic-arity", "'{}' takes {}{} argument{}, not {}"}, name,
                 signature.required == signature.count ? ""
                 : tooFew                              ? "at least "
                                                       : "at most ",
                 bound, bound == 1 ? "" : "s", count);
  }
  return error(call.at, {"bad-intrinsic-arguments", "'{}' cannot take the arguments ({})"}, name,
               count == 0 ? "" : word(argumentTypes(call.arguments)));
}

bool Checker::inferCommonType(BuiltInCall& call) {
  const Signature& signature = call.signature();
  const auto arguments = call.arguments;
  if (arguments.size() < signature.required || arguments.size() > signature.count) return false;

  NodeList deciding;
  Numeric shape{Scalar::Float};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Slot slot = signature.slots[i];
    if (!isArithmetic(arguments[i])) return false;
    if (slot.isOut) continue;
    const Numeric given = arithmeticType(arguments[i]);
    if (slot.letter == '@') {
      call.common = given;
      return given.count() == 1 && bitWidth(given.scalar) >= 32 &&
             moveInto(infoOf(call.intrinsic).domain, given.scalar) == given.scalar && given.scalar != Scalar::Double;
    }
    if (slot.letter == 'V' && given.isFullMatrix()) return false;
    if (slot.letter == 'T' || slot.letter == 'V' || slot.letter == 's') deciding.push(arguments[i]);
    if (slot.letter > 'Z') continue;
    const auto merged = commonShape(shape, given);
    if (!merged) return false;
    shape = *merged;
  }

  const Domain domain = infoOf(call.intrinsic).domain;
  if (!deciding.empty()) {
    const Scalar scalar = commonScalar(deciding);
    if ((domain == Domain::Bits32 && bitWidth(scalar) == 64) ||
        (domain == Domain::Bits16 && bitWidth(scalar) != 16 && !isLiteral(deciding[0]))) {
      return false;
    }
    shape.scalar = moveInto(domain, scalar);
  }
  call.common = shape;
  if (call.intrinsic == Intrinsic::Determinant) return shape.isMatrix() && shape.rows == shape.columns;
  if (call.intrinsic == Intrinsic::AddUint64) return shape.isVector() && shape.columns % 2 == 0;
  return signature.result.letter != 'M' || shape.isMatrix();
}

TypeId Checker::slotType(const BuiltInCall& call, Slot slot) {
  const Numeric common = call.common;
  switch (slot.letter) {
    case 'T':
    case 'V':
    case '@': return common.type();
    case 's': return vectorType(common.scalar, slot.size);
    case 'M': return Numeric{common.scalar, common.columns, common.rows}.type();
    case 'v': return TypeId::Void;
    case 'X': return call.generic;
    default: break;
  }
  if (const auto scalar = namedScalar(slot.letter)) {
    return slot.letter > 'Z' ? vectorType(*scalar, slot.size) : common.with(*scalar);
  }
  return resourceSlotType(typeOf(call.resource), slot.letter);
}

// The node has a child for every parameter: None for one that was left out.
NodeId Checker::applySignature(const BuiltInCall& call) {
  NodeList children;
  const bool isCube =
      call.resource != NodeId::None && infoOf(types_[typeOf(call.resource)].resource()).is(ResourceTrait::Cube);
  if (call.resource != NodeId::None) children.push(call.resource);
  size_t next = 0;
  for (const Slot slot : call.signature().parameters()) {
    if (next == call.arguments.size() || (isCube && slot.letter == 'O')) {
      children.push(NodeId::None);
      continue;
    }
    const NodeId argument = call.arguments[next++];
    const TypeId given = typeOf(argument);
    const bool isSampler =
        types_.kind(given) == TypeKind::Resource && infoOf(types_[given].resource()).kind == ResourceClass::Sampler;
    const TypeId wanted = slot.letter == 'S' && isSampler ? given : slotType(call, slot);
    if (slot.letter == '@') {
      children.push(atomicPlace(argument));
    } else if (given == wanted && !slot.isOut) {
      children.push(argument);
    } else if ((slot.isOut ? copyBackCost(given, wanted, false) : conversionCost(argument, wanted)) == kImpossible) {
      reportBadArguments(call);
      note(node(argument).syntax, "argument {} does not convert {} '{}'", next, slot.isOut ? "from" : "to", wanted);
      return errorNode_;
    } else {
      children.push(slot.isOut ? outArgument(argument, wanted) : convert(argument, wanted));
    }
  }
  // A method's one further argument could only be the status of a sparse access.
  if (next + 1 == call.arguments.size() && isMethod(call.intrinsic) && infoOf(call.intrinsic).effect != Effect::Write &&
      obstacle(call.arguments.back(), Access::Write) == nullptr) {
    return deferUnsupported(node(call.arguments.back()).syntax, "sparse residency");
  }
  if (next < call.arguments.size()) return reportBadArguments(call);
  return makeIntrinsic(call.intrinsic, slotType(call, call.signature().result), call.at, children);
}

NodeId Checker::atomicPlace(NodeId place) {
  // The `.x` of a scalar is the scalar, even where that is a texel.
  while (node(place).kind == NodeKind::Swizzle && typeOf(wholeOf(place)) == typeOf(place)) place = wholeOf(place);
  const bool isTexel = node(place).kind == NodeKind::Texel;
  if (!demand(place, isTexel ? Access::Write : Access::Atomic)) return errorNode_;
  return make(NodeKind::OutArgument, typeOf(place), node(place).syntax, {place});
}

// Vectors count as a row on the left and a column on the right. The longer inner dimension is cut.
NodeId Checker::checkMul(const BuiltInCall& call) {
  const auto arguments = call.arguments;
  if (arguments.size() != 2 || !isArithmetic(arguments[0]) || !isArithmetic(arguments[1])) {
    return reportBadArguments(call);
  }
  Numeric left = arithmeticType(arguments[0]);
  Numeric right = arithmeticType(arguments[1]);
  if (left.isScalar() || right.isScalar()) return builtInBinary(TokenKind::Star, arguments[0], arguments[1], call.at);

  left.scalar = right.scalar = moveInto(Domain::Numeric, commonScalar(arguments));
  uint8_t& rightInner = right.isMatrix() ? right.rows : right.columns;
  left.columns = rightInner = std::min(left.columns, rightInner);
  const uint8_t columns = right.isMatrix() ? right.columns : 0;
  const Numeric result = columns == 0 ? Numeric{left.scalar, 0, left.rows} : Numeric{left.scalar, left.rows, columns};
  return makeIntrinsic(Intrinsic::Mul, result.type(), call.at,
                       {{convert(arguments[0], left.type()), convert(arguments[1], right.type())}});
}

NodeId Checker::checkUniformLoad(const BuiltInCall& call) {
  if (call.arguments.size() != 1) return reportBadArguments(call);
  const NodeId place = call.arguments[0];
  if (spaceOf(place) != Space::Group) {
    return error(node(place).syntax, {"not-group-memory", "'GroupUniformLoad' reads a place in group memory"});
  }
  return makeIntrinsic(call.intrinsic, typeOf(place), call.at, call.arguments);
}

NodeId Checker::makeIntrinsic(Intrinsic intrinsic, TypeId type, SyntaxId at, std::span<const NodeId> arguments) {
  if (anyFailed(arguments)) return errorNode_;
  context_.body.effects |= infoOf(intrinsic).effects();
  return makeNode(NodeKind::Intrinsic, type, at, arguments, uint32_t(intrinsic));
}

}  // namespace shlc::sema
