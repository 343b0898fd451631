// Builds the dependence graph of a module, by the rules of WGSL's uniformity analysis carried over to SSA.
//
// A value diverges if it may differ between invocations that compute it together: because an operand does, because
// it is a Phi where paths that they parted on meet, or because it is used after a loop that they left at different
// passes. Control flow diverges under a divergent condition, until the merge of a construct that nothing leaves early.
#pragma once

#include <algorithm>
#include <span>

#include "ir/dependences.h"
#include "ir/module.h"

namespace shlc::ir {

class DivergenceAnalysis {
 public:
  // A barrier or derivative with its control flow, or an Address that chooses a resource with its index.
  struct Demand {
    Value at;
    Node node;
  };

  // With `countsTrapExits`, leaving a loop early for a trap diverges too.
  void run(const Module& module, bool countsTrapExits);

  const DependenceGraph& graph() const { return graph_; }
  std::span<const Demand> demands() const { return demands_; }

 private:
  // The nodes of a value: one for each member of a struct, through any nesting. The elements of an array share
  // theirs, and the last node stands for all members that have none.
  struct Parts {
    Node first = Node::Uniform;
    uint32_t count = 1;

    Node operator[](uint32_t index) const { return first + std::min(index, count - 1); }
    Parts slice(uint32_t offset, uint32_t width) const {
      return {(*this)[offset], std::min(width, count - std::min(offset, count - 1))};
    }
  };

  // Numbered as they open, so an enclosing one is the smaller.
  enum class ConstructId : uint32_t { Function = 0 };

  struct Construct {
    ConstructId parent = ConstructId::Function;
    ConstructId outerLoop = ConstructId::Function;
    ConstructId outermostLeftFor = ConstructId::Function;  // Less than this construct's id if it is left early.
    Value merge = Value::None;
    Node controlBefore = Node::Uniform;
    Node split = Node::Uniform;          // Diverges if invocations may take different paths through it.
    Node controlWithin = Node::Uniform;  // Of a loop, as is the next.
    std::span<const Value> headerPhis = {};
    bool closed = false;
  };

  struct Facts {
    Parts parts = {};                          // For a Label, its control flow; for a Local, its contents.
    ConstructId loop = ConstructId::Function;  // The innermost one in which the value changes from pass to pass.
  };

  // Input 0 is the control flow at the call, and the parts of the parameters follow.
  struct Summary {
    Parts inputs = {};
    Parts result = {};
    Range<DependenceGraph::PartSet> resultsOfInputs = {};
    bool visited = false;
  };

  struct Visit {
    FunctionId function;
    size_t position;
  };

  void measureTypes();
  uint32_t offsetOf(TypeId whole, uint64_t index) const;
  Parts newParts(TypeId type) { return {graph_.addNodes(widths_[type]), widths_[type]}; }
  void connectParts(Parts from, Parts to, Link link = Link::Local);
  void connectToAll(Node from, Parts to, Link link = Link::Local);
  Parts dependingOn(Parts parts, Node node);

  void analyzeWithCallees(FunctionId entry);
  void analyze(FunctionId function);
  void summarize(Summary& summary);

  void enterBlock(std::span<const Value> fromLabel);
  void openConstruct(Value construct);
  void closeConstruct();
  void branch(Value terminator);
  void leaveFor(ConstructId construct);
  Node controlOf(Value label);

  Facts read(Value value);
  Facts readAll(std::span<const Value> values);
  Facts evaluate(Value value);
  Facts evaluateConstruct(Value value);
  Facts evaluateInsert(Value value);
  Facts evaluateCall(Value value);
  Facts evaluateLoad(Value value);
  void connectPhi(Value phi);
  void store(Value value);
  Parts contentsOf(Value address);
  Facts indicesOf(Value address);
  Facts source(Value value) { return {{graph_.addStep(Role::Source, value)}}; }

  const Module* module_ = nullptr;
  bool countsTrapExits_ = false;
  DependenceGraph graph_;
  PlainVector<Demand> demands_;
  uint32_t mostParts_ = 0;
  Arena<TypeId, uint32_t> widths_;
  Arena<Value, Facts> facts_;
  Arena<Value, ConstructId> owners_;  // Of the Labels of merges, continuing blocks and headers.
  Arena<GlobalId, Parts> privates_;
  Arena<FunctionId, Summary> summaries_;
  Pool<DependenceGraph::PartSet> resultSets_;
  PlainVector<Visit> visits_;

  // Of the function being analyzed.
  Arena<ConstructId, Construct> constructs_;
  ConstructId innermost_ = ConstructId::Function;
  ConstructId loop_ = ConstructId::Function;
  Node control_ = Node::Uniform;
};

}  // namespace shlc::ir
