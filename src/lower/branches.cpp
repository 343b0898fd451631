// What branches without looping: `if`, `switch`, `?:`, and the first run of a static local's initializer.
#include <algorithm>

#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::NodeKind;

void collectLocals(const sema::Program& program, NodeId node, SmallVector<sema::LocalId>& locals) {
  if (program[node].kind == NodeKind::Local) locals.push(sema::LocalId(program[node].payload));
  for (const NodeId each : program.children(node)) collectLocals(program, each, locals);
}

}  // namespace

// Runs `arm(true)` or, if there is an else, `arm(false)`.
template <class Arm>
void Lowerer::branch(Join& merge, Value condition, ir::Hint hint, bool hasElse, const Arm& arm) {
  const std::array labels{b_.newLabel(), hasElse ? b_.newLabel() : merge.label};
  if (!hasElse) addEdge(merge);
  const uint32_t before = hasElse ? save(merge.carried) : 0;
  b_.end(Op::If, {condition, labels[0], labels[1], merge.label}, hint);

  std::array goesOn{true, true};
  for (size_t i = 0; i < (hasElse ? 2 : 1); ++i) {
    if (i == 1) restore(merge.carried, before);
    const auto scope = b_.openScope();
    b_.begin(labels[i]);
    b_.assume(condition, i == 0);
    arm(i == 0);
    goesOn[i] = b_.isReachable();
    jump(merge);
    b_.closeScope(scope);
  }
  finish(merge);
  if (goesOn[0] != goesOn[1]) b_.assume(condition, goesOn[0]);
}

void Lowerer::ifStatement(NodeId node) {
  const auto parts = program_.children(node);
  const Value condition = value(parts[0]);
  if (const auto known = b_.constantOf(condition)) {
    if (const NodeId taken = parts[*known != 0 ? 1 : 2]; taken != NodeId::None) statement(taken);
    return;
  }
  b_.setOrigin(program_[parts[0]].syntax);
  Join merge = mergeOf(node);
  branch(merge, condition, ir::Hint(regionOf(node).hint), parts[2] != NodeId::None,
         [&](bool then) { statement(parts[then ? 1 : 2]); });
}

void Lowerer::initializeOnce(NodeId node) {
  const NodeId global = program_.child(node, 0);
  const uint32_t id = program_[global].payload;
  if (globalValues_.find(id) == nullptr) globalValues_.set(id, {m_.roots.makeFlag()});
  const Value isDone = globalValues_.find(id)->value;
  // The initializer may assign to locals, and there is no Region to say which.
  SmallVector<sema::LocalId> writes;
  collectLocals(program_, program_.child(node, 1), writes);
  Join merge{b_.newLabel(), carry(writes)};
  branch(merge, b_.unary(Op::Not, b_.load(isDone)), ir::Hint::None, false, [&](bool) {
    b_.store(isDone, b_.boolean(true));
    const Datum initial = expression(program_.child(node, 1));
    store(place(global, Intent::Write), initial);
  });
}

void Lowerer::switchStatement(NodeId node) {
  const auto cases = program_.children(node).subspan(1);
  const Value selector = value(program_.child(node, 0));
  b_.setOrigin(program_[program_.child(node, 0)].syntax);
  Join merge = mergeOf(node);
  SmallVector<Join> joins;
  ir::ValueList operands{selector, merge.label, merge.label};
  for (const NodeId each : cases) {
    Join join{b_.newLabel(), merge.carried};
    addEdge(join);
    joins.push(join);
    for (const NodeId label : program_.children(each).subspan(1)) {
      if (label == NodeId::None) {
        operands[2] = join.label;
      } else {
        operands.append({{data_.constant(label), join.label}});
      }
    }
  }
  if (operands[2] == merge.label) addEdge(merge);
  b_.end(Op::Switch, operands, ir::Hint(regionOf(node).hint));

  Join* const outer = std::exchange(frame_.breaks, &merge);
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto scope = b_.openScope();
    enter(joins[i]);
    statement(program_.child(cases[i], 0));
    jump(i + 1 < cases.size() ? joins[i + 1] : merge);
    b_.closeScope(scope);
  }
  frame_.breaks = outer;
  finish(merge);
}

