// Casts, constructors and braced initializers.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {

NodeId Checker::castExpression(SyntaxId at) {
  const TypeId type = resolveType(syntax_.child(at, 0));
  const NodeId value = expression(syntax_.child(at, 1));
  if (type == TypeId::Error || failed(value)) return errorNode_;
  // As in DXC, a place is still one after a cast to its own type, or to its leading components.
  if (!spaceOf(value)) return cast(value, type, at);
  if (typeOf(value) == type) return value;
  if (isNumeric(typeOf(value)) && isNumeric(type)) {
    const Numeric from = numericOf(typeOf(value));
    const Numeric to = numericOf(type);
    if (from.isVector() && to.count() < from.count() && type == scalarOrVector(from.scalar, to.count())) {
      return make(NodeKind::Swizzle, type, at, {value}, 0x210U & ((1U << 4 * to.count()) - 1));
    }
  }
  return cast(value, type, at);
}

NodeId Checker::construct(TypeId type, std::span<const NodeId> arguments, SyntaxId at) {
  if (arguments.empty()) return make(NodeKind::Zero, objectType(type, at), at);
  if (arguments.size() == 1) return cast(arguments[0], type, at);

  const bool builtIn = std::ranges::all_of(arguments, [this](NodeId each) { return isArithmetic(each); });
  if (builtIn && isNumeric(type)) return assemble(type, arguments, at);
  if (const NodeId call = callCastOperator(type, arguments, at); call != NodeId::None) return call;
  if (isNumeric(type) || types_.kind(type) == TypeKind::Shape) return assemble(type, arguments, at);
  return error(at, {"no-constructor", "there is no 'operator {}({})'; a braced list can initialize a struct or array"},
               type, argumentTypes(arguments));
}

NodeId Checker::cast(NodeId value, TypeId type, SyntaxId at) {
  if (type == TypeId::Void) return make(NodeKind::Comma, type, at, {value, make(NodeKind::Block, type, at)});
  if (objectType(type, at) == TypeId::Error) return errorNode_;
  const TypeId from = typeOf(value);
  const TypeId target = types_.underlying(type);
  if (from == type && !isLiteral(value)) return isNumeric(target) ? make(NodeKind::Convert, type, at, {value}) : value;
  if (isArithmetic(value) && isNumeric(target) && conversionCost(types_.underlying(from), target) != kImpossible) {
    return convertNumeric(value, type, at);
  }
  if (const NodeId call = callCastOperator(type, {{value}}, at); call != NodeId::None) return call;
  if (conversionCost(value, type) != kImpossible) return convertAnew(value, type);
  if (type == kBool && types_.kind(from) == TypeKind::Pointer) return toCondition(value);

  // What remains are HLSL's casts of whole structs and arrays, which a protocol's `operator T(…)` does not mean.
  value = unwrapBuffer(value);
  const bool isAggregate = types_.kind(type) == TypeKind::Struct || types_.kind(type) == TypeKind::Array;

  if (!context_.exact && isAggregate && isArithmetic(value) && arithmeticType(value).count() == 1) {
    if (evaluateScalar(value) == 0) return make(NodeKind::Zero, type, at);
    if (holdsOnlyNumbers(type)) {
      return make(NodeKind::Fill, type, at, {convertNumeric(value, scalarType(arithmeticType(value).scalar), at)});
    }
  }
  if (!context_.exact && holdsOnlyNumbers(type) && holdsOnlyNumbers(typeOf(value)) &&
      (!isNumeric(from) || !isNumeric(type) || numericOf(from).isMatrix() != numericOf(type).isMatrix())) {
    const bool hasBitFields = (types_[type].traits | types_[typeOf(value)].traits).has(Trait::HoldsBitField);
    if (hasBitFields && countWords(typeOf(value)) >= countWords(type)) return make(NodeKind::Repack, type, at, {value});
    if (countScalars({{value}}) >= types_[type].extent.scalars) return make(NodeKind::Construct, type, at, {value});
  }

  return error(at, {"bad-cast", "cannot cast '{}' to '{}'"}, from, type);
}

// Gives None if no cast operator takes these arguments.
NodeId Checker::callCastOperator(TypeId type, std::span<const NodeId> arguments, SyntaxId at) {
  const CallSite call{at, Key::function(FunctionForm::Cast), arguments, TypeId::None, type};
  const CallSite asMember{at, call.key, {}, TypeId::None, type};
  if (arguments.size() == 1 &&
      passes(false, [&] { return typeOf(callMemberOperator(arguments[0], asMember)) == type; })) {
    return callMemberOperator(arguments[0], asMember);
  }
  Candidates candidates = visibleCandidates(call);
  const Choice choice = choose(call, candidates);
  if (choice) return finishCall(call, *choice.best);
  const auto meant = [](const Candidate& each) {
    return each.rejection != Rejection::Result && each.rejection != Rejection::Arity;
  };
  const bool explains =
      choice.ambiguous || (arguments.size() > 1 && !isNumeric(type) && std::ranges::any_of(candidates, meant));
  return explains ? reportNoMatch(call, candidates, choice) : NodeId::None;
}

