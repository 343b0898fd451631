// Statements: the dispatch, and declarations.
#include <algorithm>

#include "ir/queries.h"
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::LocalFlag;
using sema::NodeKind;

bool mayFollowReference(const sema::Program& program, NodeId node) {
  const NodeKind kind = program[node].kind;
  const bool isReference = kind == NodeKind::Contents || kind == NodeKind::Element
                               ? program.types[program.typeOf(program.child(node, 0))].isPointerOrArrayRef()
                               : false;
  return isReference || kind == NodeKind::Call || kind == NodeKind::Accessor ||
         std::ranges::any_of(program.children(node), [&](NodeId each) { return mayFollowReference(program, each); });
}

}  // namespace

void Lowerer::statement(NodeId id) {
  const sema::Node& node = program_[id];
  b_.setOrigin(node.syntax);
  const auto valueOr = [&](TypeId type) {
    const NodeId given = program_.child(id, 0);
    return given != NodeId::None ? expression(given) : data_.zero(type);
  };
  const size_t wholes = wholes_.size();
  switch (node.kind) {
    case NodeKind::Block:
      for (const NodeId each : program_.children(id)) {
        if (b_.isReachable()) statement(each);
      }
      break;
    case NodeKind::Declare: {
      const sema::Local& local = declared(node.payload);
      // The initializer may read the local through a reference that is left from its last life.
      if (local.flags.has(LocalFlag::Addressed) && mayFollowReference(program_, program_.child(id, 0))) {
        declare(node.payload, data_.zero(local.type));
      }
      const Datum initial = valueOr(local.type);
      b_.setOrigin(node.syntax);
      declare(node.payload, initial);
      break;
    }
    case NodeKind::InitStatic: initializeOnce(id); break;
    case NodeKind::If: ifStatement(id); break;
    case NodeKind::Loop: loop(id); break;
    case NodeKind::Switch: switchStatement(id); break;
    case NodeKind::Break: jump(*frame_.breaks); break;
    case NodeKind::Continue: jump(*frame_.continues); break;
    case NodeKind::Return: leave(valueOr(TypeId::Void)); break;
    case NodeKind::Discard: m_.stops.discard(); break;
    case NodeKind::Trap: m_.stops.trapIf(b_.boolean(true)); break;
    default: expression(id);
  }
  wholes_.truncate(wholes);
}

void Lowerer::declare(uint32_t local, Datum initial) {
  const sema::Local& each = declared(local);
  RootId& root = variable(local).root;
  const bool isTable = !each.flags.has(LocalFlag::Written) && ir::isLiteral(b_[initial.value].op);
  if (each.flags.has(LocalFlag::Addressed)) {
    root = m_.roots.ofEscaping(frame_.function, sema::LocalId(local));
    memory_.store(memory_.whole(root), initial);
  } else if (root != RootId::None) {
    memory_.store(memory_.whole(root), initial);  // A case's variable has been declared before its switch too.
  } else if (each.flags.has(LocalFlag::Indexed) && !isTable) {
    root = m_.roots.makeLocal(initial.value, each.type);
    m_.flows.connect(initial.flows, m_.roots[root].contents, data_.references(each.type));
  } else {
    variable(local).datum = initial;
  }
  if (each.flags.has(LocalFlag::Precise)) {
    precise_.push_back(root == RootId::None ? initial.value : m_.roots[root].variable);
  }
}

}  // namespace shlc::lower
