// Gives types and values their ids. A type, constant or global variable is written when its id is first asked for.
#pragma once

#include <array>
#include <span>

#include "ir/module.h"
#include "spirv/output.h"
#include "support/hash.h"

namespace shlc::spirv {

// Appends a number, held as sema/scalar.h says, as the one or two words of a literal.
void pushLiteral(Words& words, Scalar scalar, uint64_t value);

class Declarations {
  struct TypeIds {
    Id type = kNoId;
    Id withSampler = kNoId;  // Of an image.
    std::array<Id, spv::StorageClassStorageBuffer + 1> pointers = {};
    bool has16Bits = false;
  };

 public:
  struct Memory {
    Arena<ir::TypeId, TypeIds> types;
    Arena<ir::Value, Id> values;
    Arena<ir::GlobalId, Id> variables;
    Arena<ir::FunctionId, Id> functions;
    FlatMap<Id> integers;               // The 32-bit constants, since the back end makes some of its own.
    HashIndex<uint32_t> functionTypes;  // Where each starts in its section.
  };

  Declarations(const ir::Module& module, Output& output, Memory& memory);

  Id type(ir::TypeId type) {
    const Id known = memory_.types[type].type;
    return known != kNoId ? known : declareType(type);
  }
  Id pointerType(spv::StorageClass storage, ir::TypeId pointee);
  Id sampledImageType(ir::TypeId image);
  Id functionType(ir::TypeId result, std::span<const ir::Value> parameters);

  // The id of any value, written yet or not.
  Id operand(ir::Value value) {
    const Id known = memory_.values[value];
    return known != kNoId ? known : declareValue(value);
  }
  // The same, but faster for an instruction in a function.
  Id result(ir::Value value) { return reserve(memory_.values[value]); }
  // Makes `value` another name for `id`, unless it is too late for that.
  bool alias(ir::Value value, Id id);

  Id function(ir::FunctionId function) { return reserve(memory_.functions[function]); }
  Id variable(ir::GlobalId global);
  Id uintConstant(uint32_t value) { return scalarConstant(Scalar::Uint, value); }
  Id newNullConstant(ir::TypeId type);

 private:
  Id reserve(Id& id) { return id != kNoId ? id : id = output_.newId(); }
  Id addType(spv::Op opcode, Operands operands);

  Id declareType(ir::TypeId type);
  Id declareScalarType(Scalar scalar);
  Id declareArrayType(const ir::Type& array);
  Id declareStructType(ir::TypeId structure);
  Id declareImageType(const ir::Type& info);

  Id declareValue(ir::Value value);
  Id scalarConstant(Scalar scalar, uint64_t value);
  Id declareScalar(Scalar scalar, uint64_t value, bool specializable);
  Id declareComposite(ir::Value value);
  Id declareSpecConstant(ir::Value value);

  const ir::Module& module_;
  Output& output_;
  Words& words_;
  Memory& memory_;
  size_t variableCount_ = 0;
};

}  // namespace shlc::spirv
