#include "verify/meaning.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace shlc::verify {

Meaning::Meaning(const Module& module, const Flow& flow, Terms& terms)
    : module_(module), flow_(flow), terms_(terms), values_(module.instructions().size()) {
  for (const Instruction& inst : module.globals()) define(inst, nullptr);
}

void Meaning::readFunction(Code function) {
  for (const Instruction& inst : Code(function.data(), flow_.blocks()[0].code.data())) define(inst, nullptr);
  for (const Block& block : flow_.blocks()) {
    if (!block.isReached()) continue;
    for (const Instruction& inst : block.code) define(inst, &block);
  }
}

Term Meaning::edgeCondition(const Block& from, const Block& to) const {
  if (from.condition() == 0) return Term::None;
  const Term condition = (*this)(from.condition());
  return from.exit()[1] == to.label() ? condition : terms_.negation(condition);
}

Term Meaning::entryCondition(const Block& block) const {
  return block.entries == 1 && block.dominator ? edgeCondition(*block.dominator, block) : Term::None;
}

void Meaning::define(const Instruction& inst, const Block* block) {
  if (inst.type == 0) return;
  const Shape shape = module_.shapeOf(inst.result);
  const bool isPhi = inst.op == spv::OpPhi && block;
  std::array<Term, kMostLanes> lanes{};
  for (uint32_t i = 0; i < shape.lanes; ++i) {
    lanes[i] = isPhi ? phiTerm(inst, i, *block) : termFor(inst, i, shape);
    if (lanes[i] == Term::None) {
      lanes[i] = terms_.fresh(isPhi && block->latch ? Op::Phi : Op::Unknown, shape.width, inst.word);
    }
  }
  if (shape.lanes == 1) lanes.fill(lanes[0]);
  values_[module_.indexOf(inst.result)] = lanes;
}

Term Meaning::termFor(const Instruction& inst, uint32_t lane, Shape shape) {
  const auto operand = [&](size_t i) { return (*this)(inst[i], lane); };
  const auto isVector = [&](Id value) { return module_.shapeOf(value).lanes > 1; };
  // A narrower result could be cut to zero.
  const auto query = [&](Op op, Term subject, Term level = Term::None, uint32_t axis = 0) {
    return shape.width == 32 ? terms_.make({op, 32, subject, level, Term::None, axis}) : Term::None;
  };
  switch (inst.op) {
    case spv::OpConstant: return terms_.constant(shape.width, module_.bitsOf(inst.result));
    case spv::OpConstantTrue: return terms_.constant(1, 1);
    case spv::OpConstantFalse:
    case spv::OpConstantNull: return terms_.constant(shape.width, 0);

    case spv::OpConstantComposite:
    case spv::OpCompositeConstruct: return shape.lanes > 1 ? concatenatedLane(inst.operands, lane) : Term::None;
    case spv::OpVectorShuffle: return concatenatedLane({{inst[0], inst[1]}}, inst[2 + lane]);
    case spv::OpCompositeInsert: return shape.lanes == 1 ? Term::None : operand(inst[2] == lane ? 0 : 1);
    case spv::OpCompositeExtract: return isVector(inst[0]) ? (*this)(inst[0], inst[1]) : Term::None;
    case spv::OpCopyObject: return operand(0);
    case spv::OpSelect: return terms_.select(operand(0), operand(1), operand(2));
    case spv::OpBitcast: {
      // Bits that pass through a float may be flushed to zero.
      const Shape from = module_.shapeOf(inst[0]);
      return from.width == shape.width && !from.floating && !shape.floating ? operand(0) : Term::None;
    }
    case spv::OpFConvert:
      return module_.shapeOf(inst[0]).width < shape.width ? terms_.make({Op::FloatWiden, shape.width, operand(0)})
                                                          : Term::None;
    case spv::OpExtInst: return glslTerm(inst, lane, shape.width);

    case spv::OpVariable: return terms_.make({.op = Op::Variable, .number = inst.result});
    case spv::OpAccessChain: {
      Term pointer = operand(0);
      for (const Id index : inst.operands.subspan(1)) {
        pointer = terms_.make({Op::Element, 64, pointer, (*this)(index), terms_.variableOf(pointer)});
      }
      return pointer;
    }
    case spv::OpLoad: return loadTerm(inst, lane, shape);
    case spv::OpArrayLength: return query(Op::Length, operand(0));
    case spv::OpImageQuerySize: return query(Op::Size, operand(0), terms_.constant(32, 0), lane);
    case spv::OpImageQuerySizeLod: return query(Op::Size, operand(0), operand(1), lane);
    case spv::OpImageQueryLevels: return query(Op::Levels, operand(0));
    case spv::OpImageQuerySamples: return query(Op::Samples, operand(0));
    default: return shape.floating ? Term::None : integerTerm(inst, lane, shape.width);
  }
}

