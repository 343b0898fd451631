#include "ir/divergence.h"

#include <limits>
#include <utility>

#include "ir/queries.h"

namespace shlc::ir {
namespace {

constexpr uint32_t kMostInputs = std::numeric_limits<DependenceGraph::InputSet>::digits;
constexpr uint32_t kMostParts = std::numeric_limits<DependenceGraph::PartSet>::digits;
// A huge module keeps fewer members apart, so that its graph has about this many edges at worst.
constexpr uint32_t kEdgeBudget = 4U << 20;

bool isSameForAll(BuiltIn builtIn) {
  switch (builtIn) {
    case BuiltIn::BaseVertex:
    case BuiltIn::BaseInstance:
    case BuiltIn::DrawIndex:
    case BuiltIn::DeviceIndex:
    case BuiltIn::WorkgroupId:
    case BuiltIn::NumWorkgroups:
    case BuiltIn::SubgroupSize:
    case BuiltIn::NumSubgroups: return true;
    default: return false;
  }
}

// Whether invocations that load from one address in `global` may get different values.
bool isSource(const Global& global) {
  switch (global.storage) {
    case Storage::Input: return !isSameForAll(global.builtIn);
    case Storage::Buffer: return !global.flags.has(GlobalFlag::ReadOnly);
    case Storage::Group:
    case Storage::Output: return true;
    default: return false;
  }
}

}  // namespace

void DivergenceAnalysis::run(const Module& module, bool countsTrapExits) {
  module_ = &module;
  countsTrapExits_ = countsTrapExits;
  graph_.clear();
  demands_.clear();
  visits_.clear();
  facts_.assign(module.insts.size(), {});
  owners_.assign(module.insts.size(), ConstructId::Function);
  privates_.assign(module.globals.size(), {});
  summaries_.assign(module.functions.size(), {});
  resultSets_.clear();
  measureTypes();
  for (const EntryPoint& entry : module.entryPoints) analyzeWithCallees(entry.function);
  graph_.spread();
}

// Members and parts.

void DivergenceAnalysis::measureTypes() {
  const Types& types = module_->types;
  mostParts_ = std::clamp(kEdgeBudget / (module_->operandLists.size() + 1), 1U, kMostParts);
  widths_.clear();
  while (widths_.size() < types.size()) {
    const TypeId id = widths_.nextId();
    const Type& type = types[id];
    if (type.kind == TypeKind::Array) {
      widths_.add(uint32_t(widths_[type.element]));
    } else {
      widths_.add(std::clamp(offsetOf(id, type.count), 1U, mostParts_));
    }
  }
}

uint32_t DivergenceAnalysis::offsetOf(TypeId whole, uint64_t index) const {
  if (module_->types[whole].kind != TypeKind::Struct) return 0;
  const auto members = module_->types.members(whole);
  uint32_t offset = 0;
  for (size_t i = 0; i < index && offset < mostParts_; ++i) offset += widths_[members[i].type];
  return offset;
}

void DivergenceAnalysis::connectParts(Parts from, Parts to, Link link) {
  for (uint32_t i = 0; i < std::max(from.count, to.count); ++i) graph_.connect(from[i], to[i], link);
}

void DivergenceAnalysis::connectToAll(Node from, Parts to, Link link) {
  graph_.connect(from, to.first, link, ~DependenceGraph::PartSet(0) >> (kMostParts - to.count));
}

// Parts that diverge where `parts` do, and all over if `node` does.
DivergenceAnalysis::Parts DivergenceAnalysis::dependingOn(Parts parts, Node node) {
  if (node == Node::Uniform || (parts.count == 1 && parts.first == node)) return parts;
  if (parts.first == Node::Uniform) return {node};
  const Parts joined{graph_.addNodes(parts.count), parts.count};
  connectParts(parts, joined);
  connectToAll(node, joined);
  return joined;
}

// Functions.

void DivergenceAnalysis::analyzeWithCallees(FunctionId entry) {
  visits_.push({entry, 0});
  while (!visits_.empty()) {
    Visit& visit = visits_.back();
    const auto body = bodyOf(*module_, visit.function);
    while (visit.position < body.size() && (*module_)[body[visit.position]].op != Op::Call) ++visit.position;
    if (visit.position == body.size()) {
      analyze(visit.function);
      visits_.pop();
      continue;
    }
    const auto callee = FunctionId((*module_)[body[visit.position++]].immediate);
    if (!std::exchange(summaries_[callee].visited, true)) visits_.push({callee, 0});
  }
}

void DivergenceAnalysis::analyze(FunctionId function) {
  const Module& module = *module_;
  const auto body = bodyOf(module, function);
  const auto parameters = parametersOf(module, function);
  Summary& summary = summaries_[function];

  uint32_t inputCount = 1;
  for (const Value parameter : parameters) inputCount += widths_[module.typeOf(parameter)];
  inputCount = std::min(inputCount, kMostInputs);
  summary.inputs = {graph_.addNodes(inputCount), inputCount};
  summary.result = newParts(module.functions[function].result);
  uint32_t input = 1;
  for (const Value parameter : parameters) {
    const uint32_t width = widths_[module.typeOf(parameter)];
    facts_[parameter].parts = summary.inputs.slice(input, width);
    input += width;
  }

  constructs_.assign(1, {.split = graph_.addNodes(1)});
  innermost_ = loop_ = ConstructId::Function;
  connectToAll(constructs_[innermost_].split, summary.result);
  facts_[body[parameters.size()]].parts = {summary.inputs[0]};
  for (size_t i = parameters.size(); i < body.size(); ++i) {
    const Value value = body[i];
    const Inst& inst = module[value];
    if (inst.op == Op::Label) {
      enterBlock(body.subspan(i));
    } else if (inst.op == Op::Return) {
      if (!inst.operands.empty()) connectParts(read(module.operand(value, 0)).parts, summary.result);
      leaveFor(ConstructId::Function);
    } else if (endsBlock(inst.op)) {
      branch(value);
    } else if (inst.op == Op::Store) {
      store(value);
    } else if (inst.op == Op::Barrier) {
      if (barrierFlagsOf(inst).has(BarrierFlag::Synchronize)) demands_.push({value, control_});
    } else if (inst.op != Op::Phi && inst.op != Op::Local) {
      facts_[value] = evaluate(value);
      if (takesDerivative(inst)) demands_.push({value, control_});
    }
  }
  if (module.functions[function].result != TypeId::Void) graph_.traceInputs(summary.inputs.first, inputCount);
  summarize(summary);
}

void DivergenceAnalysis::summarize(Summary& summary) {
  summary.resultsOfInputs = {resultSets_.size(), summary.inputs.count};
  for (uint32_t input = 0; input < summary.inputs.count; ++input) {
    DependenceGraph::PartSet results = 0;
    for (uint32_t part = 0; part < summary.result.count; ++part) {
      results |= DependenceGraph::PartSet(graph_.inputsOf(summary.result[part]) >> input & 1) << part;
    }
    resultSets_.add({results});
  }
}

// Control flow.

Node DivergenceAnalysis::controlOf(Value label) {
  Node& control = facts_[label].parts.first;
  if (control == Node::Uniform) control = graph_.addNodes(1);
  return control;
}

void DivergenceAnalysis::enterBlock(std::span<const Value> fromLabel) {
  const Module& module = *module_;
  const Value label = fromLabel[0];
  size_t end = 1;
  while (module[fromLabel[end]].op == Op::Phi) ++end;
  const auto phis = fromLabel.subspan(1, end - 1);

  const Node split = constructs_[innermost_].split;
  if (label == constructs_[innermost_].merge) {
    closeConstruct();
  } else {
    const ConstructId continued = owners_[label];
    control_ = continued == ConstructId::Function ? controlOf(label) : constructs_[continued].controlWithin;
  }

  const bool isHeader = module[fromLabel[end]].op == Op::Loop;
  if (isHeader) {
    openConstruct(fromLabel[end]);
    loop_ = innermost_;
    constructs_[loop_].headerPhis = phis;
    owners_[label] = owners_[module.operand(fromLabel[end], 1)] = loop_;
    // Those that come round again may be only some of those that began.
    control_ = dependingOn({control_}, constructs_[loop_].split).first;
    constructs_[loop_].controlWithin = control_;
  }
  for (const Value phi : phis) {
    facts_[phi] = {newParts(module.typeOf(phi)), loop_};
    // Invocations reach a header together, from before the loop or from its last pass.
    const size_t pathsIn = module.operands(phi).size() / 2 - (isHeader ? 1 : 0);
    if (pathsIn > 1) connectToAll(split, facts_[phi].parts);
    if (!isHeader) connectPhi(phi);
  }
}

void DivergenceAnalysis::connectPhi(Value phi) {
  const auto operands = module_->operands(phi);
  for (size_t i = 0; i < operands.size(); i += 2) connectParts(read(operands[i]).parts, facts_[phi].parts);
}

void DivergenceAnalysis::openConstruct(Value construct) {
  const Value merge = mergeOf(*module_, construct);
  innermost_ = constructs_.add({.parent = innermost_,
                                .outerLoop = loop_,
                                .outermostLeftFor = constructs_.nextId(),
                                .merge = merge,
                                .controlBefore = control_,
                                .split = graph_.addNodes(1)});
  owners_[merge] = innermost_;
}

void DivergenceAnalysis::closeConstruct() {
  Construct& construct = constructs_[innermost_];
  for (const Value phi : construct.headerPhis) connectPhi(phi);
  const bool leftEarly = construct.outermostLeftFor < innermost_;
  construct.closed = true;
  innermost_ = construct.parent;
  loop_ = construct.outerLoop;
  control_ = construct.controlBefore;
  if (!leftEarly) return;
  control_ = dependingOn({control_}, construct.split).first;
  graph_.connect(construct.split, constructs_[innermost_].split);
  leaveFor(construct.outermostLeftFor);
}

void DivergenceAnalysis::leaveFor(ConstructId construct) {
  ConstructId& outermost = constructs_[innermost_].outermostLeftFor;
  outermost = std::min(outermost, construct);
}

void DivergenceAnalysis::branch(Value terminator) {
  const Op op = (*module_)[terminator].op;
  if (op == Op::If || op == Op::Switch) openConstruct(terminator);
  Node condition = Node::Uniform;
  if (op == Op::If || op == Op::Switch || op == Op::BranchIf) {
    condition = graph_.addStep(Role::Condition, terminator);
    graph_.connect(read(module_->operand(terminator, 0)).parts.first, condition);
    graph_.connect(condition, constructs_[innermost_].split);
  }
  forEachTarget(*module_, terminator, [&](Value target) {
    // A construct settles the control flow in the blocks that it owns.
    if (owners_[target] != ConstructId::Function) return leaveFor(owners_[target]);
    graph_.connect(control_, controlOf(target));
    graph_.connect(condition, controlOf(target));
  });
}

// Values.

DivergenceAnalysis::Facts DivergenceAnalysis::read(Value value) {
  // After its loop, a value is that of whichever pass each invocation left at.
  Facts& facts = facts_[value];
  while (constructs_[facts.loop].closed) {
    const Construct& loop = constructs_[facts.loop];
    facts = {dependingOn(facts.parts, loop.split), loop.outerLoop};
  }
  return facts;
}

// None of `values` is a struct.
DivergenceAnalysis::Facts DivergenceAnalysis::readAll(std::span<const Value> values) {
  Facts all;
  for (const Value value : values) {
    const Facts each = read(value);
    all = {dependingOn(all.parts, each.parts.first), std::max(all.loop, each.loop)};
  }
  return all;
}

DivergenceAnalysis::Facts DivergenceAnalysis::evaluate(Value value) {
  const Module& module = *module_;
  const Inst& inst = module[value];
  const auto operands = module.operands(value);
  switch (inst.op) {
    case Op::Construct: return evaluateConstruct(value);
    case Op::Insert: return evaluateInsert(value);
    case Op::Call: return evaluateCall(value);
    case Op::Load: return evaluateLoad(value);
    case Op::Interpolate:
    case Op::NonUniform: return source(value);
    case Op::Extract: {
      const Facts whole = read(operands[0]);
      return {whole.parts.slice(offsetOf(module.typeOf(operands[0]), inst.immediate), widths_[inst.type]), whole.loop};
    }
    case Op::Address:
      if (choosesResource(module, value)) demands_.push({value, read(operands[1]).parts.first});
      return readAll(operands.subspan(1));
    case Op::Atomic: return inst.flags.has(InstFlag::Uniform) ? Facts{{}, loop_} : source(value);
    case Op::ReadTexel: {
      const Image& image = module.types[module.typeOf(operands[0])].image;
      if (!image.writable && image.dimension != Dimension::Subpass) return readAll(operands);
      return inst.flags.has(InstFlag::Uniform) ? Facts{readAll(operands).parts, loop_} : source(value);
    }
    default: return cooperationOf(inst.op) == Cooperation::Wave ? source(value) : readAll(operands);
  }
}

DivergenceAnalysis::Facts DivergenceAnalysis::evaluateConstruct(Value value) {
  const TypeId type = module_->typeOf(value);
  const auto operands = module_->operands(value);
  if (widths_[type] == 1) return readAll(operands);
  Facts whole{newParts(type)};
  for (size_t i = 0; i < operands.size(); ++i) {
    const Facts part = read(operands[i]);
    connectParts(part.parts, whole.parts.slice(offsetOf(type, i), widths_[module_->typeOf(operands[i])]));
    whole.loop = std::max(whole.loop, part.loop);
  }
  return whole;
}

DivergenceAnalysis::Facts DivergenceAnalysis::evaluateInsert(Value value) {
  const Inst& inst = (*module_)[value];
  const Facts old = read(module_->operand(value, 0));
  const Facts part = read(module_->operand(value, 1));
  const uint32_t offset = offsetOf(inst.type, inst.immediate);
  const uint32_t width = widths_[module_->typeOf(module_->operand(value, 1))];
  const Parts whole = newParts(inst.type);
  connectParts(part.parts, whole.slice(offset, width));

  // The old value lives on in every node that stands for more than the part replaced.
  const bool isStruct = module_->types[inst.type].kind == TypeKind::Struct;
  for (uint32_t i = 0; i < whole.count; ++i) {
    const bool replaced = isStruct && i >= offset && i < offset + width && i + 1 < mostParts_;
    if (!replaced) graph_.connect(old.parts[i], whole[i]);
  }
  return {whole, std::max(old.loop, part.loop)};
}

DivergenceAnalysis::Facts DivergenceAnalysis::evaluateCall(Value value) {
  const Summary& callee = summaries_[FunctionId((*module_)[value].immediate)];
  const Parts result = newParts(module_->typeOf(value));
  connectParts(callee.result, result, Link::OutOfCallee);

  uint32_t nextInput = 0;
  const auto pass = [&](Node node, Role role) {
    const uint32_t input = std::min(nextInput++, callee.inputs.count - 1);
    if (node == Node::Uniform) return;
    const Node step = graph_.addStep(role, value);
    graph_.connect(node, step);
    graph_.connect(step, callee.inputs[input], Link::IntoCallee);
    graph_.connect(step, result.first, Link::Local, resultSets_.at(callee.resultsOfInputs, input));
  };
  pass(control_, Role::Call);
  for (const Value argument : module_->operands(value)) {
    const Parts parts = read(argument).parts;
    for (uint32_t i = 0; i < widths_[module_->typeOf(argument)]; ++i) pass(parts[i], Role::Argument);
  }
  return {result, loop_};
}

// Memory.

// The nodes for all that is ever stored at an address in a Local or a Private global.
DivergenceAnalysis::Parts DivergenceAnalysis::contentsOf(Value address) {
  const Module& module = *module_;
  const Value variable = variableOf(module, address);
  const Inst& inst = module[variable];
  Parts& contents = inst.op == Op::Local ? facts_[variable].parts : privates_[GlobalId(inst.immediate)];
  if (contents.first == Node::Uniform) contents = newParts(inst.type);
  if (variable == address) return contents;

  TypeId type = inst.type;
  uint32_t offset = 0;
  for (const Value index : module.operands(address).subspan(1)) {
    const auto member = uint32_t(module[index].immediate);  // Ignored unless `type` is a struct.
    offset += offsetOf(type, member);
    type = module.types.part(type, member);
  }
  return contents.slice(offset, widths_[type]);
}

DivergenceAnalysis::Facts DivergenceAnalysis::indicesOf(Value address) {
  return (*module_)[address].op == Op::Address ? read(address) : Facts{};
}

DivergenceAnalysis::Facts DivergenceAnalysis::evaluateLoad(Value value) {
  const Value address = module_->operand(value, 0);
  const Global* global = globalOf(*module_, address);
  const Facts indices = indicesOf(address);
  if (countsTrapExits_ && (*module_)[value].flags.has(InstFlag::TrapExit)) return source(value);
  if ((*module_)[value].flags.has(InstFlag::Uniform)) return {indices.parts, loop_};
  if (!global || global->storage == Storage::Private) {
    return {dependingOn(contentsOf(address), indices.parts.first), loop_};
  }
  return isSource(*global) ? source(value) : indices;
}

void DivergenceAnalysis::store(Value value) {
  const Value address = module_->operand(value, 0);
  const Global* global = globalOf(*module_, address);
  if (global && global->storage != Storage::Private) return;
  const Link link = global ? Link::IntoGlobal : Link::Local;
  const Parts contents = contentsOf(address);
  connectParts(read(module_->operand(value, 1)).parts, contents, link);
  connectToAll(indicesOf(address).parts.first, contents, link);
  connectToAll(control_, contents, link);
}

}  // namespace shlc::ir
