// The walk over checked code. SSA is built directly: a local is a value, unless it is indexed at run time or referred
// to.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "lower/access.h"
#include "lower/interface.h"
#include "lower/interpolation.h"
#include "lower/keys.h"
#include "lower/machine.h"

namespace shlc::lower {

// Where a value is kept.
struct InLocal {
  uint32_t variable;
};
// The target of a pointer that is open or null, or a position in an image or a byte-address buffer.
struct Remote {
  Reference reference;
  Space space;
  Value position = Value::None;
  Value level = Value::None;
};
// Some of an array of resources.
struct Descriptors {
  RootId root;
  Value index;
};
// A part that has no address. Writing it writes its whole.
struct Part {
  enum Kind : uint8_t { Field, Bits, Element, Swizzle, Accessor };
  Kind kind;
  const sema::Field* field = nullptr;
  uint32_t detail = 0;  // The swizzle or the AccessorId.
  Datum index = {};
  uint32_t whole = 0;
};
struct Place {
  TypeId type;
  std::variant<Datum, InLocal, Location, Remote, Descriptors, Part> at;
};

class Lowerer {
 public:
  explicit Lowerer(Machine& m);

  void lowerProgram(std::span<const Entry> entries);

 private:
  enum class Intent : uint8_t { Read, Write };

  struct Variable {
    Datum datum = {};  // Its value, or a pointer if it is passed by reference.
    RootId root = RootId::None;
    std::optional<Space> pointsInto = {};
    uint32_t mark = 0;
  };
  struct Whole {
    Place place;
    Datum fetched = {};  // What a getter gave, so that it runs once.
  };
  struct Callee {
    sema::FunctionId id;
    const sema::Function& function;
    bool isInlined;
  };
  struct Argument {
    Datum datum;
    std::optional<Space> pointsInto = {};
    bool comesBack = false;  // The call then replaces `datum`.
  };
  // A copy of a function for one Setting and one shape of its references. Its key has the details.
  struct Specialization {
    ir::FunctionId function;
    Setting setting;
    FlowList inflows;
    FlowList outflows = {};
    bool isBuilt = false;
  };

  // A run of `carried_`: the locals that a construct may change.
  using Carried = Range<uint32_t>;
  struct Edge {
    uint32_t previous;
    Value block;
    uint32_t values;  // In `saved_`.
  };
  // A block, and the ways into it so far.
  struct Join {
    Value label;
    Carried carried;
    uint32_t lastEdge = 0;
  };

  struct Frame {
    enum Kind : uint8_t { Inlined, Called, Entry };
    Kind kind = Entry;
    sema::FunctionId function = sema::FunctionId::None;
    uint32_t base = 0;  // In `variables_`.
    uint32_t depth = 0;
    std::span<const sema::Local> locals = {};
    std::span<Argument> arguments = {};
    Join* breaks = nullptr;
    Join* continues = nullptr;
    Datum result = {};
    bool hasReturned = false;
    ir::TypeId returned = ir::TypeId::Void;
    std::optional<FlowList> outflows = {};
    bool outflowsAreOpen = false;
    Interface* outputs = nullptr;
  };

  // entry_points.cpp
  void lowerEntry(const Entry& entry);
  std::array<uint32_t, 3> groupSizeOf(const Entry& entry) const;
  void zeroGroupMemory(const Entry& entry, uint32_t groupSize);
  void zeroShared(Value variable, Value invocation, uint32_t groupSize);
  bool isInitializedByCode(const sema::Global& global) const;
  void initializeStatics(const Entry& entry);
  void leaveEntry(Datum result);

  // statements.cpp
  void statement(NodeId id);
  Variable& variable(uint32_t local) { return variables_[frame_.base + local]; }
  const sema::Local& declared(uint32_t local) const { return frame_.locals[local]; }
  const sema::Function& function() const { return program_.functions[frame_.function]; }
  void declare(uint32_t local, Datum initial);

  // branches.cpp
  void initializeOnce(NodeId node);
  void ifStatement(NodeId node);
  void switchStatement(NodeId node);
  template <class Arm>
  void branch(Join& merge, Value condition, ir::Hint hint, bool hasElse, const Arm& arm);
  Datum conditional(NodeId node);
  bool isCheap(NodeId id, int& budget) const;
  Effects effectsOf(NodeId id) const;
  void warnOfSkippedEffects(NodeId conditional) const;
  Datum evaluateEitherWay(NodeId operand, Value isChosen);

  // joins.cpp
  const sema::Region& regionOf(NodeId node) const { return program_.regions[sema::RegionId(program_[node].payload)]; }
  Carried carry(std::span<const sema::LocalId> writes);
  Join mergeOf(NodeId node) { return {b_.newLabel(), carry(program_.writes[regionOf(node).writes])}; }
  TypeId carriedType(Carried carried, uint32_t i) const { return declared(carried_[carried.first + i]).type; }
  Datum& carriedValue(Carried carried, uint32_t i) { return variable(carried_[carried.first + i]).datum; }
  uint32_t save(Carried carried);
  void restore(Carried carried, uint32_t saved);
  void addEdge(Join& join);
  void jump(Join& join);
  bool enter(const Join& join);
  void finish(const Join& merge);

