// Where ways through a function meet, a Phi picks each local that differs between them.
#include "lower/lowerer.h"

namespace shlc::lower {

// A local that has no value yet is declared inside the construct, and so is gone at its end.
Lowerer::Carried Lowerer::carry(std::span<const sema::LocalId> writes) {
  const auto first = uint32_t(carried_.size());
  ++marks_;
  for (const sema::LocalId local : writes) {
    Variable& each = variable(indexOf(local));
    const bool isValue = each.datum.value != Value::None && each.root == RootId::None && !each.pointsInto;
    if (isValue && std::exchange(each.mark, marks_) != marks_) carried_.push(indexOf(local));
  }
  return {first, uint32_t(carried_.size()) - first};
}

uint32_t Lowerer::save(Carried carried) {
  const auto first = uint32_t(saved_.size());
  b_.enforce(m_.limits().instructions, first);
  for (uint32_t i = 0; i < carried.count; ++i) saved_.push(carriedValue(carried, i));
  return first;
}

void Lowerer::restore(Carried carried, uint32_t saved) {
  for (uint32_t i = 0; i < carried.count; ++i) carriedValue(carried, i) = saved_[saved + i];
}

void Lowerer::addEdge(Join& join) {
  edges_.push({join.lastEdge, b_.block(), save(join.carried)});
  join.lastEdge = uint32_t(edges_.size() - 1);
}

void Lowerer::jump(Join& join) {
  if (!b_.isReachable()) return;
  addEdge(join);
  b_.end(Op::Branch, {join.label});
}

// Begins the block, and says whether there is any way into it.
bool Lowerer::enter(const Join& join) {
  b_.begin(join.label);
  if (join.lastEdge == 0) return false;
  ir::ValueList incoming;
  for (uint32_t i = 0; i < join.carried.count; ++i) {
    const uint32_t references = data_.references(carriedType(join.carried, i));
    Datum& merged = carriedValue(join.carried, i) = saved_[edges_[join.lastEdge].values + i];
    bool differs = false;
    incoming.clear();
    for (uint32_t edge = join.lastEdge; edge != 0; edge = edges_[edge].previous) {
      const Datum each = saved_[edges_[edge].values + i];
      differs = differs || each.value != merged.value;
      if (references != 0) merged.flows = m_.flows.join(merged.flows, each.flows, references);
      incoming.append({{each.value, edges_[edge].block}});
    }
    if (differs) merged.value = b_.emit(Op::Phi, b_.typeOf(merged.value), incoming);
  }
  return true;
}

// Ends a construct.
void Lowerer::finish(const Join& merge) {
  if (!enter(merge)) b_.end(Op::Unreachable, {});
  carried_.truncate(merge.carried.first);
}

}  // namespace shlc::lower
