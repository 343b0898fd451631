#include "ir/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/print.h"
#include "ir/queries.h"
#include "ir/typing.h"

namespace shlc::ir {
namespace {

constexpr uint32_t kNone = ~0U;

class Validator {
 public:
  explicit Validator(const Module& module) : module_(module), places_(module.insts.size()) {}

  void run() {
    require(module_.origins.size() == module_.insts.size(), "each instruction must have an origin");
    for (uint32_t i = 1; i < module_.insts.size(); ++i) {
      for (const Value operand : module_.operands(Value(i))) {
        require(indexOf(operand) < module_.insts.size(), "an operand must be an instruction");
      }
    }
    for (const EntryPoint& entry : module_.entryPoints) {
      require(indexOf(entry.function) < module_.functions.size() && !bodyOf(module_, entry.function).empty(),
              "an entry point must have a function");
      require(parametersOf(module_, entry.function).empty() && module_.functions[entry.function].result == TypeId::Void,
              "an entry point's function has no parameters or result");
    }
    for (uint32_t i = 0; i < module_.functions.size(); ++i) {
      function_ = FunctionId(i);
      if (!bodyOf(module_, function_).empty()) checkFunction();
    }
  }

  std::string describe(const Breach& breach, const Names& names) const {
    if (at_ == Value::None) return breach.rule;
    const NameId name = module_.functions[function_].name;
    return fmt::format("{}, at `{}` in {}", breach.rule, printInstruction(module_, names, function_, at_),
                       name == NameId::None ? "an unnamed function" : names[name]);
  }

 private:
  struct Place {
    FunctionId function = FunctionId(kNone);
    uint32_t block = 0;
    uint32_t position = 0;
    bool checked = false;  // For one outside functions.
  };

  // Blocks are named by their index, and a construct by the index of its header.
  struct Block {
    Value label = Value::None;
    Value terminator = Value::None;
    uint32_t construct = kNone;  // The innermost that holds it.
    bool isDeclared = false;     // As a construct's merge or continuing block.
    std::vector<uint32_t> predecessors = {};
    uint32_t dominator = kNone;  // None if it cannot be reached.
    uint32_t preorder = 0;       // In the tree of dominators, where it has `descendants`, counting itself.
    uint32_t descendants = 1;
  };

  Place& place(Value value) { return places_[indexOf(value)]; }
  uint32_t blockOf(Value label) { return place(label).block; }

  void checkFunction() {
    const auto body = bodyOf(module_, function_);
    findBlocks(body);
    for (const Value value : body) {
      at_ = value;
      for (const Value operand : module_.operands(value)) checkOperand(operand);
      checkTypes(module_, value, module_.functions[function_].result);
    }
    findConstructs();
    for (uint32_t block = 0; block < blocks_.size(); ++block) checkBranches(block);
    findDominators();
    for (const Value value : body) {
      at_ = value;
      module_[value].op == Op::Phi ? checkPhi(value) : checkUses(value);
    }
  }

  void findBlocks(std::span<const Value> body) {
    blocks_.clear();
    Op previous = Op::Parameter;
    for (uint32_t position = 0; position < body.size(); ++position) {
      const Value value = at_ = body[position];
      const Op op = module_[value].op;
      const bool inBlock = previous != Op::Parameter && !endsBlock(previous);
      const bool amongPhis = previous == Op::Label || previous == Op::Phi;
      require(!isOutsideFunctions(op), "constants and globals belong to no function");
      require(place(value).function == FunctionId(kNone), "an instruction is listed once");
      require(op != Op::Parameter || previous == Op::Parameter, "parameters come first");
      require(op == Op::Parameter || inBlock == (op != Op::Label), "a block runs from one Label to one terminator");
      require(op != Op::Phi || amongPhis, "a Phi comes right after its Label");
      require(op != Op::Loop || amongPhis, "a loop's header holds only Phis");
      if (op == Op::Label) blocks_.push_back({value});
      if (endsBlock(op)) blocks_.back().terminator = value;
      place(value) = {function_, blocks_.empty() ? 0 : uint32_t(blocks_.size() - 1), position};
      previous = op;
    }
    require(endsBlock(previous), "the last block must end");
  }

  void checkOperand(Value operand) {
    require(operand != Value::None, "an operand is missing");
    const Inst& inst = module_[operand];
    if (!isOutsideFunctions(inst.op)) {
      return require(place(operand).function == function_, "an operand must be listed in the same function");
    }
    if (std::exchange(place(operand).checked, true)) return;
    checkTypes(module_, operand, TypeId::Void);
    for (const Value part : module_.operands(operand)) checkOperand(part);
    if (inst.op != Op::Global) return;
    const Global& global = module_.globals[GlobalId(inst.immediate)];
    checkGlobal(module_, global);
    if (global.initializer != Value::None) checkOperand(global.initializer);
  }

  Op kindOf(uint32_t construct) const { return module_[blocks_[construct].terminator].op; }
  uint32_t mergeBlockOf(uint32_t construct) { return blockOf(mergeOf(module_, blocks_[construct].terminator)); }
  uint32_t continuingOf(uint32_t loop) { return blockOf(module_.operand(blocks_[loop].terminator, 1)); }

  void declare(uint32_t block) {
    require(!std::exchange(blocks_[block].isDeclared, true), "a merge or continuing block serves one construct");
  }

