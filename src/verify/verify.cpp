#include "verify/verify.h"

#include <algorithm>
#include <utility>

#include "verify/context.h"

namespace shlc::verify {
namespace {

// What the checks of a whole entry point need to know of a function.
struct Summary {
  std::vector<Id> callees;
  std::vector<const Instruction*> groupReads;
  std::vector<Id> resources;
  std::vector<Id> filled;  // Of an entry point; sorted.
  Id lastEntryPoint = 0;   // That was found to reach it.
};

class Verifier {
 public:
  Verifier(const Module& module, const Options& options) : module_(module), context_{module, options} {}

  void run() {
    for (const Code function : module_.functions()) verifyFunction(function);
    for (const Code function : module_.functions()) {
      if (module_.interfaceOf(function.front().result)) checkEntryPoint(function.front().result);
    }
  }

 private:
  // Walks the dominator tree, so that the facts at a block are those of the blocks on every path to it.
  void verifyFunction(Code function) {
    const Id id = function.front().result;
    context_.flow.read(function);
    context_.termOf.readFunction(function);
    summaries_.emplace_back();

    Facts& facts = context_.facts;
    const Facts::Mark outside = facts.mark();
    if (const auto size = module_.groupSizeOf(id); !size.empty() && module_.interfaceOf(id)) enterGroup(size);
    std::vector<Facts::Mark> afterBlock = {facts.mark()};  // By depth.
    for (const Block* block : context_.flow.preorder()) {
      afterBlock.resize(block->depth + 1);
      facts.undoTo(afterBlock.back());
      verifyBlock(*block);
      if (block->exit().op == spv::OpReturn) checkOutputs(id, block->exit());
      afterBlock.push_back(facts.mark());
    }
    facts.undoTo(outside);
  }

  void enterGroup(std::span<const uint32_t> size) {
    Terms& terms = context_.terms;
    const uint32_t count = size[0] * size[1] * size[2];
    context_.facts.narrow(terms.make({Op::LocalIndex, 32}), {0, count - 1});
    for (uint32_t axis = 0; axis < size.size(); ++axis) {
      context_.facts.narrow(terms.make({.op = Op::LocalId, .width = 32, .number = axis}), {0, size[axis] - 1});
    }
    summaries_.back().filled = filledGroupVariables(context_, count);
    std::ranges::sort(summaries_.back().filled);
  }

  void verifyBlock(const Block& block) {
    context_.facts.assume(context_.termOf.entryCondition(block));
    if (block.latch) enterLoop(context_, block);
    for (const Instruction& inst : block.code) {
      checkHazards(context_, inst);
      if (inst.op == spv::OpFunctionCall) summaries_.back().callees.push_back(inst[0]);
      if (readsGroupMemory(module_, inst)) summaries_.back().groupReads.push_back(&inst);
      if (usesResource(module_, inst)) summaries_.back().resources.push_back(inst[0]);
      if (inst.type != 0) learnResult(block, inst);
    }
  }

  void learnResult(const Block& block, const Instruction& inst) {
    const Shape shape = module_.shapeOf(inst.result);
    for (uint32_t lane = 0; lane < shape.lanes && !shape.floating && shape.width > 1; ++lane) {
      const Term term = context_.termOf(inst.result, lane);
      if (inst.op == spv::OpPhi && context_.terms[term].op == Op::Unknown) {
        context_.facts.narrow(term, entryRange(context_, block, inst, lane));
      }
      context_.facts.learn(term);
    }
  }

  void checkOutputs(Id function, const Instruction& exit) {
    const std::vector<Id>* interface = module_.interfaceOf(function);
    if (!interface) return;
    for (const Id id : *interface) {
      if (module_[id][0] != spv::StorageClassOutput || module_[id].operands.size() > 1) continue;
      exit.require(context_.facts.proves(context_.terms.written(context_.termOf(id))),
                   "may leave an output with no value");
    }
  }

  Summary& summaryOf(Id function) {
    const std::vector<Code>& all = module_.functions();
    const auto found = std::ranges::lower_bound(all, &module_[function], {}, [](Code code) { return code.data(); });
    module_[function].require(found != all.end() && found->data() == &module_[function], "is not a function");
    return summaries_[size_t(found - all.begin())];
  }

  void checkEntryPoint(Id entryPoint) {
    const std::vector<Id>& filled = summaryOf(entryPoint).filled;
    FlatMap<uint32_t> claimed;
    for (std::vector<Id> pending = {entryPoint}; !pending.empty();) {
      Summary& summary = summaryOf(pending.back());
      pending.pop_back();
      if (std::exchange(summary.lastEntryPoint, entryPoint) == entryPoint) continue;
      pending.insert(pending.end(), summary.callees.begin(), summary.callees.end());
      for (const Id resource : summary.resources) claimBinding(module_, module_[resource], claimed);
      for (const Instruction* read : summary.groupReads) {
        const Instruction& variable = context_.variableOf((*read)[0]);
        read->require(variable.operands.size() > 1 || std::ranges::binary_search(filled, variable.result),
                      "may read group memory that has no value");
      }
    }
  }

  const Module& module_;
  Context context_;
  std::vector<Summary> summaries_;  // By function.
};

}  // namespace

std::optional<Refusal> verify(std::span<const uint32_t> words, const Options& options) try {
  const Module module(words);
  Verifier(module, options).run();
  return std::nullopt;
} catch (Refusal& refusal) {
  return std::move(refusal);
}

}  // namespace shlc::verify
