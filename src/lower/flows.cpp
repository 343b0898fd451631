#include "lower/flows.h"

namespace shlc::lower {

Flow Flows::open() {
  nodes_.push_back({uint32_t(nodes_.size())});
  return {Flow::Open, nodes_.back().parent};
}

void Flows::connect(Flow from, Flow to) {
  if (from.kind() == Flow::Null || from == to) return;
  if (!from.isOpen()) return add(to.id(), from.id());
  const uint32_t source = find(from.id());
  nodes_[source].copies.push_back(to.id());
  wake(source);
}

Flow Flows::join(Flow a, Flow b) {
  if (a == b) return a;
  if (a.kind() < b.kind()) std::swap(a, b);
  if (b.kind() == Flow::Null && a.isOpen()) return a;
  if (!a.isOpen() && (b.kind() == Flow::Null || a.id() == b.id())) return {Flow::Nullable, a.id()};
  const Flow both = open();
  connect(a, both);
  connect(b, both);
  return both;
}

Flow Flows::shifted(Flow flow, uint32_t tags) {
  if (flow.kind() == Flow::Null || tags == 0) return flow;
  return flow.isOpen() ? derive(flow.id(), Relation::Shift, tags) : Flow(flow.kind(), flow.id() + tags);
}

void Flows::connect(FlowList from, FlowList to, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) connect(lists_[from + i], lists_[to + i]);
}

FlowList Flows::join(FlowList a, FlowList b, uint32_t count) {
  return a == b ? a : makeList(count, [&](uint32_t i) { return join(lists_[a + i], lists_[b + i]); });
}

uint32_t Flows::find(uint32_t node) {
  while (nodes_[node].parent != node) node = nodes_[node].parent = nodes_[nodes_[node].parent].parent;
  return node;
}

void Flows::wake(uint32_t node) {
  if (!std::exchange(nodes_[node].isPending, true)) pending_.push_back(node);
}

void Flows::add(uint32_t node, uint32_t tag) {
  node = find(node);
  if (members_.find(pairKey(node, tag)) != nullptr) return;
  members_.set(pairKey(node, tag), true);
  nodes_[node].targets.push_back(tag);
  wake(node);
}

Flow Flows::derive(uint32_t node, Relation relation, uint32_t amount) {
  if (const uint32_t* known = derived_.find(keyOf(node, relation, amount))) return {Flow::Open, *known};
  const Flow result = open();
  derived_.set(keyOf(node, relation, amount), result.id());
  nodes_[node].derived.push_back({relation, amount, result.id()});
  wake(node);
  return result;
}

void Flows::solve(const std::function<FlowList(uint32_t)>& contentsOf) {
  for (size_t next = 0; next < pending_.size();) {
    const uint32_t node = pending_[next++];
    nodes_[node].isPending = false;
    if (find(node) == node) propagate(node, contentsOf);
    while (!merges_.empty()) {
      const auto [a, b] = merges_.back();
      merges_.pop_back();
      merge(find(a), find(b));
    }
  }
  pending_.clear();
}

// The lists of a node may grow under these loops, so they go by index.
void Flows::propagate(uint32_t id, const std::function<FlowList(uint32_t)>& contentsOf) {
  Node& node = nodes_[id];
  if (node.targets.size() > kMostTargetsCopied) {
    for (const uint32_t copy : std::exchange(node.copies, {})) merges_.emplace_back(id, copy);
  }
  const auto targets = uint32_t(node.targets.size());
  const uint32_t firstNew = std::exchange(node.settledTargets, targets);
  const auto forNewPairs = [&](const auto& list, uint32_t& settled, const auto& pass) {
    const auto count = uint32_t(list.size());
    const uint32_t old = std::exchange(settled, count);
    for (uint32_t i = firstNew == targets ? old : 0; i < count; ++i) {
      for (uint32_t target = i < old ? firstNew : 0; target < targets; ++target) pass(list[i], node.targets[target]);
    }
  };

  forNewPairs(node.copies, node.settledCopies, [&](uint32_t copy, uint32_t tag) { add(copy, tag); });
  forNewPairs(node.derived, node.settledDerived, [&](Derived each, uint32_t tag) {
    if (each.relation == Relation::Shift) return add(each.node, tag + each.amount);
    const Flow held = lists_[contentsOf(tag) + each.amount];
    const Flow accessed(Flow::Open, each.node);
    each.relation == Relation::Load ? connect(held, accessed) : connect(accessed, held);
  });
}

void Flows::merge(uint32_t a, uint32_t b) {
  if (a == b) return;
  if (nodes_[a].targets.size() < nodes_[b].targets.size()) std::swap(a, b);
  const Node absorbed = std::exchange(nodes_[b], {a});
  for (const uint32_t tag : absorbed.targets) add(a, tag);
  nodes_[a].copies.insert(nodes_[a].copies.end(), absorbed.copies.begin(), absorbed.copies.end());
  for (const Derived each : absorbed.derived) {
    if (const uint32_t* same = derived_.find(keyOf(a, each.relation, each.amount))) {
      merges_.emplace_back(*same, each.node);
    } else {
      derived_.set(keyOf(a, each.relation, each.amount), each.node);
      nodes_[a].derived.push_back(each);
    }
  }
  wake(a);
}

}  // namespace shlc::lower
