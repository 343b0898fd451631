#include "sema/program.h"

namespace shlc::sema {
namespace {

template <class... Tables>
void clearAll(Tables&... tables) {
  (tables.clear(), ...);
}

// Id zero is None, so each of these starts with a blank item.
template <class... Arenas>
void resetAll(Arenas&... arenas) {
  clearAll(arenas...);
  (arenas.add({}), ...);
}

}  // namespace

std::optional<Stage> Program::markedStage(const Function& function) const {
  if (function.origin != FunctionId::None) return std::nullopt;
  const Modifiers modifiers = syntax[function.syntax].modifiers;
  if (modifiers.has(Modifier::Vertex)) return Stage::Vertex;
  if (modifiers.has(Modifier::Pixel)) return Stage::Pixel;
  if (modifiers.has(Modifier::Compute)) return Stage::Compute;
  return attributes[function.attributes].stage;
}

void Program::clear() {
  clearAll(syntax, types, members, nameFacts, namespaces, scopeLists, entityLists, typeLists, parameters, fields,
           functionLists, protocolLists, builtInProtocols, assertions, instances, overloads, nodeLists, constants,
           locals, writes, uses, regions, accessors, unsupported, lacking);
  resetAll(scopes, functions, globals, structs, records, outerMembers, enums, typedefs, protocols, genericParameters,
           attributes, nodes);
  scopes.add({});
}

}  // namespace shlc::sema
