// What each instruction needs in order to be safe.
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <cmath>
#include <optional>

#include "verify/context.h"

namespace shlc::verify {
namespace {

double floatValue(uint64_t bits, uint8_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(uint32_t(bits));
  const auto exponent = int(bits >> 10 & 31);
  const auto fraction = double(bits & 1023);
  const double special = fraction == 0 ? INFINITY : NAN;
  const double size =
      exponent == 31 ? special : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

// Either end is NaN if the value may be.
struct FloatBounds {
  double low = NAN;
  double high = NAN;
};

FloatBounds floatBounds(const Terms& terms, Term term, int depth = 4) {
  const Node node = terms[term];
  if (node.op == Op::Constant) return {floatValue(node.number, node.width), floatValue(node.number, node.width)};
  if (depth == 0) return {};
  if (node.op == Op::FloatWiden) return floatBounds(terms, node.a, depth - 1);
  if (node.op != Op::FloatClamp && node.op != Op::Select) return {};
  const FloatBounds b = floatBounds(terms, node.b, depth - 1);
  const FloatBounds c = floatBounds(terms, node.c, depth - 1);
  if (std::isnan(b.low) || std::isnan(c.low)) return {};
  return {std::min(b.low, c.low), std::max(b.high, c.high)};
}

class Hazards {
 public:
  Hazards(Context& context, const Instruction& inst)
      : context_(context), module_(context.module), terms_(context.terms), facts_(context.facts), inst_(inst) {}

  void check() {
    if (inst_.isAtomic()) {
      inst_.require(!context_.leftToDevice.find(inst_[0]), "may be out of bounds, and an atomic must not be");
      return checkRead();
    }
    switch (inst_.op) {
      case spv::OpAccessChain: return checkAccessChain();
      case spv::OpLoad: return checkRead();
      case spv::OpStore: return facts_.narrow(terms_.written(operand(0)), {1, 1});
      case spv::OpUnreachable: inst_.refuse("may be reached");
      case spv::OpVectorExtractDynamic: return checkIndex(operand(1), module_.shapeOf(inst_[0]).lanes);
      case spv::OpVectorInsertDynamic: return checkIndex(operand(2), module_.shapeOf(inst_[0]).lanes);

      case spv::OpImageFetch:
      case spv::OpImageRead: return checkTexelAccess(2);
      case spv::OpImageWrite: return checkTexelAccess(3);
      case spv::OpImageTexelPointer: return checkTexel(terms_.make({Op::Handle, 64, operand(0)}), zero(), operand(2));
      case spv::OpImageQuerySizeLod: return checkLevel(operand(0), operand(1));
      case spv::OpImageGather: return checkIndex(operand(2), 4);

      case spv::OpGroupNonUniformShuffle: return checkLane(operand(2));
      case spv::OpGroupNonUniformQuadBroadcast: return checkIndex(operand(2), 4);
      case spv::OpGroupNonUniformQuadSwap: return checkIndex(operand(2), 3);
      default: break;
    }
    if (inst_.type == 0) return;
    const Shape shape = module_.shapeOf(inst_.result);
    for (uint32_t lane = 0; lane < shape.lanes; ++lane) checkArithmetic(lane, shape.width);
  }

 private:
  Term operand(size_t index, uint32_t lane = 0) const { return context_.termOf(inst_[index], lane); }
  Term zero() { return terms_.constant(32, 0); }

  bool isBelow(Term value, Term bound) {
    return terms_[value].width == terms_[bound].width &&
           facts_.provesOf(value, [&](Term each) { return terms_.binary(Op::Less, each, bound); });
  }
  // An index is signed, so however long the array, it must have a clear sign bit.
  bool isBelow(Term value, uint64_t bound) {
    const uint8_t width = terms_[value].width;
    if (const auto bits = terms_.bitsOf(value); bits && *bits < std::min(bound, signBit(width))) return true;
    return isBelow(value, terms_.constant(width, std::min(bound, signBit(width))));
  }
  void checkIndex(Term index, uint64_t length) {
    inst_.require(isBelow(index, length), "may have an index out of range");
  }

  void checkAccessChain() {
    const Instruction* type = &module_.pointeeOf(inst_[0]);
    Term pointer = operand(0);
    bool leftToDevice = context_.leftToDevice.find(inst_[0]) != nullptr;
    for (size_t i = 1; i < inst_.operands.size(); ++i) {
      const Term index = operand(i);
      if (type->op == spv::OpTypeRuntimeArray) {
        // An array of descriptors has no block around it, no length to ask for, and no robustness.
        inst_.require(terms_[pointer].op == Op::Element, "indexes an array of resources that has no size");
        if (!isBelow(index, terms_.make({Op::Length, 32, terms_[pointer].a}))) {
          inst_.require(context_.options.robustResources, "may have an index past the end of its buffer");
          leftToDevice = true;
        }
      } else if (type->op != spv::OpTypeStruct) {
        checkIndex(index, module_.lengthOf(*type));
      }
      type = &module_[(*type)[type->op == spv::OpTypeStruct ? module_.bitsOf(inst_[i]) : 0]];
      pointer = terms_.make({Op::Element, 64, pointer, index, terms_.variableOf(pointer)});
    }
    if (leftToDevice) context_.leftToDevice.set(inst_.result, true);
  }

  // Reads of group memory are checked for each entry point, once all functions are known.
  void checkRead() {
    const uint32_t storage = module_.typeOf(inst_[0])[0];
    if (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate &&
        storage != spv::StorageClassOutput) {
      return;
    }
    const Instruction& variable = context_.variableOf(inst_[0]);
    inst_.require(variable.operands.size() > 1 || facts_.proves(terms_.written(context_.termOf(variable.result))),
                  "may read a variable that has no value");
  }

  // `mask` is where the image operands start.
  void checkTexelAccess(size_t mask) {
    const uint32_t extra = inst_.operands.size() > mask ? inst_[mask] : 0;
    inst_.require(extra == 0 || extra == spv::ImageOperandsLodMask || extra == spv::ImageOperandsSampleMask,
                  "has an image operand that the verifier does not know");
    if (context_.options.robustResources) return;
    checkTexel(operand(0), extra == spv::ImageOperandsLodMask ? operand(mask + 1) : zero(),
               extra == spv::ImageOperandsSampleMask ? operand(mask + 1) : zero());
  }

  void checkTexel(Term image, Term level, Term sample) {
    checkLevel(image, level);
    inst_.require(isBelow(sample, terms_.make({Op::Samples, 32, image})), "may have a sample out of range");
    for (uint32_t axis = 0; axis < module_.shapeOf(inst_[1]).lanes; ++axis) {
      inst_.require(isBelow(operand(1, axis), terms_.make({Op::Size, 32, image, level, Term::None, axis})),
                    "may have a coordinate out of range");
    }
  }

  void checkLevel(Term image, Term level) {
    inst_.require(isBelow(level, terms_.make({Op::Levels, 32, image})), "may have a level out of range");
  }

  void checkLane(Term lane) {
    const Term size = terms_.make({Op::SubgroupSize, 32});
    const Term last = terms_.withConstant(Op::Subtract, size, 1);
    const Node node = terms_[lane];
    const bool isLimited = (node.op == Op::And || node.op == Op::Min) && (node.a == last || node.b == last);
    inst_.require(isLimited || isBelow(lane, size), "may name a lane outside the subgroup");
  }

  void checkArithmetic(uint32_t lane, uint8_t width) {
    const auto equals = [&](Term term, uint64_t bits) { return terms_.withConstant(Op::Equal, term, bits); };
    const auto isNotZero = [&](Term divisor) { return terms_.negation(equals(divisor, 0)); };
    const auto cannotOverflow = [&](Term divisor) {
      return terms_.negation(
          terms_.binary(Op::And, equals(operand(0, lane), signBit(width)), equals(divisor, allBits(width))));
    };
    switch (inst_.op) {
      case spv::OpSDiv:
        inst_.require(facts_.provesOf(operand(1, lane), cannotOverflow), "may overflow");
        [[fallthrough]];
      case spv::OpUDiv:
      case spv::OpUMod: return inst_.require(facts_.provesOf(operand(1, lane), isNotZero), "may divide by zero");
      case spv::OpShiftLeftLogical:
      case spv::OpShiftRightLogical:
      case spv::OpShiftRightArithmetic: return inst_.require(isBelow(operand(1, lane), width), "may shift too far");
      case spv::OpConvertFToS: return checkConversion(lane, -std::ldexp(1, width - 1), std::ldexp(1, width - 1));
      case spv::OpConvertFToU: return checkConversion(lane, 0, std::ldexp(1, width));
      case spv::OpVectorShuffle: return inst_.require(inst_[2 + lane] != UINT32_MAX, "makes an undefined value");
      case spv::OpExtInst: return inst_.require(hasOrderedBounds(lane), "may have its bounds out of order");
      default: return;
    }
  }

  void checkConversion(uint32_t lane, double lowest, double pastHighest) {
    const FloatBounds bounds = floatBounds(terms_, operand(0, lane));
    inst_.require(bounds.low >= lowest && bounds.high < pastHighest, "may convert NaN or a value out of range");
  }

  bool hasOrderedBounds(uint32_t lane) {
    const auto argument = [&](size_t i) { return operand(2 + i, lane); };
    const auto bounds = [&](size_t i) { return floatBounds(terms_, argument(i)); };
    const auto inOrder = [&](Term low, Term high) {
      return facts_.proves(terms_.negation(terms_.binary(Op::Less, high, low)));
    };
    switch (inst_[1]) {
      case GLSLstd450UClamp: return inOrder(argument(1), argument(2));
      case GLSLstd450SClamp: return inOrder(terms_.flipSign(argument(1)), terms_.flipSign(argument(2)));
      case GLSLstd450FClamp:
      case GLSLstd450NClamp: return bounds(1).high <= bounds(2).low;
      case GLSLstd450SmoothStep: return bounds(0).high < bounds(1).low;
      default: return true;
    }
  }

  Context& context_;
  const Module& module_;
  Terms& terms_;
  Facts& facts_;
  const Instruction& inst_;
};

}  // namespace

void checkHazards(Context& context, const Instruction& inst) { Hazards(context, inst).check(); }

}  // namespace shlc::verify
