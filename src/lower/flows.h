// What each reference may refer to.
//
// Every part of every variable has a tag, and tag zero is null. Where a reference's target is plain to see, its Flow
// names the tag. Any other Flow is open: a node in a graph of inclusions, which is solved once all code is lowered.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "support/arena.h"
#include "support/hash.h"

namespace shlc::lower {

class Flow {
 public:
  enum Kind : uint8_t { Null, Exact, Nullable, Open };
  static constexpr uint32_t kMostTags = 1U << 30;

  Flow() = default;
  Flow(Kind kind, uint32_t tagOrNode) : bits_(tagOrNode << 2 | kind) {}

  Kind kind() const { return Kind(bits_ & 3); }
  bool isOpen() const { return kind() == Open; }
  uint32_t id() const { return bits_ >> 2; }
  uint32_t bits() const { return bits_; }
  bool operator==(const Flow&) const = default;

 private:
  uint32_t bits_ = 0;
};

// Where a run of flows starts. Its length follows from a type.
enum class FlowList : uint32_t {};
constexpr FlowList operator+(FlowList list, uint32_t offset) { return FlowList(indexOf(list) + offset); }

class Flows {
 public:
  // Copying sets along inclusions is exact but quadratic. A larger set than this is shared with the nodes that include
  // it, which are then of one class.
  static constexpr size_t kMostTargetsCopied = 32;

  Flow open();
  void connect(Flow from, Flow to);  // `to` is open.
  Flow join(Flow a, Flow b);
  // For a reference to the part that lies `tags` further on.
  Flow shifted(Flow flow, uint32_t tags);
  // Through an open pointer, for one of the references that its pointee holds.
  Flow loaded(Flow pointer, uint32_t reference) { return derive(pointer.id(), Relation::Load, reference); }
  void store(Flow pointer, uint32_t reference, Flow value) {
    connect(value, derive(pointer.id(), Relation::Store, reference));
  }

  Flow operator[](FlowList list) const { return lists_[list]; }
  FlowList nextList() const { return lists_.nextId(); }
  FlowList push(Flow flow) { return lists_.add(flow); }
  template <class Make>
  FlowList makeList(uint32_t count, const Make& make) {
    const FlowList list = nextList();
    for (uint32_t i = 0; i < count; ++i) push(make(i));
    return list;
  }
  FlowList openList(uint32_t count) {
    return makeList(count, [this](uint32_t) { return open(); });
  }
  void connect(FlowList from, FlowList to, uint32_t count);
  FlowList join(FlowList a, FlowList b, uint32_t count);

  // `contentsOf` gives the open flows of the references that are held at a tag.
  void solve(const std::function<FlowList(uint32_t)>& contentsOf);
  // Flows of one class have the same targets.
  uint32_t classOf(Flow open) { return find(open.id()); }
  std::span<const uint32_t> targetsOf(uint32_t flowClass) const { return nodes_[flowClass].targets; }

 private:
  enum class Relation : uint8_t { Shift, Load, Store };
  struct Derived {
    Relation relation;
    uint32_t amount;
    uint32_t node;
  };
  struct Node {
    uint32_t parent;
    std::vector<uint32_t> targets = {};
    std::vector<uint32_t> copies = {};  // The nodes that include this one.
    std::vector<Derived> derived = {};
    uint32_t settledTargets = 0;  // So many targets have been passed to so many of the lists above.
    uint32_t settledCopies = 0;
    uint32_t settledDerived = 0;
    bool isPending = false;
  };

  static uint64_t keyOf(uint32_t node, Relation relation, uint32_t amount) {
    return pairKey(node, amount * 4 + uint32_t(relation));
  }
  uint32_t find(uint32_t node);
  void wake(uint32_t node);
  void add(uint32_t node, uint32_t tag);
  Flow derive(uint32_t node, Relation relation, uint32_t amount);
  void propagate(uint32_t id, const std::function<FlowList(uint32_t)>& contentsOf);
  void merge(uint32_t a, uint32_t b);

  Arena<FlowList, Flow> lists_;
  std::vector<Node> nodes_;
  FlatMap<bool> members_;      // By node and tag.
  FlatMap<uint32_t> derived_;  // By keyOf().
  std::vector<uint32_t> pending_;
  std::vector<std::pair<uint32_t, uint32_t>> merges_;
};

}  // namespace shlc::lower
