#define SPV_ENABLE_UTILITY_CODE
#include "mutants.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <tuple>
#include <vector>

namespace shlc::test {
namespace {

using Id = uint32_t;
constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;
constexpr int kMostOfKind = 6;  // For each module: some repeat one check hundreds of times.

struct Inst {
  spv::Op op = spv::OpNop;
  Id type = 0;
  Id result = 0;
  std::vector<uint32_t> operands = {};
  Id function = 0;

  bool isGlsl(GLSLstd450 which) const { return op == spv::OpExtInst && operands[1] == which; }
  bool isComparison() const { return op >= spv::OpIEqual && op <= spv::OpSLessThanEqual; }
  bool isQuery() const {
    return op == spv::OpArrayLength || (op >= spv::OpImageQuerySizeLod && op <= spv::OpImageQuerySamples);
  }
  Inst with(size_t index, uint32_t operand) const {
    Inst changed = *this;
    changed.operands[index] = operand;
    return changed;
  }
  Inst copying(Id value) const { return {spv::OpCopyObject, type, result, {value}}; }
};

class Mutator {
 public:
  Mutator(std::span<const uint32_t> words, const std::function<void(const Mutant&)>& visit)
      : header_(words.first(kHeaderWords)), visit_(visit), definitions_(words[kBoundWord]) {
    Id function = 0;
    for (size_t at = kHeaderWords; at < words.size();) {
      Inst inst{spv::Op(words[at] & spv::OpCodeMask)};
      const size_t end = at + (words[at] >> spv::WordCountShift);
      bool hasResult = false;
      bool hasType = false;
      spv::HasResultAndType(inst.op, &hasResult, &hasType);
      if (hasType) inst.type = words[++at];
      if (hasResult) inst.result = words[++at];
      while (++at < end) inst.operands.push_back(words[at]);
      if (inst.op == spv::OpFunction) function = inst.result;
      inst.function = function;
      definitions_[inst.result] = code_.size();
      code_.push_back(inst);
    }
  }

  void run() {
    for (const Inst& inst : code_) {
      switch (inst.op) {
        case spv::OpAccessChain: breakIndices(inst); break;
        case spv::OpVectorExtractDynamic:
        case spv::OpVectorInsertDynamic: breakClamp(inst.operands.back(), def(def(inst.operands[0]).type)); break;
        case spv::OpULessThan: breakLengthTest(inst); break;
        case spv::OpUDiv:
        case spv::OpUMod:
        case spv::OpSDiv: breakDivisor(def(inst.operands[1])); break;
        case spv::OpShiftLeftLogical:
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic: breakShiftMask(def(inst.operands[1])); break;
        case spv::OpGroupNonUniformShuffle: breakLaneClamp(def(inst.operands[2])); break;
        case spv::OpConvertFToS:
        case spv::OpConvertFToU: breakSaturation(def(inst.operands[0])); break;
        case spv::OpVariable: breakInitialization(inst); break;
        case spv::OpPhi: breakLoopCounter(inst); break;
        default: break;
      }
    }
  }

 private:
  const Inst& def(Id id) const { return code_[definitions_.at(id)]; }
  std::optional<uint32_t> constantOf(Id id) const {
    const Inst& inst = def(id);
    return inst.op == spv::OpConstant && inst.operands.size() == 1 ? std::optional(inst.operands[0]) : std::nullopt;
  }
  template <class Matches>
  std::vector<const Inst*> find(const Matches& matches) const {
    std::vector<const Inst*> found;
    for (const Inst& inst : code_) {
      if (matches(inst)) found.push_back(&inst);
    }
    return found;
  }

  // The instruction that a value's bits come from, moved or offset but not limited.
  const Inst& sourceOf(Id id) const {
    const Inst& inst = def(id);
    const bool passesOn = inst.op == spv::OpBitcast || inst.op == spv::OpCompositeExtract ||
                          inst.op == spv::OpVectorShuffle || inst.op == spv::OpCompositeConstruct ||
                          inst.op == spv::OpIAdd || inst.op == spv::OpISub;
    if (inst.op == spv::OpSelect && def(inst.operands[0]).op == spv::OpULessThan &&
        def(def(inst.operands[0]).operands[1]).isQuery()) {
      return def(inst.operands[1]).op == spv::OpLoad ? def(inst.operands[1]) : inst;  // A checked load from a buffer.
    }
    return passesOn ? sourceOf(inst.operands[0]) : inst;
  }

