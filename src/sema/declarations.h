// What a program declares. Most of it is resolved on first need, since it may be used above its declaration.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parser/syntax.h"
#include "sema/tree.h"
#include "sema/types.h"
#include "support/options.h"

namespace shlc::sema {

enum class ScopeId : uint32_t { None, File };
enum class TypedefId : uint32_t { None };
enum class ProtocolId : uint32_t { None };
enum class OuterMemberId : uint32_t { None };
enum class AttributesId : uint32_t { None };

enum class State : uint8_t { Declared, Resolving, Resolved };

// What a scope files a declaration under. Values, types and each form of function are apart, so that `Light Light;`
// is legal and an operator is found as a function is.
class Key {
 public:
  Key() = default;
  static Key value(NameId name) { return {0, indexOf(name)}; }
  static Key type(NameId name) { return {1, indexOf(name)}; }
  static Key function(FunctionForm form, NameId name = NameId::None) { return {2 + uint32_t(form), indexOf(name)}; }
  static Key operation(TokenKind token) { return {2 + uint32_t(FunctionForm::Operator), uint32_t(token)}; }

  bool isValue() const { return category() == 0; }
  uint32_t category() const { return bits_ >> kNameBits; }
  FunctionForm form() const { return FunctionForm(category() - 2); }
  NameId name() const { return NameId(bits_ & ((1U << kNameBits) - 1)); }
  TokenKind token() const { return TokenKind(name()); }
  uint32_t bits() const { return bits_; }
  bool operator==(const Key&) const = default;

 private:
  static constexpr uint32_t kNameBits = 28;
  Key(uint32_t category, uint32_t name) : bits_(category << kNameBits | name) {}
  uint32_t bits_ = 0;
};

// Beside each kind: what `id` is.
enum class EntityKind : uint8_t {
  None,
  Error,       // The way to it has been reported.
  Local,       // LocalId
  Global,      // GlobalId
  Constant,    // NodeId
  Field,       // its position
  Enumerator,  // EnumId: not given its value yet
  Function,    // FunctionId of the latest overload
  Type,        // TypeId
  Struct,      // StructId
  Enum,        // EnumId
  Typedef,     // TypedefId
  Protocol,    // ProtocolId
  Namespace,   // ScopeId
  Assertion,   // its index; it has no name
};

struct Entity {
  EntityKind kind = EntityKind::None;
  uint32_t id = 0;
  TokenId position = {};

  explicit operator bool() const { return kind != EntityKind::None; }
};

struct Scope {
  ScopeId parent = ScopeId::None;
  TypeId structure = TypeId::None;  // Whose members these are.
  TypeId generics = TypeId::None;   // The unbound parameters of the generics around it, outermost first.
  Range<ScopeId> usings = {};
  bool inFunction = false;
  bool inTemplate = false;  // Its functions are checked only if they are called.
};

inline constexpr uint32_t kUnset = ~0U;

// The annotations of a declaration that matter.
struct Attributes {
  SyntaxId semantic = SyntaxId::None;
  SyntaxId builtIn = SyntaxId::None;      // A String.
  SyntaxId imageFormat = SyntaxId::None;  // A String.

