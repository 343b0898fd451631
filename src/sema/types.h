// Types, interned so that equal types have equal ids. Generic arguments, constant ones too, and lists of them are
// types as well, so one substitution and one unification serve them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "parser/syntax.h"
#include "sema/resources.h"
#include "sema/scalar.h"
#include "support/arena.h"
#include "support/flags.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace shlc::sema {

// None is also the empty list. Error has been reported already, and so passes every check in silence.
enum class TypeId : uint32_t { None, Error, Void, Null, FirstNumeric };
enum class StructId : uint32_t { None };
enum class RecordId : uint32_t { None };
enum class EnumId : uint32_t { None };
enum class GenericParameterId : uint32_t { None };

// A scalar, a vector (no rows) or a matrix. Their ids are fixed, and follow from this.
struct Numeric {
  Scalar scalar;
  uint8_t rows = 0;
  uint8_t columns = 0;

  constexpr bool isScalar() const { return columns == 0; }
  constexpr bool isVector() const { return rows == 0 && columns != 0; }
  constexpr bool isMatrix() const { return rows != 0; }
  // A matrix of one row or column runs as a vector, and a vector of one as a scalar.
  constexpr bool isFullMatrix() const { return rows > 1 && columns > 1; }
  constexpr uint32_t count() const { return uint32_t(std::max<int>(rows, 1) * std::max<int>(columns, 1)); }
  constexpr TypeId with(Scalar other) const {
    return TypeId(indexOf(TypeId::FirstNumeric) + uint32_t(other) * 32 + rows * 5 + columns);
  }
  constexpr TypeId type() const { return with(scalar); }
  // Which scalar of a `from` becomes this type's scalar at `position`, on conversion.
  constexpr uint32_t sourceOf(uint32_t position, Numeric from) const {
    if (from.count() == 1) return 0;
    return isMatrix() && from.isMatrix() ? position / columns * from.columns + position % columns : position;
  }
};

inline constexpr uint32_t kFixedTypes = indexOf(TypeId::FirstNumeric) + kScalarCount * 32;

constexpr bool isNumeric(TypeId type) { return indexOf(type) - indexOf(TypeId::FirstNumeric) < kScalarCount * 32; }
constexpr Numeric numericOf(TypeId type) {
  const uint32_t index = indexOf(type) - indexOf(TypeId::FirstNumeric);
  return {Scalar(index / 32), uint8_t(index % 32 / 5), uint8_t(index % 32 % 5)};
}
constexpr TypeId scalarType(Scalar scalar) { return Numeric{scalar}.type(); }
constexpr TypeId vectorType(Scalar scalar, uint32_t size) { return Numeric{scalar, 0, uint8_t(size)}.type(); }
constexpr TypeId scalarOrVector(Scalar scalar, uint32_t size) { return vectorType(scalar, size == 1 ? 0 : size); }
constexpr bool isScalar(TypeId type) { return isNumeric(type) && numericOf(type).isScalar(); }

inline constexpr TypeId kBool = scalarType(Scalar::Bool);
inline constexpr TypeId kInt = scalarType(Scalar::Int);
inline constexpr TypeId kUint = scalarType(Scalar::Uint);
inline constexpr TypeId kFloat = scalarType(Scalar::Float);

// Beside each kind: what `first` and `second` hold.
enum class TypeKind : uint8_t {
  Special,    // None, Error, Void and Null
  Numeric,    // a vector's scalar or a matrix's row
  Enum,       // the underlying type; `id` is the EnumId
  Array,      // element, length (None if it has yet to be found)
  Pointer,    // pointee; `id` is the Space
  ArrayRef,   // element; `id` is the Space
  Resource,   // element, if any; `id` is the Resource, plus kOrdered if it is rasterizer-ordered
  Struct,     // arguments; `id` is the StructId of the primary declaration
  Parameter,  // `id` is the GenericParameterId
  Shape,      // scalar, list of sizes: a vector or matrix that depends on a parameter
  Constant,   // the low and high words of a constant generic argument; `id` is its type, if that is an enum
  List,       // head, tail
};