  // Whether the value can be anything, and no comparison but those that `excuses` allows could rule some out.
  template <class Excuses>
  bool isWild(Id id, const Excuses& excuses) const {
    const Inst& source = sourceOf(id);
    const bool isLoad =
        source.op == spv::OpLoad && def(def(source.operands[0]).type).operands[0] != spv::StorageClassInput;
    if (!isLoad && source.op != spv::OpFunctionParameter && source.op != spv::OpFunctionCall) return false;
    return find([&](const Inst& inst) {
             return inst.isComparison() && !excuses(inst) &&
                    (&sourceOf(inst.operands[0]) == &source || &sourceOf(inst.operands[1]) == &source);
           })
        .empty();
  }
  bool isWild(Id id) const {
    return isWild(id, [](const Inst&) { return false; });
  }

  void breakIndices(const Inst& chain) {
    const Inst* type = &def(def(def(chain.operands[0]).type).operands[1]);
    for (const Id index : std::span(chain.operands).subspan(1)) {
      if (type->op != spv::OpTypeStruct && type->op != spv::OpTypeRuntimeArray) breakClamp(index, *type);
      type = &def(type->operands[type->op == spv::OpTypeStruct ? constantOf(index).value_or(0) : 0]);
    }
  }

  void breakClamp(Id index, const Inst& indexed) {
    const uint32_t length =
        indexed.op == spv::OpTypeArray ? constantOf(indexed.operands[1]).value_or(0) : indexed.operands[1];
    const Inst& clamp = def(index);
    if (!clamp.isGlsl(GLSLstd450UMin) || constantOf(clamp.operands[3]) != length - 1 || !isWild(clamp.operands[2])) {
      return;
    }
    emit("clamp removed", clamp, clamp.copying(clamp.operands[2]));
    emitWithConstant("clamp off by one", clamp, 3, length);
  }

  // Whether a condition chooses a value or a branch. Where a load's result is unused, it may only decide on a trap.
  bool guards(const Inst& condition) const {
    return !find([&](const Inst& user) {
              if (user.op == spv::OpSelect || user.op == spv::OpBranchConditional) {
                return user.operands[0] == condition.result;
              }
              const bool combines =
                  user.op == spv::OpLogicalAnd || user.op == spv::OpAll || user.op == spv::OpCompositeConstruct;
              return combines && std::ranges::count(user.operands, condition.result) != 0 && guards(user);
            }).empty();
  }

  void breakLengthTest(const Inst& test) {
    const Inst& length = sourceOf(test.operands[1]);
    const auto testsAnotherLength = [&](const Inst& other) {
      const Inst& bound = sourceOf(other.operands[1]);
      return &other == &test ||
             (bound.isQuery() && bound.operands[0] != length.operands[0] && bound.op == spv::OpArrayLength);
    };
    if (!length.isQuery() || !guards(test) || !isWild(test.operands[0], testsAnotherLength)) return;
    const bool isBuffer = length.op == spv::OpArrayLength;
    emit(isBuffer ? "buffer test removed" : "texel test removed", test,
         {spv::OpIEqual, test.type, test.result, {test.operands[0], test.operands[0]}});
    emit(isBuffer ? "buffer test off by one" : "texel test off by one", test,
         {spv::OpULessThanEqual, test.type, test.result, test.operands});
  }