  // loops.cpp
  struct Loop;
  void loop(NodeId node);
  void testFirst(NodeId test, Loop& loop);
  void assumeNotNegative(const Loop& loop, Value condition);
  void repeat(Loop& loop);
  void closePhis(const Loop& loop, uint32_t next);
  Value countPass(const Loop& loop);

  // expressions.cpp
  Datum expression(NodeId id);
  Value value(NodeId node) { return expression(node).value; }
  Datum construct(NodeId node);
  Datum assign(NodeId node, Place* assigned = nullptr);
  Datum update(NodeId node, Place* assigned = nullptr);
  Datum assign(const Place& target, Datum datum);

  // intrinsics.cpp
  Datum intrinsic(NodeId id);
  void assignOut(const Place& place, Value result, TypeId type);
  void barrier(Intrinsic intrinsic);
  Datum uniformLoad(NodeId node);
  void atomic(NodeId node);
  Datum method(NodeId id);
  void dimensions(const Reference& resource, NodeId node);

  // places.cpp
  Place place(NodeId id, Intent intent);
  Place localPlace(uint32_t local, Intent intent);
  Place fieldOf(const Place& whole, uint32_t position, Intent intent);
  Place elementOf(const Place& whole, Value index, Intent intent);
  Place swizzleOf(const Place& whole, uint32_t packed, TypeId type, Intent intent);
  Place componentOf(const Place& whole, Value position, Intent intent);
  Place partOf(const Place& whole, Part part, TypeId type, Intent intent);
  Location spill(Datum datum, TypeId type);
  Datum load(const Place& place);
  void store(const Place& place, Datum datum);
  Place wholeOf(const Part& part);
  Datum readPart(const Place& from, const Part& part, TypeId result);
  Datum replacePart(Datum whole, TypeId type, const Part& part, Datum piece);
  void forgetFetched(const Place& place);

  // accessors.cpp
  Place accessorPlace(NodeId node, Intent intent);
  Place follow(NodeId path, const Place& whole, Value index, Intent intent);
  Datum get(const Place& whole, const Part& accessor);
  void set(const Part& accessor, Datum value);

  // globals.cpp
  Place globalPlace(sema::GlobalId id);
  RootId rootOf(sema::GlobalId id);
  Datum resourcesOf(sema::GlobalId id, TypeId type, uint32_t& slot);
  Datum loadDescriptors(Descriptors descriptors, TypeId type);

  // references.cpp
  Reference reference(NodeId node);
  Reference referenceTo(Descriptors resource);
  std::optional<Space> addressSpaceOf(const Place& place) const;
  Reference addressOf(const Place& place);
  Place pointee(Reference pointer, TypeId type, Space space);
  Reference shifted(Reference reference, uint32_t tags);

  Place indexed(const Reference& reference, TypeId id, Value index);
  Value lengthOf(const Reference& reference, TypeId id);
  Datum arrayRefOf(NodeId node);

  // calls.cpp
  Callee plan(sema::FunctionId id);
  Datum call(NodeId node);
  bool isInFunctionMemory(const Place& place) const;
  Argument byReference(const Place& place);
  Argument passIn(const Place& place, const Callee& callee, uint32_t position);
  Argument passOut(const Place& place, const Callee& callee, uint32_t position);

  Datum call(const Callee& callee, std::span<Argument> arguments);
  Frame run(Frame frame);
  void leave(Datum result);
  SmallVector<Data::Item> outgoing(Datum result);

  // specializations.cpp
  struct Shape;
  Shape shapeOf(sema::FunctionId callee, std::span<const Argument> arguments, bool keepsTargets);
  SmallVector<TypeId> outgoingTypes(sema::FunctionId callee, std::span<const Argument> arguments) const;
  uint32_t specialize(sema::FunctionId callee, std::span<const Argument> arguments, Shape& shape);
  Datum callSpecialization(sema::FunctionId callee, std::span<Argument> arguments);
  SmallVector<Argument> receive(uint32_t id);
  void build(uint32_t id, bool isAwaited);
  void leaveSpecialization(Datum result);

  Machine& m_;
  ir::Builder& b_;
  const sema::Program& program_;
  const sema::Types& types_;
  Data& data_;
  Memory& memory_;
  Accesses accesses_;
  Interpolator interpolator_{m_};

  Frame frame_;
  SmallVector<Variable, 64> variables_;
  SmallVector<Whole> wholes_;
  SmallVector<uint32_t, 32> carried_;
  SmallVector<Datum, 64> saved_;
  SmallVector<Edge, 32> edges_{Edge{}};
  uint32_t marks_ = 0;
  Datum oldValue_;  // Of the innermost Update.
  Datum operand_;
  uint32_t inliningLeft_ = 0;

  Keys keys_;
  SmallVector<Specialization> specializations_;  // By key.
  uint64_t copiedNodes_ = 0;                     // Into specializations, and by inlining.
  FlatMap<Datum> globalValues_;  // By GlobalId: specialization constants, structs of resources, flags of statics.
  TokenId firstInitializer_ = TokenId(~0U);  // The first that could see a later static before its initializer has run.
  std::vector<Value> precise_;
};

}  // namespace shlc::lower