  uint32_t location = kUnset;
  uint32_t component = kUnset;
  uint32_t blendIndex = kUnset;
  uint32_t binding = kUnset;
  uint32_t set = kUnset;
  uint32_t counterBinding = kUnset;
  uint32_t registerIndex = kUnset;
  uint32_t registerSpace = kUnset;
  uint32_t attachment = kUnset;
  uint32_t constantId = kUnset;
  uint32_t offset = kUnset;
  std::array<uint32_t, 3> groupSize = {};
  std::optional<Stage> stage = {};
  bool pushConstant = false;
  bool earlyDepthStencil = false;
  bool postDepthCoverage = false;
};

struct GenericParameter {
  NameId name;
  TypeId valueType = TypeId::None;  // Of a constant parameter.
  Range<ProtocolId> protocols = {};
  SyntaxId fallback = SyntaxId::None;  // The default argument.
  ScopeId scope = ScopeId::None;       // Around the generic.
};

// What structs, typedefs and functions have in common.
struct Declaration {
  SyntaxId syntax = SyntaxId::None;
  ScopeId scope = ScopeId::None;  // Around it; once its generic parameters are resolved, the one that holds them.
  TypeId generics = TypeId::None;
  State state = State::Declared;
  bool isTemplate = false;  // Checked for each instance, rather than once.
};

struct Struct : Declaration {
  TypeId pattern = TypeId::None;      // The arguments that this declaration serves, in terms of its parameters.
  StructId primary = StructId::None;  // The first of its name. The rest specialize it, or give it a body.
  StructId nextSpecialization = StructId::None;
  OuterMemberId latestOuterMember = OuterMemberId::None;
};

// The definition of a template's member outside the template.
struct OuterMember : Declaration {
  OuterMemberId previous = OuterMemberId::None;
  TypeId pattern = TypeId::Error;  // The instances that it serves.
};

struct Typedef : Declaration {
  TypeId type = TypeId::Error;
  Modifiers modifiers = {};
};

struct Enum : Declaration {
  TypeId type = TypeId::Error;
  ScopeId members = ScopeId::None;
  Range<uint64_t> values = {};  // In Program::constants, sorted and without repeats.
};

struct Protocol : Declaration {
  NameId name = NameId::None;
  Range<FunctionId> requirements = {};  // With those of the protocols that it refines.
};

struct Field {
  NameId name = NameId::None;  // None for a base, or for padding among bit-fields.
  TypeId type = TypeId::Error;
  SyntaxId syntax = SyntaxId::None;
  AttributesId attributes = AttributesId::None;
  Modifiers modifiers = {};
  uint32_t slot = 0;  // Its position in storage, which neighbouring bit-fields share.
  uint8_t firstBit = 0;
  uint8_t bits = 0;  // Zero unless it is a bit-field.
  bool isBase = false;
  Extent before = {0, 1, 0};  // What precedes it in the struct, padding included.
};

// The members of one struct type.
struct Record {
  StructId declaration = StructId::None;  // None if no declaration with a body serves this type.
  TypeId bindings = TypeId::None;         // The arguments for that declaration's parameters.
  ScopeId scope = ScopeId::None;
  Range<TypeId> bases = {};
  Range<Field> fields = {};
  Range<Entity> members = {};  // Other than fields.
  bool isOpaque = false;       // Which declaration serves it depends on a generic parameter.
  bool isBroken = false;       // A base or field was refused, so the type is never complete.
  State state = State::Declared;
};

enum class GlobalKind : uint8_t {
  Static,
  Group,
  Bound,   // It holds resources. A cbuffer is one of these, of type ConstantBuffer.
  Member,  // Of a cbuffer, or of $Globals.
  SpecConstant,
};

struct Global : Declaration {
  GlobalKind kind = GlobalKind::Static;
  NameId name = NameId::None;
  TypeId type = TypeId::Error;
  Modifiers modifiers = {};
  AttributesId attributes = AttributesId::None;
  NodeId initializer = NodeId::None;
  bool isConstant = false;  // The initializer is a Constant that stands for it everywhere.
  bool lacksSize = false;   // An array of resources that neither the source nor the host gave a size.
  Range<Use> uses = {};     // Of the initializer, as are the effects.
  Effects effects = {};
  FunctionId owner = FunctionId::None;   // Of a static or groupshared local.
  GlobalId definition = GlobalId::None;  // Of a template's static member, if it is defined outside.
  GlobalId buffer = GlobalId::None;      // Of a Member.
  uint32_t field = 0;
};

struct Parameter {
  TypeId type;
  Modifiers modifiers;
  SyntaxId syntax = SyntaxId::None;
  SyntaxId fallback = SyntaxId::None;  // The default argument.
  AttributesId attributes = AttributesId::None;
};

// An instance of a generic is a Function too. A protocol's requirement is generic in the conforming type, and the
// body of its instance calls what that type supplies.
struct Function : Declaration {
  Key key = {};
  ScopeId home = ScopeId::None;  // Where it is filed.
  TokenId position = {};         // Of its first declaration.
  FunctionId previousOverload = FunctionId::None;
  uint32_t ordinal = 0;                      // Among its overloads, from 1.
  FunctionId redeclares = FunctionId::None;  // That one stands for both.
  TypeId result = TypeId::Error;
  TypeId self = TypeId::None;  // The type of `this`.
  Range<Parameter> parameters = {};
  bool isFiled = false;  // In Program::overloads.
  bool isRequirement = false;
  FunctionId origin = FunctionId::None;  // Of an instance.
  TypeId arguments = TypeId::None;
  bool wanted = false;  // Its body has been checked, or will be.

  NodeId body = NodeId::None;
  Range<Local> locals = {};
  Range<Global> globals = {};  // Its static and groupshared locals are among these.
  Range<Use> uses = {};
  Effects effects = {};  // With those of all that it calls.
  uint32_t nodeCount = 0;
  uint32_t returns = 0;
  bool returnsEarly = false;
  AttributesId attributes = AttributesId::None;
};

// A feature that shlc leaves out. It is an error only if an entry point reaches it.
struct Unsupported {
  SyntaxId at;
  FunctionId function;
  std::string_view feature;
};

}  // namespace shlc::sema
