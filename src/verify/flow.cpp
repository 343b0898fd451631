#include "verify/flow.h"

#include <algorithm>

namespace shlc::verify {

void Flow::read(Code function) {
  blocks_.clear();
  for (const Instruction& inst : function.first(function.size() - 1)) {
    if (inst.op == spv::OpLabel) blocks_.push_back({Code(&inst, 1)});
    if (!blocks_.empty()) blocks_.back().code = Code(blocks_.back().code.data(), &inst + 1);
  }
  function.front().require(!blocks_.empty(), "has no body");
  blocks_[0].entries = 1;
  blocks_[0].skip = blocks_.data();

  for (Block& block : blocks_) {
    if (!block.isReached()) continue;
    if (const Block* above = block.dominator) {
      const bool evenSkips = above->depth - above->skip->depth == above->skip->depth - above->skip->skip->depth;
      block.depth = above->depth + 1;
      block.skip = evenSkips ? above->skip->skip : above;
    }
    const Instruction& exit = block.exit();
    if (exit.op == spv::OpBranch) addEdge(block, exit[0]);
    if (exit.op == spv::OpBranchConditional) addEdge(block, exit[1]);
    if (block.condition() != 0) addEdge(block, exit[2]);
    if (exit.op == spv::OpSwitch) {
      const size_t caseWords = module_.shapeOf(exit[0]).width == 64 ? 3 : 2;
      for (size_t i = 1; i < exit.operands.size(); i += caseWords) addEdge(block, exit[i]);
    }
  }
}

size_t Flow::indexOf(Id label) const {
  const Instruction& inst = module_[label];
  const auto found = std::ranges::lower_bound(blocks_, &inst, {}, [](const Block& each) { return each.code.data(); });
  inst.require(found != blocks_.end() && found->code.data() == &inst, "is not a block of this function");
  return size_t(found - blocks_.begin());
}

void Flow::addEdge(const Block& from, Id label) {
  Block& to = blocks_[indexOf(label)];
  if (&to > &from) {
    to.dominator = to.entries++ == 0 ? &from : commonDominator(to.dominator, &from);
    return;
  }
  from.exit().require(to.dominator && !to.latch && dominates(to, from),
                      "leads to an earlier block that is not its loop's");
  to.latch = &from;
}

const Block* Flow::ancestor(const Block* block, uint32_t depth) {
  while (block->depth > depth) block = block->skip->depth >= depth ? block->skip : block->dominator;
  return block;
}

const Block* Flow::commonDominator(const Block* a, const Block* b) {
  a = ancestor(a, b->depth);
  b = ancestor(b, a->depth);
  while (a != b) {
    const bool apart = a->skip != b->skip;
    a = apart ? a->skip : a->dominator;
    b = apart ? b->skip : b->dominator;
  }
  return a;
}

std::vector<const Block*> Flow::preorder() const {
  const auto parentOf = [&](size_t i) { return size_t(blocks_[i].dominator - blocks_.data()); };
  std::vector<size_t> sizes(blocks_.size(), 1);
  for (size_t i = blocks_.size() - 1; i > 0; --i) {
    if (blocks_[i].isReached()) sizes[parentOf(i)] += sizes[i];
  }
  std::vector<const Block*> order(sizes[0], blocks_.data());
  std::vector<size_t> nextChildPlace(blocks_.size(), 1);
  for (size_t i = 1; i < blocks_.size(); ++i) {
    if (!blocks_[i].isReached()) continue;
    const size_t place = nextChildPlace[parentOf(i)];
    order[place] = &blocks_[i];
    nextChildPlace[i] = place + 1;
    nextChildPlace[parentOf(i)] += sizes[i];
  }
  return order;
}

}  // namespace shlc::verify
