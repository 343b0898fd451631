// Statements, and whether control can reach the end of each.
#include "sema/checker.h"

namespace shlc::sema {

// Gives None if there is nothing to run.
NodeId Checker::statement(SyntaxId at, Hint hint) {
  const SyntaxKind kind = syntax_[at].kind;
  if (kind == SyntaxKind::Name && syntax_.text(at) == "trap" && !lookUp(Key::value(syntax_.name(at)), at)) {
    context_.body.effects |= Effect::Trap;
    context_.body.reachable = false;
    return make(NodeKind::Trap, TypeId::Void, at);
  }
  if (kind == SyntaxKind::Error) context_.body.reachable = false;  // It may have been a `return`.
  if (kind < SyntaxKind::Block) return expression(at);

  const Nested nested(*this, at);
  switch (kind) {
    case SyntaxKind::Block: return scopedStatement(at);
    case SyntaxKind::If: return ifStatement(at, hint);
    case SyntaxKind::For:
    case SyntaxKind::DoWhile: return loop(at, hint);
    case SyntaxKind::Switch: return switchStatement(at, hint);
    case SyntaxKind::Case:
      return error(at, {"misplaced-case", "a label must be in a 'switch', and not in an 'if' or a loop within it"});
    case SyntaxKind::Break:
    case SyntaxKind::Continue: return jump(at);
    case SyntaxKind::Return: return returnStatement(at);
    case SyntaxKind::Discard:
      context_.body.effects |= Effect::Discard;
      return make(NodeKind::Discard, TypeId::Void, at);
    case SyntaxKind::Attributed: return statement(syntax_.child(at, 1), resolveHint(syntax_.child(at, 0)));
    case SyntaxKind::Variable: return declareLocal(at);
    default: localDeclaration(at); return NodeId::None;
  }
}

NodeId Checker::scopedStatement(SyntaxId at) {
  const BlockScope scope(*this);
  if (syntax_[at].kind == SyntaxKind::Block) return block(at);
  const NodeId only = statement(at);
  return only != NodeId::None ? only : make(NodeKind::Block, TypeId::Void, at);
}

NodeId Checker::block(SyntaxId at) {
  ScratchList<NodeId> statements(statements_);
  for (const SyntaxId each : syntax_.children(at)) {
    if (const NodeId checked = statement(each); checked != NodeId::None) statements.push(checked);
  }
  return makeNode(NodeKind::Block, TypeId::Void, at, statements.items());
}

// A type or the like, which lives in a scope of its own until the block ends.
void Checker::localDeclaration(SyntaxId at) {
  if (syntax_[at].kind == SyntaxKind::StaticAssert) return checkStaticAssert(at);
  context_.scope = makeScope(context_.scope);
  program_.scopes[context_.scope].inFunction = true;
  Entities declared;
  declare(at, context_.scope, declared);
  for (const Entity entity : declared) define(entity);
}

// The value that a statement tests, which may be a variable that it declares.
NodeId Checker::controlValue(SyntaxId at) {
  if (syntax_[at].kind != SyntaxKind::Variable) return expression(at);
  const NodeId declaration = declareLocal(at);
  const NodeId value = entityValue(lookUp(Key::value(syntax_.name(at)), at), at);
  return declaration == NodeId::None ? value : make(NodeKind::Comma, typeOf(value), at, {declaration, value});
}

NodeId Checker::ifStatement(SyntaxId at, Hint hint) {
  const BlockScope scope(*this);
  const NodeId test = condition(syntax_.child(at, 0));
  const auto known = evaluateScalar(test);
  const uint32_t firstWrite = program_.writes.size();
  bool& reachable = context_.body.reachable;
  const bool reached = reachable;

  reachable = reached && known != 0;
  const NodeId then = scopedStatement(syntax_.child(at, 1));
  const bool thenCompletes = std::exchange(reachable, reached && known != 1);
  const NodeId otherwise =
      syntax_.child(at, 2) == SyntaxId::None ? NodeId::None : scopedStatement(syntax_.child(at, 2));
  reachable = reachable || thenCompletes;
  return make(NodeKind::If, TypeId::Void, at, {test, then, otherwise}, closeRegion(firstWrite, hint));
}

NodeId Checker::loop(SyntaxId at, Hint hint) {
  BlockScope scope(*this);
  const auto parts = syntax_.children(at);
  const bool testsLast = syntax_[at].kind == SyntaxKind::DoWhile;
  const NodeId start = testsLast || parts[0] == SyntaxId::None ? NodeId::None : block(parts[0]);
  scope.leak();
  const uint32_t firstWrite = program_.writes.size();
  Body& body = context_.body;
  body.effects |= Effect::Loop;
  const bool reached = body.reachable;

  NodeId test = testsLast || parts[1] == SyntaxId::None ? NodeId::None : condition(parts[1]);
  const NodeId advance = testsLast || parts[2] == SyntaxId::None ? NodeId::None : expression(parts[2]);
  bool breaks = false;
  bool continues = false;
  bool* const outerBreaks = std::exchange(body.breaks, &breaks);
  bool* const outerContinues = std::exchange(body.continues, &continues);
  const NodeId inside = scopedStatement(parts[testsLast ? 0 : 3]);
  body.breaks = outerBreaks;
  body.continues = outerContinues;
  if (testsLast) test = condition(parts[1]);

  const bool endless = test == NodeId::None || failed(test) || evaluateScalar(test) == 1;
  body.reachable = breaks || (!endless && (testsLast ? body.reachable || continues : reached));
  const NodeId made = make(NodeKind::Loop, TypeId::Void, at, {test, advance, inside}, closeRegion(firstWrite, hint));
  if (testsLast) program_.nodes[made].flags |= NodeFlag::TestLast;
  return start == NodeId::None ? made : make(NodeKind::Block, TypeId::Void, at, {start, made});
}

NodeId Checker::jump(SyntaxId at) {
  const bool isBreak = syntax_[at].kind == SyntaxKind::Break;
  bool* const taken = isBreak ? context_.body.breaks : context_.body.continues;
  if (taken == nullptr) {
    return error(at, {"misplaced-jump", "{}"},
                 isBreak ? "'break' is not inside a loop or switch" : "'continue' is not inside a loop");
  }
  *taken = std::exchange(context_.body.reachable, false) || *taken;
  return make(isBreak ? NodeKind::Break : NodeKind::Continue, TypeId::Void, at);
}

NodeId Checker::returnStatement(SyntaxId at) {
  const Function& function = program_.functions[context_.body.function];
  const SyntaxId written = syntax_.child(at, 0);
  const TypeId result = function.result;
  NodeId value = NodeId::None;
  if (written != SyntaxId::None) {
    value = expression(written);
    if (result == TypeId::Void && typeOf(value) != result && !failed(value)) {
      value =
          error(written, {"unexpected-return-value", "'{}' returns 'void', so it cannot return a value"}, function.key);
    }
    value = convert(value, result);
  } else if (result != TypeId::Void && result != TypeId::Error) {
    error(at, {"missing-return-value", "'{}' must return a value of type '{}'"}, function.key, result);
  }
  ++context_.body.returns;
  context_.body.reachable = false;
  return make(NodeKind::Return, TypeId::Void, at, {value});
}

}  // namespace shlc::sema
