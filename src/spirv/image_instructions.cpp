#include "ir/queries.h"
#include "spirv/function_writer.h"
#include "spirv/image_types.h"

namespace shlc::spirv {
namespace {

using ir::SampleExtra;
using ir::Value;

spv::Op sampleOpcode(const ir::Inst& inst) {
  const bool compares = ir::sampleExtrasOf(inst).has(SampleExtra::Compare);
  if (inst.op == ir::Op::Gather) return compares ? spv::OpImageDrefGather : spv::OpImageGather;
  if (ir::takesDerivative(inst)) return compares ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleImplicitLod;
  return compares ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleExplicitLod;
}

}  // namespace

bool FunctionWriter::isNonUniformHandle(Value handle) const {
  return module_[module_.operand(handle, 0)].flags.has(ir::InstFlag::NonUniform);
}

// Its result may be used only in its own block, so there is one for each use.
Id FunctionWriter::sampledImage(Value image, Value sampler) {
  const Id result = output_.newId();
  code_.add(spv::OpSampledImage,
            {declarations_.sampledImageType(module_.typeOf(image)), result, id(image), id(sampler)});
  if (isNonUniformHandle(image) || isNonUniformHandle(sampler)) output_.decorate(result, spv::DecorationNonUniform);
  return result;
}

void FunctionWriter::writeSample(Value value, const ir::Inst& inst, Values operands) {
  const Flags<SampleExtra> extras = ir::sampleExtrasOf(inst);
  const Id combined = sampledImage(operands[0], operands[1]);
  open(sampleOpcode(inst), value);
  code_.push(combined);
  code_.push(id(operands[2]));
  Values rest = operands.subspan(3);
  if (inst.op == ir::Op::Gather || extras.has(SampleExtra::Compare)) {
    code_.push(id(rest[0]));
    rest = rest.subspan(1);
  }

  // The rest are already in the order of their bits in the mask.
  uint32_t mask = spv::ImageOperandsMaskNone;
  if (extras.has(SampleExtra::Bias)) mask |= spv::ImageOperandsBiasMask;
  if (extras.has(SampleExtra::Level)) mask |= spv::ImageOperandsLodMask;
  if (extras.has(SampleExtra::Gradients)) mask |= spv::ImageOperandsGradMask;
  if (extras.has(SampleExtra::Offset)) {
    const bool varies = inst.op == ir::Op::Gather && !ir::isLiteral(module_[rest.back()].op);
    if (varies) output_.require(spv::CapabilityImageGatherExtended);
    mask |= varies ? spv::ImageOperandsOffsetMask : spv::ImageOperandsConstOffsetMask;
  }
  if (extras.has(SampleExtra::MinLevel)) {
    output_.require(spv::CapabilityMinLod);
    mask |= spv::ImageOperandsMinLodMask;
  }
  if (mask != spv::ImageOperandsMaskNone) code_.push(mask);
  close(rest);
}

void FunctionWriter::writeQueryLevel(Value value, Values operands) {
  output_.require(spv::CapabilityImageQuery);
  const Id combined = sampledImage(operands[0], operands[1]);
  open(spv::OpImageQueryLod, value);
  code_.push(combined);
  close(operands.subspan(2));
}

void FunctionWriter::writeReadTexel(Value value, Values operands) {
  const ir::Image& image = imageOf(operands[0]);
  if (image.writable && image.format == ir::ImageFormat::Unknown) {
    output_.require(spv::CapabilityStorageImageReadWithoutFormat);
  }
  open(isSampled(image) ? spv::OpImageFetch : spv::OpImageRead, value);
  code_.push(id(operands[0]));
  if (image.dimension == ir::Dimension::Subpass) {
    if (subpassCoordinates_ == kNoId) {
      subpassCoordinates_ = declarations_.newNullConstant(ir::vectorType(Scalar::Int, 2));
    }
    code_.push(subpassCoordinates_);
  } else {
    code_.push(id(operands[1]));
  }
  if (image.multisampled || image.hasLevels()) {
    code_.push(image.multisampled ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask);
    code_.push(id(operands.back()));
  }
  code_.close();
}

void FunctionWriter::writeWriteTexel(Values operands) {
  if (imageOf(operands[0]).format == ir::ImageFormat::Unknown) {
    output_.require(spv::CapabilityStorageImageWriteWithoutFormat);
  }
  code_.add(spv::OpImageWrite, {id(operands[0]), id(operands[1]), id(operands[2])});
}

void FunctionWriter::writeTexelPointer(Value value, Values operands) {
  constexpr uint32_t kOnlySample = 0;
  code_.add(spv::OpImageTexelPointer,
            {declarations_.pointerType(spv::StorageClassImage, module_.typeOf(value)), declarations_.result(value),
             pointer(operands[0]), id(operands[1]), declarations_.uintConstant(kOnlySample)});
  if (isNonUniformHandle(value)) output_.decorate(id(value), spv::DecorationNonUniform);
}

void FunctionWriter::writeQuery(spv::Op opcode, Value value, Values operands) {
  output_.require(spv::CapabilityImageQuery);
  writePlain(opcode, value, operands);
}

}  // namespace shlc::spirv
