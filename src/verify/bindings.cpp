// A shader that took one kind of descriptor for another would read addresses and sizes from the wrong bytes.
#include "verify/context.h"

namespace shlc::verify {
namespace {

enum Descriptor : uint32_t {
  Sampled,
  StorageImage,
  UniformTexels,
  StorageTexels,
  Attachment,
  UniformBuffer,
  StorageBuffer
};

// A combined descriptor serves a texture, a sampler or both, so all three count as Sampled.
Descriptor descriptorOf(const Module& module, const Instruction& variable) {
  const Instruction* type = &module.pointeeOf(variable.result);
  if (type->op == spv::OpTypeArray || type->op == spv::OpTypeRuntimeArray) type = &module[(*type)[0]];
  if (type->op == spv::OpTypeSampledImage) type = &module[(*type)[0]];
  if (type->op == spv::OpTypeSampler) return Sampled;
  if (type->op != spv::OpTypeImage) {
    const bool isStorage =
        variable[0] == spv::StorageClassStorageBuffer || module.decorationOf(type->result, spv::DecorationBufferBlock);
    return isStorage ? StorageBuffer : UniformBuffer;
  }
  const uint32_t dimension = (*type)[1];
  const bool isSampled = (*type)[5] == 1;
  if (dimension == spv::DimSubpassData) return Attachment;
  if (dimension == spv::DimBuffer) return isSampled ? UniformTexels : StorageTexels;
  return isSampled ? Sampled : StorageImage;
}

}  // namespace

bool usesResource(const Module& module, const Instruction& inst) {
  const bool takesPointer = inst.op == spv::OpAccessChain || inst.op == spv::OpLoad || inst.op == spv::OpStore ||
                            inst.op == spv::OpArrayLength || inst.op == spv::OpImageTexelPointer;
  return takesPointer && module.decorationOf(inst[0], spv::DecorationBinding);
}

void claimBinding(const Module& module, const Instruction& variable, FlatMap<uint32_t>& claimed) {
  const uint32_t* set = module.decorationOf(variable.result, spv::DecorationDescriptorSet);
  const uint32_t* binding = module.decorationOf(variable.result, spv::DecorationBinding);
  variable.require(set && binding, "has no descriptor set");
  const Descriptor needed = descriptorOf(module, variable);
  const uint32_t* earlier = claimed.find(pairKey(*set, *binding));
  variable.require(!earlier || *earlier == needed, "shares its binding with another kind of resource");
  claimed.set(pairKey(*set, *binding), needed);
}

}  // namespace shlc::verify