Term Meaning::integerTerm(const Instruction& inst, uint32_t lane, uint8_t width) {
  const auto operand = [&](size_t i) { return (*this)(inst[i], lane); };
  const auto binary = [&](Op op) { return terms_.binary(op, operand(0), operand(1)); };
  const auto shift = [&](Op op) { return terms_.binary(op, operand(0), terms_.power(width, operand(1))); };
  const auto less = [&](size_t a, size_t b) { return terms_.binary(Op::Less, operand(a), operand(b)); };
  const auto signedLess = [&](size_t a, size_t b) {
    return terms_.binary(Op::Less, terms_.flipSign(operand(a)), terms_.flipSign(operand(b)));
  };
  switch (inst.op) {
    case spv::OpIAdd: return binary(Op::Add);
    case spv::OpISub: return binary(Op::Subtract);
    case spv::OpIMul: return binary(Op::Multiply);
    case spv::OpUDiv: return binary(Op::Divide);
    case spv::OpSDiv: return binary(Op::SignedDivide);
    case spv::OpUMod: return binary(Op::Remainder);
    case spv::OpLogicalAnd:
    case spv::OpBitwiseAnd: return binary(Op::And);
    case spv::OpBitwiseOr: return binary(Op::Or);
    case spv::OpBitwiseXor: return binary(Op::Xor);
    case spv::OpShiftLeftLogical: return shift(Op::Multiply);
    case spv::OpShiftRightLogical: return shift(Op::Divide);
    case spv::OpShiftRightArithmetic: return shift(Op::SignedShift);
    case spv::OpUConvert: return terms_.make({Op::Resize, width, operand(0)});
    case spv::OpSConvert: return terms_.make({Op::SignedResize, width, operand(0)});

    case spv::OpIEqual: return binary(Op::Equal);
    case spv::OpINotEqual: return terms_.negation(binary(Op::Equal));
    case spv::OpULessThan: return less(0, 1);
    case spv::OpUGreaterThan: return less(1, 0);
    case spv::OpULessThanEqual: return terms_.negation(less(1, 0));
    case spv::OpUGreaterThanEqual: return terms_.negation(less(0, 1));
    case spv::OpSLessThan: return signedLess(0, 1);
    case spv::OpSGreaterThan: return signedLess(1, 0);
    case spv::OpSLessThanEqual: return terms_.negation(signedLess(1, 0));
    case spv::OpSGreaterThanEqual: return terms_.negation(signedLess(0, 1));
    case spv::OpLogicalNot: return terms_.negation(operand(0));
    case spv::OpLogicalOr: return terms_.either(operand(0), operand(1));
    case spv::OpAll:
    case spv::OpAny: {
      Term result = operand(0);
      for (uint32_t i = 1; i < module_.shapeOf(inst[0]).lanes; ++i) {
        const Term next = (*this)(inst[0], i);
        result = inst.op == spv::OpAll ? terms_.binary(Op::And, result, next) : terms_.either(result, next);
      }
      return result;
    }
    default: return Term::None;
  }
}

