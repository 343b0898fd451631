// The flat syntax tree. It records what was written; src/sema says what that means.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "lexer/names.h"
#include "lexer/token.h"
#include "support/arena.h"
#include "support/flags.h"
#include "support/source.h"

namespace shlc {

enum class SyntaxId : uint32_t { None = 0 };

// Beside each kind: its token, then its children. A child marked ? may be None; an absent List is None too.
enum class SyntaxKind : uint8_t {
  Error,  // Stands for anything that failed to parse. It has been reported.
  List,   // first token: items...

  // Names, which serve as types and as expressions. `null` and `trap` are plain names.
  Name,       // the name
  Qualified,  // the name after `::`: qualifier? (None for a leading `::`)
  Applied,    // `>`: Name, Qualified, Member or Arrow, then generic arguments (types or expressions)...

  // Types. Declarators are folded in: `int a[2][3]` and `int[2][3] a` both have ArrayType(ArrayType(int, 3), 2).
  ArrayType,     // `]`: element, length?
  PointerType,   // `*`: pointee. `detail` is a Space.
  ArrayRefType,  // `]`: element. `detail` is a Space.
  ModifiedType,  // first modifier: type?. For `unsigned`, and for modifiers in a cast, typedef or generic argument.
  DeclaredType,  // as its child: the Struct or Enum, which also comes just before this declaration in its List.

  // Expressions. Parentheses leave no node.
  Number,       // a Number or Character token
  String,       // the first of adjacent strings
  True,         // `true`
  False,        // `false`
  This,         // `this`
  Prefix,       // one of + - ! ~ ++ -- * & @: operand. `detail` is the TokenKind, here and in the next three.
  Postfix,      // ++ or --: operand
  Binary,       // the operator, or a comma: left, right
  Assign,       // = or op=: place, value
  Conditional,  // `?`: condition, then, else
  Call,         // `)`: callee (a type, for a constructor), arguments...
  Member,       // the member's name: object, qualifier? (the base in `x.Base::f`)
  Arrow,        // the member's name: pointer, None
  Index,        // `]`: object, index
  Cast,         // `(`: type, operand
  SizeOf,       // `sizeof`: a type or an expression
  Braces,       // `{`: items...

  // Statements. An expression or a declaration is a statement too.
  Block,       // `}`: statements... An empty statement is an empty Block.
  If,          // `if`: condition, then, else?. A condition, here and below, may be a Variable.
  For,         // `for`: List of statements?, condition?, step?, body. `while` is a For with only a condition.
  DoWhile,     // `do`: body, condition
  Switch,      // `switch`: value, Block
  Case,        // `case` or `default`: value?. A label, which comes before its statements in their Block.
  Break,       // `break`
  Continue,    // `continue`
  Return,      // `return`: value?
  Discard,     // `discard`
  Attributed,  // as its statement: List of Attribute, statement

  // Declarations. `int a, b;` is two Variables side by side (in a Block of their own as the body of an `if` or loop).
  Variable,        // the name: see VariableSyntax. Also a field or parameter.
  Function,        // see FunctionForm: see FunctionSyntax
  Struct,          // the name: see StructSyntax. Also a `class`.
  Enum,            // the name: underlying type?, List of Enumerator
  Enumerator,      // the name: value?
  Typedef,         // the name: type, List of generic parameters?. Also `using X = T;`.
  Namespace,       // the name: declarations...
  UsingNamespace,  // `using`: the namespace's name
  UsingName,       // `using`: Qualified
  Buffer,          // the name of a cbuffer or tbuffer: List of annotations?, List of declarations
  Protocol,        // the name: List of refined protocols?, List of Function
  StaticAssert,    // `_Static_assert` or `static_assert`: condition, String?
  OuterMember,  // as its member: List of generic parameters, Function or Variable. `template<class T> T S<T>::f() {…}`
  TypeParameter,   // the name: List of protocols?, default?
  ValueParameter,  // the name: type, default?

