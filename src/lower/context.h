// What every part of lowering shares.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/builder.h"
#include "lower/flows.h"
#include "sema/program.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc::lower {

using ir::Op;
using ir::Value;
using sema::NodeId;
using sema::TypeId;
using sema::TypeKind;

// A value of a checked type. If it holds references, `flows` has a Flow for each.
struct Datum {
  Value value = Value::None;
  FlowList flows = {};
};

struct Context {
  Context(const sema::Program& checked, const CodeOptions& chosen, Diagnostics& reports, ir::Module& module)
      : program(checked),
        types(checked.types),
        options(chosen),
        diagnostics(reports),
        b(module, checked.syntax, reports) {}

  template <class... Args>
  void error(SyntaxId at, Message<sizeof...(Args)> message, const Args&... args) const {
    diagnostics.error(program.syntax.range(at), message, args...);
  }
  template <class... Args>
  void note(SyntaxId at, fmt::format_string<const Args&...> format, const Args&... args) const {
    diagnostics.note(program.syntax.range(at), format, args...);
  }
  std::string_view text(NameId name) const { return program.syntax.names[name]; }
  // What is between the quotes of an attribute's argument.
  std::string_view unquoted(SyntaxId string) const {
    const std::string_view quoted = program.syntax.text(string);
    return quoted.substr(1, quoted.size() - 2);
  }
  // Of a struct type; None for a cbuffer's.
  NameId nameOf(TypeId structure) const {
    const SyntaxId declaration = program.structs[sema::StructId(types[structure].id)].syntax;
    const bool isNamed = program.syntax[declaration].kind == SyntaxKind::Struct &&
                         !program.syntax[declaration].modifiers.has(Modifier::Unnamed);
    return isNamed ? program.syntax.name(declaration) : NameId::None;
  }
  const Limits& limits() const { return diagnostics.limits(); }

  const sema::Program& program;
  const sema::Types& types;
  const CodeOptions& options;
  Diagnostics& diagnostics;
  ir::Builder b;
  Flows flows;
};

}  // namespace shlc::lower
