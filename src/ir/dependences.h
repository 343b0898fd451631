// A graph of what depends on what, through which divergence spreads from its sources.
//
// A node stands for a value, a member of one, or the control flow at some point. One set of nodes serves all calls of
// a function, yet what one caller passes in never comes out at another: each call has edges of its own from arguments
// to results, copied from a summary of the callee.
#pragma once

#include <cstdint>

#include "ir/module.h"
#include "support/arena.h"

namespace shlc::ir {

enum class Node : uint32_t { Uniform = 0 };  // Node 0 never diverges.

constexpr Node operator+(Node node, uint32_t offset) { return Node(indexOf(node) + offset); }

// Why a node is worth naming in a chain of causes.
enum class Role : uint8_t { None, Source, Condition, Call, Argument };

enum class Link : uint8_t {
  Local,        // Within a function.
  IntoCallee,   // Makes the callee diverge, but for this call only.
  OutOfCallee,  // Carries only what would diverge in any call.
  IntoGlobal,   // What any call stores, all may load.
};

class DependenceGraph {
 public:
  // Bit i stands for the i-th node of a run.
  using InputSet = uint64_t;
  using PartSet = uint32_t;

  struct Step {
    Role role = Role::None;
    Value at = Value::None;
    Node cause = Node::Uniform;   // Once it diverges: the nearest node with a role that made it so,
    Node source = Node::Uniform;  // and the Source where that chain ends.
  };

  void clear();
  // Returns the first of a run.
  Node addNodes(uint32_t count);
  Node addStep(Role role, Value at);
  // Makes each of `parts`, in the run that starts at `to`, depend on `from`.
  void connect(Node from, Node to, Link link = Link::Local, PartSet parts = 1);

  // Follows Local links from a function's inputs, after which inputsOf() says which of them reach a node.
  void traceInputs(Node first, uint32_t count);
  InputSet inputsOf(Node node) const { return nodes_[node].inputs; }

  // Follows all links from the sources, after which the two below have their answers.
  void spread();
  bool diverges(Node node) const { return nodes_[node].divergence != Divergence::None; }
  const Step& step(Node node) const { return nodes_[node].step; }

 private:
  enum class EdgeId : uint32_t { None = 0 };
  enum class Divergence : uint8_t { None, InSomeCalls, InAnyCall };

  struct NodeFacts {
    Step step = {};
    InputSet inputs = 0;
    EdgeId firstEdge = EdgeId::None;
    Divergence divergence = Divergence::None;
  };
  struct Edge {
    Node to;
    PartSet parts;
    EdgeId next;
    Link link;
  };

  template <class Visit>
  void forEachDependent(Node node, const Visit& visit);
  void spreadFrom(Node node, Divergence divergence);
  PlainVector<Node>& queueOf(Divergence divergence) { return divergence == Divergence::InAnyCall ? inAny_ : inSome_; }

  Arena<Node, NodeFacts> nodes_;
  Arena<EdgeId, Edge> edges_;
  PlainVector<Node> tracing_;
  PlainVector<Node> inAny_;
  PlainVector<Node> inSome_;
};

}  // namespace shlc::ir