  void breakDivisor(const Inst& check) {
    const bool isUnsigned = check.isGlsl(GLSLstd450UMax);
    if (!isUnsigned && (check.op != spv::OpSelect || def(check.operands[0]).op != spv::OpLogicalOr)) return;
    // The check itself compares the divisor for equality.
    if (!isWild(check.operands[2], [](const Inst& other) { return other.op == spv::OpIEqual; })) return;
    const size_t substitute = isUnsigned ? 3 : 1;
    emit("divisor check removed", check, check.copying(check.operands[2]));
    if (constantOf(check.operands[substitute]) == 1) emitWithConstant("divisor check off by one", check, substitute, 0);
    if (isUnsigned) return;
    const Inst& either = def(check.operands[0]);
    for (const Id half : either.operands) emit("divisor check removed", either, either.copying(half));
  }

  void breakShiftMask(const Inst& mask) {
    if (mask.op != spv::OpBitwiseAnd || !isWild(mask.operands[0])) return;
    emit("shift mask removed", mask, mask.copying(mask.operands[0]));
    if (constantOf(mask.operands[1]) == 31) emitWithConstant("shift mask off by one", mask, 1, 32);
  }

  void breakLaneClamp(const Inst& clamp) {
    if (!clamp.isGlsl(GLSLstd450UMin) || !isWild(clamp.operands[2])) return;
    emit("lane clamp removed", clamp, clamp.copying(clamp.operands[2]));
    const Inst& last = def(clamp.operands[3]);
    if (last.op == spv::OpISub) emit("lane clamp off by one", clamp, clamp.with(3, last.operands[0]));
  }

  void breakSaturation(const Inst& clamp) {
    if (!clamp.isGlsl(GLSLstd450NClamp) || !isWild(clamp.operands[2])) return;
    emit("saturation removed", clamp, clamp.copying(clamp.operands[2]));
    constexpr uint32_t kLargestForInt = 0x4effffff;
    constexpr uint32_t kLargestForUint = 0x4f7fffff;
    const uint32_t high = constantOf(clamp.operands[4]).value_or(0);
    if (high == kLargestForInt || high == kLargestForUint) {
      emitWithConstant("saturation off by one", clamp, 4, high + 1);
    }
  }

  void breakInitialization(const Inst& variable) {
    const auto accesses = [&](spv::Op op) {
      return find([&](const Inst& inst) {
        if (inst.op != op) return false;
        const Inst& pointer = def(inst.operands[0]);
        return (pointer.op == spv::OpAccessChain ? pointer.operands[0] : pointer.result) == variable.result;
      });
    };
    const auto loads = accesses(spv::OpLoad);
    const auto stores = accesses(spv::OpStore);
    const uint32_t storage = variable.operands[0];
    if (storage == spv::StorageClassPrivate && !loads.empty() && (stores.empty() || loads[0] < stores[0])) {
      emit("initializer removed", variable, {spv::OpVariable, variable.type, variable.result, {storage}});
    }
    if (stores.empty()) return;
    const bool isRewritten = std::any_of(stores.begin() + 1, stores.end(),
                                         [&](const Inst* store) { return store->operands[0] == variable.result; });
    if (storage == spv::StorageClassOutput && stores.size() == 1) emit("output store removed", *stores[0], {});
    if (storage == spv::StorageClassFunction && !loads.empty() && !isRewritten) {
      emit("first store removed", *stores[0], {});
    }
    if (storage == spv::StorageClassWorkgroup && !loads.empty()) breakGroupZeroing(stores);
  }

  void breakGroupZeroing(const std::vector<const Inst*>& stores) {
    for (const Inst* entry : find([](const Inst& inst) { return inst.op == spv::OpEntryPoint; })) {
      const auto store = std::ranges::find(stores, entry->operands[1], &Inst::function);
      const auto barriers = find(
          [&](const Inst& inst) { return inst.op == spv::OpControlBarrier && inst.function == entry->operands[1]; });
      if (store == stores.end() || barriers.empty()) continue;
      emit("group zeroing removed", **store, {});
      // If the shader's own barrier came next, it would serve.
      const Inst* next = barriers[0] + 1;
      while (next->op != spv::OpControlBarrier && next->op != spv::OpFunctionEnd && next->op != spv::OpFunctionCall) {
        ++next;
      }
      if (next->op != spv::OpControlBarrier) emit("group barrier removed", *barriers[0], {});
    }
  }

