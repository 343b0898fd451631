#include "verify/module.h"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "verify/verify.h"

namespace shlc::verify {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kMostIds = 1U << 22;

// clang-format off
const char* nameOf(spv::Op op) {
  switch (op) {
#define X(name) case spv::Op##name: return "Op" #name;
#include "verify/opcodes.def"
    default: return nullptr;
  }
}

bool isKnownGlsl(uint32_t op) {
  switch (op) {
#define GLSL(name) case GLSLstd450##name: return true;
#include "verify/opcodes.def"
    default: return false;
  }
}
// clang-format on

bool isOneOf(uint32_t value, std::initializer_list<uint32_t> choices) {
  return std::find(choices.begin(), choices.end(), value) != choices.end();
}

// Those left out include promises that could be false, such as NoSignedWrap, and RelaxedPrecision, which lets a driver
// drop an index's high bits.
bool isHarmlessDecoration(uint32_t decoration) {
  using namespace spv;
  // clang-format off
  return isOneOf(decoration, {
      DecorationOffset, DecorationArrayStride, DecorationMatrixStride, DecorationRowMajor, DecorationColMajor,
      DecorationBlock, DecorationBufferBlock, DecorationDescriptorSet, DecorationBinding, DecorationSpecId,
      DecorationInputAttachmentIndex, DecorationBuiltIn, DecorationLocation, DecorationComponent, DecorationIndex,
      DecorationFlat, DecorationNoPerspective, DecorationCentroid, DecorationSample, DecorationInvariant,
      DecorationNoContraction, DecorationNonWritable, DecorationNonReadable, DecorationCoherent, DecorationVolatile,
      DecorationNonUniform, DecorationAliased, DecorationPerVertexKHR});
  // clang-format on
}

bool isHarmlessMode(uint32_t mode) {
  using namespace spv;
  return isOneOf(mode, {ExecutionModeLocalSize, ExecutionModeOriginUpperLeft, ExecutionModeEarlyFragmentTests,
                        ExecutionModePostDepthCoverage, ExecutionModeDepthReplacing, ExecutionModeDepthGreater,
                        ExecutionModeDepthLess, ExecutionModeStencilRefReplacingEXT, ExecutionModeDenormFlushToZero,
                        ExecutionModeSignedZeroInfNanPreserve, ExecutionModeDerivativeGroupQuadsNV,
                        ExecutionModeDerivativeGroupLinearNV, ExecutionModePixelInterlockOrderedEXT});
}

bool isKnownStorage(uint32_t storage) {
  using namespace spv;
  return isOneOf(storage, {StorageClassFunction, StorageClassPrivate, StorageClassWorkgroup, StorageClassInput,
                           StorageClassOutput, StorageClassUniform, StorageClassUniformConstant,
                           StorageClassStorageBuffer, StorageClassPushConstant, StorageClassImage});
}

}  // namespace

uint32_t Instruction::operator[](size_t index) const {
  require(index < operands.size(), "is malformed");
  return operands[index];
}

void Instruction::refuse(std::string_view reason) const {
  if (word == 0) throw Refusal{0, "the words are not a valid SPIR-V module"};
  const std::string name = nameOf(op) ? nameOf(op) : fmt::format("opcode {}", uint32_t(op));
  const std::string defined = result != 0 ? fmt::format("%{} = ", result) : "";
  throw Refusal{word, fmt::format("{}{} at byte {:#x} {}", defined, name, uint64_t(word) * 4, reason)};
}

Module::Module(std::span<const uint32_t> words) {
  decode(words);
  const Instruction* function = nullptr;
  for (const Instruction& inst : instructions().subspan(1)) {
    admit(inst);
    if (inst.op == spv::OpFunction) function = &inst;
    if (!function && functions_.empty()) globalCount_ = size_t(&inst - instructions_.data()) + 1;
    if (function && inst.op == spv::OpFunctionEnd) functions_.emplace_back(std::exchange(function, nullptr), &inst + 1);
  }
}

