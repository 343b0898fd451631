#include "spirv/declarations.h"

#include "spirv/globals.h"
#include "spirv/image_types.h"

namespace shlc::spirv {

void pushLiteral(Words& words, Scalar scalar, uint64_t value) {
  // A narrow integer's literal is extended by its sign, just as it is held.
  const uint64_t bits = isFloating(scalar) ? toMemoryBits(scalar, value) : value;
  words.push(uint32_t(bits));
  if (bitWidth(scalar) == 64) words.push(uint32_t(bits >> 32));
}

Declarations::Declarations(const ir::Module& module, Output& output, Memory& memory)
    : module_(module), output_(output), words_(output[Section::Declarations]), memory_(memory) {
  memory.types.assign(module.types.size(), {});
  memory.values.assign(module.insts.size(), kNoId);
  memory.variables.assign(module.globals.size(), kNoId);
  memory.functions.assign(module.functions.size(), kNoId);
  memory.integers.clear();
  memory.functionTypes.clear();
}

Id Declarations::addType(spv::Op opcode, Operands operands) {
  const Id id = output_.newId();
  words_.open(opcode, {id});
  for (const uint32_t each : operands) words_.push(each);
  words_.close();
  return id;
}

Id Declarations::declareType(ir::TypeId typeId) {
  const ir::Type& info = module_.types[typeId];
  TypeIds& ids = memory_.types[typeId];
  switch (info.kind) {
    case ir::TypeKind::Void: return ids.type = addType(spv::OpTypeVoid, {});
    case ir::TypeKind::Sampler: return ids.type = addType(spv::OpTypeSampler, {});
    case ir::TypeKind::Image: return ids.type = declareImageType(info);
    case ir::TypeKind::Struct:
    case ir::TypeKind::Block: return ids.type = declareStructType(typeId);
    case ir::TypeKind::Scalar:
      ids.has16Bits = bitWidth(ir::scalarOf(typeId)) == 16;
      return ids.type = declareScalarType(ir::scalarOf(typeId));
    case ir::TypeKind::Vector: ids.type = addType(spv::OpTypeVector, {type(info.element), info.count}); break;
    case ir::TypeKind::Matrix: ids.type = addType(spv::OpTypeMatrix, {type(info.element), info.count}); break;
    case ir::TypeKind::Array: ids.type = declareArrayType(info); break;
  }
  ids.has16Bits = memory_.types[info.element].has16Bits;
  return ids.type;
}

Id Declarations::declareScalarType(Scalar scalar) {
  if (scalar == Scalar::Bool) return addType(spv::OpTypeBool, {});
  const uint32_t width = bitWidth(scalar);
  if (isFloating(scalar)) {
    if (width != 32) output_.require(width == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return addType(spv::OpTypeFloat, {width});
  }
  if (width != 32) output_.require(width == 16 ? spv::CapabilityInt16 : spv::CapabilityInt64);
  return addType(spv::OpTypeInt, {width, isSigned(scalar)});
}

Id Declarations::declareArrayType(const ir::Type& array) {
  const Id id = array.count == 0 ? addType(spv::OpTypeRuntimeArray, {type(array.element)})
                                 : addType(spv::OpTypeArray, {type(array.element), uintConstant(array.count)});
  if (array.stride != 0) output_.decorate(id, spv::DecorationArrayStride, array.stride);
  return id;
}

Id Declarations::declareStructType(ir::TypeId structure) {
  const auto members = module_.types.members(structure);
  output_.enforce(kStructMembers, members.size());
  for (const ir::Member& member : members) {
    type(member.type);
    memory_.types[structure].has16Bits |= memory_.types[member.type].has16Bits;
  }
  const Id id = output_.newId();
  words_.open(spv::OpTypeStruct, {id});
  for (const ir::Member& member : members) words_.push(type(member.type));
  words_.close();

  // Only a struct in a buffer has a layout, or names that a host can ask for.
  if (members.empty() || members[0].offset == ir::kNoOffset) return id;
  output_.name(id, module_.types[structure].name);
  Words& decorations = output_[Section::Decorations];
  for (uint32_t i = 0; i < members.size(); ++i) {
    const ir::Member& member = members[i];
    output_.nameMember(id, i, member.name);
    decorations.add(spv::OpMemberDecorate, {id, i, spv::DecorationOffset, member.offset});
    if (member.matrixStride == 0) continue;
    const spv::Decoration order = member.vectorsContiguous ? spv::DecorationColMajor : spv::DecorationRowMajor;
    decorations.add(spv::OpMemberDecorate, {id, i, spv::DecorationMatrixStride, member.matrixStride});
    decorations.add(spv::OpMemberDecorate, {id, i, order});
  }
  return id;
}

Id Declarations::declareImageType(const ir::Type& info) {
  // HLSL does not say whether a texture holds depth.
  constexpr uint32_t kMaybeDepth = 2;
  constexpr uint32_t kSampled = 1;
  constexpr uint32_t kNotSampled = 2;
  const ir::Image& image = info.image;
  requireForImage(output_, image, ir::scalarOf(info.element));
  return addType(spv::OpTypeImage, {type(info.element), dimensionOf(image), kMaybeDepth, image.arrayed,
                                    image.multisampled, isSampled(image) ? kSampled : kNotSampled, formatOf(image)});
}

Id Declarations::pointerType(spv::StorageClass storage, ir::TypeId pointee) {
  Id& id = memory_.types[pointee].pointers[storage];
  if (id == kNoId) id = addType(spv::OpTypePointer, {storage, type(pointee)});
  return id;
}

Id Declarations::sampledImageType(ir::TypeId image) {
  Id& id = memory_.types[image].withSampler;
  if (id == kNoId) id = addType(spv::OpTypeSampledImage, {type(image)});
  return id;
}

Id Declarations::functionType(ir::TypeId result, std::span<const ir::Value> parameters) {
  SmallVector<Id, 16> signature = {type(result)};
  for (const ir::Value parameter : parameters) signature.push(type(module_.typeOf(parameter)));
  uint64_t hash = 0;
  for (const Id each : signature) hash = mix(hash, each);

  const auto words = words_.view();
  const uint32_t* known = memory_.functionTypes.find(hash, [&](uint32_t start) {
    return std::ranges::equal(signature, words.subspan(start + 2, (words[start] >> spv::WordCountShift) - 2));
  });
  if (known) return words[*known + 1];

  const Id id = output_.newId();
  memory_.functionTypes.insert(hash, uint32_t(words.size()));
  words_.open(spv::OpTypeFunction, {id});
  for (const Id each : signature) words_.push(each);
  words_.close();
  return id;
}

bool Declarations::alias(ir::Value value, Id id) {
  if (memory_.values[value] != kNoId) return false;
  memory_.values[value] = id;
  return true;
}

Id Declarations::declareValue(ir::Value value) {
  const ir::Inst& inst = module_[value];
  Id& id = memory_.values[value];
  switch (inst.op) {
    case ir::Op::Constant: return id = scalarConstant(ir::scalarOf(inst.type), inst.immediate);
    case ir::Op::Composite: return id = declareComposite(value);
    case ir::Op::Zero: return id = newNullConstant(inst.type);
    case ir::Op::SpecConstant: return id = declareSpecConstant(value);
    case ir::Op::Global: return id = variable(ir::GlobalId(inst.immediate));
    default: return id = output_.newId();
  }
}

Id Declarations::scalarConstant(Scalar scalar, uint64_t value) {
  if (!isInteger(scalar) || bitWidth(scalar) != 32) return declareScalar(scalar, value, false);
  const uint64_t key = pairKey(scalar, value);
  if (const Id* known = memory_.integers.find(key)) return *known;
  const Id id = declareScalar(scalar, value, false);
  memory_.integers.set(key, id);
  return id;
}

Id Declarations::declareScalar(Scalar scalar, uint64_t value, bool specializable) {
  const Id declaredType = type(ir::scalarType(scalar));
  const Id id = output_.newId();
  if (scalar != Scalar::Bool) {
    words_.open(specializable ? spv::OpSpecConstant : spv::OpConstant, {declaredType, id});
    pushLiteral(words_, scalar, value);
    words_.close();
  } else if (value != 0) {
    words_.add(specializable ? spv::OpSpecConstantTrue : spv::OpConstantTrue, {declaredType, id});
  } else {
    words_.add(specializable ? spv::OpSpecConstantFalse : spv::OpConstantFalse, {declaredType, id});
  }
  return id;
}

Id Declarations::newNullConstant(ir::TypeId typeId) {
  const Id declaredType = type(typeId);
  const Id id = output_.newId();
  words_.add(spv::OpConstantNull, {declaredType, id});
  return id;
}

Id Declarations::declareComposite(ir::Value value) {
  const auto parts = module_.operands(value);
  output_.enforce(kCompositeParts, parts.size(), module_.origins[value]);
  const Id declaredType = type(module_.typeOf(value));
  for (const ir::Value part : parts) operand(part);
  const Id id = output_.newId();
  words_.open(spv::OpConstantComposite, {declaredType, id});
  for (const ir::Value part : parts) words_.push(operand(part));
  words_.close();
  return id;
}

Id Declarations::declareSpecConstant(ir::Value value) {
  const ir::Inst& inst = module_[value];
  const ir::SpecConstant& constant = module_.specConstants[inst.immediate];
  const Id id = declareScalar(ir::scalarOf(inst.type), module_[module_.operand(value, 0)].immediate, true);
  output_.name(id, constant.name);
  output_.decorate(id, spv::DecorationSpecId, constant.id);
  return id;
}

Id Declarations::variable(ir::GlobalId globalId) {
  Id& id = memory_.variables[globalId];
  if (id != kNoId) return id;
  const ir::Global& global = module_.globals[globalId];
  output_.enforce(kGlobalVariables, ++variableCount_, global.origin);

  // A block is reached only through a variable, and the first of those says which kind it is.
  const ir::TypeId resource = resourceTypeOf(module_.types, global);
  if (module_.types[resource].kind == ir::TypeKind::Block && memory_.types[resource].type == kNoId) {
    output_.decorate(type(resource), blockDecorationOf(global.storage, output_.target()));
  }

  const spv::StorageClass storage = storageClassOf(global.storage, output_.target());
  const Id pointer = pointerType(storage, global.type);
  if (global.initializer != ir::Value::None) {
    const Id initializer = operand(global.initializer);
    words_.add(spv::OpVariable, {pointer, id = output_.newId(), storage, initializer});
  } else {
    words_.add(spv::OpVariable, {pointer, id = output_.newId(), storage});
  }
  describeGlobal(output_, module_.types, id, global);
  if (memory_.types[global.type].has16Bits) require16BitStorage(output_, global.storage);
  return id;
}

}  // namespace shlc::spirv