  // Annotations: the attributes before a declaration, and what follows its colons.
  Attribute,   // the name, without its namespace: arguments... `detail` is an AttributeSpace.
  Semantic,    // the name
  Register,    // `register`: a Name for each item (`t0`, `space1`; a profile such as `ps_5_0` is dropped)
  PackOffset,  // `packoffset`: Name (`c1`), Name? (`y`)
};

enum class Space : uint8_t { Thread, Group, Device, Constant };
enum class AttributeSpace : uint8_t { Plain, Vulkan, Other };

// The `detail` of a Function. Its token is `operator` unless said.
enum class FunctionForm : uint8_t {
  Named,     // f; the token is the name
  Operator,  // operator+; the token is the operator
  Cast,      // operator T(…); the result is T
  Invoke,    // operator()
  Getter,    // operator.f; the token is f, here and in the next two
  Setter,    // operator.f=
  Ander,     // operator&.f
  IndexGetter,
  IndexSetter,
  IndexAnder,
};

enum class Modifier : uint32_t {
  Static,
  Const,
  Uniform,
  GroupShared,
  In,
  Out,  // `inout` is In and Out.
  RowMajor,
  ColumnMajor,
  Unsigned,
  Unorm,
  Snorm,
  Precise,
  GloballyCoherent,
  NoInterpolation,
  NoPerspective,
  Centroid,
  Sample,
  Vertex,
  Pixel,
  Compute,
  OtherStage,     // `triangle`, `vertices` and the like.
  Template,       // The generic parameters were written `template<…>`.
  Scoped,         // `enum class`
  TextureBuffer,  // `tbuffer`
  Unnamed,        // A parameter, struct, enum, namespace or buffer without a name; its token is its first.
};
using Modifiers = Flags<Modifier>;

struct Syntax {
  SyntaxKind kind;
  uint8_t detail;
  uint16_t height;  // The length of the longest path down from here.
  Modifiers modifiers;
  TokenId token;
  Range<SyntaxId> children;
};
static_assert(sizeof(Syntax) == 20);

// The children of the larger declarations, in order. Any may be None but a type or result.
struct VariableSyntax {
  SyntaxId type, initializer, annotations, bitWidth;
  SyntaxId qualifier;  // The S in `uint S::count = 0;`.
};
struct FunctionSyntax {
  SyntaxId result, generics, parameters, body, annotations;
  SyntaxId qualifier;    // The S in `void S::f() {…}`.
  SyntaxId specialized;  // The List of arguments in `template<> void f<int>(…)`.
};
struct StructSyntax {
  SyntaxId generics;
  SyntaxId specialized;  // The List of arguments in `template<class T> struct V<T, 2>` or `struct V<T, 2>`.
  SyntaxId bases;
  SyntaxId members;  // None without a body; an empty List for an empty one.
};

// The parts of a built-in numeric type's name, such as `float`, `uint16_t3` or `half2x4`.
struct NumericName {
  enum class Base : uint8_t {
    Bool,
    Int,
    Uint,
    Float,
    Half,
    Double,
    Int16,
    Uint16,
    Float16,
    Int64,
    Uint64,
    Min16Float,
    Min16Int,
    Min16Uint,
  };
  Base base;
  uint8_t rows = 0;     // Zero but for a matrix.
  uint8_t columns = 0;  // Zero for a scalar.
};
std::optional<NumericName> readNumericName(std::string_view name);

// What the parser has seen a name declared as: enough to tell `(T) - x` from `(a) - x`, and `f<a>(b)` from comparisons.
enum class NameUse : uint8_t {
  Type,
  Generic,
  GenericStruct,  // Its first declaration has been parsed, so another may be a specialization.
  Variable,       // The innermost declaration in scope is a variable or a constant.
  Member,         // Some struct, enum or namespace has a variable or constant of this name.
  VariableTemplate,
};

// Everything known of a program's text. Parsing another module appends to it.
struct SyntaxTree {
  Sources sources;
  Names names;
  Tokens tokens;
  Arena<SyntaxId, Syntax> nodes;  // Node 0 is an empty List, so None reads as one.
  Pool<SyntaxId> lists;
  Arena<NameId, Flags<NameUse>> nameUses;  // The parser's own, kept for the modules that follow.

  SyntaxTree() { clear(); }

  const Syntax& operator[](SyntaxId id) const { return nodes[id]; }
  std::span<const SyntaxId> children(SyntaxId id) const { return lists[nodes[id].children]; }
  SyntaxId child(SyntaxId id, size_t index) const { return lists.at(nodes[id].children, index); }
  const Token& token(SyntaxId id) const { return tokens[nodes[id].token]; }
  NameId name(SyntaxId id) const { return token(id).text; }
  std::string_view text(SyntaxId id) const { return names[name(id)]; }

  VariableSyntax variable(SyntaxId id) const {
    const auto parts = children(id);
    return {parts[0], parts[1], parts[2], parts[3], parts[4]};
  }
  FunctionSyntax function(SyntaxId id) const {
    const auto parts = children(id);
    return {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]};
  }
  StructSyntax structure(SyntaxId id) const {
    const auto parts = children(id);
    return {parts[0], parts[1], parts[2], parts[3]};
  }

  // All of an expression, type or annotation; just the token of a statement or declaration; nothing for None.
  SourceRange range(SyntaxId id) const;

  void clear();
};

}  // namespace shlc