void Module::decode(std::span<const uint32_t> words) {
  instructions_.reserve(words.size() / 3 + 1);
  instructions_.emplace_back();
  instructions_[0].require(words.size() >= kHeaderWords && words.size() <= UINT32_MAX && words[0] == spv::MagicNumber &&
                               words[kBoundWord] <= kMostIds,
                           "");
  definitions_.resize(words[kBoundWord]);
  for (size_t at = kHeaderWords, count = 0; at < words.size(); at += count) {
    Instruction inst{.op = spv::Op(words[at] & spv::OpCodeMask), .word = uint32_t(at)};
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(inst.op, &hasResult, &hasType);
    const size_t head = 1 + size_t(hasType) + size_t(hasResult);
    count = words[at] >> spv::WordCountShift;
    inst.require(count >= head && count <= words.size() - at, "is malformed");
    inst.operands = words.subspan(at + head, count - head);
    if (hasType) inst.type = words[at + 1];
    if (hasResult) {
      inst.result = words[at + head - 1];
      inst.require(inst.result < definitions_.size() && definitions_[inst.result] == 0, "is malformed");
      definitions_[inst.result] = uint32_t(instructions_.size());
    }
    if (inst.op != spv::OpLine && inst.op != spv::OpNoLine) instructions_.push_back(inst);
  }
}

void Module::admit(const Instruction& inst) {
  using namespace spv;
  constexpr std::string_view kUnknown = "has an operand that the verifier does not know";
  inst.require(nameOf(inst.op) != nullptr, "is an instruction that the verifier does not know");
  inst.require(
      (*this)[inst.type].op != OpTypePointer || isOneOf(inst.op, {OpVariable, OpAccessChain, OpImageTexelPointer}),
      "makes a null or variable pointer");
  if (inst.op >= OpTypeVoid && inst.op <= OpTypeFunction) return admitType(inst);
  if (inst.op >= OpGroupNonUniformIAdd && inst.op <= OpGroupNonUniformBitwiseXor) {
    return inst.require(inst[1] != GroupOperationClusteredReduce && inst.operands.size() == 3, kUnknown);
  }
  switch (inst.op) {
    case OpUndef: inst.refuse("makes an undefined value");
    case OpSRem:
    case OpSMod: inst.refuse("is undefined for negative operands");
    case OpMemoryModel:
      return inst.require(inst[0] == AddressingModelLogical && inst[1] == MemoryModelGLSL450, kUnknown);
    case OpExtInstImport:
      return inst.require(
          std::ranges::equal(std::as_bytes(inst.operands), std::as_bytes(std::span("GLSL.std.450\0\0\0"))), kUnknown);
    case OpExtInst: return inst.require(isKnownGlsl(inst[1]), "is an instruction that the verifier does not know");
    case OpEntryPoint: return admitEntryPoint(inst);
    case OpExecutionMode:
      inst.require(isHarmlessMode(inst[1]), kUnknown);
      if (inst[1] != ExecutionModeLocalSize) return;
      inst.require(!groupSizes_.find(inst[0]), "gives a second group size");
      inst.require(inst[2] != 0 && inst[3] != 0 && inst[4] != 0 && 1.0 * inst[2] * inst[3] * inst[4] <= INT32_MAX,
                   "gives a group size that no device has");
      return groupSizes_.set(inst[0], &inst);
    case OpDecorate:
      inst.require(isHarmlessDecoration(inst[1]), kUnknown);
      if (!isOneOf(inst[1], {DecorationBuiltIn, DecorationDescriptorSet, DecorationBinding, DecorationBufferBlock})) {
        return;
      }
      inst.require(inst[1] != DecorationBuiltIn || inst[2] != BuiltInWorkgroupSize, "overrides a group size");
      inst.require(!decorations_.find(pairKey(inst[0], inst[1])), "overrides a decoration");
      return decorations_.set(pairKey(inst[0], inst[1]), inst[1] == DecorationBufferBlock ? 0 : inst[2]);
    case OpMemberDecorate: return inst.require(isHarmlessDecoration(inst[2]), kUnknown);
    // The other bits of these masks, and memory operands, are promises that could be false.
    case OpFunction:
      return inst.require(inst[0] <= (FunctionControlInlineMask | FunctionControlDontInlineMask), kUnknown);
    case OpLoopMerge: return inst.require(inst[2] <= (LoopControlUnrollMask | LoopControlDontUnrollMask), kUnknown);
    case OpLoad: return inst.require(inst.operands.size() == 1, kUnknown);
    case OpStore: return inst.require(inst.operands.size() == 2, kUnknown);
    default: return;
  }
}

