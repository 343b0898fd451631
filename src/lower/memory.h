// Loads, stores and atomics on a known part of a known variable. Every index into memory is checked here.
#pragma once

#include "lower/roots.h"
#include "lower/stops.h"

namespace shlc::lower {

enum class StepId : uint32_t { None };

// A part of a root.
struct Location {
  RootId root;
  TypeId type;
  ir::TypeId stored;  // With its layout, in a buffer.
  uint32_t tag;
  FlowList contents;
  StepId path;
  Value descriptor;
  Value notNull;
  Value inBuffer;  // Whether the element of a run-time array that it lies in exists.
  bool rowMajor;
};

struct AtomicOperation {
  ir::AtomicOp op;
  Value value;
  Value compared = Value::None;
};

class Memory {
 public:
  Memory(Context& context, Data& data, Roots& roots, Stops& stops)
      : context_(context), b_(context.b), types_(context.types), data_(data), roots_(roots), stops_(stops) {
    steps_.add({});
  }

  // A variable, or a resource itself.
  Location whole(RootId id, Value descriptor = Value::None);
  Location contents(Location location);
  Location field(Location location, const sema::Field& field);
  // Clamps an index into an array, vector or matrix. One past the end of a buffer gives a place that does not exist.
  Location element(Location location, Value index);
  Value checkedIndex(Value index, uint32_t count);

  // A pointer or a resource that refers to the location, and the reverse for one whose tag is known to be `tag` or
  // null.
  Reference referenceTo(const Location& location);
  Location locate(uint32_t tag, const Reference& reference, Value notNull);
  FlowList contentsOf(uint32_t tag) const;

  Datum load(const Location& location);
  void store(const Location& location, Datum datum);
  Value atomic(const Location& location, AtomicOperation operation);
  Value atomic(Value address, AtomicOperation operation);

  Value bufferLength(const Location& location);
  // The address of a resource, or of its counterpart in a variable that is arrayed alike.
  Value addressOfResource(const Location& resource, Value variable);

 private:
  enum class StepKind : uint8_t {
    Member,
    Element,
    Unindexed,  // Into a vector or matrix that has no such level in the IR.
    Row,        // Of a matrix that is stored as an array of columns, so its index comes after the next.
    RunTime,
  };
  struct Step {
    StepId previous;
    StepKind kind;
    Value index;
    uint32_t count;
  };

  template <class Field, class Element>
  void descend(uint32_t tag, const Field& field, const Element& element) const;
  Location step(Location location, StepKind kind, Value index, uint32_t count);
  Location elementAt(Location location, Value index);
  std::pair<Value, Value> splitIndex(Value linear, uint32_t count);
  ir::Operands pathTo(const Location& location, Value exists);
  Value addressOf(const Location& location, Value exists) {
    return b_.address(location.stored, pathTo(location, exists));
  }
  Value existence(const Location& location);
  bool isLaidOut(const Location& location) const { return roots_[location.root].storage > ir::Storage::Group; }
  bool isAccessedWhole(const Location& location) const;
  Value loadParts(const Location& location, Value exists);
  void storeParts(const Location& location, Value value);

  Context& context_;
  ir::Builder& b_;
  const sema::Types& types_;
  Data& data_;
  Roots& roots_;
  Stops& stops_;
  Arena<StepId, Step> steps_;
  ir::ValueList indices_;
};

}  // namespace shlc::lower