  void findConstructs() {
    uint32_t open = kNone;
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      at_ = blocks_[block].terminator;
      if (open != kNone && mergeBlockOf(open) == block) open = blocks_[open].construct;
      blocks_[block].construct = open;
      if (!opensConstruct(module_[at_].op)) continue;
      require(mergeBlockOf(block) > block && (open == kNone || mergeBlockOf(block) < mergeBlockOf(open)),
              "a construct must end after its header, and before the construct around it");
      open = block;
      declare(mergeBlockOf(block));
      if (kindOf(block) == Op::Loop) declare(continuingOf(block));
    }
  }

  // Whether going from `block`, in `construct`, to `target` is a break, a continue or a loop's way back.
  bool isJump(uint32_t block, uint32_t construct, uint32_t target) {
    bool inSwitch = false;
    for (; construct != kNone; construct = blocks_[construct].construct) {
      if (kindOf(construct) == Op::Loop) {
        const uint32_t continuing = continuingOf(construct);
        if (block < continuing) return target == continuing || target == mergeBlockOf(construct);
        return block + 1 == mergeBlockOf(construct) && (target == construct || target == block + 1);
      }
      if (kindOf(construct) == Op::Switch && !std::exchange(inSwitch, true) && target == mergeBlockOf(construct)) {
        return true;
      }
    }
    return false;
  }

  void checkBranches(uint32_t block) {
    at_ = blocks_[block].label;
    require(block == 0 || blocks_[block].isDeclared || !blocks_[block].predecessors.empty(),
            "only a merge or continuing block may have no way in");
    at_ = blocks_[block].terminator;
    const Op op = module_[at_].op;
    const uint32_t construct = opensConstruct(op) ? block : blocks_[block].construct;
    bool jumps = false;
    forEachTarget(module_, at_, [&](Value label) {
      const uint32_t target = blockOf(label);
      auto& predecessors = blocks_[target].predecessors;
      if (predecessors.empty() || predecessors.back() != block) predecessors.push_back(block);
      if (isJump(block, construct, target)) {
        jumps = true;
      } else if (construct == kNone || target != mergeBlockOf(construct)) {
        const bool isInside = blocks_[target].construct == construct && !blocks_[target].isDeclared;
        require(target > block && isInside && (target == block + 1 || op != Op::Branch),
                "a branch must go on within its construct, or leave it properly");
      }
    });
    require(op != Op::BranchIf || jumps, "a BranchIf must leave or repeat a loop");
    if (op != Op::Loop) return;
    require(blocks_[continuingOf(block)].construct == block, "a loop must hold its continuing block");
    bool repeats = false;
    forEachTarget(module_, blocks_[mergeBlockOf(block) - 1].terminator,
                  [&](Value label) { repeats |= blockOf(label) == block; });
    require(repeats, "a loop's last block must branch to its header");
  }

  // All edges that matter go forward, so one pass in order finds the dominators.
  void findDominators() {
    blocks_[0].dominator = 0;
    at_ = blocks_[0].label;
    require(blocks_[0].predecessors.empty(), "nothing may branch to the first block");
    const auto count = uint32_t(blocks_.size());
    for (uint32_t block = 1; block < count; ++block) {
      uint32_t& dominator = blocks_[block].dominator;
      for (uint32_t other : blocks_[block].predecessors) {
        if (other >= block || blocks_[other].dominator == kNone) continue;
        if (dominator == kNone) dominator = other;
        while (dominator != other) {
          uint32_t& later = dominator > other ? dominator : other;
          later = blocks_[later].dominator;
        }
      }
    }
    for (uint32_t block = count - 1; block > 0; --block) {
      if (isReached(block)) blocks_[blocks_[block].dominator].descendants += blocks_[block].descendants;
    }
    std::vector<uint32_t> nextPreorder(count, 1);
    for (uint32_t block = 1; block < count; ++block) {
      if (!isReached(block)) continue;
      blocks_[block].preorder = nextPreorder[blocks_[block].dominator];
      nextPreorder[blocks_[block].dominator] += blocks_[block].descendants;
      nextPreorder[block] = blocks_[block].preorder + 1;
    }
  }

  bool isReached(uint32_t block) const { return blocks_[block].dominator != kNone; }

  void requireDominates(Value definition, Value use) {
    const Op op = module_[definition].op;
    if (isOutsideFunctions(op) || op == Op::Label || op == Op::Local) return;
    const Block& above = blocks_[blockOf(definition)];
    const bool dominates =
        isReached(blockOf(definition)) && blocks_[blockOf(use)].preorder - above.preorder < above.descendants;
    require(place(definition).position < place(use).position && (dominates || !isReached(blockOf(use))),
            "a definition must dominate its use");
  }

  void checkUses(Value value) {
    for (const Value operand : module_.operands(value)) requireDominates(operand, value);
    require(module_[value].op != Op::Unreachable || !isReached(blockOf(value)), "an Unreachable block is reached");
  }

  void checkPhi(Value phi) {
    const auto operands = module_.operands(phi);
    std::vector<uint32_t> listed;
    for (size_t i = 0; i < operands.size(); i += 2) {
      listed.push_back(blockOf(operands[i + 1]));
      requireDominates(operands[i], blocks_[listed.back()].terminator);
    }
    std::ranges::sort(listed);
    require(listed == blocks_[blockOf(phi)].predecessors, "a Phi must list each predecessor once");
  }

  const Module& module_;
  std::vector<Place> places_;
  std::vector<Block> blocks_;
  FunctionId function_ = {};
  Value at_ = Value::None;
};

}  // namespace

std::optional<std::string> validate(const Module& module, const Names& names) {
  Validator validator(module);
  try {
    validator.run();
  } catch (const Breach& breach) {
    return validator.describe(breach, names);
  }
  return std::nullopt;
}

}  // namespace shlc::ir
