// The IR: structured SSA over logical memory.
//
// - Functions take and return values only. An address is never stored, passed, returned or chosen: it is a variable,
//   or one Address instruction on a variable.
// - Checks are ordinary instructions. Whoever builds an index, division, shift or conversion has made it safe.
// - Control flow is structured. Blocks are listed in source order: a construct's blocks lie between its header and
//   its merge block, and a loop's continuing blocks come last in it.
// - Constants, specialization constants and globals are instructions that belong to no function.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ir/types.h"
#include "lexer/names.h"
#include "parser/syntax.h"
#include "support/arena.h"
#include "support/flags.h"
#include "support/options.h"

namespace shlc::ir {

enum class Value : uint32_t { None = 0 };
enum class GlobalId : uint32_t {};
enum class FunctionId : uint32_t {};

// Beside each operation: its operands, then # and its immediate.
enum class Op : uint8_t {
#define PRIMITIVE(id, ...) id,
#include "sema/primitives.def"

  // Outside functions.
  Constant,      // # a scalar, held as sema/scalar.h says
  Composite,     // constant parts...
  Zero,          // Of any type but a scalar.
  SpecConstant,  // the default, a Constant # an index into Module::specConstants
  Global,        // # GlobalId. An address; like all of them, it has the type of what is there.

  // Values.
  Parameter,       // Parameters come first in a function, in order, before its first Label.
  Construct,       // parts...; a vector's parts may be vectors
  Extract,         // whole # index
  Insert,          // whole, part # index
  Shuffle,         // vector, vector # a byte for each component, lowest first
  ExtractDynamic,  // vector, index
  InsertDynamic,   // vector, component, index
  Select,          // condition, then, else: scalars or vectors, all of one size
  Convert,         // number: to a number of another class or width, never a bool; integers extend by their own sign
  Bitcast,         // number: to another of the same total width
  NonUniform,      // value: the same value, which the author says differs between invocations
  Call,            // arguments... # FunctionId
  Phi,             // (value, Label of a predecessor)...; right after its block's Label

  // Memory.
  Local,        // An address that lasts for the call. It may be listed in any block; stores give it its first value.
  Address,      // Global or Local, indices (uint or int)...; into a struct, a Constant
  Load,         // address; an image or sampler is loaded to be used
  Interpolate,  // address of an input, and a sample (uint), an offset (float2) or nothing for the centroid
  Store,        // address, value
  ArrayLength,  // address of a storage block whose only member is a run-time array
  Atomic,       // address or Texel, value, compared value (CompareExchange only) # AtomicOp. Relaxed.
  Barrier,      // # Flags<BarrierFlag>

  // Images. Coordinates hold the layer last.
  Sample,        // image, sampler, coordinates, extras... # Flags<SampleExtra>. Four components; one with Compare.
  Gather,        // image, sampler, coordinates, constant component (unless Compare), extras... # Flags<SampleExtra>
  QueryLevel,    // image, sampler, coordinates without a layer: the clamped and the unclamped level
  ReadTexel,     // image, coordinates (none for a subpass input), level or sample if the image has them
  WriteTexel,    // image, coordinates, four components
  Texel,         // address of an image, coordinates: an address for Atomic
  ImageSize,     // image, level if the image has levels
  ImageLevels,   // image
  ImageSamples,  // image

