#include "ir/sweep.h"

#include <utility>

#include "ir/queries.h"

namespace shlc::ir {

class Sweeper::Pass {
 public:
  void run(Module& module) {
    module_ = &module;
    insts_.assign(module.insts.size(), {});
    functions_.assign(module.functions.size(), {});
    privateStores_.assign(module.globals.size(), Value::None);
    pending_.clear();
    pendingFunctions_.clear();

    for (const EntryPoint& entry : module.entryPoints) discover(entry.function);
    while (!pendingFunctions_.empty()) scan(pop(pendingFunctions_));
    for (const EntryPoint& entry : module.entryPoints) markCalled(entry.function);
    while (!pending_.empty()) markNeedsOf(pop(pending_));
    for (uint32_t i = 0; i < module.functions.size(); ++i) compact(FunctionId(i));
  }

 private:
  // A list is named by its first instruction, and threaded through `next`.
  struct InstFacts {
    Value construct = Value::None;  // The innermost If, Loop or Switch that goes with this instruction.
    Value next = Value::None;       // For a Local, the list of its stores. For a dead Label, the one that absorbed it.
    FunctionId function = {};
    bool live = false;
  };
  struct FunctionFacts {
    Value calls = Value::None;  // All live if it has effects.
    Value jumps = Value::None;  // All live if it is called.
    bool discovered = false;
    bool called = false;
    bool hasEffects = false;
  };

  template <class T>
  static T pop(PlainVector<T>& stack) {
    const T top = stack.back();
    stack.pop();
    return top;
  }

  void link(Value& list, Value value) { insts_[value].next = std::exchange(list, value); }

  void discover(FunctionId function) {
    if (!std::exchange(functions_[function].discovered, true)) pendingFunctions_.push(function);
  }

  // Marks the effects, and files each other instruction under what would make it live.
  void scan(FunctionId function) {
    const Module& module = *module_;
    Value construct = Value::None;
    Value merge = Value::None;
    Value merged = Value::None;  // The construct that ends at this block.
    for (const Value value : bodyOf(module, function)) {
      const Inst& inst = module[value];
      InstFacts& facts = insts_[value];
      facts.construct = construct;
      facts.function = function;
      switch (inst.op) {
        case Op::Label:
          facts.live = true;  // So that naming a block does not keep it: only its construct does.
          merged = value == merge ? construct : Value::None;
          if (merged == Value::None) break;
          construct = insts_[merged].construct;
          merge = construct == Value::None ? Value::None : mergeOf(module, construct);
          break;
        case Op::Phi:
          if (merged != Value::None) facts.construct = merged;
          break;
        case Op::Parameter: facts.live = true; break;
        case Op::Local: facts.construct = Value::None; break;
        case Op::Call:
          link(functions_[FunctionId(inst.immediate)].calls, value);
          discover(FunctionId(inst.immediate));
          break;
        case Op::Store:
          if (Value* stores = storesTo(variableOf(module, module.operand(value, 0)))) {
            link(*stores, value);
          } else {
            mark(value);
          }
          break;
        case Op::Branch:
          if (module.operand(value, 0) == merge) break;
          [[fallthrough]];
        case Op::BranchIf:
        case Op::Return: link(functions_[function].jumps, value); break;
        default:
          if (isEffect(inst.op)) mark(value);
          if (!opensConstruct(inst.op)) break;
          construct = value;
          merge = mergeOf(module, value);
      }
    }
  }

  static bool isEffect(Op op) {
    return op == Op::Atomic || op == Op::Barrier || op == Op::WriteTexel || (op >= Op::Demote && op <= Op::Unlock) ||
           op == Op::Kill || op == Op::Loop;
  }

  // The list of stores to a variable that only this invocation can read, or null for any other.
  Value* storesTo(Value variable) {
    const Inst& inst = (*module_)[variable];
    if (inst.op == Op::Local) return &insts_[variable].next;
    const auto global = GlobalId(inst.immediate);
    return module_->globals[global].storage == Storage::Private ? &privateStores_[global] : nullptr;
  }

  void mark(Value value) {
    if (!std::exchange(insts_[value].live, true)) pending_.push(value);
  }

  void markList(Value& list) {
    for (Value each = std::exchange(list, Value::None); each != Value::None; each = insts_[each].next) mark(each);
  }

  void markCalled(FunctionId function) {
    functions_[function].called = true;
    markList(functions_[function].jumps);
  }

  void markCallsOf(FunctionId withEffects) {
    pendingFunctions_.push(withEffects);
    while (!pendingFunctions_.empty()) {
      FunctionFacts& callee = functions_[pop(pendingFunctions_)];
      if (std::exchange(callee.hasEffects, true)) continue;
      for (Value call = callee.calls; call != Value::None; call = insts_[call].next) {
        mark(call);
        pendingFunctions_.push(insts_[call].function);
      }
    }
  }

  void markNeedsOf(Value value) {
    const Module& module = *module_;
    const Inst& inst = module[value];
    mark(insts_[value].construct);
    for (const Value operand : module.operandLists[inst.operands]) mark(operand);

    if (inst.op == Op::Call) {
      markCalled(FunctionId(inst.immediate));
    } else if (inst.op == Op::Local || inst.op == Op::Global) {
      if (Value* stores = storesTo(value)) markList(*stores);
    } else if (isEffect(inst.op) || (inst.op == Op::Store && globalOf(module, module.operand(value, 0)))) {
      markCallsOf(insts_[value].function);
    }
  }

  // A dead construct takes its blocks with it, and what followed it joins the block that it began in.
  void compact(FunctionId function) {
    Module& module = *module_;
    Range<Value>& range = module.functions[function].body;
    if (!functions_[function].called) range = {};
    const std::span<Value> body = module.code[range];
    uint32_t kept = 0;
    Value block = Value::None;
    bool joinedBlocks = false;
    for (const Value value : body) {
      InstFacts& facts = insts_[value];
      const Op op = module[value].op;
      const bool isScaffolding = op == Op::Label || op == Op::Branch || op == Op::Unreachable;
      if (isScaffolding ? facts.construct == Value::None || insts_[facts.construct].live : facts.live) {
        body[kept++] = value;
        if (op == Op::Label) block = value;
      } else if (op == Op::Label) {
        facts.next = block;
        joinedBlocks = true;
      }
    }
    range.count = kept;
    if (joinedBlocks) renamePredecessors(body.first(kept));
  }

  void renamePredecessors(std::span<const Value> body) {
    for (const Value value : body) {
      const Inst& inst = (*module_)[value];
      if (inst.op != Op::Phi) continue;
      const std::span<Value> operands = module_->operandLists[inst.operands];
      for (size_t i = 1; i < operands.size(); i += 2) {
        if (const Value absorber = insts_[operands[i]].next; absorber != Value::None) operands[i] = absorber;
      }
    }
  }

  Module* module_ = nullptr;
  Arena<Value, InstFacts> insts_;
  Arena<FunctionId, FunctionFacts> functions_;
  Arena<GlobalId, Value> privateStores_;
  PlainVector<Value> pending_;
  PlainVector<FunctionId> pendingFunctions_;
};

Sweeper::Sweeper() : pass_(std::make_unique<Pass>()) {}
Sweeper::~Sweeper() = default;

void Sweeper::sweep(Module& module) { pass_->run(module); }

}  // namespace shlc::ir
