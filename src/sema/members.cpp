// `x.name` and `x[index]`: fields, swizzles, elements, texels, and the accessors that stand in for them.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

// The positions that a swizzle names in the flattened whole; empty if it is not a swizzle of that shape.
SmallVector<uint8_t, 4> readSwizzle(std::string_view text, Numeric shape) {
  SmallVector<uint8_t, 4> positions;
  if (!shape.isMatrix()) {
    const std::string_view letters = std::string_view("xyzw").find(text[0]) != std::string_view::npos ? "xyzw" : "rgba";
    for (const char letter : text) {
      const size_t position = letters.find(letter);
      if (position >= shape.count() || positions.size() == 4) return {};
      positions.push(uint8_t(position));
    }
    return positions;
  }
  const bool fromZero = text.starts_with("_m");
  const std::string_view prefix = fromZero ? "_m" : "_";
  for (; !text.empty(); text.remove_prefix(prefix.size() + 2)) {
    if (text.size() < prefix.size() + 2 || !text.starts_with(prefix) || positions.size() == 4) return {};
    const auto row = uint8_t(text[prefix.size()] - (fromZero ? '0' : '1'));
    const auto column = uint8_t(text[prefix.size() + 1] - (fromZero ? '0' : '1'));
    if (row >= shape.rows || column >= shape.columns) return {};
    positions.push(uint8_t(row * shape.columns + column));
  }
  return positions;
}

}  // namespace

// The object whose member is named: after `->` has followed its pointer, and a qualifier has picked its base.
NodeId Checker::memberObject(SyntaxId at) {
  const NodeId object = expression(syntax_.child(at, 0));
  if (failed(object)) return object;
  if (syntax_[at].kind == SyntaxKind::Arrow) return dereference(object, at);
  const SyntaxId qualifier = syntax_.child(at, 1);
  return qualifier == SyntaxId::None ? object : convert(object, resolveType(qualifier));
}

NodeId Checker::member(NodeId object, NameId name, SyntaxId at) {
  if (failed(object)) return object;
  if (const NodeId components = swizzle(object, name, at); components != NodeId::None) return components;
  object = unwrapBuffer(object);
  const TypeId type = typeOf(object);
  const TypeKind kind = types_.kind(type);
  if (kind == TypeKind::Struct) {
    const Found found = findMember(type, Key::value(name));
    if (found) {
      return found.kind == EntityKind::Field ? field(toBase(object, found.owner), found.id, at)
                                             : entityValue(found, at);
    }
  }
  const bool isBuffer = kind == TypeKind::Resource && infoOf(types_[type].resource()).kind == ResourceClass::Structured;
  const std::string_view text = syntax_.names[name];
  if ((kind == TypeKind::Array || kind == TypeKind::ArrayRef || isBuffer) && (text == "length" || text == "Length")) {
    if (kind == TypeKind::Array && types_.length(type) != 0 && node(object).children.empty()) {
      return makeScalar(kUint, at, types_.length(type));
    }
    return make(NodeKind::Length, kUint, at, {object});
  }
  if (const NodeId result = accessor(object, name, NodeId::None, at); result != NodeId::None) return result;
  return type == TypeId::Error ? errorNode_ : reportNoMember(type, name, at);
}

NodeId Checker::field(NodeId object, uint32_t position, SyntaxId at) {
  if (failed(object) || position >= program_.fieldsOf(typeOf(object)).size()) return errorNode_;
  return make(NodeKind::Field, program_.fieldsOf(typeOf(object))[position].type, at, {object}, position);
}

// The size of a vector whose scalar is a generic parameter; zero for any other type.
uint32_t Checker::knownVectorSize(TypeId type) const {
  if (types_.kind(type) != TypeKind::Shape) return 0;
  const Type& sizes = types_[types_[type].second];
  return sizes.second == TypeId::None && types_.kind(sizes.first) == TypeKind::Constant
             ? uint32_t(types_.value(sizes.first))
             : 0;
}

