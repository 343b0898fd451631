// The variables that live in memory, and the resources. Each gets its IR variable and its tags when it is first used.
#pragma once

#include "lower/bindings.h"
#include "lower/data.h"
#include "lower/layout.h"

namespace shlc::lower {

enum class RootId : uint32_t { None };

// Its tags number its parts in preorder. A resource's first tag is its own, and what it holds comes after.
struct Root {
  Value variable;
  TypeId type;
  ir::Storage storage;  // Private for a local too.
  uint32_t firstTag = 0;
  FlowList contents = {};  // Open flows, for the references that it holds.
  uint32_t descriptors = 0;
  uint32_t slot = 0;
  bool rowMajor = false;
  Value counter = Value::None;
  RootId wideView = RootId::None;
};

class Roots {
 public:
  Roots(Context& context, Data& data)
      : context_(context), b_(context.b), data_(data), layouts_(context), bindings_(context) {
    roots_.add({});
  }

  void bind(std::span<const Entry> entries);
  void declareUnused();

  const Root& operator[](RootId root) const { return roots_[root]; }
  RootId ofTag(uint32_t tag) const;
  const ResourceInfo& resourceOf(RootId root) const { return infoOf(context_.types[roots_[root].type].resource()); }

  // A static, or a variable in group memory. Without `initial`, a static starts as zero.
  RootId ofVariable(sema::GlobalId id, Value initial = Value::None);
  // A local that references are made to. It outlives the call.
  RootId ofEscaping(sema::FunctionId function, sema::LocalId id);
  RootId ofTable(Value constant, TypeId type);
  RootId makeLocal(Value initial, TypeId type);
  Value makeFlag();
  // An entry point may have only one variable for each.
  Value ofBuiltIn(ir::Global variable, Stage stage);

  uint32_t firstSlotOf(sema::GlobalId global) const { return bindings_.firstSlotOf(global); }
  bool holdsOrderedView(sema::GlobalId global) const { return bindings_.holdsOrderedView(global); }
  RootId ofSlot(uint32_t index);
  Value counterOf(RootId buffer);
  // A byte-address buffer seen as 64-bit words, for atomics.
  RootId wideViewOf(RootId buffer);
  // What a structured or byte-address buffer is an array of.
  TypeId elementOf(RootId buffer) const;
  uint32_t strideOf(RootId buffer) { return layouts_.stride(elementOf(buffer), roots_[buffer].rowMajor); }

 private:
  struct BuiltIn {
    Value variable;
    Stage stage;
  };

  RootId add(Root root);
  RootId addPrivate(TypeId type, NameId name, Value initial);
  void reserve(ir::Storage storage, TypeId type);
  ir::Global describeResource(const Slot& slot);
  ir::TypeId imageType(const ResourceInfo& info, TypeId element, const sema::Global& global);
  ir::Global companionOf(RootId buffer, ir::TypeId block);

  Context& context_;
  ir::Builder& b_;
  Data& data_;
  Layouts layouts_;
  Bindings bindings_;
  Arena<RootId, Root> roots_;
  uint64_t nextTag_ = 1;
  uint64_t invocationBytes_ = 0;
  SmallVector<RootId, 64> variables_;  // By GlobalId.
  SmallVector<RootId, 32> slots_;
  FlatMap<RootId> escaping_;  // By function and local.
  SmallVector<BuiltIn> builtIns_;
  FlatMap<RootId> tables_;  // By constant and type.
};

}  // namespace shlc::lower
