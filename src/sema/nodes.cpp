// Makes checked nodes, and records what the code being checked uses and does.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {
namespace {

bool foldsWithItsChildren(NodeKind kind) {
  return (kind >= NodeKind::Field && kind <= NodeKind::Swizzle) || kind == NodeKind::Constant ||
         (kind >= NodeKind::Zero && kind <= NodeKind::Conditional);
}

}  // namespace

bool Checker::anyFailed(std::span<const NodeId> nodes) const {
  return std::ranges::any_of(nodes, [this](NodeId each) { return failed(each); });
}

NodeId Checker::makeNode(NodeKind kind, TypeId type, SyntaxId at, std::span<const NodeId> children, uint32_t payload) {
  if (type == TypeId::Error) return errorNode_;
  bool foldable = foldsWithItsChildren(kind);
  if (!isNumeric(type) && type != TypeId::Void) {
    if (!complete(type, at)) return errorNode_;
    foldable = foldable && !types_[type].traits.has(kHeldTraits | Trait::Dependent);
  }
  for (size_t i = 0; foldable && i < children.size(); ++i) foldable = node(children[i]).flags.has(NodeFlag::Foldable);
  if (program_.nodes.size() > limits_.checkedNodes.most) exceed(at, limits_.checkedNodes);

  const Node made{kind,    foldable ? Flags(NodeFlag::Foldable) : Flags<NodeFlag>(),
                  type,    at,
                  payload, program_.nodeLists.add(children)};
  if (options_.logical) checkLogicalMode(made);
  return program_.nodes.add(made);
}

void Checker::checkLogicalMode(const Node& made) {
  if (!types_[made.type].traits.has(Trait::HoldsPointer)) return;
  if (made.kind == NodeKind::Assign || made.kind == NodeKind::Update ||
      (made.kind == NodeKind::OutArgument && types_[made.type].isPointerOrArrayRef())) {
    error(made.syntax, {"logical-assignment", "Logical Mode does not allow assigning to a reference ('{}')"},
          made.type);
  } else if (made.kind == NodeKind::Conditional) {
    error(made.syntax, {"logical-choice", "Logical Mode does not allow '?:' to choose a reference ('{}')"}, made.type);
  }
}

NodeId Checker::makeConstant(TypeId type, SyntaxId at, std::span<const uint64_t> scalars) {
  if (program_.constants.size() > limits_.checkedNodes.most) exceed(at, limits_.checkedNodes);
  return make(NodeKind::Constant, type, at, {}, program_.constants.add(scalars).first);
}

NodeId Checker::makeCall(FunctionId function, SyntaxId at, std::span<const NodeId> arguments) {
  use(function, at);
  return makeNode(NodeKind::Call, program_.functions[function].result, at, arguments, indexOf(function));
}

NodeId Checker::makeGlobal(GlobalId global, SyntaxId at) {
  uses_.push({FunctionId::None, global, at});
  return make(NodeKind::Global, program_.globals[global].type, at, {}, global);
}

NodeList Checker::placeholdersFor(const Function& function, SyntaxId at) {
  NodeList placeholders;
  for (uint32_t i = 0; i < function.parameters.count; ++i) {
    placeholders.push(make(NodeKind::Placeholder, program_.parameters.at(function.parameters, i).type, at));
  }
  return placeholders;
}

NodeId Checker::copyAt(NodeId original, SyntaxId at) {
  if (program_.nodes.size() > limits_.checkedNodes.most) exceed(at, limits_.checkedNodes);
  Node copy = node(original);
  copy.syntax = at;
  return program_.nodes.add(copy);
}

RegionId Checker::closeRegion(uint32_t firstWrite, Hint hint) {
  return program_.regions.add({{firstWrite, program_.writes.size() - firstWrite}, hint});
}

void Checker::use(FunctionId function, SyntaxId at) {
  if (context_.quiet) return;
  uses_.push({function, GlobalId::None, at});

  Function& callee = program_.functions[function];
  const Scope& scope = program_.scopes[callee.scope];
  const bool madeOnDemand = callee.origin != FunctionId::None || scope.inTemplate;
  if (callee.wanted || !madeOnDemand || types_.isDependent(callee.arguments)) return;
  if (callee.origin == FunctionId::None && types_.isDependent(program_.scopes[callee.home].structure)) return;
  callee.wanted = true;
  wanted_.push_back({function, TypeId::None, at, instantiating_});
}

Range<Use> Checker::takeUses() { return program_.uses.add(std::span(uses_).subspan(context_.body.firstUse)); }

}  // namespace shlc::sema
