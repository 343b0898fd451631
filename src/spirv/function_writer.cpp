#include "spirv/function_writer.h"

#include "ir/queries.h"
#include "spirv/globals.h"
#include "spirv/opcodes.h"

namespace shlc::spirv {
namespace {

using ir::Op;
using ir::Value;

spv::Op atomicOpcode(ir::AtomicOp operation, Scalar scalar) {
  switch (operation) {
    case ir::AtomicOp::Add: return spv::OpAtomicIAdd;
    case ir::AtomicOp::Min: return isSigned(scalar) ? spv::OpAtomicSMin : spv::OpAtomicUMin;
    case ir::AtomicOp::Max: return isSigned(scalar) ? spv::OpAtomicSMax : spv::OpAtomicUMax;
    case ir::AtomicOp::SignedMin: return spv::OpAtomicSMin;
    case ir::AtomicOp::SignedMax: return spv::OpAtomicSMax;
    case ir::AtomicOp::And: return spv::OpAtomicAnd;
    case ir::AtomicOp::Or: return spv::OpAtomicOr;
    case ir::AtomicOp::Xor: return spv::OpAtomicXor;
    case ir::AtomicOp::Exchange: return spv::OpAtomicExchange;
    case ir::AtomicOp::CompareExchange: break;
  }
  return spv::OpAtomicCompareExchange;
}

spv::LoopControlMask loopControl(ir::Hint hint) {
  if (hint == ir::Hint::Unroll) return spv::LoopControlUnrollMask;
  return hint == ir::Hint::Loop ? spv::LoopControlDontUnrollMask : spv::LoopControlMaskNone;
}

spv::SelectionControlMask selectionControl(ir::Hint hint) {
  if (hint == ir::Hint::Flatten) return spv::SelectionControlFlattenMask;
  return hint == ir::Hint::Branch ? spv::SelectionControlDontFlattenMask : spv::SelectionControlMaskNone;
}

}  // namespace

void FunctionWriter::write(ir::FunctionId functionId) {
  const ir::Function& function = module_.functions[functionId];
  const Values parameters = ir::parametersOf(module_, functionId);
  const Values blocks = ir::bodyOf(module_, functionId).subspan(parameters.size());
  entryPoints_.beginFunction(functionId);
  memory_.locals.clear();
  memory_.merges.clear();
  blockCount_ = localCount_ = 0;

  enforce(kParameters, parameters.size(), blocks.front());
  output_.name(declarations_.function(functionId), function.name);
  code_.add(spv::OpFunction, {declarations_.type(function.result), declarations_.function(functionId),
                              spv::FunctionControlMaskNone, declarations_.functionType(function.result, parameters)});
  for (const Value parameter : parameters) writePlain(spv::OpFunctionParameter, parameter, {});
  writeLabel(blocks.front());
  const size_t localsPosition = code_.size();
  for (const Value value : blocks.subspan(1)) {
    const ir::Inst& inst = module_[value];
    if (ir::takesDerivative(inst)) entryPoints_.noteDerivative();
    if (debugInfo_ != nullptr) writeDebugInfo(value);
    if (ir::isPrimitive(inst.op)) {
      writePrimitive(value, inst, module_.operandLists[inst.operands]);
    } else {
      writeInstruction(value, inst, module_.operandLists[inst.operands]);
    }
  }
  code_.add(spv::OpFunctionEnd, {});
  if (localCount_ != 0) code_.insert(localsPosition, memory_.locals);
}

void FunctionWriter::writeDebugInfo(Value value) {
  const Op op = module_[value].op;
  if (op == Op::Local) {
    debugInfo_->nameAfter(module_.origins[value], declarations_.result(value));
  } else if (op != Op::Label && op != Op::Phi) {
    debugInfo_->markLine(module_.origins[value]);
  }
  if (ir::endsBlock(op)) debugInfo_->endBlock();
}

void FunctionWriter::writeInstruction(Value value, const ir::Inst& inst, Values operands) {
  switch (inst.op) {
    case Op::Construct:
      enforce(kCompositeParts, operands.size(), value);
      return writePlain(spv::OpCompositeConstruct, value, operands);
    case Op::Extract:
      return code_.add(spv::OpCompositeExtract, {declarations_.type(inst.type), declarations_.result(value),
                                                 id(operands[0]), uint32_t(inst.immediate)});
    case Op::Insert:
      return code_.add(spv::OpCompositeInsert, {declarations_.type(inst.type), declarations_.result(value),
                                                id(operands[1]), id(operands[0]), uint32_t(inst.immediate)});
    case Op::Shuffle: return writeShuffle(value, inst, operands);
    case Op::ExtractDynamic: return writePlain(spv::OpVectorExtractDynamic, value, operands);
    case Op::InsertDynamic: return writePlain(spv::OpVectorInsertDynamic, value, operands);
    case Op::Select: return writePlain(spv::OpSelect, value, operands);
    case Op::Convert: return writeConversion(value, operands[0]);
    case Op::Bitcast: return writePlain(spv::OpBitcast, value, operands);
    case Op::NonUniform:
      if (!declarations_.alias(value, id(operands[0]))) writePlain(spv::OpCopyObject, value, operands);
      return;
    case Op::Call:
      entryPoints_.noteCall(ir::FunctionId(inst.immediate));
      open(spv::OpFunctionCall, value);
      code_.push(declarations_.function(ir::FunctionId(inst.immediate)));
      return close(operands);
    case Op::Phi: return writePlain(spv::OpPhi, value, operands);

    case Op::Local: return writeLocal(value);
    case Op::Address: return writeAddress(value, inst, operands);
    case Op::Load: return writeLoad(value, inst, operands[0]);
    case Op::Interpolate: return writeInterpolation(value, operands);
    case Op::Store: return code_.add(spv::OpStore, {pointer(operands[0]), id(operands[1])});
    case Op::ArrayLength:
      return code_.add(spv::OpArrayLength,
                       {declarations_.type(inst.type), declarations_.result(value), pointer(operands[0]), 0});
    case Op::Atomic: return writeAtomic(value, ir::AtomicOp(inst.immediate), operands);
    case Op::Barrier: return writeBarrier(ir::barrierFlagsOf(inst));

    case Op::Sample:
    case Op::Gather: return writeSample(value, inst, operands);
    case Op::QueryLevel: return writeQueryLevel(value, operands);
    case Op::ReadTexel: return writeReadTexel(value, operands);
    case Op::WriteTexel: return writeWriteTexel(operands);
    case Op::Texel: return writeTexelPointer(value, operands);
    case Op::ImageSize:
      return writeQuery(operands.size() > 1 ? spv::OpImageQuerySizeLod : spv::OpImageQuerySize, value, operands);
    case Op::ImageLevels: return writeQuery(spv::OpImageQueryLevels, value, operands);
    case Op::ImageSamples: return writeQuery(spv::OpImageQuerySamples, value, operands);

    case Op::Label: return writeLabel(value);
    case Op::Demote:
      output_.require(spv::CapabilityDemoteToHelperInvocation);
      return code_.add(spv::OpDemoteToHelperInvocation, {});
    case Op::Lock: return code_.add(spv::OpBeginInvocationInterlockEXT, {});
    case Op::Unlock: return code_.add(spv::OpEndInvocationInterlockEXT, {});
    case Op::Loop: writeMerge(value); [[fallthrough]];
    case Op::Branch: return code_.add(spv::OpBranch, {id(operands[0])});
    case Op::If: writeMerge(value); [[fallthrough]];
    case Op::BranchIf: return code_.add(spv::OpBranchConditional, {id(operands[0]), id(operands[1]), id(operands[2])});
    case Op::Switch: return writeSwitch(value, operands);
    case Op::Return: code_.open(operands.empty() ? spv::OpReturn : spv::OpReturnValue, {}); return close(operands);
    case Op::Kill: return code_.add(spv::OpKill, {});
    case Op::Unreachable: return code_.add(spv::OpUnreachable, {});
    default: return;  // No other is listed in a block.
  }
}

void FunctionWriter::enforce(const Limit& limit, size_t count, Value at) {
  output_.enforce(limit, count, module_.origins[at]);
}

Id FunctionWriter::temporary(spv::Op opcode, ir::TypeId type, Id operand) {
  const Id result = output_.newId();
  code_.add(opcode, {declarations_.type(type), result, operand});
  return result;
}

void FunctionWriter::writePlain(spv::Op opcode, Value value, Values operands) {
  open(opcode, value);
  close(operands);
}

void FunctionWriter::writeUnary(spv::Op opcode, Value value, Id operand) {
  code_.add(opcode, {declarations_.type(module_.typeOf(value)), declarations_.result(value), operand});
}

void FunctionWriter::writePrimitive(Value value, const ir::Inst& inst, Values operands) {
  const ir::TypeId first = operands.empty() ? inst.type : module_.typeOf(operands[0]);
  const Opcodes& row = kOpcodes[size_t(inst.op)];
  const uint16_t opcode = row.of(ir::isScalarOrVector(first) ? ir::scalarOf(first) : Scalar::Float);
  if (row.form == Form::Core) {
    if (ir::cooperationOf(inst.op) == ir::Cooperation::Derivative) {
      return writeDerivative(spv::Op(opcode), value, operands[0]);
    }
    open(spv::Op(opcode), value);
  } else if (row.form == Form::Glsl) {
    open(spv::OpExtInst, value);
    code_.push(output_.glslInstructions());
    code_.push(opcode);
  } else {
    output_.require(waveCapability(spv::Op(opcode)));
    open(spv::Op(opcode), value);
    code_.push(declarations_.uintConstant(spv::ScopeSubgroup));
    if (row.form == Form::Reduce) code_.push(spv::GroupOperationReduce);
    if (row.form == Form::Scan) code_.push(spv::GroupOperationExclusiveScan);
  }
  close(operands);
  if (inst.flags.has(ir::InstFlag::Precise)) output_.decorate(id(value), spv::DecorationNoContraction);
}

void FunctionWriter::writeDerivative(spv::Op opcode, Value value, Value operand) {
  if (opcode >= spv::OpDPdxFine) output_.require(spv::CapabilityDerivativeControl);
  // SPIR-V takes derivatives in 32 bits only.
  const ir::TypeId wide = ir::withScalar(module_.typeOf(value), Scalar::Float);
  if (wide == module_.typeOf(value)) return writeUnary(opcode, value, id(operand));
  writeUnary(spv::OpFConvert, value, temporary(opcode, wide, temporary(spv::OpFConvert, wide, id(operand))));
}

void FunctionWriter::writeShuffle(Value value, const ir::Inst& inst, Values operands) {
  code_.open(spv::OpVectorShuffle,
             {declarations_.type(inst.type), declarations_.result(value), id(operands[0]), id(operands[1])});
  for (uint32_t i = 0; i < ir::sizeOf(inst.type); ++i) code_.push(uint8_t(inst.immediate >> (8 * i)));
  code_.close();
}

void FunctionWriter::writeConversion(Value value, Value operand) {
  const ir::TypeId type = module_.typeOf(value);
  const Scalar from = ir::scalarOf(module_.typeOf(operand));
  const Scalar to = ir::scalarOf(type);
  const Id source = id(operand);
  if (isFloating(from) && isFloating(to)) return writeUnary(spv::OpFConvert, value, source);
  if (isFloating(from)) return writeUnary(isSigned(to) ? spv::OpConvertFToS : spv::OpConvertFToU, value, source);
  if (isFloating(to)) return writeUnary(isSigned(from) ? spv::OpConvertSToF : spv::OpConvertUToF, value, source);
  if (bitWidth(from) == bitWidth(to)) return writeUnary(spv::OpBitcast, value, source);
  if (isSigned(from) || bitWidth(to) < bitWidth(from)) return writeUnary(spv::OpSConvert, value, source);
  if (isUnsigned(to)) return writeUnary(spv::OpUConvert, value, source);
  // Only OpUConvert extends with zeros, and its result must be unsigned.
  writeUnary(spv::OpBitcast, value, temporary(spv::OpUConvert, ir::withScalar(type, toUnsigned(to)), source));
}

Id FunctionWriter::pointer(Value address) {
  const ir::Inst& inst = module_[address];
  if (inst.op == Op::Global) entryPoints_.noteUse(ir::GlobalId(inst.immediate));
  return id(address);
}

void FunctionWriter::writeLocal(Value value) {
  enforce(kLocalVariables, ++localCount_, value);
  memory_.locals.add(spv::OpVariable, {declarations_.pointerType(spv::StorageClassFunction, module_.typeOf(value)),
                                       declarations_.result(value), spv::StorageClassFunction});
}

void FunctionWriter::writeAddress(Value value, const ir::Inst& inst, Values operands) {
  const Id variable = pointer(operands[0]);
  const ir::Global* global = ir::globalOf(module_, operands[0]);
  const auto storage = global ? storageClassOf(global->storage, output_.target()) : spv::StorageClassFunction;
  code_.open(spv::OpAccessChain,
             {declarations_.pointerType(storage, inst.type), declarations_.result(value), variable});
  close(operands.subspan(1));

  const bool nonUniform = inst.flags.has(ir::InstFlag::NonUniform);
  if (nonUniform) output_.decorate(id(value), spv::DecorationNonUniform);
  if (nonUniform || ir::choosesResource(module_, value)) requireIndexing(output_, module_.types, *global, nonUniform);
}

void FunctionWriter::writeLoad(Value value, const ir::Inst& inst, Value address) {
  writeUnary(spv::OpLoad, value, pointer(address));
  const ir::TypeKind kind = module_.types[inst.type].kind;
  if ((kind == ir::TypeKind::Image || kind == ir::TypeKind::Sampler) && isNonUniformHandle(value)) {
    output_.decorate(id(value), spv::DecorationNonUniform);
  }
}

void FunctionWriter::writeInterpolation(Value value, Values operands) {
  output_.require(spv::CapabilityInterpolationFunction);
  open(spv::OpExtInst, value);
  code_.push(output_.glslInstructions());
  code_.push(operands.size() == 1                       ? GLSLstd450InterpolateAtCentroid
             : module_.typeOf(operands[1]) == ir::kUint ? GLSLstd450InterpolateAtSample
                                                        : GLSLstd450InterpolateAtOffset);
  code_.push(pointer(operands[0]));
  close(operands.subspan(1));
}

void FunctionWriter::writeAtomic(Value value, ir::AtomicOp operation, Values operands) {
  const Scalar scalar = ir::scalarOf(module_.typeOf(value));
  if (bitWidth(scalar) == 64) output_.require(spv::CapabilityInt64Atomics);
  const ir::Global* global = ir::globalOf(module_, operands[0]);
  const bool inGroup = global && global->storage == ir::Storage::Group;
  const Id relaxed = declarations_.uintConstant(spv::MemorySemanticsMaskNone);

  open(atomicOpcode(operation, scalar), value);
  code_.push(pointer(operands[0]));
  code_.push(declarations_.uintConstant(inGroup ? spv::ScopeWorkgroup : spv::ScopeDevice));
  code_.push(relaxed);
  if (operation == ir::AtomicOp::CompareExchange) code_.push(relaxed);
  close(operands.subspan(1));
}

void FunctionWriter::writeBarrier(Flags<ir::BarrierFlag> flags) {
  const bool device = flags.has(ir::BarrierFlag::DeviceMemory);
  uint32_t semantics = spv::MemorySemanticsMaskNone;
  if (device) semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
  if (flags.has(ir::BarrierFlag::GroupMemory)) semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (semantics != spv::MemorySemanticsMaskNone) semantics |= spv::MemorySemanticsAcquireReleaseMask;

  const Id scope = declarations_.uintConstant(device ? spv::ScopeDevice : spv::ScopeWorkgroup);
  const Id order = declarations_.uintConstant(semantics);
  if (flags.has(ir::BarrierFlag::Synchronize)) {
    code_.add(spv::OpControlBarrier, {declarations_.uintConstant(spv::ScopeWorkgroup), scope, order});
  } else {
    code_.add(spv::OpMemoryBarrier, {scope, order});
  }
}

void FunctionWriter::writeLabel(Value value) {
  enforce(limits_.blocks, ++blockCount_, value);
  if (!memory_.merges.empty() && memory_.merges.back().first == value) memory_.merges.pop_back();
  code_.add(spv::OpLabel, {declarations_.result(value)});
}

void FunctionWriter::writeMerge(Value construct) {
  const ir::Inst& inst = module_[construct];
  const Value merge = ir::mergeOf(module_, construct);
  // spirv-val's time grows with the cube of the depth, and fastest for loops.
  const uint32_t depth = (memory_.merges.empty() ? 0 : memory_.merges.back().second) + (inst.op == Op::Loop ? 4 : 1);
  memory_.merges.emplace_back(merge, depth);
  enforce(limits_.controlDepth, depth, construct);
  const auto hint = ir::Hint(inst.immediate);
  if (inst.op == Op::Loop) {
    code_.add(spv::OpLoopMerge, {id(merge), id(module_.operand(construct, 1)), loopControl(hint)});
  } else {
    code_.add(spv::OpSelectionMerge, {id(merge), selectionControl(hint)});
  }
}

void FunctionWriter::writeSwitch(Value value, Values operands) {
  const Values cases = operands.subspan(3);
  enforce(kSwitchCases, cases.size() / 2, value);
  writeMerge(value);
  code_.open(spv::OpSwitch, {id(operands[0]), id(operands[2])});
  for (size_t i = 0; i < cases.size(); i += 2) {
    pushLiteral(code_, ir::scalarOf(module_.typeOf(operands[0])), module_[cases[i]].immediate);
    code_.push(id(cases[i + 1]));
  }
  code_.close();
}

}  // namespace shlc::spirv
