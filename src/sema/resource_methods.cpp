// The methods of textures and buffers.
#include "sema/checker.h"

namespace shlc::sema {

NodeId Checker::callResourceMethod(NodeId resource, const CallSite& site) {
  const Resource kind = types_[typeOf(resource)].resource();
  const std::string_view name = syntax_.names[site.key.name()];
  if (kind == Resource::RWByteAddressBuffer && name.starts_with("Interlocked")) return callByteAtomic(resource, site);

  const IntrinsicInfo* row = StaticIndex<kIntrinsics>::find(name);
  while (row != nullptr && !row->resources.has(kind)) {
    row = row + 1 != std::end(kIntrinsics) && row[1].name.view() == name ? row + 1 : nullptr;
  }
  if (row == nullptr && name.starts_with("GatherCmp")) {
    return deferUnsupported(site.at, "comparing gathers of any channel but red");
  }
  if (row == nullptr && name == "GatherRaw") return deferUnsupported(site.at, "raw gathers");
  if (row == nullptr) return reportNoMethod(typeOf(resource), site.key.name(), site.at);

  BuiltInCall call{Intrinsic(row - kIntrinsics), site.at, site.arguments, resource};
  if (call.intrinsic == Intrinsic::Dimensions) return checkDimensions(call);
  const bool isGeneric = call.intrinsic == Intrinsic::LoadWord || call.intrinsic == Intrinsic::StoreWord;
  const TypeList generics = types_.items(site.generics);
  const size_t offsets = call.signature().count >= 6 && call.signature().result.letter == 'W'
                             ? site.arguments.size() - call.signature().required
                             : 0;
  if (site.arguments.size() < call.signature().required || generics.size() > (isGeneric ? 1 : 0) || offsets == 3) {
    return reportBadArguments(call);
  }
  if (offsets == 2) return deferUnsupported(site.at, "sparse residency");

  if (call.signature().result.letter == 'W' && !isNumeric(types_[typeOf(resource)].first)) {
    return error(site.at, {"generic-gather", "'{}' needs a texel type that is not generic; a template may use it"},
                 site.key.name());
  }

  if (isGeneric) {
    const bool deduced = call.intrinsic == Intrinsic::StoreWord;
    call.generic = !generics.empty() ? generics[0] : deduced ? typeOf(site.arguments[1]) : kUint;
    if (types_.kind(call.generic) == TypeKind::Constant || call.generic == TypeId::Null) {
      return reportBadArguments(call);
    }
    if ((call.generic = objectType(call.generic, site.at)) == TypeId::Error) return errorNode_;
    forbidReferences(call.generic, site.at, "a buffer");
  }
  return applySignature(call);
}

TypeId Checker::resourceSlotType(TypeId resource, char letter) {
  const ResourceInfo& info = infoOf(types_[resource].resource());
  const TypeId element = types_[resource].first;
  switch (letter) {
    case 'E': return element;
    case 'W': return vectorType(numericOf(element).scalar, 4);
    case 'C': return scalarOrVector(Scalar::Float, info.coordinates());
    case 'G': return scalarOrVector(Scalar::Float, info.dimensions);
    case 'P': return scalarOrVector(Scalar::Int, info.coordinates());
    case 'L': return scalarOrVector(Scalar::Int, info.coordinates() + 1);
    case 'O': return scalarOrVector(Scalar::Int, info.dimensions);
    default: return types_.resource(Resource::SamplerState, TypeId::None);
  }
}

// `buffer.InterlockedAdd(offset, …)` is the intrinsic on the word at that offset, whose type follows the value's.
NodeId Checker::callByteAtomic(NodeId buffer, const CallSite& site) {
  std::string_view name = syntax_.names[site.key.name()];
  const bool isWide = name.ends_with("64");
  const bool exchangesFloat = name == "InterlockedExchangeFloat";
  const bool isFloat = exchangesFloat || name.ends_with("FloatBitwise");
  name.remove_suffix(isWide ? 2 : exchangesFloat ? 5 : 0);
  const IntrinsicInfo* row = StaticIndex<kIntrinsics>::find(name);
  if (row == nullptr) return reportNoMethod(typeOf(buffer), site.key.name(), site.at);
  if (site.arguments.size() < 2 || !isArithmetic(site.arguments[1])) {
    return reportBadArguments({Intrinsic(row - kIntrinsics), site.at, site.arguments});
  }

  const bool isInt = isSigned(arithmeticType(site.arguments[1]).scalar) &&
                     !(isLiteral(site.arguments[1]) && literalFits(site.arguments[1], Scalar::Uint));
  const Scalar signedWord = isWide ? Scalar::Int64 : Scalar::Int;
  const Scalar word = isFloat ? Scalar::Float : isInt ? signedWord : toUnsigned(signedWord);
  NodeList arguments(site.arguments);
  const NodeId offset = convert(arguments[0], kUint);
  if (failed(offset)) return offset;
  arguments[0] = make(NodeKind::Bytes, scalarType(word), site.at, {buffer, offset});
  return callIntrinsic(*row, {site.at, site.key, arguments});
}

// Its children: the resource, a level or None, and then the places for the sizes and the count of levels or samples.
NodeId Checker::checkDimensions(const BuiltInCall& call) {
  const ResourceInfo& info = infoOf(types_[typeOf(call.resource)].resource());
  size_t outputs = info.isImage() ? info.sizes() : info.kind == ResourceClass::Structured ? 2 : 1;
  const bool withLevel = info.hasLevels() && call.arguments.size() == outputs + 2;
  if (withLevel || info.is(ResourceTrait::Multisampled)) ++outputs;
  if (call.arguments.size() != outputs + (withLevel ? 1 : 0)) return reportBadArguments(call);

  NodeList children{call.resource, withLevel ? convert(call.arguments[0], kUint) : NodeId::None};
  for (const NodeId place : call.arguments.last(outputs)) {
    if (copyBackCost(typeOf(place), kUint, false) == kImpossible) return reportBadArguments(call);
    children.push(outArgument(place, kUint));
  }
  return makeIntrinsic(call.intrinsic, TypeId::Void, call.at, children);
}

}  // namespace shlc::sema