enum class Trait : uint8_t {
  Dependent,     // It mentions a generic parameter.
  Complete,      // The traits below and the extent are known.
  HoldsPointer,  // Or an array reference.
  HoldsResource,
  HoldsBitField,
};

inline constexpr Flags<Trait> kHeldTraits{Trait::HoldsPointer, Trait::HoldsResource, Trait::HoldsBitField};

// The size of a type. A reference is a pointer, an array reference or a resource.
struct Extent {
  uint32_t scalars = 1;     // After flattening, in which a reference counts as one.
  uint32_t parts = 1;       // Itself and all that it holds, with one element standing for all of an array's.
  uint32_t references = 0;  // Among those parts.
  uint32_t bytes = 0;       // With each scalar at its own alignment: sizeof, and the layout in a byte-address buffer.
  uint32_t alignment = 1;
};

struct Type {
  static constexpr uint32_t kOrdered = 1U << 8;

  TypeKind kind = TypeKind::Special;
  Flags<Trait> traits = {};
  uint16_t depth = 0;
  uint32_t id = 0;
  TypeId first = TypeId::None;
  TypeId second = TypeId::None;
  RecordId record = RecordId::None;  // Of a struct whose members have been asked for.
  Extent extent = {};

  bool isReference() const { return kind >= TypeKind::Pointer && kind <= TypeKind::Resource; }
  bool isPointerOrArrayRef() const { return kind == TypeKind::Pointer || kind == TypeKind::ArrayRef; }
  Space space() const { return Space(id); }
  Resource resource() const { return Resource(id % kOrdered); }
  bool isOrdered() const { return kind == TypeKind::Resource && id >= kOrdered; }
};

using TypeList = SmallVector<TypeId>;

class Types {
 public:
  Types();

  // Gives Error if either part is.
  TypeId make(TypeKind kind, uint32_t id, TypeId first = TypeId::None, TypeId second = TypeId::None);
  TypeId constant(uint64_t value, TypeId type = TypeId::None);
  TypeId array(TypeId element, uint32_t length) { return make(TypeKind::Array, 0, element, constant(length)); }
  TypeId pointer(Space space, TypeId pointee) { return make(TypeKind::Pointer, uint32_t(space), pointee); }
  TypeId arrayRef(Space space, TypeId element) { return make(TypeKind::ArrayRef, uint32_t(space), element); }
  TypeId resource(Resource kind, TypeId element) { return make(TypeKind::Resource, uint32_t(kind), element); }
  TypeId list(std::span<const TypeId> items);

  Type& operator[](TypeId type) { return types_[type]; }
  const Type& operator[](TypeId type) const { return types_[type]; }
  TypeKind kind(TypeId type) const { return types_[type].kind; }
  bool isDependent(TypeId type) const { return types_[type].traits.has(Trait::Dependent); }
  bool holdsReferences(TypeId type) const { return types_[type].extent.references != 0; }
  uint64_t value(TypeId constant) const { return pairKey(types_[constant].second, types_[constant].first); }
  // Of an array; zero if it has none, or if it is a generic parameter.
  uint32_t length(TypeId array) const {
    const TypeId length = types_[array].second;
    return kind(length) == TypeKind::Constant ? uint32_t(value(length)) : 0;
  }
  // Of an array, vector or matrix; zero for any other type.
  uint32_t elementCount(TypeId type) const {
    if (!isNumeric(type)) return kind(type) == TypeKind::Array ? length(type) : 0;
    return numericOf(type).isMatrix() ? numericOf(type).rows : numericOf(type).columns;
  }
  // The numeric type that stands for an enum; any other type itself.
  TypeId underlying(TypeId type) const { return kind(type) == TypeKind::Enum ? types_[type].first : type; }
  TypeId innermostElement(TypeId type) const;
  TypeList items(TypeId list) const;

  uint32_t size() const { return types_.size(); }
  void clear();

 private:
  TypeId intern(const Type& type);

  Arena<TypeId, Type> types_;
  HashIndex<TypeId> index_;
};

}  // namespace shlc::sema
