#include "ir/uniformity.h"

#include <algorithm>
#include <utility>

#include "ir/queries.h"

namespace shlc::ir {
namespace {

// How code is reached. Invocations can part only within a construct, or after one that some of them returned from.
enum class Reached : uint8_t { Never, ByAll, Conditionally };

// Most shaders have nothing to check, and this is all that they pay.
bool needsAnalysis(const Module& module) {
  SmallVector<Reached, 64> reached(module.functions.size(), Reached::Never);
  SmallVector<FunctionId, 16> pending;
  const auto reach = [&](FunctionId function, Reached how) {
    if (reached[indexOf(function)] >= how) return;
    reached[indexOf(function)] = how;
    pending.push(function);
  };
  for (const EntryPoint& entry : module.entryPoints) reach(entry.function, Reached::ByAll);
  while (!pending.empty()) {
    const FunctionId function = pending.back();
    pending.pop();
    Reached outside = reached[indexOf(function)];
    Value merge = Value::None;  // Of the outermost construct that is open.
    for (const Value value : bodyOf(module, function)) {
      const Inst& inst = module[value];
      const Reached here = merge == Value::None ? outside : Reached::Conditionally;
      if (inst.op == Op::Barrier || takesDerivative(inst)) {
        if (here == Reached::Conditionally) return true;
      } else if (inst.op == Op::Address) {
        if (choosesResource(module, value)) return true;
      } else if (inst.op == Op::Call) {
        reach(FunctionId(inst.immediate), here);
      } else if (inst.op == Op::Return) {
        outside = here;
      } else if (value == merge) {
        merge = Value::None;
      } else if (opensConstruct(inst.op) && merge == Value::None) {
        merge = mergeOf(module, value);
      }
    }
  }
  return false;
}

class Explainer {
 public:
  Explainer(const Module& module, const SyntaxTree& syntax, const DependenceGraph& graph, Diagnostics& diagnostics)
      : module_(module), syntax_(syntax), graph_(graph), diagnostics_(diagnostics) {}

  // Notes the nearest causes of a node's divergence, and then its source.
  void explain(Node node) {
    constexpr uint32_t kMostSteps = 4;
    const Node source = graph_.step(node).source;
    Node cause = graph_.step(node).cause;
    for (uint32_t i = 0; i < kMostSteps && cause != source; ++i, cause = graph_.step(cause).cause) {
      noteStep(graph_.step(cause));
    }
    noteSource(graph_.step(source).at);
  }

 private:
  void noteStep(const DependenceGraph::Step& step) {
    const SyntaxId origin = module_.origins[step.at];
    if (origin == SyntaxId::None) return;
    const SourceRange range = syntax_.range(origin);
    if (step.role == Role::Condition) return diagnostics_.note(range, "invocations may take different paths here");
    const auto callee = syntax_.names[module_.functions[FunctionId(module_[step.at].immediate)].name];
    if (step.role == Role::Call) return diagnostics_.note(range, "only some invocations may call '{}' here", callee);
    diagnostics_.note(range, "an argument of '{}' may differ between invocations", callee);
  }

  void noteSource(Value value) {
    const Op op = module_[value].op;
    const Global* global =
        op == Op::Load || op == Op::Interpolate ? globalOf(module_, module_.operand(value, 0)) : nullptr;
    // An input is loaded before the author's code begins, so its declaration says more.
    const bool isInput = global && global->storage == Storage::Input;
    const SyntaxId origin = isInput && global->origin != SyntaxId::None ? global->origin : module_.origins[value];
    const bool isInGroup = global && global->storage == Storage::Group;
    diagnostics_.note(syntax_.range(origin), "{} may differ between invocations{}", describeSource(op, global),
                      isInGroup ? "; GroupUniformLoad reads one that does not" : "");
  }

  static std::string_view describeSource(Op op, const Global* global) {
    if (op == Op::Atomic) return "the result of an atomic operation";
    if (op == Op::ReadTexel) return "this texel";
    if (op == Op::NonUniform) return "an index marked as non-uniform";
    if (!global) return "the result of a wave operation";
    if (global->storage == Storage::Group) return "a value read from group memory";
    if (global->storage == Storage::Buffer) return "a value read from a writable buffer";
    return global->storage == Storage::Input ? "this input" : "this output";
  }

  const Module& module_;
  const SyntaxTree& syntax_;
  const DependenceGraph& graph_;
  Diagnostics& diagnostics_;
};

}  // namespace

void UniformityChecker::check(Module& module, const SyntaxTree& syntax, bool logicalMode, Diagnostics& diagnostics) {
  if (!needsAnalysis(module)) return;
  analysis_.run(module, false);

  Explainer explainer(module, syntax, analysis_.graph(), diagnostics);
  bool namedFlag = false;
  for (const auto [at, node] : analysis_.demands()) {
    if (!analysis_.graph().diverges(node)) continue;
    Inst& inst = module.insts[at];
    if (inst.op == Op::Address) {
      inst.flags |= InstFlag::NonUniform;
      continue;
    }
    const SourceRange range = syntax.range(module.origins[at]);
    static constexpr Message<0> kDerivative{"divergent-derivative",
                                            "this takes a derivative where neighbouring pixels may not be running"};
    const uint32_t errors = diagnostics.errorCount();
    if (inst.op == Op::Barrier) {
      diagnostics.error(range, {"divergent-barrier", "only some invocations of the group may reach this barrier"});
    } else if (logicalMode) {
      diagnostics.error(range, kDerivative);
    } else {
      diagnostics.warning(range, kDerivative);
    }
    explainer.explain(node);
    if (inst.op == Op::Barrier && diagnostics.errorCount() != errors && !std::exchange(namedFlag, true)) {
      diagnostics.note({}, "for a shader that you trust, -Wno-error=divergent-barrier makes this a warning");
    }
  }
  if (!diagnostics.failed()) settleTrapExits(module);
}

// What a loop computes differs in an invocation that left it early. If that could part the group at a barrier, the
// invocation stays in the loop instead. Each round finds one such exit for each barrier.
void UniformityChecker::settleTrapExits(Module& module) {
  const auto isTrapExit = [](const Inst& inst) { return inst.flags.has(InstFlag::TrapExit); };
  const auto remove = [&](Inst& exit) {
    const Value never = globalOf(module, module.operandLists.at(exit.operands, 0))->initializer;
    exit = {Op::And, {}, kBool, module.operandLists.add({never, never}), 0};
  };
  constexpr uint32_t kMostRounds = 4;
  bool isSettled = std::ranges::none_of(module.insts, isTrapExit);
  for (uint32_t round = 0; !isSettled && round < kMostRounds; ++round) {
    analysis_.run(module, true);
    isSettled = true;
    const DependenceGraph& graph = analysis_.graph();
    for (const auto [at, node] : analysis_.demands()) {
      if (!graph.diverges(node)) continue;
      if (module[at].op == Op::Address) module.insts[at].flags |= InstFlag::NonUniform;
      Inst& source = module.insts[graph.step(graph.step(node).source).at];
      if (module[at].op != Op::Barrier || !isTrapExit(source)) continue;
      remove(source);
      isSettled = false;
    }
  }
  if (isSettled) return;
  for (Inst& inst : module.insts) {
    if (isTrapExit(inst)) remove(inst);
  }
}

}  // namespace shlc::ir
