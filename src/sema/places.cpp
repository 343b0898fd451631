// Places: where they are, what may be done with them, and the references made to them.
#include <bit>

#include "sema/checker.h"

namespace shlc::sema {

// The place that this one is part of or assigns to; None if it is a variable or is reached through a reference.
NodeId Checker::wholeOf(NodeId place) const {
  switch (node(place).kind) {
    case NodeKind::Element:
      return types_[typeOf(program_.child(place, 0))].isReference() ? NodeId::None : program_.child(place, 0);
    case NodeKind::Field:
    case NodeKind::Swizzle:
    case NodeKind::Accessor:
    case NodeKind::Assign: return program_.child(place, 0);
    case NodeKind::Update: return node(place).flags.has(NodeFlag::Postfix) ? NodeId::None : program_.child(place, 0);
    default: return NodeId::None;
  }
}

NodeId Checker::rootOf(NodeId place) const {
  for (NodeId whole = wholeOf(place); whole != NodeId::None; whole = wholeOf(place)) place = whole;
  return place;
}

// Nothing for a value that has no storage.
std::optional<Space> Checker::spaceOf(NodeId place) const {
  const NodeId root = rootOf(place);
  switch (node(root).kind) {
    case NodeKind::Local:
    case NodeKind::Placeholder: return Space::Thread;
    case NodeKind::Global:
      switch (program_.globals[GlobalId(node(root).payload)].kind) {
        case GlobalKind::Static: return Space::Thread;
        case GlobalKind::Group: return Space::Group;
        case GlobalKind::Member: return Space::Constant;
        default: return std::nullopt;
      }
    case NodeKind::Element:
    case NodeKind::Contents:
    case NodeKind::Texel:
    case NodeKind::Bytes: {
      const Type& reference = types_[typeOf(program_.child(root, 0))];
      if (reference.kind != TypeKind::Resource) return reference.space();
      return infoOf(reference.resource()).is(ResourceTrait::Writable) ? Space::Device : Space::Constant;
    }
    default: return std::nullopt;
  }
}

// `this` and an `out` parameter may stand for a place in any memory.
bool Checker::mayBeReference(const Node& root) const {
  if (root.kind != NodeKind::Local) return false;
  const Function& function = program_.functions[context_.body.function];
  const uint32_t first = function.self != TypeId::None ? 1 : 0;
  if (root.payload < first) return true;
  return root.payload - first < function.parameters.count &&
         program_.parameters.at(function.parameters, root.payload - first).modifiers.has(Modifier::Out);
}

// Why the place cannot be had for that, or null if it can.
const char* Checker::obstacle(NodeId place, Access access) const {
  const bool needsAddress = access != Access::Write;
  NodeId part = place;
  for (NodeId whole = place; whole != NodeId::None; whole = wholeOf(part)) {
    part = whole;
    const Node& each = node(part);
    if (each.kind == NodeKind::Swizzle && types_[each.type].extent.scalars > 1) {
      if (needsAddress && part == place) return "it is a swizzle of several components";
      const uint32_t count = types_[each.type].extent.scalars;
      uint32_t seen = 0;
      for (uint32_t i = 0; i < count; ++i) seen |= 1U << (each.payload >> 4 * i & 15);
      if (uint32_t(std::popcount(seen)) != count) return "its swizzle repeats a component";
    } else if (needsAddress && each.kind == NodeKind::Field) {
      if (program_.fieldsOf(typeOf(wholeOf(part)))[each.payload].bits != 0) return "it is a bit-field";
    } else if (needsAddress && (each.kind == NodeKind::Accessor || each.kind == NodeKind::Texel)) {
      return each.kind == NodeKind::Texel ? "it is a texel" : "it comes from a getter";
    } else if (needsAddress && (each.kind == NodeKind::Assign || each.kind == NodeKind::Update)) {
      return "it is the result of an assignment";
    }
  }

  const Node& root = node(part);
  const auto space = spaceOf(part);
  if (root.kind == NodeKind::Constant || root.kind == NodeKind::GenericValue) return "it is a constant";
  if (!space) return root.kind == NodeKind::Global ? "the host supplies it" : "it is a value with no storage";
  if (*space == Space::Constant && access != Access::Address) {
    return root.kind == NodeKind::Global ? "it is a uniform, as is any global that is not 'static'" : "it is read-only";
  }
  if (*space == Space::Thread && access == Access::Atomic && !mayBeReference(root)) {
    return "it is not in group memory or a writable buffer";
  }
  const bool isConst = root.kind == NodeKind::Local
                           ? locals_[root.payload].flags.has(LocalFlag::Const)
                           : root.kind == NodeKind::Global && *space == Space::Thread &&
                                 program_.globals[GlobalId(root.payload)].modifiers.has(Modifier::Const);
  return isConst ? "it is 'const'" : nullptr;
}

void Checker::mark(NodeId place, Access access) {
  const Node& root = node(rootOf(place));
  if (root.kind != NodeKind::Local) {
    if (access == Access::Write || access == Access::Atomic) context_.body.effects |= Effect::Write;
    return;
  }
  if (context_.quiet) return;
  if (access == Access::Address) context_.body.effects |= Effect::Write;  // The local outlives the call.
  Local& local = locals_[root.payload];
  local.flags |= access == Access::Index     ? LocalFlag::Indexed
                 : access == Access::Address ? LocalFlag::Addressed
                                             : LocalFlag::Written;
  if (access == Access::Write || access == Access::Atomic) program_.writes.add({LocalId(root.payload)});
}

bool Checker::demand(NodeId place, Access access) {
  if (const char* reason = obstacle(place, access)) {
    const char* action = access == Access::Write     ? "assign to"
                         : access == Access::Address ? "refer to"
                                                     : "use an atomic operation on";
    error(node(place).syntax, {"not-a-place", "cannot {} this: {}"}, action, reason);
    return false;
  }
  for (NodeId part = place; part != NodeId::None; part = wholeOf(part)) {
    if (node(part).kind == NodeKind::Accessor && !resolveSetter(part)) return false;
  }
  mark(place, access);
  return true;
}

bool Checker::resolveSetter(NodeId accessor) {
  const Node read = node(accessor);
  const Key getter = program_.functions[program_.accessors[AccessorId(read.payload)].getter].key;
  NodeList operands{program_.child(accessor, 0)};
  if (const NodeId index = program_.child(accessor, 1); index != NodeId::None) operands.push(index);
  operands.push(make(NodeKind::Placeholder, read.type, read.syntax));
  const CallSite call{read.syntax, Key::function(FunctionForm(uint8_t(getter.form()) + 1), getter.name()), operands};

  Candidates setters = visibleCandidates(call);
  const bool exact = std::exchange(context_.exact, true);
  const Choice choice = choose(call, setters);
  context_.exact = exact;
  if (setters.empty()) {
    return !failed(
        error(read.syntax, {"no-setter", "cannot assign to this: there is a getter, but no '{}'"}, call.key));
  }
  if (!choice) return !failed(reportNoMatch(call, setters, choice));
  use(choice.best->function, read.syntax);
  if (!context_.quiet) program_.accessors[AccessorId(read.payload)].setter = choice.best->function;
  return true;
}

NodeId Checker::addressOf(NodeId place, SyntaxId at) {
  if (failed(place) || !demand(place, Access::Address)) return errorNode_;
  const TypeId pointer = types_.pointer(spaceOf(place).value_or(Space::Thread), typeOf(place));
  return make(NodeKind::AddressOf, limitDepth(pointer, at), at, {place});
}

NodeId Checker::arrayRefOf(NodeId operand, SyntaxId at) {
  const TypeId id = typeOf(operand);
  const Type type = types_[id];
  if (type.kind == TypeKind::Pointer) {
    return make(NodeKind::ArrayRefOf, types_.arrayRef(type.space(), type.first), at, {operand});
  }
  if (type.kind == TypeKind::Resource && kIndexed.has(type.resource())) {
    const Space space = infoOf(type.resource()).is(ResourceTrait::Writable) ? Space::Device : Space::Constant;
    return make(NodeKind::ArrayRefOf, types_.arrayRef(space, type.first), at, {operand});
  }
  if (type.kind == TypeKind::ArrayRef) {
    return error(at, {"array-ref-of-array-ref", "'@' cannot be applied to '{}', which is an array reference already"},
                 id);
  }
  if (!demand(operand, Access::Address)) return errorNode_;
  const Space space = spaceOf(operand).value_or(Space::Thread);
  if (type.kind == TypeKind::Array) {
    return make(NodeKind::ArrayRefOf, types_.arrayRef(space, type.first), at, {operand});
  }
  // Through a pointer, so that a generic's `@x` means one element even where `x` turns out to be an array.
  return make(NodeKind::ArrayRefOf, limitDepth(types_.arrayRef(space, id), at), at, {addressOf(operand, at)});
}

NodeId Checker::dereference(NodeId pointer, SyntaxId at) {
  const Type type = types_[typeOf(pointer)];
  if (type.kind == TypeKind::Pointer) return make(NodeKind::Contents, type.first, at, {pointer});
  return error(at, {"not-a-pointer", "cannot dereference '{}', which is not a pointer"}, typeOf(pointer));
}

}  // namespace shlc::sema
