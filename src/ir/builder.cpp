#include "ir/builder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/queries.h"
#include "sema/fold.h"

namespace shlc::ir {
namespace {

uint64_t hashOf(Op op, TypeId type, Operands operands, uint64_t immediate) {
  uint64_t hash = mix(pairKey(type, op), immediate * 0x10001);
  for (const Value operand : operands) hash = mix(hash, indexOf(operand));
  return hash;
}

}  // namespace

Builder::Builder(Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics)
    : module_(module),
      syntax_(syntax),
      diagnostics_(diagnostics),
      instructionLimit_(diagnostics.limits().instructions),
      false_(constant(kBool, 0)),
      true_(constant(kBool, 1)) {
  known_.resize(kFirstKnown, {});
}

void Builder::exceed(const Limit& limit) const { diagnostics_.exceed(syntax_.range(origin_), limit); }

Value Builder::create(Op op, TypeId type, Operands operands, uint64_t immediate) {
  // A long list of operands counts as several instructions.
  constexpr uint32_t kOperandsEach = 4;
  enforce(instructionLimit_, std::max(module_.insts.size(), module_.operandLists.size() / kOperandsEach));
  module_.origins.add(origin_);
  return module_.insts.add({op, {}, type, module_.operandLists.add(operands), immediate});
}

bool Builder::matches(Value value, Op op, TypeId type, Operands operands, uint64_t immediate) const {
  const Inst& inst = module_[value];
  if (inst.op != op || inst.type != type || inst.immediate != immediate) return false;
  // With a predicate this is a loop, which for so few beats a call to memcmp.
  return std::ranges::equal(module_.operandLists[inst.operands], operands, [](Value a, Value b) { return a == b; });
}

Value Builder::intern(Op op, TypeId type, Operands operands, uint64_t immediate) {
  // Taking a huge constant apart makes no instructions, but must be bounded too.
  constexpr uint32_t kLookupsEach = 4;
  enforce(instructionLimit_, ++lookups_ / kLookupsEach);
  const uint64_t hash = hashOf(op, type, operands, immediate);
  const auto same = [&](Value each) { return matches(each, op, type, operands, immediate); };
  if (const Value* known = constants_.find(hash, same)) return *known;
  const Value value = create(op, type, operands, immediate);
  constants_.insert(hash, value);
  return value;
}

Value Builder::constant(TypeId type, uint64_t bits) {
  return spread(intern(Op::Constant, scalarType(scalarOf(type)), {}, bits), sizeOf(type));
}

Value Builder::number(TypeId type, double value) {
  return constant(type, convertConstant(Scalar::Double, scalarOf(type), floatConstant(value)));
}

Value Builder::uint(uint32_t value) {
  if (value >= smallUints_.size()) return constant(kUint, value);
  Value& known = smallUints_[value];
  return known != Value::None ? known : known = constant(kUint, value);
}

Value Builder::zero(TypeId type) { return intern(isScalar(type) ? Op::Constant : Op::Zero, type, {}, 0); }

Value Builder::global(const Global& global) {
  return create(Op::Global, global.type, {}, indexOf(module_.globals.add(global)));
}

Value Builder::specConstant(SpecConstant declared, Value fallback) {
  module_.specConstants.push_back(declared);
  return create(Op::SpecConstant, typeOf(fallback), {fallback}, module_.specConstants.size() - 1);
}

std::optional<uint64_t> Builder::constantOf(Value value, uint32_t component) const {
  const Inst& inst = module_[value];
  if (!isLiteral(inst.op)) return std::nullopt;
  return inst.op == Op::Composite ? module_[operand(value, component)].immediate : inst.immediate;
}

std::optional<uint64_t> Builder::constantOf(Value value) const {
  if (module_[value].op == Op::Composite) {
    const auto parts = module_.operands(value);
    if (std::ranges::count(parts, parts[0]) != std::ssize(parts)) return std::nullopt;
  }
  return constantOf(value, 0);
}

Value Builder::compute(Op op, TypeId type, Operands operands, uint64_t immediate) {
  const auto hash = uint32_t(hashOf(op, type, operands, immediate));
  Known* vacant = nullptr;
  for (uint32_t slot = hash;; ++slot) {
    Known& known = known_[slot & (known_.size() - 1)];
    if (!scopeIsOpen_[known.scope]) {
      if (vacant == nullptr) vacant = &known;
      if (known.value == Value::None) break;
    } else if (known.hash == hash && known.scope >= firstScope_ &&
               matches(known.value, op, type, operands, immediate)) {
      return known.value;
    }
  }
  const Value value = emit(op, type, operands, immediate);
  const bool wasEmpty = std::exchange(*vacant, {value, scope_, hash}).value == Value::None;
  if (wasEmpty && ++knownCount_ * 2 > known_.size()) rebuildKnown();
  return value;
}

// Drops the values that are out of scope, and makes room if the rest need it.
void Builder::rebuildKnown() {
  SmallVector<Known, kFirstKnown / 2> kept;
  for (const Known& each : known_) {
    if (scopeIsOpen_[each.scope]) kept.push(each);
  }
  knownCount_ = kept.size();
  const size_t size = std::max(known_.size(), std::bit_ceil(kept.size() * 4));
  known_.clear();
  known_.resize(size, {});
  for (const Known& each : kept) {
    uint32_t slot = each.hash;
    while (known_[slot & (known_.size() - 1)].value != Value::None) ++slot;
    known_[slot & (known_.size() - 1)] = each;
  }
}

Value Builder::computeAtStart(Op op, TypeId type, Value operand) {
  const uint32_t end = position();
  const uint32_t scope = std::exchange(scope_, firstScope_);
  const Value value = compute(op, type, {operand});
  scope_ = scope;
  if (position() != end) hoisted_.push(value);
  order_.truncate(end);
  return value;
}

Value Builder::emit(Op op, TypeId type, Operands operands, uint64_t immediate) {
  const Value value = create(op, type, operands, immediate);
  order_.push(value);
  return value;
}

Value Builder::flagged(Value value, InstFlag flag) {
  module_.insts[value].flags |= flag;
  return value;
}

Value Builder::local(Value initial) {
  const Value variable = emit(Op::Local, typeOf(initial), {});
  store(variable, initial);
  return variable;
}

Value Builder::address(TypeId type, Operands variableAndIndices) {
  return variableAndIndices.size() == 1 ? variableAndIndices[0] : compute(Op::Address, type, variableAndIndices);
}

bool Builder::isConstantMemory(Value address) const {
  const Global* global = globalOf(module_, address);
  return global != nullptr && staysConstant(*global);
}

Value Builder::load(Value address) {
  return isConstantMemory(address) ? compute(Op::Load, typeOf(address), {address})
                                   : emit(Op::Load, typeOf(address), {address});
}

Builder::Scope Builder::openScope() {
  scopeIsOpen_.push(true);
  return {std::exchange(scope_, uint32_t(scopeIsOpen_.size() - 1)), uint32_t(facts_.size())};
}

void Builder::closeScope(Scope scope) {
  scopeIsOpen_[std::exchange(scope_, scope.outer)] = false;
  facts_.truncate(scope.facts);
}

Builder::Suspended Builder::beginFunction(std::array<uint32_t, 3> groupSize) {
  const Scope scope = openScope();
  return {std::exchange(firstInst_, position()),
          std::exchange(firstHoisted_, uint32_t(hoisted_.size())),
          std::exchange(firstScope_, scope_),
          std::exchange(firstFact_, scope.facts),
          std::exchange(block_, Value::None),
          std::exchange(groupSize_, groupSize),
          scope};
}

void Builder::endFunction(FunctionId function, const Suspended& outer) {
  const auto body = std::span(order_).subspan(firstInst_);
  const auto label = std::ranges::find(body, Op::Label, [this](Value each) { return module_[each].op; });
  const uint32_t first = module_.code.add({body.begin(), label + 1}).first;
  module_.code.add(std::span(hoisted_).subspan(firstHoisted_));
  module_.code.add({label + 1, body.end()});
  module_.functions[function].body = {first, module_.code.size() - first};
  hoisted_.truncate(std::exchange(firstHoisted_, outer.firstHoisted));
  order_.truncate(firstInst_);
  closeScope(outer.scope);
  firstInst_ = outer.firstInst;
  firstScope_ = outer.firstScope;
  firstFact_ = outer.firstFact;
  block_ = outer.block;
  groupSize_ = outer.groupSize;
}

void Builder::begin(Value label) { order_.push(block_ = label); }

void Builder::end(Op terminator, Operands operands, Hint hint) {
  emit(terminator, TypeId::Void, operands, uint64_t(hint));
  block_ = Value::None;
}

Value Builder::openPhi(TypeId type, uint32_t position) {
  const Value phi = emit(Op::Phi, type, {});
  std::shift_right(order_.begin() + position, order_.end(), 1);
  return order_[position] = phi;
}

Builder::Detour Builder::openDetour(Value condition) {
  const Value then = newLabel();
  const Detour detour{block_, newLabel(), openScope()};
  end(Op::If, {condition, then, detour.merge, detour.merge});
  begin(then);
  assume(condition, true);
  return detour;
}

Value Builder::closeDetour(const Detour& detour, Value then, Value otherwise) {
  const Value last = block_;
  end(Op::Branch, {detour.merge});
  closeScope(detour.scope);
  begin(detour.merge);
  if (otherwise == Value::None || then == otherwise) return otherwise;
  return emit(Op::Phi, typeOf(then), {then, last, otherwise, detour.header});
}

Builder::Counting Builder::openCounting(Value first, Value count) {
  Counting loop{first, Value::None, block_, newLabel(), newLabel(), newLabel(), openScope()};
  const Value test = newLabel();
  const Value body = newLabel();
  end(Op::Branch, {loop.header});
  begin(loop.header);
  loop.index = openPhi(kUint, position());
  end(Op::Loop, {test, loop.continuing, loop.merge});
  begin(test);
  const Value goesOn = binary(Op::Less, loop.index, count);
  end(Op::BranchIf, {goesOn, body, loop.merge});
  begin(body);
  assume(goesOn, true);
  return loop;
}

void Builder::closeCounting(const Counting& loop, uint32_t step) {
  end(Op::Branch, {loop.continuing});
  begin(loop.continuing);
  closePhi(loop.index, {loop.first, loop.entry, binary(Op::Add, loop.index, step), loop.continuing});
  end(Op::Branch, {loop.header});
  closeScope(loop.scope);
  begin(loop.merge);
}

}  // namespace shlc::ir
