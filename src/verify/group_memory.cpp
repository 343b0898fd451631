// Group memory starts with another program's data. So before anything reads it, the invocations of an entry point
// must share out stores to all of it and then meet at a barrier. This follows that opening code, in which i is each
// invocation's index or a counter that starts there and steps by the group's size:
//
//   variable[digits of i] = ...;                         all invocations
//   if (i == 0) ...       if (i < n) ...                 some of them
//   for (i = index; i < n; i += size) ...                all, as often as it takes
#include "verify/context.h"

namespace shlc::verify {
namespace {

// The stores in a block are made with `index` at every value below `count`.
struct Coverage {
  Term index;
  uint64_t count;
};

class Opening {
 public:
  Opening(const Context& context, uint32_t groupSize)
      : context_(context), module_(context.module), terms_(context.terms), groupSize_(groupSize) {}

  std::vector<Id> filledVariables(Term localIndex) {
    const Coverage all{localIndex, groupSize_};
    for (const Block* block = context_.flow.blocks().data(); block;) {
      block = followStraight(block, all);
      if (!block) break;
      if (block->latch) {
        block = followLoop(*block, localIndex);
      } else {
        block = followIf(*block, all);
      }
    }
    return synchronized_ ? filled_ : std::vector<Id>();
  }

 private:
  // Reads blocks up to one that branches two ways, which it returns, or to a loop's header or `end`, which it returns
  // unread. Null means that the opening is over.
  const Block* followStraight(const Block* block, Coverage coverage, const Block* end = nullptr) {
    while (block != end && !block->latch) {
      if (!readBlock(*block, coverage)) return nullptr;
      if (block->condition() != 0) break;
      if (block->exit().op != spv::OpBranch) return nullptr;
      block = &context_.flow[block->exit()[0]];
    }
    return block;
  }

  const Block* followIf(const Block& fork, Coverage all) {
    const Node test = terms_[context_.termOf(fork.condition())];
    const uint64_t count = test.op == Op::Equal && terms_.bitsOf(test.b) == 0 ? 1 : countOf(test);
    const Block& merge = context_.flow[fork.exit()[2]];
    if (test.a != all.index || &merge <= &fork) return nullptr;
    isUniform_ = false;
    const Block* last = followStraight(&context_.flow[fork.exit()[1]], {all.index, std::min(count, all.count)}, &merge);
    isUniform_ = true;
    return last == &merge ? last : nullptr;
  }

  const Block* followLoop(const Block& header, Term localIndex) {
    isUniform_ = false;
    const Block* fork = &header;
    if (!readBlock(header, {})) return nullptr;
    if (header.exit().op == spv::OpBranch) fork = followStraight(&context_.flow[header.exit()[0]], {}, &header);
    if (!fork || fork->condition() == 0 || (fork->latch && fork != &header)) return nullptr;

    const Node test = terms_[context_.termOf(fork->condition())];
    if (!stepsThroughGroup(header, test.a, localIndex) || countOf(test) > INT32_MAX) return nullptr;
    const Block* last = followStraight(&context_.flow[fork->exit()[1]], {test.a, countOf(test)}, &header);
    const Block& merge = context_.flow[fork->exit()[2]];
    isUniform_ = true;
    return last == &header && &merge > header.latch ? &merge : nullptr;
  }

  uint64_t countOf(const Node& test) const { return test.op == Op::Less ? terms_.bitsOf(test.b).value_or(0) : 0; }

  bool stepsThroughGroup(const Block& header, Term counter, Term localIndex) const {
    for (const Instruction& phi : header.code) {
      if (phi.op != spv::OpPhi || context_.termOf(phi.result) != counter || phi.operands.size() != 4) continue;
      const size_t back = phi[1] == header.latch->label() ? 0 : 2;
      const Node next = terms_[context_.termOf(phi[back])];
      return context_.termOf(phi[2 - back]) == localIndex && next.op == Op::Add && next.a == counter &&
             terms_.bitsOf(next.b) == groupSize_;
    }
    return false;
  }

  // False if the opening ends in this block.
  bool readBlock(const Block& block, Coverage coverage) {
    for (const Instruction& inst : block.code) {
      if (inst.op == spv::OpControlBarrier) synchronized_ = isUniform_ && sharesGroupMemory(inst);
      if (inst.op == spv::OpControlBarrier || inst.op == spv::OpFunctionCall || readsGroupMemory(module_, inst)) {
        return false;
      }
      if (inst.op == spv::OpStore && fillsVariable(inst[0], coverage)) {
        filled_.push_back(context_.variableOf(inst[0]).result);
      }
    }
    return true;
  }

  bool sharesGroupMemory(const Instruction& barrier) const {
    constexpr uint64_t kSemantics =
        uint64_t(spv::MemorySemanticsAcquireReleaseMask) | spv::MemorySemanticsWorkgroupMemoryMask;
    const auto operand = [&](size_t i) { return terms_.bitsOf(context_.termOf(barrier[i])); };
    return operand(0) == spv::ScopeWorkgroup && (operand(1) == spv::ScopeWorkgroup || operand(1) == spv::ScopeDevice) &&
           (operand(2).value_or(0) & kSemantics) == kSemantics;
  }

  // Whether the indices are the digits of the coverage's index, in the mixed radix that the array's lengths make.
  bool fillsVariable(Id pointer, Coverage coverage) const {
    const Instruction& chain = module_[pointer];
    if (chain.op == spv::OpVariable) return coverage.count > 0;
    if (chain.op != spv::OpAccessChain || module_[chain[0]].op != spv::OpVariable) return false;

    SmallVector<uint64_t> lengths;
    const Instruction* type = &module_.pointeeOf(chain[0]);
    for (; lengths.size() + 1 < chain.operands.size(); type = &module_[(*type)[0]]) {
      if (type->op != spv::OpTypeArray) return false;
      lengths.push(module_.lengthOf(*type));
    }
    uint64_t stride = 1;
    for (size_t i = lengths.size(); i > 0; stride *= lengths[--i]) {
      const uint64_t length = lengths[i - 1];
      if (length > coverage.count / stride) return false;
      if (length > 1 && !isDigit(context_.termOf(chain[i]), coverage.index, stride, length)) return false;
    }
    return coverage.count > 0;
  }

  // Whether `term` is index / stride % length. One that lacks the % was proved to be in range without it.
  bool isDigit(Term term, Term index, uint64_t stride, uint64_t length) const {
    if (terms_[term].op == Op::Remainder && terms_.bitsOf(terms_[term].b) == length) term = terms_[term].a;
    for (; terms_[term].op == Op::Divide; term = terms_[term].a) {
      const uint64_t divisor = terms_.bitsOf(terms_[term].b).value_or(0);
      if (divisor < 2 || stride % divisor != 0) return false;
      stride /= divisor;
    }
    return term == index && stride == 1;
  }

  const Context& context_;
  const Module& module_;
  const Terms& terms_;
  uint32_t groupSize_;
  bool isUniform_ = true;  // Whether every invocation reaches the block being read, once.
  bool synchronized_ = false;
  std::vector<Id> filled_;
};

}  // namespace

bool readsGroupMemory(const Module& module, const Instruction& inst) {
  return (inst.op == spv::OpLoad || inst.isAtomic()) && module.typeOf(inst[0])[0] == spv::StorageClassWorkgroup;
}

std::vector<Id> filledGroupVariables(Context& context, uint32_t groupSize) {
  return Opening(context, groupSize).filledVariables(context.terms.make({Op::LocalIndex, 32}));
}

}  // namespace shlc::verify