// Gives None if the name is not a swizzle of this object.
NodeId Checker::swizzle(NodeId object, NameId name, SyntaxId at) {
  const TypeId type = typeOf(object);
  if (!isNumeric(type) && knownVectorSize(type) == 0) return NodeId::None;
  const Numeric shape = isNumeric(type) ? numericOf(type) : Numeric{Scalar::Bool, 0, uint8_t(knownVectorSize(type))};
  const auto positions = readSwizzle(syntax_.names[name], shape);
  if (positions.empty()) return NodeId::None;
  uint32_t packed = 0;
  for (size_t i = 0; i < positions.size(); ++i) packed |= uint32_t(positions[i]) << 4 * i;

  TypeId result = scalarOrVector(shape.scalar, uint32_t(positions.size()));
  if (!isNumeric(type)) {
    result = types_[type].first;
    if (positions.size() > 1) result = makeShape(result, types_.list({{types_.constant(positions.size())}}), at);
  }
  return make(NodeKind::Swizzle, result, at, {object}, packed);
}

NodeId Checker::subscript(SyntaxId at) {
  const SyntaxId written = syntax_.child(at, 0);
  const SyntaxId inner = syntax_[written].kind == SyntaxKind::Index ? syntax_.child(written, 0) : SyntaxId::None;
  const bool mayPickLevel =
      syntax_[inner].kind == SyntaxKind::Member && (syntax_.text(inner) == "mips" || syntax_.text(inner) == "sample");
  if (!mayPickLevel) {
    const NodeId object = expression(written);
    return subscript(object, expression(syntax_.child(at, 1)), at);
  }

  // `texture.mips[level][position]` and `texture.sample[index][position]`
  const NodeId object = memberObject(inner);
  const NodeId level = expression(syntax_.child(written, 1));
  const NodeId position = expression(syntax_.child(at, 1));
  if (anyFailed({{object, level, position}})) return errorNode_;
  const Type type = types_[typeOf(object)];
  if (type.kind == TypeKind::Resource &&
      (syntax_.text(inner) == "mips" ? kLevelled : kMultisampled).has(type.resource())) {
    return texel(object, position, convert(level, kInt), at);
  }
  return subscript(subscript(member(object, syntax_.name(inner), inner), level, written), position, at);
}

NodeId Checker::subscript(NodeId object, NodeId index, SyntaxId at) {
  if (failed(object) || failed(index)) return errorNode_;
  const TypeId element = elementType(typeOf(object));
  const bool byInteger = isScalar(types_.underlying(typeOf(index))) && isInteger(arithmeticType(index).scalar);
  if (element == TypeId::None || !byInteger) {
    const CallSite call{at, Key::function(FunctionForm::IndexGetter), {&index, 1}};
    if (const NodeId result = callMemberOperator(object, call); result != NodeId::None) return result;
    if (const NodeId result = accessor(object, NameId::None, index, at); result != NodeId::None) return result;
  }

  const Type type = types_[typeOf(object)];
  if (type.kind == TypeKind::Resource && (kLevelled | kMultisampled | kSingleLevel).has(type.resource())) {
    return texel(object, index, NodeId::None, at);
  }
  if (element == TypeId::None) return error(at, {"not-subscriptable", "'{}' cannot be subscripted"}, typeOf(object));
  if (!byInteger || isScopedEnum(typeOf(index))) index = convert(index, kUint);
  if (failed(index)) return index;
  if (!node(index).flags.has(NodeFlag::Foldable)) {
    if (type.kind == TypeKind::Array || (isNumeric(typeOf(object)) && numericOf(typeOf(object)).isFullMatrix())) {
      mark(object, Access::Index);
    }
  } else {
    checkConstantIndex(object, index);
  }
  return make(NodeKind::Element, element, at, {object, index});
}

// What a built-in subscript gives; None if there is none, or if it gives a texel.
TypeId Checker::elementType(TypeId id) {
  const Type type = types_[id];
  switch (type.kind) {
    case TypeKind::Numeric:
    case TypeKind::Array:
    case TypeKind::ArrayRef: return type.first;
    case TypeKind::Resource: return kIndexed.has(type.resource()) ? type.first : TypeId::None;
    case TypeKind::Shape: {
      const TypeId columns = types_[type.second].second;
      return columns == TypeId::None ? type.first : makeShape(type.first, columns, SyntaxId::None);
    }
    default: return TypeId::None;
  }
}

NodeId Checker::texel(NodeId image, NodeId position, NodeId level, SyntaxId at) {
  position = convert(position, resourceSlotType(typeOf(image), 'P'));
  if (failed(position) || failed(level)) return errorNode_;
  return make(NodeKind::Texel, types_[typeOf(image)].first, at, {image, position, level});
}

