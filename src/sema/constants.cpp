// Evaluates constant expressions, for array lengths, case labels, generic arguments and constants. A value of any type
// is its flattened scalars.
#include "sema/checker.h"
#include "sema/fold.h"

namespace shlc::sema {
namespace {
constexpr uint32_t kLargestConstant = 1U << 16;  // In scalars.
}

// Appends the value's scalars, or gives false.
bool Checker::evaluate(NodeId value, Scalars& result) {
  const Node each = node(value);
  const uint32_t count = types_[each.type].extent.scalars;
  if (!each.flags.has(NodeFlag::Foldable) || count > kLargestConstant) return false;
  spend(each.syntax, 1 + count / 16);
  switch (each.kind) {
    case NodeKind::Constant:
      if (isLiteral(value)) {
        result.push(
            convertConstant(numericOf(each.type).scalar, numericOf(each.type).scalar, program_.scalarsOf(value)[0]));
      } else {
        result.append(program_.scalarsOf(value));
      }
      return true;
    case NodeKind::Zero:
      for (uint32_t i = 0; i < count; ++i) result.push(0);
      return true;
    case NodeKind::Length: {
      const uint32_t length = types_.elementCount(typeOf(program_.child(value, 0)));
      result.push(length);
      return length != 0;
    }
    case NodeKind::Conditional: {
      const auto test = evaluateScalar(program_.child(value, 0));
      return test && evaluate(program_.child(value, *test != 0 ? 1 : 2), result);
    }
    case NodeKind::Intrinsic: return evaluateIntrinsic(value, result);
    case NodeKind::Construct:
    case NodeKind::Fill: return evaluateAssembly(value, result);
    default: return evaluatePart(value, result);
  }
}

// A field, element, swizzle or conversion: each picks scalars out of its operand.
bool Checker::evaluatePart(NodeId part, Scalars& result) {
  const Node each = node(part);
  const NodeId operand = program_.child(part, 0);
  // A table may be large, so it is read where it lies.
  const bool isStored = node(operand).kind == NodeKind::Constant && !isLiteral(operand);
  Scalars evaluated;
  if (!isStored && !evaluate(operand, evaluated)) return false;
  const std::span<const uint64_t> whole = isStored ? program_.scalarsOf(operand) : evaluated;
  const uint32_t count = types_[each.type].extent.scalars;

  if (each.kind == NodeKind::Swizzle) {
    for (uint32_t i = 0; i < count; ++i) result.push(whole[each.payload >> 4 * i & 15]);
  } else if (each.kind == NodeKind::Convert) {
    const Numeric from = arithmeticType(operand);
    const Numeric to = arithmeticType(part);
    for (uint32_t i = 0; i < count; ++i) {
      result.push(convertConstant(from.scalar, to.scalar, whole[to.sourceOf(i, from)]));
    }
  } else {
    const auto index = each.kind == NodeKind::Element ? evaluateScalar(program_.child(part, 1)) : 0;
    if (!index || (each.kind == NodeKind::Element && *index >= types_.elementCount(typeOf(operand)))) return false;
    const uint64_t first =
        each.kind == NodeKind::Field ? program_.fieldsOf(typeOf(operand))[each.payload].before.scalars : *index * count;
    result.append(whole.subspan(first, count));
  }
  return true;
}

bool Checker::evaluateIntrinsic(NodeId call, Scalars& result) {
  const auto operation = Intrinsic(node(call).payload);
  const NodeList arguments(program_.children(call));
  if (arguments.empty() || arguments.size() > 3 || typeOf(call) == TypeId::Void) return false;
  std::array<Scalars, 3> values;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!isArithmetic(arguments[i]) || !evaluate(arguments[i], values.at(i))) return false;
    if (values.at(i).size() != arithmeticType(call).count()) return false;
  }

  const Scalar scalar = arithmeticType(arguments[0]).scalar;
  const Domain domain = infoOf(operation).domain;
  for (size_t i = 0; i < values[0].size(); ++i) {
    std::optional<uint64_t> value;
    if (operation == Intrinsic::Select) {
      value = values[0][i] != 0 ? values[1][i] : values[2][i];
    } else if (operation == Intrinsic::Clamp) {
      value = fold(Intrinsic::Max, scalar, values[1][i],
                   fold(Intrinsic::Min, scalar, values[0][i], values[2][i]).value_or(0));
    } else if (domain == Domain::Bits32 || domain == Domain::Bits16) {
      // Converting a NaN would lose its bits, so that is left to the device.
      value = fromMemoryBits(arithmeticType(call).scalar, toMemoryBits(scalar, values[0][i]));
      if (isFloating(arithmeticType(call).scalar) && fold(Intrinsic::Equal, Scalar::Double, *value, *value) == 0) {
        return false;
      }
    } else if (arguments.size() <= 2) {
      value = fold(operation, scalar, values[0][i], arguments.size() == 2 ? values[1][i] : 0);
    }
    if (!value) return false;
    result.push(*value);
  }
  return true;
}