  // The high word of a counter starts at zero, and adds a carry.
  void breakLoopCounter(const Inst& phi) {
    if (phi.operands.size() != 4 || constantOf(phi.operands[0]) != 0) return;
    const Inst& next = def(phi.operands[2]);
    if (next.op != spv::OpIAdd || def(next.operands[1]).op != spv::OpSelect) return;
    for (const Inst* test :
         find([&](const Inst& inst) { return inst.op == spv::OpINotEqual && inst.operands[0] == next.result; })) {
      if (constantOf(test->operands[1]) != UINT32_MAX || !loopsOnWildValue(phi)) continue;
      emit("loop counter removed", *test, {spv::OpIEqual, test->type, test->result, {next.result, next.result}});
    }
  }

  // Whether the loop's own Phis, if any, are never compared: then only the counter can be known to end it.
  bool loopsOnWildValue(const Inst& counter) const {
    const Inst* first = &counter;
    while (first[-1].op == spv::OpPhi) --first;
    const Inst* last = &counter;
    while (last[1].op == spv::OpPhi) ++last;
    const auto isOwn = [&](Id id) { return &sourceOf(id) >= first && &sourceOf(id) <= last; };
    constexpr size_t kTestsOfCounter = 2;
    return find([&](const Inst& inst) {
             return inst.isComparison() && (isOwn(inst.operands[0]) || isOwn(inst.operands[1]));
           }).size() == kTestsOfCounter;
  }

  // No check is needed in the body of a loop like `for (i = 0; i < 0; ++i)`.
  bool neverRuns(const Inst& inst) const {
    return !find([&](const Inst& branch) {
              if (branch.op != spv::OpBranchConditional || &inst < &branch || &inst > &def(branch.operands[2])) {
                return false;
              }
              const Inst& test = def(branch.operands[0]);
              if ((test.op != spv::OpSLessThan && test.op != spv::OpULessThan) ||
                  def(test.operands[0]).op != spv::OpPhi) {
                return false;
              }
              return def(test.operands[0]).operands[0] == test.operands[1];
            }).empty();
  }

  void emitWithConstant(std::string_view kind, const Inst& old, size_t operand, uint32_t value) {
    const Id id = header_[kBoundWord];
    emit(kind, old, old.with(operand, id), {spv::OpConstant, def(old.operands[operand]).type, id, {value}});
  }

  // An OpNop as the replacement removes the instruction. Several accesses may share a check, which is broken once.
  void emit(std::string_view kind, const Inst& old, const Inst& replacement, const Inst& constant = {}) {
    if (counts_[kind] == kMostOfKind || !made_.emplace(&old, replacement.op, replacement.operands).second ||
        neverRuns(old)) {
      return;
    }
    ++counts_[kind];
    std::vector<uint32_t> words(header_.begin(), header_.end());
    ++words[kBoundWord];
    const auto write = [&](const Inst& inst) {
      if (inst.op == spv::OpNop) return;
      words.push_back(
          uint32_t(1 + (inst.type != 0) + (inst.result != 0) + inst.operands.size()) << spv::WordCountShift | inst.op);
      if (inst.type != 0) words.push_back(inst.type);
      if (inst.result != 0) words.push_back(inst.result);
      words.insert(words.end(), inst.operands.begin(), inst.operands.end());
    };
    for (const Inst& inst : code_) {
      if (inst.function != 0 && (&inst)[-1].function == 0) write(constant);
      write(&inst == &old ? replacement : inst);
    }
    visit_({kind, old.result != 0 ? old.result : old.operands[0], words});
  }

  std::span<const uint32_t> header_;
  const std::function<void(const Mutant&)>& visit_;
  std::vector<Inst> code_;
  std::vector<size_t> definitions_;  // By id: an index into code_.
  std::map<std::string_view, int> counts_;
  std::set<std::tuple<const Inst*, spv::Op, std::vector<uint32_t>>> made_;
};

}  // namespace

void forEachMutant(std::span<const uint32_t> words, const std::function<void(const Mutant&)>& visit) {
  Mutator(words, visit).run();
}

}  // namespace shlc::test