  // Control flow. From Branch on, each ends a block.
  Label,
  Demote,  // Makes this a helper invocation. Needs Target::Vulkan13.
  Lock,    // Waits for earlier pixels at this position to Unlock. An entry point with Mode::Interlock runs each once.
  Unlock,
  Branch,    // target
  BranchIf,  // condition, then, else: one target leaves or repeats a loop, so there is no merge block
  If,        // condition, then, else, merge # Hint; `then` or `else` may be the merge block
  Loop,      // body, continuing, merge # Hint; its block, the loop's header, holds nothing else but Phis
  Switch,    // selector, merge, default, (Constant, target)... # Hint; a case falls through only to the next block
  Return,    // value, unless the function has no result
  Kill,
  Unreachable,  // Ends a merge block that nothing branches to.
};

enum class Hint : uint8_t { None, Unroll, Loop, Flatten, Branch };
// Min and Max go by the type of the memory; the last two read it as signed regardless.
enum class AtomicOp : uint8_t { Add, Min, Max, And, Or, Xor, Exchange, CompareExchange, SignedMin, SignedMax };
enum class BarrierFlag : uint8_t { GroupMemory, DeviceMemory, Synchronize };

// The extra operands come in this order. Gradients is two; an Offset is constant except on a Gather.
enum class SampleExtra : uint8_t { Compare, Bias, Level, Gradients, Offset, MinLevel };

enum class InstFlag : uint8_t {
  Precise,     // Floating arithmetic that must not be fused or reordered.
  Uniform,     // A Load or Atomic that gives the whole group one value, or whose differences do not count.
  NonUniform,  // An Address into an array of resources, whose first index may differ between invocations.
  TrapExit,    // A Load of the flag by which a trapped invocation leaves a loop. The loop is right without it.
};

struct Inst {
  Op op;
  Flags<InstFlag> flags;
  TypeId type;  // Void if there is no result.
  Range<Value> operands;
  uint64_t immediate;
};
static_assert(sizeof(Inst) == 24);

enum class Storage : uint8_t { Private, Group, Uniform, Buffer, PushConstant, Handle, Input, Output };

enum class BuiltIn : uint8_t {
  None,
  Position,
  PointSize,
  ClipDistance,
  CullDistance,
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  DeviceIndex,
  ViewIndex,
  Layer,
  ViewportIndex,
  PrimitiveId,
  FragCoord,
  FrontFacing,
  SampleId,
  SampleMask,
  FragDepth,
  StencilRef,
  HelperInvocation,
  FullyCovered,
  Barycentrics,
  BarycentricsNoPerspective,
  ShadingRate,
  PrimitiveShadingRate,
  GlobalInvocationId,
  LocalInvocationId,
  LocalInvocationIndex,
  WorkgroupId,
  NumWorkgroups,
  SubgroupSize,
  SubgroupInvocationId,
  SubgroupId,
  NumSubgroups,
};

// Comparison marks a sampler. A Counter belongs to the structured buffer whose name and origin it has.
enum class GlobalFlag : uint16_t {
  ReadOnly,
  WriteOnly,
  Coherent,
  Aliased,
  Comparison,
  Counter,
  Flat,
  NoPerspective,
  Centroid,
  Sample,
  PerVertex  // An input of a pixel shader that is an array of its value at each of three vertices.
};

// Uniform, Buffer and PushConstant globals are a block, and Handle globals an image or a sampler. All but push
// constants may instead be one array of those.
struct Global {
  Storage storage = Storage::Private;
  BuiltIn builtIn = BuiltIn::None;
  Flags<GlobalFlag> flags = {};
  TypeId type = TypeId::Void;
  NameId name = NameId::None;
  SyntaxId origin = SyntaxId::None;
  Range<char> path = {};            // For reflection, of a resource in a struct: a name such as `lights[1].shadow`.
  Value initializer = Value::None;  // A constant. Every Private global has one, and no other does.
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t attachment = 0;  // Of a subpass input.
  uint32_t location = 0;    // Of an Input or Output that is not built in.
  uint32_t component = 0;
  uint32_t blendIndex = 0;
};

struct SpecConstant {
  uint32_t id;
  NameId name;
};

struct Function {
  NameId name = NameId::None;
  TypeId result = TypeId::Void;
  Range<Value> body = {};  // In Module::code. Empty if the function is dead.
};

enum class Mode : uint8_t { EarlyFragmentTests, PostDepthCoverage, DepthGreater, DepthLess, Interlock };

// Its function has no parameters or result, and nothing calls it.
struct EntryPoint {
  NameId name;
  Stage stage;
  FunctionId function;
  Flags<Mode> modes = {};
  std::array<uint32_t, 3> groupSize = {1, 1, 1};

  uint32_t invocations() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
  // How a group's invocations take derivatives together.
  bool hasSquareQuads() const { return groupSize[0] % 2 == 0 && groupSize[1] % 2 == 0; }
  bool hasLinearQuads() const { return groupSize[0] % 4 == 0 && invocations() == groupSize[0]; }
};

struct Module {
  Types types;
  Arena<Value, Inst> insts;        // Instruction 0 is a placeholder.
  Arena<Value, SyntaxId> origins;  // The source of each instruction, for diagnostics.
  Pool<Value> operandLists;
  Pool<Value> code;
  Pool<char> paths;
  Arena<GlobalId, Global> globals;  // Some may be unused.
  Arena<FunctionId, Function> functions;
  std::vector<SpecConstant> specConstants;
  std::vector<EntryPoint> entryPoints;

  const Inst& operator[](Value value) const { return insts[value]; }
  std::span<const Value> operands(Value value) const { return operandLists[insts[value].operands]; }
  Value operand(Value value, size_t index) const { return operandLists.at(insts[value].operands, index); }
  TypeId typeOf(Value value) const { return insts[value].type; }

  void clear() {
    types.clear();
    insts.assign(1, {Op::Zero, {}, TypeId::Void, {}, 0});
    origins.assign(1, SyntaxId::None);
    operandLists.clear();
    code.clear();
    paths.clear();
    globals.clear();
    functions.clear();
    specConstants.clear();
    entryPoints.clear();
  }
};

}  // namespace shlc::ir
