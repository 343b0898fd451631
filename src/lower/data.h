// How values of checked types are held in the IR, taken apart and put together.
//
// A matrix is a list of its rows: an IR matrix if it is floating, and else an array. One with a single row or column
// is a vector, and a vector of one is a scalar. Neighbouring bit-fields share a member. A reference is a few uints.
#pragma once

#include <span>

#include "lower/context.h"

namespace shlc::lower {

// A pointer, an array reference or a resource, taken apart. Its flow says what `tag` can be.
struct Reference {
  enum Lane : uint8_t { Tag, Descriptor, Index, Length, LaneCount };
  static constexpr uint32_t kWholeBuffer = ~0U;  // As a length: the buffer's, which only it knows.

  Flow flow;
  // Which of an array of resources; which of the elements that the tag stands for, in the order of memory; and how
  // many of those from there on an array reference covers. A resource has the first two lanes, and a pointer three.
  std::array<Value, LaneCount> lanes = {};

  Value& operator[](Lane lane) { return lanes[lane]; }
  Value operator[](Lane lane) const { return lanes[lane]; }
};

constexpr uint32_t laneCount(TypeKind kind) {
  return kind == TypeKind::Resource ? 2 : kind == TypeKind::Pointer ? 3 : 4;
}

constexpr ir::TypeId lineType(sema::Numeric numeric) {
  return ir::vectorType(representation(numeric.scalar), numeric.count());
}

using DatumList = SmallVector<Datum>;

class Data {
 public:
  explicit Data(Context& context) : context_(context), b_(context.b), types_(context.types), flows_(context.flows) {}

  ir::TypeId irType(TypeId type) {
    const bool isLine = sema::isNumeric(type) && !sema::numericOf(type).isFullMatrix();
    return isLine ? lineType(sema::numericOf(type)) : compositeType(type);
  }
  uint32_t references(TypeId type) const { return types_[type].extent.references; }
  // Whether indexing it takes an index in the IR.
  bool hasIrLevel(TypeId type) const { return !sema::isNumeric(type) || types_.elementCount(type) > 1; }

  Datum zero(TypeId type);
  Value constant(NodeId node);
  Datum select(Value condition, Datum then, Datum otherwise, TypeId type);

  // A bit-field's Datum is here the whole word that it shares.
  Datum field(Datum whole, const sema::Field& field);
  Datum withField(Datum whole, TypeId type, const sema::Field& field, Datum part);
  Value bitsOf(Value word, const sema::Field& field);
  Value withBits(Value word, const sema::Field& field, Value bits);
  Datum element(Datum whole, TypeId type, uint32_t index);
  // Swizzles are as in the checked tree.
  Value swizzle(Value whole, sema::Numeric shape, uint32_t packed, uint32_t count);
  Value withSwizzle(Value whole, sema::Numeric shape, uint32_t packed, Value part);

  // The parts of a struct, array, vector or matrix are its fields or elements.
  uint32_t partCount(TypeId type) const;
  TypeId partType(TypeId type, uint32_t position) const;
  Datum part(Datum whole, TypeId type, uint32_t position);
  Datum assemble(TypeId type, std::span<const Datum> parts);

  Value convert(Value value, TypeId from, TypeId to);  // Between numeric or enum types.
  Value scalarAt(Value whole, sema::Numeric shape, uint32_t position);
  Value fromScalars(sema::Numeric shape, ir::Operands scalars);
  template <class Visit>
  void forEachScalar(Value whole, const Visit& visit) {
    if (ir::isScalar(b_.typeOf(whole))) return visit(whole);
    for (uint32_t i = 0; i < b_.types()[b_.typeOf(whole)].count; ++i) forEachScalar(b_.extract(whole, i), visit);
  }
  // These two see the words that bit-fields share, as a cast does.
  Value fill(ir::TypeId type, Value scalar);
  Value repack(TypeId type, Value whole);
  // Deals the scalars of the items out to `type`, converting each.
  struct Item {
    Datum datum;
    TypeId type;
  };
  Datum construct(TypeId type, std::span<const Item> items);

  Reference unpack(Datum datum);
  Datum pack(const Reference& reference, TypeKind kind);

 private:
  ir::TypeId compositeType(TypeId id);
  bool isLeaf(TypeId type) const {
    return sema::isScalar(type) || types_.kind(type) == TypeKind::Enum || type == TypeId::Null ||
           types_[type].isReference();
  }
  Value constant(Scalar scalar, uint64_t bits);
  Value constant(TypeId type, std::span<const uint64_t> scalars);
  Value deal(ir::TypeId type, ir::Operands& scalars);
  Datum take(TypeId type, SmallVector<Item>& stack);

  Context& context_;
  ir::Builder& b_;
  const sema::Types& types_;
  Flows& flows_;
  PlainVector<ir::TypeId> composites_;  // By TypeId, from the first that is not fixed.
  FlatMap<Value> tables_;               // By type and position in Program::constants.
};

}  // namespace shlc::lower
