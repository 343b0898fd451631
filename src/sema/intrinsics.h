// The built-in operations, as one constant table.
//
// A signature is `result:parameters`, a letter for each:
//
//   T          the common type of the T arguments, moved into the row's Domain; V is the same but never a matrix
//   s          T's scalar
//   M          T transposed
//   B I U F D  T's shape, of bool, int, uint, float or double; H J K are of float16_t, int16_t and uint16_t
//   b i u f    those scalars, as are j and k; a digit after a scalar makes a vector
//   v          void
//   @          the place of an atomic operation, whose type is T
//   &          makes the next parameter `out`
//   |          what follows may be left out
//
// Methods also have these, which depend on the resource:
//
//   E  its element        W  four of its element's scalar      X  the generic argument, or else uint
//   S  a sampler          C  floating coordinates              G  the same without the layer
//   P  a texel's position L  the same with a level after it    O  an offset, which cubes skip
#pragma once

#include <cstdint>

#include "sema/resources.h"
#include "support/flags.h"
#include "support/static_index.h"

namespace shlc {

// The primitives come first, and have the same numbers in ir::Op.
enum class Intrinsic : uint8_t {
#define PRIMITIVE(id, ...) id,
#include "sema/primitives.def"
#define COMPOUND(id, ...) id,
#define METHOD(id, ...) id,
#include "sema/intrinsics.def"
};

// The scalars that T may have. Any other converts to the nearest of them.
enum class Domain : uint8_t {
  Any,
  Bool,
  Numeric,
  Integer,
  Floating,
  Narrow,  // Floating, and at most 32 bits wide.
  Bits16,  // Of that width.
  Bits32,
};

// What running some code can do besides giving its value.
enum class Effect : uint16_t {
  None,
  Write,  // To anything but those of its own locals that nothing refers to.
  Derivative,
  Wave,
  Barrier,
  Discard,
  Trap,
  Loop,
  Interpolate,  // Reads an input again, at another position.
  ReadVertex,   // The same, at a vertex.
};
using Effects = Flags<Effect>;
inline constexpr Effects kRereadsInput{Effect::Interpolate, Effect::ReadVertex};

struct IntrinsicInfo {
  InlineText<38> name;
  InlineText<11> signature;
  Domain domain;
  Effect effect;
  Resources resources;  // Those that have it as a method.

  constexpr Effects effects() const { return Effects(effect).without(Effect::None); }
};

inline constexpr Resources kSampled = resourcesFrom(Resource::Texture1D, Resource::TextureCubeArray);
inline constexpr Resources kCompared = kSampled.without(Resource::Texture3D);
inline constexpr Resources kGathered = kCompared.without({Resource::Texture1D, Resource::Texture1DArray});
inline constexpr Resources kLevelled = resourcesFrom(Resource::Texture1D, Resource::Texture3D);
inline constexpr Resources kMultisampled{Resource::Texture2DMS, Resource::Texture2DMSArray};
inline constexpr Resources kSingleLevel = resourcesFrom(Resource::Buffer, Resource::RWBuffer);
inline constexpr Resources kIndexed{Resource::StructuredBuffer, Resource::RWStructuredBuffer};
inline constexpr Resources kBytes{Resource::ByteAddressBuffer, Resource::RWByteAddressBuffer};
inline constexpr Resources kMeasured = resourcesFrom(Resource::Texture1D, Resource::RWByteAddressBuffer)
                                           .without({Resource::SubpassInput, Resource::SubpassInputMS});

inline constexpr IntrinsicInfo kIntrinsics[] = {
#define PRIMITIVE(id, name, signature, domain, effect, opcodes) {name, signature, Domain::domain, Effect::effect, {}},
#include "sema/primitives.def"
#define COMPOUND(id, name, signature, domain, effect) {name, signature, Domain::domain, Effect::effect, {}},
#define METHOD(id, name, signature, resources, effect) {name, signature, Domain::Any, Effect::effect, resources},
#include "sema/intrinsics.def"
};

constexpr const IntrinsicInfo& infoOf(Intrinsic intrinsic) { return kIntrinsics[size_t(intrinsic)]; }

constexpr bool isPrimitive(Intrinsic op) { return op < Intrinsic::Clamp; }
constexpr bool isComparison(Intrinsic op) { return op >= Intrinsic::Equal && op <= Intrinsic::GreaterEqual; }
constexpr bool isShift(Intrinsic op) { return op == Intrinsic::ShiftLeft || op == Intrinsic::ShiftRight; }
constexpr bool isAtomic(Intrinsic op) { return op >= Intrinsic::AtomicAdd && op <= Intrinsic::AtomicCompareStoreFloat; }
constexpr bool isMethod(Intrinsic op) { return op >= Intrinsic::Sample; }

}  // namespace shlc