// Code that never runs is exempt, as in the `if (n > 2) x = a[2];` of a generic.
void Checker::checkConstantIndex(NodeId object, NodeId index) {
  if (!context_.body.reachable) return;
  const uint32_t count = types_.elementCount(typeOf(object));
  const auto position = count == 0 ? std::nullopt : evaluateScalar(index);
  if (position && *position >= count) {
    error(node(index).syntax, {"index-out-of-range", "index {} is outside '{}'"}, int64_t(*position), typeOf(object));
  }
}

// Uses an ander if one fits, and else a getter. Gives None if there is neither for this object.
NodeId Checker::accessor(NodeId object, NameId name, NodeId index, SyntaxId at) {
  const TypeId type = typeOf(object);
  if (types_.kind(type) == TypeKind::Pointer || type == TypeId::Null || type == TypeId::Void) return NodeId::None;
  const bool hasAddress = types_.kind(type) == TypeKind::ArrayRef || obstacle(object, Access::Address) == nullptr;
  NodeId result = hasAddress ? callAnder(object, name, index, at) : NodeId::None;
  if (result == NodeId::None) result = callGetter(object, name, index, at);
  // An ander that fits then says why it cannot have the object.
  return result == NodeId::None && !hasAddress ? callAnder(object, name, index, at) : result;
}

NodeId Checker::callAnder(NodeId object, NameId name, NodeId index, SyntaxId at) {
  const bool indexed = index != NodeId::None;
  const Key key = Key::function(indexed ? FunctionForm::IndexAnder : FunctionForm::Ander, name);
  if (!isDeclared(key) && context_.generics == TypeId::None) return NodeId::None;
  const TypeId type = typeOf(object);
  const TypeKind kind = types_.kind(type);
  const Space space = spaceOf(object).value_or(Space::Thread);
  const TypeId reference = kind == TypeKind::ArrayRef ? type
                           : kind == TypeKind::Array  ? types_.arrayRef(space, types_[type].first)
                                                      : types_.pointer(space, type);
  std::array operands{make(NodeKind::Placeholder, reference, at), index};
  const CallSite call{at, key, std::span(operands).first(indexed ? 2 : 1)};
  Candidates anders = visibleCandidates(call);
  const Choice choice = choose(call, anders);
  if (!choice) return choice.ambiguous ? reportNoMatch(call, anders, choice) : NodeId::None;
  operands[0] = kind == TypeKind::ArrayRef ? object
                : kind == TypeKind::Array  ? arrayRefOf(object, at)
                                           : addressOf(object, at);
  if (failed(operands[0])) {
    note(at, "'{}' needs its address, and there is no getter", choice.best->function);
    return errorNode_;
  }
  const NodeId pointer = finishCall(call, *choice.best);
  return failed(pointer) ? pointer : dereference(pointer, at);
}

NodeId Checker::callGetter(NodeId object, NameId name, NodeId index, SyntaxId at) {
  const bool indexed = index != NodeId::None;
  const std::array operands{object, index};
  const CallSite call{at, Key::function(indexed ? FunctionForm::IndexGetter : FunctionForm::Getter, name),
                      std::span(operands).first(indexed ? 2 : 1)};
  Candidates getters = visibleCandidates(call);
  const Choice choice = choose(call, getters);
  if (!choice) return choice.ambiguous ? reportNoMatch(call, getters, choice) : NodeId::None;

  // The whole must need no conversion, or a setter could not write it back.
  const TypeId type = typeOf(object);
  const Function& getter = program_.functions[choice.best->function];
  if (inheritUnsupported(getter.syntax)) return errorNode_;
  if (getter.parameters.count != call.arguments.size() || program_.parameters.at(getter.parameters, 0).type != type) {
    return isNumeric(type) && !isLiteral(object) ? NodeId::None : finishCall(call, *choice.best);
  }
  if (indexed && failed(index = convert(index, program_.parameters.at(getter.parameters, 1).type))) return index;
  // Lowering may find that the getter only names an element, which is then indexed where it lies.
  constexpr uint32_t kLargestMatrix = 16;
  if (indexed && !node(index).flags.has(NodeFlag::Foldable) && types_[type].extent.scalars > kLargestMatrix) {
    mark(object, Access::Index);
  }
  use(choice.best->function, at);
  return make(NodeKind::Accessor, getter.result, at, {object, index},
              program_.accessors.add({choice.best->function, FunctionId::None}));
}

}  // namespace shlc::sema