Term Meaning::glslTerm(const Instruction& inst, uint32_t lane, uint8_t width) {
  const uint32_t op = inst[1];
  const bool isSigned = op == GLSLstd450SMin || op == GLSLstd450SMax || op == GLSLstd450SClamp;
  const auto ordered = [&](Term term) { return isSigned ? terms_.flipSign(term) : term; };
  const auto operand = [&](size_t i) { return ordered((*this)(inst[2 + i], lane)); };
  switch (op) {
    case GLSLstd450UMin:
    case GLSLstd450SMin: return ordered(terms_.binary(Op::Min, operand(0), operand(1)));
    case GLSLstd450UMax:
    case GLSLstd450SMax: return ordered(terms_.binary(Op::Max, operand(0), operand(1)));
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
      return ordered(terms_.binary(Op::Min, terms_.binary(Op::Max, operand(0), operand(1)), operand(2)));
    case GLSLstd450NClamp: return terms_.make({Op::FloatClamp, width, operand(0), operand(1), operand(2)});
    default: return Term::None;
  }
}

// Two loads may differ, unless they read a descriptor or one of a few built-ins.
Term Meaning::loadTerm(const Instruction& inst, uint32_t lane, Shape shape) {
  const Term pointer = (*this)(inst[0]);
  const uint32_t storage = module_.typeOf(inst[0])[0];
  if (storage == spv::StorageClassUniformConstant) return terms_.make({Op::Handle, 64, pointer});
  if (storage != spv::StorageClassInput || shape.width != 32 || shape.floating) return Term::None;

  const auto variable = Id(terms_[pointer].number);
  if (terms_[pointer].op != Op::Variable) return Term::None;
  if (module_.isBuiltIn(variable, spv::BuiltInLocalInvocationId)) {
    return terms_.make({.op = Op::LocalId, .width = 32, .number = lane});
  }
  if (shape.lanes > 1) return Term::None;
  if (module_.isBuiltIn(variable, spv::BuiltInLocalInvocationIndex)) return terms_.make({Op::LocalIndex, 32});
  if (module_.isBuiltIn(variable, spv::BuiltInSubgroupSize)) return terms_.make({Op::SubgroupSize, 32});
  return Term::None;
}

// Where the two arms of a branch meet, a Phi is a Select: each arm's terms count only if that arm was taken.
Term Meaning::phiTerm(const Instruction& phi, uint32_t lane, const Block& block) {
  if (block.latch || !block.dominator) return Term::None;
  const Block& fork = *block.dominator;
  size_t count = 0;
  Term common = Term::None;
  std::array<Term, 2> arms{};
  for (size_t i = 0; i < phi.operands.size(); i += 2) {
    const Block& from = flow_[phi[i + 1]];
    if (!from.isReached()) continue;
    const Term incoming = (*this)(phi[i], lane);
    common = count++ == 0 || incoming == common ? incoming : Term::None;
    for (size_t side = 0; side < 2 && fork.condition() != 0; ++side) {
      const Block& arm = flow_[fork.exit()[1 + side]];
      if (&from == &fork ? &arm == &block : arm.entries == 1 && &arm > &fork && Flow::dominates(arm, from)) {
        arms[side] = incoming;
      }
    }
  }
  if (count == 2 && arms[0] != Term::None && arms[1] != Term::None) {
    return terms_.select((*this)(fork.condition()), arms[0], arms[1]);
  }
  return common;
}

Term Meaning::concatenatedLane(std::span<const Id> parts, uint32_t lane) const {
  for (const Id part : parts) {
    const uint32_t count = module_.shapeOf(part).lanes;
    if (lane < count) return (*this)(part, lane);
    lane -= count;
  }
  return Term::None;
}

}  // namespace shlc::verify