bool Checker::evaluateAssembly(NodeId value, Scalars& result) {
  TypeList wanted;
  TypeList given;
  Scalars scalars;
  collectLeaves(typeOf(value), wanted);
  for (const NodeId item : NodeList(program_.children(value))) {
    collectLeaves(typeOf(item), given);
    if (isLiteral(item)) {
      scalars.push(program_.scalarsOf(item)[0]);
    } else if (!evaluate(item, scalars)) {
      return false;
    }
  }
  for (size_t i = 0; i < wanted.size(); ++i) {
    const size_t source = node(value).kind == NodeKind::Fill ? 0 : i;
    const TypeId from = types_.underlying(given[source]);
    const TypeId to = types_.underlying(wanted[i]);
    if (!isNumeric(from) || !isNumeric(to)) return false;
    result.push(convertConstant(numericOf(from).scalar, numericOf(to).scalar, scalars[source]));
  }
  return true;
}

std::optional<uint64_t> Checker::evaluateScalar(NodeId value) {
  if (!node(value).flags.has(NodeFlag::Foldable)) return std::nullopt;
  Scalars result;
  return evaluate(value, result) && result.size() == 1 ? std::optional(result[0]) : std::nullopt;
}

// A Constant in place of the value, if it is one.
NodeId Checker::folded(NodeId value) {
  if (!node(value).flags.has(NodeFlag::Foldable)) return value;
  Scalars result;
  return evaluate(value, result) ? makeConstant(typeOf(value), node(value).syntax, result) : value;
}

// Whether a `const` variable with this value can be replaced by it. A mistake that was reported passes, so that it is
// not reported again wherever a constant is needed.
bool Checker::isSettled(NodeId value) const {
  return node(value).kind == NodeKind::Constant || (failed(value) && diagnostics_.failed());
}

// Reports a value that is not a constant. A floating one is truncated, as HLSL does.
std::optional<uint64_t> Checker::integerConstant(NodeId value) {
  if (failed(value)) return std::nullopt;
  const auto constant = isArithmetic(value) ? evaluateScalar(value) : std::nullopt;
  if (!constant) {
    reportNotConstant(node(value).syntax);
    const Node& each = node(value);
    if (each.kind == NodeKind::Global && program_.globals[GlobalId(each.payload)].kind != GlobalKind::Static) {
      note(each.syntax, "the value of a uniform or a specialization constant is not known until the shader runs");
    }
    return std::nullopt;
  }
  const Scalar scalar = arithmeticType(value).scalar;
  return isFloating(scalar) ? convertConstant(scalar, Scalar::Int64, *constant) : *constant;
}

NodeId Checker::reportNotConstant(SyntaxId at) {
  return error(
      at, {"not-constant", "expected a constant{}"},
      context_.generics == TypeId::None ? "" : ": one with no generic parameter in it, or else such a parameter alone");
}

}  // namespace shlc::sema
