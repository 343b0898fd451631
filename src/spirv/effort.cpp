#include "spirv/effort.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/queries.h"

namespace shlc::spirv {
namespace {

// A step is a move from a block to its dominator. The other costs were measured against that.
constexpr uint64_t kStepsPerOperand = 100;
constexpr uint64_t kWalksPerConstruct = 4;
constexpr uint64_t kStepsPerReachedFunction = 64;
constexpr uint64_t kStepsPerPairOfEntryPoints = 3;

class Estimate {
 public:
  Estimate(const ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics)
      : module_(module), syntax_(syntax), diagnostics_(diagnostics), places_(module.insts.size()) {}

  // spirv-val goes through the call graph again for each entry point.
  void run() {
    std::vector<const ir::EntryPoint*> lastReachedBy(module_.functions.size());
    for (const ir::EntryPoint& entry : module_.entryPoints) {
      for (SmallVector<ir::FunctionId> pending = {entry.function}; !pending.empty();) {
        const ir::FunctionId function = pending.back();
        pending.pop();
        const ir::EntryPoint* earlier = std::exchange(lastReachedBy[indexOf(function)], &entry);
        if (earlier == &entry) continue;
        const auto body = ir::bodyOf(module_, function);
        if (earlier == nullptr) addFunction(body);
        for (const ir::Value value : body) {
          if (module_[value].op == ir::Op::Call) pending.push(ir::FunctionId(module_[value].immediate));
        }
        add(kStepsPerReachedFunction + body.size(), body.front());
      }
      add(kStepsPerPairOfEntryPoints * module_.entryPoints.size(), ir::Value::None);
    }
  }

 private:
  struct Place {
    uint32_t distance = 0;  // Blocks on the shortest path to here, and so at least the number of dominators.
    uint32_t nesting = 0;   // Constructs around it. The function counts as one, and a loop as two.
  };

  // spirv-val walks up the dominators from each use to its definition, and from each block to the first one for each
  // construct around the block.
  void addFunction(std::span<const ir::Value> body) {
    Place here{1, 1};
    for (const ir::Value value : body) {
      const ir::Op op = module_[value].op;
      Place& place = places_[indexOf(value)];
      if (op == ir::Op::Label && place.distance != 0) here = place;
      place = here;
      uint64_t steps = op == ir::Op::Label ? kWalksPerConstruct * here.distance * here.nesting : 0;
      for (const ir::Value operand : module_.operands(value)) {
        const uint32_t defined = places_[indexOf(operand)].distance;
        const uint32_t walk = op == ir::Op::Phi ? defined : here.distance - std::min(here.distance, defined);
        steps += kStepsPerOperand + (defined != 0 ? walk : 0);
      }
      add(steps, value);
      if (ir::endsBlock(op)) leave(value, here);
    }
  }

  void leave(ir::Value terminator, Place from) {
    if (ir::opensConstruct(module_[terminator].op)) {
      places_[indexOf(ir::mergeOf(module_, terminator))].nesting = from.nesting;
      from.nesting += module_[terminator].op == ir::Op::Loop ? 2 : 1;
    }
    ir::forEachTarget(module_, terminator, [&](ir::Value label) {
      Place& to = places_[indexOf(label)];
      if (to.distance == 0 || to.distance > from.distance) to.distance = from.distance + 1;
      if (to.nesting == 0) to.nesting = from.nesting;
    });
  }

  void add(uint64_t steps, ir::Value at) {
    const Limit& limit = diagnostics_.limits().validationSteps;
    if ((steps_ += steps) > limit.most) diagnostics_.exceed(syntax_.range(module_.origins[at]), limit);
  }

  const ir::Module& module_;
  const SyntaxTree& syntax_;
  Diagnostics& diagnostics_;
  std::vector<Place> places_;  // By value.
  uint64_t steps_ = 0;
};

}  // namespace

void limitValidation(const ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics) {
  Estimate(module, syntax, diagnostics).run();
}

}  // namespace shlc::spirv