// Checks a variable's initializer, and gives `type` the length that it lacks, or for None, the value's own type.
NodeId Checker::initializer(SyntaxId at, TypeId& type) {
  const bool unsized = types_.kind(type) == TypeKind::Array && types_[type].second == TypeId::None;
  if (syntax_[at].kind != SyntaxKind::Braces) {
    const NodeId value = expression(at);
    if (type == TypeId::None) {
      type = typeOf(value) != TypeId::Null ? typeOf(value) : typeError(at, {"null-type", "'null' alone has no type"});
    }
    if (unsized && types_.kind(typeOf(value)) == TypeKind::Array) {
      type = makeArray(types_[type].first, types_[typeOf(value)].second, at);
    }
    type = unsized && failed(value) ? TypeId::Error : objectType(type, at);
    return convert(value, type);
  }

  NodeList items;
  flattenBraces(at, items);
  const TypeId innermost = objectType(types_.innermostElement(type), at);
  if (!types_[innermost].traits.has(Trait::HoldsResource)) {
    for (NodeId& item : items) item = unwrapBuffer(item);
  }
  if (unsized) {
    const TypeId element =
        anyFailed(items) || innermost == TypeId::Error ? TypeId::Error : objectType(types_[type].first, at);
    const uint32_t each = std::max(types_[element].extent.scalars, 1U);
    type = makeArray(element, types_.constant(std::max<uint64_t>((countScalars(items) + each - 1) / each, 1)), at);
  }
  type = objectType(type, at);
  if (type == TypeId::Error || anyFailed(items)) return errorNode_;
  return items.empty() ? make(NodeKind::Zero, type, at) : assemble(type, items, at);
}

void Checker::flattenBraces(SyntaxId braces, NodeList& items) {
  const Nested nested(*this, braces);
  for (const SyntaxId item : syntax_.children(braces)) {
    if (syntax_[item].kind == SyntaxKind::Braces) {
      flattenBraces(item, items);
    } else {
      items.push(expression(item));
    }
  }
}

bool Checker::holdsOnlyNumbers(TypeId type) const {
  return types_.kind(type) != TypeKind::Special &&
         !types_[type].traits.has(kHeldTraits.without(Trait::HoldsBitField) | Trait::Dependent);
}

uint64_t Checker::countScalars(std::span<const NodeId> items) const {
  uint64_t count = 0;
  for (const NodeId item : items) count += types_[typeOf(item)].extent.scalars;
  return count;
}

// Its scalars, with bit-fields that share a word counted as one.
uint32_t Checker::countWords(TypeId id) {
  const Type type = types_[id];
  if (!type.traits.has(Trait::HoldsBitField)) return type.extent.scalars;
  if (type.kind == TypeKind::Array) return types_.length(id) * countWords(type.first);
  uint32_t count = 0;
  for (const Field& each : program_.fieldsOf(id)) {
    spend(SyntaxId::None);
    if (each.firstBit == 0) count += countWords(each.type);
  }
  return count;
}

NodeId Checker::assemble(TypeId type, std::span<const NodeId> items, SyntaxId at) {
  if (!holdsOnlyNumbers(type) ||
      !std::ranges::all_of(items, [this](NodeId each) { return holdsOnlyNumbers(typeOf(each)); })) {
    if (!leavesMatch(type, items, at)) return errorNode_;
  } else if (countScalars(items) != types_[type].extent.scalars) {
    return reportScalarCount(type, types_[type].extent.scalars, countScalars(items), at);
  }
  return makeNode(NodeKind::Construct, type, at, items);
}

NodeId Checker::reportScalarCount(TypeId type, uint64_t wanted, uint64_t given, SyntaxId at) {
  return error(at, {"scalar-count", "'{}' takes {} values, not {}"}, type, wanted, given);
}

// Numbers convert to one another; any other leaf must meet its own type.
bool Checker::leavesMatch(TypeId type, std::span<const NodeId> items, SyntaxId at) {
  TypeList wanted;
  TypeList given;
  collectLeaves(type, wanted);
  for (const NodeId item : items) collectLeaves(typeOf(item), given);
  if (std::ranges::count(wanted, TypeId::Error) + std::ranges::count(given, TypeId::Error) > 0) return false;
  if (wanted.size() != given.size()) return !failed(reportScalarCount(type, wanted.size(), given.size(), at));
  for (size_t i = 0; i < wanted.size(); ++i) {
    const bool numbers = isNumeric(types_.underlying(wanted[i])) && isNumeric(types_.underlying(given[i]));
    if (numbers || conversionCost(given[i], wanted[i]) == kExact) continue;
    return !failed(error(at, {"bad-initializer", "value {} of '{}' is '{}', which cannot be made from '{}'"}, i + 1,
                         type, wanted[i], given[i]));
  }
  return true;
}

// A part whose size depends on a generic parameter is a leaf.
void Checker::collectLeaves(TypeId id, TypeList& leaves) {
  const Type type = types_[id];
  spend(SyntaxId::None, type.kind == TypeKind::Numeric ? type.extent.scalars : 1);
  if (type.kind == TypeKind::Numeric) {
    leaves.resize(leaves.size() + type.extent.scalars, scalarType(numericOf(id).scalar));
  } else if (type.kind == TypeKind::Array && types_.length(id) != 0) {
    for (uint32_t i = 0; i < types_.length(id); ++i) collectLeaves(type.first, leaves);
  } else if (type.kind == TypeKind::Struct && !program_.recordOf(id).isOpaque) {
    for (const Field& each : program_.fieldsOf(id)) collectLeaves(each.type, leaves);
  } else if (const uint32_t size = knownVectorSize(id); size != 0) {
    leaves.resize(leaves.size() + size, type.first);
  } else {
    leaves.push(id);
  }
}

}  // namespace shlc::sema