// Whether it is better evaluated needlessly than behind a branch, and no one could tell.
bool Lowerer::isCheap(NodeId id, int& budget) const {
  const sema::Node& node = program_[id];
  switch (node.kind) {
    case NodeKind::Constant:
    case NodeKind::Zero: return true;
    case NodeKind::Local: return !variables_[frame_.base + node.payload].pointsInto;
    case NodeKind::Global: return program_.globals[sema::GlobalId(node.payload)].kind != sema::GlobalKind::Group;
    case NodeKind::Intrinsic:
      if (Intrinsic(node.payload) > Intrinsic::Max) return false;
      break;
    case NodeKind::Field:
    case NodeKind::Swizzle:
    case NodeKind::Convert:
    case NodeKind::Construct:
    case NodeKind::AddressOf:
    case NodeKind::ArrayRefOf:
    case NodeKind::NotNull:
    case NodeKind::Conditional: break;
    default: return false;
  }
  return --budget >= 0 &&
         std::ranges::all_of(program_.children(id), [&](NodeId each) { return isCheap(each, budget); });
}

Effects Lowerer::effectsOf(NodeId id) const {
  const sema::Node& node = program_[id];
  Effects effects;
  if (node.kind == NodeKind::Intrinsic) effects = infoOf(Intrinsic(node.payload)).effects();
  if (node.kind == NodeKind::Call) effects = program_.functions[sema::FunctionId(node.payload)].effects;
  if (node.kind == NodeKind::Accessor) {
    effects = program_.functions[program_.accessors[sema::AccessorId(node.payload)].getter].effects;
  }
  if (node.kind >= NodeKind::OutArgument && node.kind <= NodeKind::Update) effects = Effect::Write;
  for (const NodeId each : program_.children(id)) effects |= effectsOf(each);
  return effects;
}

// Evaluates an operand ahead of its branch if it takes a derivative and does nothing else. Otherwise gives nothing.
Datum Lowerer::evaluateEitherWay(NodeId operand, Value isChosen) {
  const bool mayTakeDerivative = m_.stops.setting().hasQuads && (frame_.function == sema::FunctionId::None ||
                                                                 function().effects.has(Effect::Derivative));
  if (!mayTakeDerivative || effectsOf(operand).without(kRereadsInput | Effect::Loop) != Effect::Derivative) return {};
  const Value before = m_.stops.hasTrapped();
  const Datum result = expression(operand);
  if (m_.stops.checksTrap()) m_.stops.setTrapped(b_.select(isChosen, m_.stops.hasTrapped(), before));
  return result;
}

void Lowerer::warnOfSkippedEffects(NodeId conditional) const {
  const Effects effects = effectsOf(program_.child(conditional, 1)) | effectsOf(program_.child(conditional, 2));
  if (!effects.has({Effect::Write, Effect::Barrier, Effect::Discard})) return;
  const SyntaxId at = program_[conditional].syntax;
  m_.diagnostics.warning(
      program_.syntax.range(at),
      {"glslc-side-effect", "this may skip a side effect, as in DXC, but glslc evaluates every operand"});
  m_.note(at, "to keep the effect, evaluate that operand in a statement before this; to skip it in both, use 'if'");
}

Datum Lowerer::conditional(NodeId node) {
  if (m_.options.warnOfGlslc) warnOfSkippedEffects(node);
  const auto parts = program_.children(node);
  const TypeId type = program_.typeOf(node);
  const Value condition = value(parts[0]);
  if (const auto known = b_.constantOf(condition)) return expression(parts[*known != 0 ? 1 : 2]);

  std::array results{evaluateEitherWay(parts[1], condition), evaluateEitherWay(parts[2], b_.unary(Op::Not, condition))};
  const auto evaluate = [&](size_t i) {
    if (results[i].value == Value::None) results[i] = expression(parts[i + 1]);
  };
  int budget = 12;
  const auto needsNoBranch = [&](size_t i) { return results[i].value != Value::None || isCheap(parts[i + 1], budget); };
  if (ir::isScalarOrVector(data_.irType(type)) && needsNoBranch(0) && needsNoBranch(1)) {
    evaluate(0);
    evaluate(1);
    return data_.select(condition, results[0], results[1], type);
  }

  b_.setOrigin(program_[parts[0]].syntax);
  Join merge = mergeOf(node);
  std::array<Value, 2> blocks{};
  branch(merge, condition, ir::Hint::None, true, [&](bool then) {
    evaluate(then ? 0 : 1);
    blocks[then ? 0 : 1] = b_.block();
  });
  if (type == TypeId::Void) return {};
  return {b_.emit(Op::Phi, data_.irType(type), {results[0].value, blocks[0], results[1].value, blocks[1]}),
          m_.flows.join(results[0].flows, results[1].flows, data_.references(type))};
}

}  // namespace shlc::lower
