// The IR's types. All but structs are interned. A type in a buffer carries its layout, and so differs from the type
// of the same shape elsewhere; only scalars, vectors and matrices are loaded from buffers or stored to them.
#pragma once

#include <cstdint>
#include <span>

#include "lexer/names.h"
#include "sema/scalar.h"
#include "support/arena.h"
#include "support/hash.h"

namespace shlc::ir {

// Void, scalars and vectors have fixed ids.
enum class TypeId : uint32_t { Void = 0 };

constexpr TypeId vectorType(Scalar scalar, uint32_t size) { return TypeId(uint32_t(scalar) * 4 + size); }
constexpr TypeId scalarType(Scalar scalar) { return vectorType(scalar, 1); }
constexpr bool isScalarOrVector(TypeId type) { return indexOf(type) - 1 < kScalarCount * 4; }
constexpr Scalar scalarOf(TypeId scalarOrVector) { return Scalar((indexOf(scalarOrVector) - 1) / 4); }
constexpr uint32_t sizeOf(TypeId scalarOrVector) { return (indexOf(scalarOrVector) - 1) % 4 + 1; }
constexpr bool isScalar(TypeId type) { return isScalarOrVector(type) && sizeOf(type) == 1; }
constexpr bool isVector(TypeId type) { return isScalarOrVector(type) && sizeOf(type) > 1; }
constexpr TypeId withScalar(TypeId scalarOrVector, Scalar scalar) { return vectorType(scalar, sizeOf(scalarOrVector)); }

inline constexpr TypeId kBool = scalarType(Scalar::Bool);
inline constexpr TypeId kInt = scalarType(Scalar::Int);
inline constexpr TypeId kUint = scalarType(Scalar::Uint);
inline constexpr TypeId kFloat = scalarType(Scalar::Float);
inline constexpr TypeId kUint2 = vectorType(Scalar::Uint, 2);
inline constexpr TypeId kUint4 = vectorType(Scalar::Uint, 4);

enum class TypeKind : uint8_t { Void, Scalar, Vector, Matrix, Array, Struct, Block, Image, Sampler };
enum class Dimension : uint8_t { D1, D2, D3, Cube, Buffer, Subpass };

// X(id, the name that [[vk::image_format]] takes)
// clang-format off
#define SHLC_IMAGE_FORMATS(X) \
  X(Unknown, "unknown") X(Rgba32f, "rgba32f") X(Rgba16f, "rgba16f") X(R32f, "r32f") X(Rgba8, "rgba8") \
  X(Rgba8Snorm, "rgba8snorm") X(Rg32f, "rg32f") X(Rg16f, "rg16f") X(R11fG11fB10f, "r11g11b10f") X(R16f, "r16f") \
  X(Rgba16, "rgba16") X(Rgb10A2, "rgb10a2") X(Rg16, "rg16") X(Rg8, "rg8") X(R16, "r16") X(R8, "r8") \
  X(Rgba16Snorm, "rgba16snorm") X(Rg16Snorm, "rg16snorm") X(Rg8Snorm, "rg8snorm") X(R16Snorm, "r16snorm") \
  X(R8Snorm, "r8snorm") X(Rgba32i, "rgba32i") X(Rgba16i, "rgba16i") X(Rgba8i, "rgba8i") X(R32i, "r32i") \
  X(Rg32i, "rg32i") X(Rg16i, "rg16i") X(Rg8i, "rg8i") X(R16i, "r16i") X(R8i, "r8i") X(Rgba32ui, "rgba32ui") \
  X(Rgba16ui, "rgba16ui") X(Rgba8ui, "rgba8ui") X(R32ui, "r32ui") X(Rgb10a2ui, "rgb10a2ui") X(Rg32ui, "rg32ui") \
  X(Rg16ui, "rg16ui") X(Rg8ui, "rg8ui") X(R16ui, "r16ui") X(R8ui, "r8ui") X(R64ui, "r64ui") X(R64i, "r64i")
// clang-format on

enum class ImageFormat : uint8_t {
#define SHLC_ENUMERATOR(id, name) id,
  SHLC_IMAGE_FORMATS(SHLC_ENUMERATOR)
#undef SHLC_ENUMERATOR
};

struct Image {
  Dimension dimension = Dimension::D2;
  bool arrayed = false;
  bool multisampled = false;
  bool writable = false;
  ImageFormat format = ImageFormat::Unknown;

  bool hasLevels() const { return !writable && !multisampled && dimension <= Dimension::Cube; }
  bool operator==(const Image&) const = default;
};

inline constexpr uint32_t kNoOffset = ~0U;

struct Member {
  TypeId type;
  NameId name = NameId::None;
  uint32_t offset = kNoOffset;  // Given in a buffer, as are the next two for a matrix or an array of them.
  uint32_t matrixStride = 0;
  bool vectorsContiguous = false;  // Each vector of the matrix is contiguous: HLSL's row_major, SPIR-V's ColMajor.
};

struct Type {
  TypeKind kind = TypeKind::Void;
  Image image = {};
  TypeId element = TypeId::Void;  // A vector's or image's scalar, a matrix's floating vector, an array's element.
  uint32_t count = 0;             // Of elements or members. Zero for a run-time array.
  uint32_t stride = 0;            // Of an array in a buffer.
  uint32_t firstMember = 0;
  NameId name = NameId::None;  // Of a struct or block.

  bool operator==(const Type&) const = default;
};

class Types {
 public:
  Types();

  TypeId matrix(TypeId vector, uint32_t count);
  TypeId array(TypeId element, uint32_t count, uint32_t stride = 0);
  TypeId image(Image image, Scalar component);
  TypeId sampler();
  // `kind` is Struct, or Block for the outermost struct of a buffer. A block serves globals of one Storage only.
  TypeId structure(TypeKind kind, NameId name, std::span<const Member> members);

  const Type& operator[](TypeId type) const { return types_[type]; }
  std::span<const Member> members(TypeId type) const {
    return members_[{types_[type].firstMember, types_[type].count}];
  }
  // The type of a composite's part.
  TypeId part(TypeId type, uint32_t index) const {
    const Type& whole = types_[type];
    return whole.element != TypeId::Void ? whole.element : members(type)[index].type;
  }
  uint32_t size() const { return types_.size(); }
  void clear();

 private:
  TypeId intern(const Type& type);

  Arena<TypeId, Type> types_;
  Pool<Member> members_;
  HashIndex<TypeId> index_;
};

}  // namespace shlc::ir
