// Gives each resource its set and binding, in DXC's order: [[vk::binding]], then `register`, then the lowest that is
// free.
#pragma once

#include <span>

#include "lower/context.h"
#include "lower/reach.h"

namespace shlc::lower {

// A resource, or an array of them. A struct has one for each that it holds, in order.
struct Slot {
  sema::GlobalId global;
  TypeId resource;
  uint32_t descriptors;  // Zero if it is not an array.
  Range<char> path;      // As in ir::Global.
  uint32_t set = 0;
  uint32_t binding = sema::kUnset;  // A push constant has none.
  uint32_t counterBinding = sema::kUnset;
  uint32_t stated = sema::kUnset;  // The binding that the source or the host gives, before any base.
  bool isAliased = false;
};

class TakenBindings {
 public:
  void take(uint32_t set, uint32_t binding) { later_.set(pairKey(set, binding), binding + 1); }
  uint32_t takeFree(uint32_t set, uint32_t base);

 private:
  FlatMap<uint32_t> later_;  // By set and binding: a later binding that may be free.
};

class Bindings {
 public:
  explicit Bindings(const Context& context) : context_(context), program_(context.program) {}

  // Reports two resources of one entry point at a binding that cannot serve both.
  void assign(std::span<const Entry> entries);

  const Slot& operator[](uint32_t slot) const { return slots_[slot]; }
  uint32_t size() const { return uint32_t(slots_.size()); }
  uint32_t firstSlotOf(sema::GlobalId global) const { return ranges_[indexOf(global)].first; }
  bool holdsOrderedView(sema::GlobalId global) const;
  uint32_t counterBindingOf(uint32_t index);

 private:
  const sema::Attributes& attributesOf(const Slot& slot) const {
    return program_.attributes[program_.globals[slot.global].attributes];
  }
  void addSlots(sema::GlobalId global, TypeId type, std::string_view path);
  uint32_t glslcBaseOf(const Slot& slot) const;
  uint32_t baseOf(const Slot& slot) const;
  void place(Slot& slot, uint32_t position);
  void placeCounter(Slot& slot);
  uint32_t glslcChoiceFor(const Slot& slot);
  void compareWithGlslc(std::span<const Entry> entries);
  void compareWithGlslc(const Slot& slot, std::string_view part, uint32_t ours, uint32_t theirs) const;
  void checkSharing(const Entry& entry);
  void checkCounters(std::span<Slot* const> used);
  void resolveSharing(Slot& earlier, Slot& later);

  const Context& context_;
  const sema::Program& program_;
  SmallVector<Slot, 16> slots_;
  SmallVector<Range<Slot>, 64> ranges_;  // By GlobalId.
  TakenBindings taken_;
  TakenBindings takenInGlslc_;
};

}  // namespace shlc::lower
