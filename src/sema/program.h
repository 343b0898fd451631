// A checked program. It is a plain value: copy it to check more source against it, or share it to lower it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "parser/syntax.h"
#include "sema/declarations.h"
#include "sema/tree.h"
#include "sema/types.h"
#include "support/arena.h"
#include "support/hash.h"

namespace shlc::sema {

// What is known of a name, to spare lookups.
struct NameFacts {
  uint32_t binding = 0;          // The innermost local of this name, counted from 1.
  NodeId number = NodeId::None;  // The Constant that it spells, once that has been read.
  uint16_t categories = 0;       // A bit for each Key category under which any scope has it.
  uint16_t builtInType = 0;      // A numeric TypeId, Error for none, or zero before the first look.
  uint16_t intrinsic = 0;        // Its row plus two, one for none, or zero before the first look.
};

struct Program {
  Program() { clear(); }

  SyntaxTree syntax;
  Types types;

  Arena<ScopeId, Scope> scopes;
  FlatMap<Entity> members;  // By scope and Key; and by no scope and its syntax, each struct and enum.
  Arena<NameId, NameFacts> nameFacts;
  std::vector<ScopeId> namespaces;
  Pool<ScopeId> scopeLists;
  Pool<Entity> entityLists;
  Pool<TypeId> typeLists;

  StableArena<FunctionId, Function> functions;
  StableArena<GlobalId, Global> globals;
  StableArena<StructId, Struct> structs;
  StableArena<RecordId, Record> records;
  Arena<OuterMemberId, OuterMember> outerMembers;
  Arena<EnumId, Enum> enums;
  Arena<TypedefId, Typedef> typedefs;
  Arena<ProtocolId, Protocol> protocols;
  Arena<GenericParameterId, GenericParameter> genericParameters;
  Arena<AttributesId, Attributes> attributes;
  Arena<uint32_t, Declaration> assertions;
  Pool<Parameter> parameters;
  Pool<Field> fields;
  Pool<FunctionId> functionLists;
  Pool<ProtocolId> protocolLists;

  FlatMap<ProtocolId> builtInProtocols;  // By name.
  FlatMap<FunctionId> instances;         // By origin and argument list.
  HashIndex<FunctionId> overloads;       // By scope, Key and parameter types.

  Arena<NodeId, Node> nodes;
  Pool<NodeId> nodeLists;
  Pool<uint64_t> constants;
  Pool<Local> locals;
  Pool<LocalId> writes;
  Pool<Use> uses;
  Arena<RegionId, Region> regions;
  Arena<AccessorId, Accessor> accessors;
  std::vector<Unsupported> unsupported;  // What each function's body has or depends on.
  FlatMap<Unsupported> lacking;          // By the syntax of a declaration or body: the first such thing in it.

  const Node& operator[](NodeId node) const { return nodes[node]; }
  std::span<const NodeId> children(NodeId node) const { return nodeLists[nodes[node].children]; }
  NodeId child(NodeId node, size_t index) const { return nodeLists.at(nodes[node].children, index); }
  TypeId typeOf(NodeId node) const { return nodes[node].type; }
  std::span<const uint64_t> scalarsOf(NodeId constant) const {
    return constants[{nodes[constant].payload, types[typeOf(constant)].extent.scalars}];
  }
  const Record& recordOf(TypeId structure) const { return records[types[structure].record]; }
  std::span<const Field> fieldsOf(TypeId structure) const { return fields[recordOf(structure).fields]; }

  // The stage that the source marks the function as an entry point for.
  std::optional<Stage> markedStage(const Function& function) const;

  // As a diagnostic words them.
  std::string describe(TypeId type) const;
  std::string describe(Key key) const;
  std::string describe(FunctionId id) const;
  std::string describe(NameId name) const { return std::string(syntax.names[name]); }

  void clear();
};

}  // namespace shlc::sema
