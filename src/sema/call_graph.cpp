// Walks the calls, to refuse recursion and to give each function the effects of all that it calls.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {
namespace {

bool refersToItsObject(const Program& program, FunctionId id) {
  const Function& method = program.functions[id];
  return method.self != TypeId::None && !method.locals.empty() &&
         program.locals.at(method.locals, 0).flags.has(LocalFlag::Addressed);
}

}  // namespace

// A reference that a method makes into its object is one to the caller's variable.
void Checker::shareObjects(Function& caller, NodeId within) {
  const auto children = program_.children(within);
  for (const NodeId child : children) shareObjects(caller, child);
  if (node(within).kind != NodeKind::Call || !refersToItsObject(program_, FunctionId(node(within).payload)) ||
      node(children[0]).kind != NodeKind::OutArgument) {
    return;
  }
  const Node& root = node(rootOf(program_.child(children[0], 0)));
  if (root.kind == NodeKind::Local) program_.locals[caller.locals][root.payload].flags |= LocalFlag::Addressed;
}

bool Checker::checkCallGraph() {
  struct Visit {
    FunctionId function;
    uint32_t nextUse;
  };
  std::vector<State> states(program_.functions.size(), State::Declared);
  std::vector<Visit> path;
  bool acyclic = true;

  for (uint32_t root = 1; root < states.size(); ++root) {
    if (states[root] != State::Declared) continue;
    states[root] = State::Resolving;
    path.push_back({FunctionId(root), 0});
    while (!path.empty()) {
      Function& caller = program_.functions[path.back().function];
      if (path.back().nextUse == caller.uses.count) {
        const auto needsObject = [this](const Use& use) { return refersToItsObject(program_, use.function); };
        if (std::ranges::any_of(program_.uses[caller.uses], needsObject)) shareObjects(caller, caller.body);
        states[indexOf(path.back().function)] = State::Resolved;
        path.pop_back();
        if (!path.empty()) program_.functions[path.back().function].effects |= caller.effects;
        continue;
      }

      const Use use = program_.uses.at(caller.uses, path.back().nextUse++);
      if (use.function == FunctionId::None) continue;
      const Function& named = program_.functions[use.function];
      const FunctionId callee =
          named.body == NodeId::None && named.origin != FunctionId::None ? named.origin : use.function;
      State& state = states[indexOf(callee)];
      if (state == State::Declared) {
        state = State::Resolving;
        path.push_back({callee, 0});
      } else if (state == State::Resolved) {
        caller.effects |= program_.functions[callee].effects;
      } else {
        acyclic = false;
        error(use.at, {"recursion", "this call makes '{}' recursive, which is not allowed"}, callee);
        constexpr size_t kMostNotes = 8;
        const size_t last = path.size() - 1;
        for (size_t i = last; i > 0 && path[i].function != callee && last - i < kMostNotes; --i) {
          const Use step = program_.uses.at(program_.functions[path[i - 1].function].uses, path[i - 1].nextUse - 1);
          note(step.at, "'{}' is called here", path[i].function);
        }
      }
    }
  }
  return acyclic;
}

}  // namespace shlc::sema
