#include "ir/dependences.h"

#include <bit>
#include <utility>

namespace shlc::ir {

void DependenceGraph::clear() {
  nodes_.assign(1, {});
  edges_.assign(1, {});
  inAny_.clear();
  inSome_.clear();
}

Node DependenceGraph::addNodes(uint32_t count) {
  const Node first = nodes_.nextId();
  nodes_.resize(nodes_.size() + count);
  return first;
}

Node DependenceGraph::addStep(Role role, Value at) {
  const Node node = nodes_.add({.step = {role, at}});
  if (role == Role::Source) {
    nodes_[node].step.source = node;
    nodes_[node].divergence = Divergence::InAnyCall;
    inAny_.push(node);
  }
  return node;
}

void DependenceGraph::connect(Node from, Node to, Link link, PartSet parts) {
  if (from == Node::Uniform || parts == 0) return;
  nodes_[from].firstEdge = edges_.add({to, parts, nodes_[from].firstEdge, link});
}

template <class Visit>
void DependenceGraph::forEachDependent(Node node, const Visit& visit) {
  for (EdgeId id = nodes_[node].firstEdge; id != EdgeId::None; id = edges_[id].next) {
    const Edge& edge = edges_[id];
    for (PartSet parts = edge.parts; parts != 0; parts &= parts - 1) {
      visit(edge.to + uint32_t(std::countr_zero(parts)), edge.link);
    }
  }
}

// Most edges lead to later nodes, so these are taken in order. One is visited again only when it gains an input.
void DependenceGraph::traceInputs(Node first, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) nodes_[first + i].inputs = InputSet(1) << i;
  tracing_.clear();
  for (Node next = first; next != nodes_.nextId() || !tracing_.empty();) {
    const bool goesBack = next == nodes_.nextId();
    const Node node = goesBack ? tracing_.back() : std::exchange(next, next + 1);
    if (goesBack) tracing_.pop();
    const InputSet inputs = nodes_[node].inputs;
    if (inputs == 0) continue;
    forEachDependent(node, [&](Node dependent, Link link) {
      InputSet& known = nodes_[dependent].inputs;
      if (link != Link::Local || (inputs & ~known) == 0) return;
      known |= inputs;
      if (dependent < next) tracing_.push(dependent);
    });
  }
}

// Breadth first, and what holds in any call before the rest, so that chains of causes are short and could happen.
void DependenceGraph::spread() {
  for (size_t any = 0, some = 0; any < inAny_.size() || some < inSome_.size();) {
    if (any < inAny_.size()) {
      spreadFrom(inAny_[any++], Divergence::InAnyCall);
    } else {
      spreadFrom(inSome_[some++], Divergence::InSomeCalls);
    }
  }
}

void DependenceGraph::spreadFrom(Node node, Divergence divergence) {
  const Step from = nodes_[node].step;
  forEachDependent(node, [&](Node dependent, Link link) {
    if (link == Link::OutOfCallee && divergence != Divergence::InAnyCall) return;
    const Divergence passed = link == Link::IntoCallee   ? Divergence::InSomeCalls
                              : link == Link::IntoGlobal ? Divergence::InAnyCall
                                                         : divergence;
    NodeFacts& facts = nodes_[dependent];
    if (facts.divergence >= passed) return;
    if (facts.divergence == Divergence::None) {
      facts.step.cause = from.role == Role::None ? from.cause : node;
      facts.step.source = from.source;
    }
    facts.divergence = passed;
    queueOf(passed).push(dependent);
  });
}

}  // namespace shlc::ir
