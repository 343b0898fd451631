// The checked tree: function bodies and initializers, with every name resolved and every conversion spelled out.
#pragma once

#include <cstdint>

#include "parser/syntax.h"
#include "sema/intrinsics.h"
#include "sema/types.h"
#include "support/arena.h"
#include "support/flags.h"

namespace shlc::sema {

enum class NodeId : uint32_t { None };
enum class FunctionId : uint32_t { None };
enum class GlobalId : uint32_t { None };
enum class LocalId : uint32_t {};  // Counted within a function: `this`, then the parameters, then the rest.
enum class RegionId : uint32_t {};
enum class AccessorId : uint32_t {};

// Beside each kind: its children, then # and its payload. A child marked ? may be None.
enum class NodeKind : uint8_t {
  Error,

  // Places. Field, Element, Swizzle and Accessor also take parts of values that have no storage.
  Local,     // # LocalId
  Global,    // # GlobalId
  Field,     // struct # the field's position
  Element,   // array, vector, matrix, array reference or structured buffer; index
  Swizzle,   // numeric # four bits for each component, lowest first: its position in the flattened whole
  Contents,  // pointer or constant buffer
  Texel,     // image, position, level or sample?
  Bytes,     // byte-address buffer, offset
  Accessor,  // whole, index? # AccessorId

  // Values.
  Constant,      // # where its flattened scalars start in Program::constants
  GenericValue,  // # the TypeId of a constant parameter
  Zero,          // Also null.
  Convert,       // numeric or enum: spreads, truncates or reshapes too
  Fill,          // scalar: a struct or array with it in every position, or word of bit-fields
  Construct,     // values...: flattened, converted and dealt out in order; any excess is dropped
  Repack,        // value: the same for a cast with bit-fields, which deals out the words that they share
  Intrinsic,     // arguments?... # Intrinsic. A method's first is its resource.
  Length,        // array, array reference or structured buffer
  Conditional,   // condition, then, else # RegionId. && and || on scalars are these too.
  Comma,         // first, second
  AddressOf,     // place
  ArrayRefOf,    // array, pointer or structured buffer
  NotNull,       // pointer
  Call,          // object (for a method), arguments... # FunctionId
  OutArgument,   // place; it has the parameter's type
  Assign,        // place, value. This and the next are places too, unless Postfix.
  Update,        // place, operand?, new value (in terms of the next two)
  OldValue,
  Operand,
  Placeholder,  // Any variable of its type. It is only ever checked, to see whether an operation exists.

  // Statements. An expression is one too.
  Block,       // statements...
  Declare,     // initializer? # LocalId
  InitStatic,  // Global, initializer
  If,          // condition, then, else? # RegionId
  Loop,        // condition?, step?, body # RegionId
  Switch,      // value, Cases... # RegionId
  Case,        // Block, Constants (None for `default`)...
  Break,
  Continue,
  Return,  // value?
  Discard,
  Trap,
};

enum class NodeFlag : uint8_t {
  Literal,   // An unsuffixed literal, or arithmetic on them. A floating one keeps a double's precision.
  Foldable,  // Made of constants alone.
  Postfix,   // An Update that gives the old value.
  TestLast,  // A `do` loop.
};

struct Node {
  NodeKind kind;
  Flags<NodeFlag> flags;
  TypeId type;
  SyntaxId syntax;
  uint32_t payload;
  Range<NodeId> children;
};
static_assert(sizeof(Node) == 24);

enum class Hint : uint8_t { None, Unroll, Loop, Flatten, Branch };

// What SSA construction must know of a construct before it enters it.
struct Region {
  Range<LocalId> writes;  // In Program::writes: each assignment inside to a local, so with repeats.
  Hint hint;
};

struct Accessor {
  FunctionId getter;
  FunctionId setter;  // None if the place is only read.
};

enum class LocalFlag : uint8_t {
  Const,
  Precise,
  Named,
  Written,    // After its declaration.
  Indexed,    // An array or matrix in it takes a run-time index.
  Addressed,  // A reference to it is made.
};

struct Local {
  NameId name;
  TypeId type;
  Flags<LocalFlag> flags;
};

// A function or global that some code names.
struct Use {
  FunctionId function;
  GlobalId global;
  SyntaxId at;
};

}  // namespace shlc::sema
