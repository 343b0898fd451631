// A global variable in SPIR-V's terms: where it lives, how the pipeline finds it, and what it asks of the device.
#pragma once

#include "ir/module.h"
#include "spirv/output.h"

namespace shlc::spirv {

// The StorageBuffer class came with SPIR-V 1.3. Before, such a buffer was Uniform and its block a BufferBlock.
inline bool isBufferBlock(ir::Storage storage, Target target) {
  return storage == ir::Storage::Buffer && target < Target::Vulkan11;
}

inline spv::StorageClass storageClassOf(ir::Storage storage, Target target) {
  static constexpr spv::StorageClass kClasses[] = {spv::StorageClassPrivate,      spv::StorageClassWorkgroup,
                                                   spv::StorageClassUniform,      spv::StorageClassStorageBuffer,
                                                   spv::StorageClassPushConstant, spv::StorageClassUniformConstant,
                                                   spv::StorageClassInput,        spv::StorageClassOutput};
  return isBufferBlock(storage, target) ? spv::StorageClassUniform : kClasses[size_t(storage)];
}

inline spv::Decoration blockDecorationOf(ir::Storage storage, Target target) {
  return isBufferBlock(storage, target) ? spv::DecorationBufferBlock : spv::DecorationBlock;
}

// The global's type, or its element's if it is an array.
inline ir::TypeId resourceTypeOf(const ir::Types& types, const ir::Global& global) {
  const ir::Type& type = types[global.type];
  return type.kind == ir::TypeKind::Array ? type.element : global.type;
}

// Names and decorates the variable `id`.
void describeGlobal(Output& output, const ir::Types& types, Id id, const ir::Global& global);

void require16BitStorage(Output& output, ir::Storage storage);

// Requires what picking from an array of resources at run time needs.
void requireIndexing(Output& output, const ir::Types& types, const ir::Global& array, bool nonUniform);

}  // namespace shlc::spirv
