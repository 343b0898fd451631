// Variables inside functions.
#include "sema/checker.h"

namespace shlc::sema {

LocalId Checker::addLocal(NameId name, TypeId type, Modifiers modifiers) {
  Flags<LocalFlag> flags;
  if (modifiers.has(Modifier::Const)) flags |= LocalFlag::Const;
  if (modifiers.has(Modifier::Precise)) flags |= LocalFlag::Precise;
  locals_.push({name, type, flags});
  return LocalId(locals_.size() - 1);
}

// Gives None if there is nothing to run.
NodeId Checker::declareLocal(SyntaxId declaration) {
  const VariableSyntax parts = syntax_.variable(declaration);
  const WrittenType written = resolveVariableType(declaration);
  forbidModifiers(declaration, Modifier::Out, "a local variable");
  if (written.modifiers.has({Modifier::Static, Modifier::GroupShared})) return declareStaticLocal(declaration, written);

  const LocalId id = addLocal(syntax_.name(declaration), written.type, written.modifiers);
  bindLocal(declaration, EntityKind::Local, indexOf(id));
  TypeId type = written.type;
  if (parts.initializer == SyntaxId::None) {
    locals_[indexOf(id)].type = objectType(type, declaration);
    return make(NodeKind::Declare, TypeId::Void, declaration, {NodeId::None}, id);
  }

  NodeId value = initializer(parts.initializer, type);
  Local& local = locals_[indexOf(id)];
  local.type = type;
  if (local.flags.has(LocalFlag::Named)) {
    // The initializer names the variable itself, which it must find zeroed.
    local.flags |= LocalFlag::Written;
    program_.writes.add({id});
    const NodeId place = make(NodeKind::Local, type, declaration, {}, id);
    return make(NodeKind::Block, TypeId::Void, declaration,
                {make(NodeKind::Declare, TypeId::Void, declaration, {NodeId::None}, id),
                 make(NodeKind::Assign, type, declaration, {place, value})});
  }
  if (local.flags.has(LocalFlag::Const) && isSettled(value = folded(value))) {
    bindings_.back().entity.kind = EntityKind::Constant;
    bindings_.back().entity.id = indexOf(value);
    return NodeId::None;
  }
  return make(NodeKind::Declare, TypeId::Void, declaration, {value}, id);
}

NodeId Checker::declareStaticLocal(SyntaxId declaration, WrittenType written) {
  spendOn<Global>(declaration);
  const GlobalId id = program_.globals.add({{declaration, context_.scope}});
  Global& global = program_.globals[id];
  global.state = State::Resolved;
  global.name = syntax_.name(declaration);
  global.type = written.type;
  global.modifiers = written.modifiers;
  global.owner = context_.body.function;
  bindLocal(declaration, EntityKind::Global, indexOf(id));

  const SyntaxId initializer = syntax_.variable(declaration).initializer;
  if (written.modifiers.has(Modifier::GroupShared)) {
    makeGroupShared(global, initializer);
    return NodeId::None;
  }
  initializeGlobal(global, initializer);
  if (global.initializer == NodeId::None || node(global.initializer).kind == NodeKind::Constant) return NodeId::None;
  context_.body.effects |= Effect::Write;
  return make(NodeKind::InitStatic, TypeId::Void, declaration,
              {makeGlobal(id, declaration), std::exchange(global.initializer, NodeId::None)});
}

}  // namespace shlc::sema
