// The records that the Checker keeps and passes about while it works.
#pragma once

#include <cstdint>

#include "sema/declarations.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace shlc::sema {

using NodeList = SmallVector<NodeId>;
using Entities = SmallVector<Entity, 16>;
using Scalars = SmallVector<uint64_t, 4>;

// A declaration as lookup found it.
struct Found : Entity {
  TypeId owner = TypeId::None;  // The struct that has it as a member.
};

// A type as written, with the modifiers that typedefs and generic arguments brought along.
struct WrittenType {
  TypeId type = TypeId::Error;
  Modifiers modifiers = {};
};

// What a place is wanted for.
enum class Access : uint8_t { Write, Address, Atomic, Index };

// The code being checked: a function's body or a global's initializer.
struct Body {
  FunctionId function = FunctionId::None;
  size_t firstUse = 0;
  Effects effects = {};
  bool reachable = true;
  bool* breaks = nullptr;     // Set when a reachable `break` leaves the innermost loop or switch.
  bool* continues = nullptr;  // The same for `continue`.
  uint32_t returns = 0;
};

// Where checking stands. Resolving a declaration on demand swaps it out.
struct Context {
  ScopeId scope = ScopeId::File;
  SyntaxId declaration = SyntaxId::None;
  uint32_t firstBinding = 0;       // Locals before it belong to some other function.
  TypeId generics = TypeId::None;  // The parameters whose protocols supply functions here.
  bool quiet = false;              // Only asking whether something would pass.
  bool exact = false;              // No conversion between scalars, and no preference for what is declared above.
  bool refused = false;            // An error was kept quiet.
  Body body = {};
};

// A local's name, while it is in scope.
struct LocalBinding {
  NameId name;
  uint32_t shadowed;
  Entity entity;
};

// The same after its `for` loop has ended.
struct Leaked {
  NameId name;
  Entity entity;
  bool reported;
};

enum class Callee : uint8_t { Function, Type, Object };

// A switch under construction.
struct Cases {
  TypeId type;
  bool reached;
  size_t firstLeaked;
  FlatMap<bool> seen = {};
  uint32_t enumerators = 0;  // Among those seen.
  bool hasDefault = false;
  NodeList hoisted = {};
  NodeList children = {};  // Of the Switch node.
  NodeList labels = {};    // Of the open section, as are the statements.
  NodeList statements = {};
};

// A check that waits until no struct is half made: the one that `holder` or `parameter` asks for.
struct PendingCheck {
  TypeId type;
  SyntaxId at;
  ScopeId scope = ScopeId::None;
  const char* holder = nullptr;     // The memory that holds it, which may hold no reference.
  TypeId parameter = TypeId::None;  // The generic parameter whose protocols it must meet.
};

// An instance whose body has yet to be made, or a struct whose members are being found.
struct Need {
  FunctionId function;
  TypeId structure;
  SyntaxId at;
  uint32_t cause;  // The function in wanted_ that first needed it.
};

}  // namespace shlc::sema