void Module::admitEntryPoint(const Instruction& inst) {
  inst.require(isOneOf(inst[0], {spv::ExecutionModelVertex, spv::ExecutionModelFragment, spv::ExecutionModelGLCompute}),
               "is for a stage that the verifier does not know");
  if (!interfaceOf(inst[1])) {
    interfaceIndices_.set(inst[1], interfaces_.size());
    interfaces_.emplace_back();
  }
  size_t nameEnd = 2;
  while (inst[nameEnd] >> 24 != 0) ++nameEnd;
  std::vector<Id>& interface = interfaces_[*interfaceIndices_.find(inst[1])];
  for (const Id variable : inst.operands.subspan(nameEnd + 1)) interface.push_back(variable);
}

void Module::admitType(const Instruction& inst) const {
  const auto requirePart = [&](Id type) {
    inst.require(indexOf(type) < indexOf(inst.result) && (*this)[type].op != spv::OpTypePointer, "holds a pointer");
  };
  switch (inst.op) {
    case spv::OpTypeInt: return inst.require(isOneOf(inst[0], {16, 32, 64}), "has an unknown width");
    case spv::OpTypeFloat:
      return inst.require(isOneOf(inst[0], {16, 32, 64}) && inst.operands.size() == 1, "has an unknown format");
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
      inst.require(isOneOf(inst[1], {2, 3, 4}), "has an unknown size");
      return requirePart(inst[0]);
    case spv::OpTypeArray:
      inst.require((*this)[inst[1]].op == spv::OpConstant && bitsOf(inst[1]) != 0, "has a length that can change");
      return requirePart(inst[0]);
    case spv::OpTypeRuntimeArray: return requirePart(inst[0]);
    case spv::OpTypeStruct: return void(std::ranges::for_each(inst.operands, requirePart));
    case spv::OpTypePointer:
      inst.require(isKnownStorage(inst[0]), "has an unknown storage class");
      return requirePart(inst[1]);
    default: return;
  }
}

Shape Module::shapeOf(Id value) const {
  const Instruction& type = typeOf(value);
  const bool isVector = type.op == spv::OpTypeVector;
  const Instruction& scalar = isVector ? (*this)[type[0]] : type;
  const auto lanes = uint8_t(isVector ? type[1] : 1);
  if (scalar.op == spv::OpTypeBool) return {1, lanes};
  if (scalar.op != spv::OpTypeInt && scalar.op != spv::OpTypeFloat) return {};
  return {uint8_t(scalar[0]), lanes, scalar.op == spv::OpTypeFloat};
}

uint64_t Module::lengthOf(const Instruction& type) const {
  return type.op == spv::OpTypeArray ? bitsOf(type[1]) : type[1];
}

uint64_t Module::bitsOf(Id constant) const {
  const Instruction& inst = (*this)[constant];
  return inst.operands.size() == 2 ? uint64_t(inst[1]) << 32 | inst[0] : inst[0];
}

bool Module::isBuiltIn(Id variable, spv::BuiltIn which) const {
  const uint32_t* found = decorationOf(variable, spv::DecorationBuiltIn);
  return found && *found == which && (*this)[variable][0] == spv::StorageClassInput;
}

std::span<const uint32_t> Module::groupSizeOf(Id function) const {
  const auto* mode = groupSizes_.find(function);
  return mode ? (*mode)->operands.subspan(2, 3) : std::span<const uint32_t>();
}

const std::vector<Id>* Module::interfaceOf(Id function) const {
  const size_t* index = interfaceIndices_.find(function);
  return index ? &interfaces_[*index] : nullptr;
}

}  // namespace shlc::verify
