// Writes the code of functions. Instructions on images are in image_instructions.cpp.
#pragma once

#include <span>
#include <vector>

#include "ir/module.h"
#include "spirv/debug_info.h"
#include "spirv/declarations.h"
#include "spirv/entry_points.h"
#include "spirv/output.h"

namespace shlc::spirv {

class FunctionWriter {
 public:
  struct Memory {
    Words locals;                                        // SPIR-V wants them first in the function.
    std::vector<std::pair<ir::Value, uint32_t>> merges;  // Of the constructs that are open, with their depths.
  };

  FunctionWriter(const ir::Module& module, Output& output, Declarations& declarations, EntryPoints& entryPoints,
                 DebugInfo* debugInfo, Memory& memory)
      : module_(module),
        output_(output),
        code_(output[Section::Code]),
        declarations_(declarations),
        entryPoints_(entryPoints),
        debugInfo_(debugInfo),
        memory_(memory),
        limits_(output.limits()) {}

  void write(ir::FunctionId function);

 private:
  using Values = std::span<const ir::Value>;

  Id id(ir::Value value) { return declarations_.operand(value); }
  Id pointer(ir::Value address);
  void enforce(const Limit& limit, size_t count, ir::Value at);

  // Starts an instruction with the type and id of `value`.
  void open(spv::Op opcode, ir::Value value) {
    code_.open(opcode, {declarations_.type(module_.typeOf(value)), declarations_.result(value)});
  }
  // Ends an instruction with these operands.
  void close(Values operands) {
    for (const ir::Value operand : operands) code_.push(id(operand));
    code_.close();
  }
  // Writes an instruction whose result has no value in the IR.
  Id temporary(spv::Op opcode, ir::TypeId type, Id operand);

  void writeDebugInfo(ir::Value value);
  void writeInstruction(ir::Value value, const ir::Inst& inst, Values operands);
  void writePlain(spv::Op opcode, ir::Value value, Values operands);
  void writeUnary(spv::Op opcode, ir::Value value, Id operand);
  void writePrimitive(ir::Value value, const ir::Inst& inst, Values operands);
  void writeDerivative(spv::Op opcode, ir::Value value, ir::Value operand);
  void writeShuffle(ir::Value value, const ir::Inst& inst, Values operands);
  void writeConversion(ir::Value value, ir::Value operand);

  void writeLocal(ir::Value value);
  void writeAddress(ir::Value value, const ir::Inst& inst, Values operands);
  void writeLoad(ir::Value value, const ir::Inst& inst, ir::Value address);
  void writeInterpolation(ir::Value value, Values operands);
  void writeAtomic(ir::Value value, ir::AtomicOp operation, Values operands);
  void writeBarrier(Flags<ir::BarrierFlag> flags);

  void writeLabel(ir::Value value);
  void writeMerge(ir::Value construct);
  void writeSwitch(ir::Value value, Values operands);

  const ir::Image& imageOf(ir::Value image) const { return module_.types[module_.typeOf(image)].image; }
  // Whether a Load or Texel is from a resource that differs between invocations.
  bool isNonUniformHandle(ir::Value handle) const;
  Id sampledImage(ir::Value image, ir::Value sampler);
  void writeSample(ir::Value value, const ir::Inst& inst, Values operands);
  void writeQueryLevel(ir::Value value, Values operands);
  void writeReadTexel(ir::Value value, Values operands);
  void writeWriteTexel(Values operands);
  void writeTexelPointer(ir::Value value, Values operands);
  void writeQuery(spv::Op opcode, ir::Value value, Values operands);

  const ir::Module& module_;
  Output& output_;
  Words& code_;
  Declarations& declarations_;
  EntryPoints& entryPoints_;
  DebugInfo* debugInfo_;  // Null without -g.
  Memory& memory_;
  const Limits& limits_;
  size_t blockCount_ = 0;
  size_t localCount_ = 0;
  Id subpassCoordinates_ = kNoId;
};

}  // namespace shlc::spirv
