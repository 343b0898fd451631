#include "reflect/usage.h"

#include <algorithm>

#include "ir/queries.h"

namespace shlc::reflect {
namespace {

using ir::Op;
using ir::Value;

// What describing one global for one entry point counts as, where an instruction is one step.
constexpr uint64_t kStepsForGlobal = 64;

class Finder {
 public:
  Finder(const ir::Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

  Usage find(const ir::EntryPoint& entry) {
    spend(module_.globals.size() * kStepsForGlobal + module_.functions.size());
    usage_ = {};
    usage_.globals.resize(module_.globals.size());
    reached_.assign(module_.functions.size(), false);
    pending_.assign(1, entry.function);
    while (!pending_.empty()) {
      const std::span<const Value> body = ir::bodyOf(module_, pending_.back());
      pending_.pop_back();
      spend(body.size());
      for (const Value value : body) visit(module_[value], module_.operands(value));
    }
    std::vector<Value>& constants = usage_.specConstants;
    std::sort(constants.begin(), constants.end());
    constants.erase(std::unique(constants.begin(), constants.end()), constants.end());
    return std::move(usage_);
  }

 private:
  void spend(uint64_t steps) {
    const Limit& limit = diagnostics_.limits().reflectionSteps;
    if ((steps_ += steps) > limit.most) diagnostics_.exceed({}, limit);
  }

  void visit(const ir::Inst& inst, std::span<const Value> operands) {
    for (const Value operand : operands) {
      if (module_[operand].op == Op::Global) note(operand, Use::Named);
      if (module_[operand].op == Op::SpecConstant) usage_.specConstants.push_back(operand);
    }
    usage_.takesDerivative |= ir::takesDerivative(inst);
    switch (inst.op) {
      case Op::Call:
        if (reached_[inst.immediate]) return;
        reached_[inst.immediate] = true;
        return pending_.push_back(ir::FunctionId(inst.immediate));
      case Op::Store:
      case Op::WriteTexel: return note(operands[0], Use::Written);
      case Op::ReadTexel: return note(operands[0], Use::Read);
      case Op::Atomic:
        if (bitWidth(ir::scalarOf(inst.type)) == 64) note(operands[0], Use::WideAtomic);
        return note(operands[0], {Use::Read, Use::Written});
      case Op::Sample:
      case Op::Gather:
        if (ir::sampleExtrasOf(inst).has(ir::SampleExtra::Compare)) note(operands[0], Use::Compared);
        [[fallthrough]];
      case Op::QueryLevel: return note(operands[0], Use::Sampled);
      default: return;
    }
  }

  // Notes a use of the global, if any, that an address lies in or an image was loaded from.
  void note(Value place, Uses uses) {
    while (module_[place].op == Op::Load || module_[place].op == Op::Texel || module_[place].op == Op::Address) {
      place = module_.operand(place, 0);
    }
    if (module_[place].op == Op::Global) usage_.globals[ir::GlobalId(module_[place].immediate)] |= uses;
  }

  const ir::Module& module_;
  Diagnostics& diagnostics_;
  uint64_t steps_ = 0;
  Usage usage_;
  std::vector<bool> reached_;
  std::vector<ir::FunctionId> pending_;
};

}  // namespace

ModuleUsage findUsage(const ir::Module& module, Diagnostics& diagnostics) {
  Finder finder(module, diagnostics);
  ModuleUsage all;
  all.byAny.resize(module.globals.size());
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const Usage& usage = all.entryPoints.emplace_back(finder.find(entry));
    for (uint32_t i = 0; i < module.globals.size(); ++i) all.byAny[ir::GlobalId(i)] |= usage.globals[ir::GlobalId(i)];
  }
  return all;
}

}  // namespace shlc::reflect
