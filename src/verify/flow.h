// A function's blocks, and which of them lie on every path to which.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/module.h"

namespace shlc::verify {

// Only the blocks that a path leads to count. An "entry" to a block is an edge other than a loop's back edge.
struct Block {
  Code code;
  uint32_t entries = 0;
  const Block* dominator = nullptr;  // The nearest; none for the first block.
  const Block* latch = nullptr;      // Of a loop's header: the block that branches back to it.

  // The dominator tree.
  uint32_t depth = 0;
  const Block* skip = nullptr;  // An ancestor, placed so that any other is a logarithmic number of steps away.

  Id label() const { return code.front().result; }
  const Instruction& exit() const { return code.back(); }
  bool isReached() const { return entries != 0; }
  // The condition, if the block ends by choosing between two others.
  Id condition() const { return exit().op == spv::OpBranchConditional && exit()[1] != exit()[2] ? exit()[0] : 0; }
};

// Refuses a function in which an edge leads to an earlier block, unless it is the one back edge of a loop. So every
// cycle passes through a latch, and a block's dominators and entries come before it.
class Flow {
 public:
  explicit Flow(const Module& module) : module_(module) {}
  void read(Code function);

  const std::vector<Block>& blocks() const { return blocks_; }
  const Block& operator[](Id label) const { return blocks_[indexOf(label)]; }
  static bool dominates(const Block& above, const Block& below) { return ancestor(&below, above.depth) == &above; }
  // The reached blocks, each followed by all that it dominates.
  std::vector<const Block*> preorder() const;

 private:
  size_t indexOf(Id label) const;
  void addEdge(const Block& from, Id label);
  static const Block* ancestor(const Block* block, uint32_t depth);
  static const Block* commonDominator(const Block* a, const Block* b);

  const Module& module_;
  std::vector<Block> blocks_;
};

}  // namespace shlc::verify
