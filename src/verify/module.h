// A module's instructions, decoded. Decoding refuses all that is unsafe whatever its operands hold.
#pragma once

#include <cstdint>
#include <span>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "support/hash.h"

namespace shlc::verify {

using Id = uint32_t;

struct Instruction {
  spv::Op op = spv::OpNop;
  Id type = 0;
  Id result = 0;
  uint32_t word = 0;                   // Where it starts.
  std::span<const uint32_t> operands;  // The words after the type and the result.

  uint32_t operator[](size_t index) const;
  // Ends verification: this throws a Refusal.
  [[noreturn]] void refuse(std::string_view reason) const;
  void require(bool proved, std::string_view otherwise) const {
    if (!proved) refuse(otherwise);
  }
  bool isAtomic() const { return op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor; }
};

// The instructions from an OpFunction to its OpFunctionEnd, or from an OpLabel to the end of its block.
using Code = std::span<const Instruction>;

// How a value splits into scalars. What is neither a scalar nor a vector counts as one lane of 64 bits.
struct Shape {
  uint8_t width = 64;  // One for a bool.
  uint8_t lanes = 1;
  bool floating = false;
};

class Module {
 public:
  explicit Module(std::span<const uint32_t> words);

  Code instructions() const { return instructions_; }
  Code globals() const { return instructions().first(globalCount_); }
  const std::vector<Code>& functions() const { return functions_; }

  // The instruction that defines an id. If there is none, an OpNop with no operands.
  const Instruction& operator[](Id id) const { return instructions_[indexOf(id)]; }
  uint32_t indexOf(Id id) const { return id < definitions_.size() ? definitions_[id] : 0; }
  const Instruction& typeOf(Id value) const { return (*this)[(*this)[value].type]; }
  const Instruction& pointeeOf(Id pointer) const { return (*this)[typeOf(pointer)[1]]; }
  Shape shapeOf(Id value) const;
  // Of a vector, a matrix or an array of fixed size.
  uint64_t lengthOf(const Instruction& type) const;
  // Of an OpConstant.
  uint64_t bitsOf(Id constant) const;

  // The operand of a variable's BuiltIn, DescriptorSet or Binding, or zero for a type's BufferBlock. Else null.
  const uint32_t* decorationOf(Id id, spv::Decoration which) const { return decorations_.find(pairKey(id, which)); }
  bool isBuiltIn(Id variable, spv::BuiltIn which) const;
  // The three sizes, or none if the function is not a compute shader's entry point.
  std::span<const uint32_t> groupSizeOf(Id function) const;
  // The variables that the OpEntryPoints for a function list, or null if there are none of those.
  const std::vector<Id>* interfaceOf(Id function) const;

 private:
  void decode(std::span<const uint32_t> words);
  void admit(const Instruction& inst);
  void admitEntryPoint(const Instruction& inst);
  void admitType(const Instruction& inst) const;

  std::vector<Instruction> instructions_;
  std::vector<uint32_t> definitions_;  // By id: an index into instructions_.
  size_t globalCount_ = 0;
  std::vector<Code> functions_;
  FlatMap<uint32_t> decorations_;
  FlatMap<const Instruction*> groupSizes_;
  FlatMap<size_t> interfaceIndices_;
  std::vector<std::vector<Id>> interfaces_;
};

}  // namespace shlc::verify
