// What happens around an entry point's body: memory is zeroed, statics are initialized, and inputs and outputs cross.
#include <algorithm>

#include "ir/checks.h"
#include "lower/lowerer.h"

namespace shlc::lower {
namespace {

using sema::GlobalId;
using sema::GlobalKind;

constexpr uint32_t kMostInvocations = 1U << 16;

}  // namespace

std::array<uint32_t, 3> Lowerer::groupSizeOf(const Entry& entry) const {
  if (entry.stage != Stage::Compute) return {};
  const sema::Function& function = program_.functions[entry.function];
  const auto size = program_.attributes[function.attributes].groupSize;
  if (const double count = double(size[0]) * size[1] * size[2]; count >= 1 && count <= kMostInvocations) return size;
  m_.error(function.syntax, {"bad-group-size", "a compute shader needs [numthreads(X, Y, Z)], for 1 to {} invocations"},
           kMostInvocations);
  return {};
}

void Lowerer::lowerEntry(const Entry& entry) {
  const sema::Function& function = program_.functions[entry.function];
  const sema::Attributes& attributes = program_.attributes[function.attributes];
  const auto parameters = program_.parameters[function.parameters];
  const auto isInput = [](const sema::Parameter& each) {
    return each.modifiers.has(Modifier::In) || !each.modifiers.has(Modifier::Out);
  };
  const uint32_t errors = m_.diagnostics.errorCount();
  b_.setOrigin(function.syntax);

  Interface inputs(m_, entry, ir::Storage::Input);
  Interface outputs(m_, entry, ir::Storage::Output);
  if (function.result != TypeId::Void) {
    outputs.declare(
        {function.result, function.syntax, function.attributes, program_.syntax[function.syntax].modifiers});
  }
  for (const sema::Parameter& each : parameters) {
    const bool isFromHost =
        each.modifiers.has(Modifier::Uniform) && program_.attributes[each.attributes].semantic == SyntaxId::None;
    if (isFromHost || each.modifiers.has(Modifier::OtherStage)) {
      m_.error(each.syntax, {"unsupported-parameter",
                             "an entry point's parameter cannot be 'uniform', or belong to a geometry or mesh shader"});
      continue;
    }
    if (isInput(each)) inputs.declare({each.type, each.syntax, each.attributes, each.modifiers});
    if (each.modifiers.has(Modifier::Out)) outputs.declare({each.type, each.syntax, each.attributes, each.modifiers});
  }
  inputs.finishDeclaring();
  ir::EntryPoint point{function.key.name(), entry.stage, b_.module().functions.add({function.key.name()}),
                       outputs.finishDeclaring(), groupSizeOf(entry)};
  if (entry.stage == Stage::Pixel && attributes.postDepthCoverage) {
    point.modes |= {ir::Mode::PostDepthCoverage, ir::Mode::EarlyFragmentTests};
  }
  if (entry.stage == Stage::Pixel && attributes.earlyDepthStencil) point.modes |= ir::Mode::EarlyFragmentTests;
  const auto ordered =
      std::ranges::find_if(entry.globals, [this](GlobalId id) { return m_.roots.holdsOrderedView(id); });
  if (ordered != entry.globals.end()) point.modes |= ir::Mode::Interlock;
  if (m_.diagnostics.errorCount() != errors) return;
  b_.module().entryPoints.push_back(point);

  m_.stops.setSetting(m_.stops.settingFor(entry, point));
  const auto outer = b_.beginFunction(point.groupSize);
  b_.begin(b_.newLabel());
  if (ordered != entry.globals.end()) {
    b_.setOrigin(program_.globals[*ordered].syntax);
    if (m_.stops.requireStage(Stage::Pixel, "a rasterizer-ordered view")) b_.emit(Op::Lock, ir::TypeId::Void, {});
  }
  zeroGroupMemory(entry, point.invocations());
  initializeStatics(entry);
  SmallVector<Argument> arguments;
  for (const sema::Parameter& each : parameters) {
    arguments.push(
        {isInput(each) ? Datum{inputs.read(each.type)} : data_.zero(each.type), {}, each.modifiers.has(Modifier::Out)});
  }
  run({.kind = Frame::Entry, .function = entry.function, .arguments = arguments, .outputs = &outputs});
  b_.endFunction(point.function, outer);
}

void Lowerer::leaveEntry(Datum result) {
  const auto values = outgoing(result);
  if (b_.module().entryPoints.back().modes.has(ir::Mode::Interlock)) b_.emit(Op::Unlock, ir::TypeId::Void, {});
  m_.stops.finishInvocation();
  frame_.outputs->write(values, b_.unary(Op::Not, m_.stops.hasTrapped()), precise_);
  b_.leave(Value::None);
}

void Lowerer::zeroGroupMemory(const Entry& entry, uint32_t groupSize) {
  ir::ValueList variables;
  uint64_t bytes = 0;
  for (const GlobalId id : entry.globals) {
    const sema::Global& global = program_.globals[id];
    if (global.kind != GlobalKind::Group) continue;
    b_.setOrigin(global.syntax);
    b_.enforce(m_.limits().groupBytes, bytes += types_[global.type].extent.bytes);
    if (m_.stops.requireStage(Stage::Compute, "group memory")) variables.push(m_.roots[rootOf(id)].variable);
  }
  const bool countsTraps =
      m_.stops.setting().mayTrap && entry.effects.has(Effect::Barrier) && entry.effects.has(Effect::Loop);
  if (countsTraps && entry.stage == Stage::Compute) variables.push(m_.stops.trapCount());
  if (variables.empty()) return;

  const Value invocation = b_.load(m_.roots.ofBuiltIn(
      {.storage = ir::Storage::Input, .builtIn = ir::BuiltIn::LocalInvocationIndex, .type = ir::kUint},
      Stage::Compute));
  for (const Value variable : variables) zeroShared(variable, invocation, groupSize);
  b_.barrier({ir::BarrierFlag::GroupMemory, ir::BarrierFlag::Synchronize});
}

// The group shares out the elements of an array, through all its dimensions.
void Lowerer::zeroShared(Value variable, Value invocation, uint32_t groupSize) {
  ir::TypeId element = b_.typeOf(variable);
  SmallVector<uint32_t> lengths;
  uint32_t count = 1;
  for (; b_.types()[element].kind == ir::TypeKind::Array; element = b_.types()[element].element) {
    lengths.push(b_.types()[element].count);
    b_.enforce(m_.limits().groupBytes, uint64_t(count) * lengths.back());  // An empty struct counts as a byte.
    count *= lengths.back();
  }
  const auto zeroAt = [&](Value index) {
    ir::ValueList path(lengths.size() + 1, variable);
    for (size_t i = lengths.size(); i > 1; --i) {
      path[i] = b_.binary(Op::Remainder, index, lengths[i - 1]);
      index = b_.binary(Op::Divide, index, lengths[i - 1]);
    }
    if (!lengths.empty()) path[1] = index;
    const Value address = b_.address(element, path);
    b_.store(address, b_.zero(element));
  };
  if (count > groupSize) return b_.forEach(invocation, b_.uint(count), groupSize, zeroAt);
  b_.when(ir::isBelow(b_, invocation, count), [&] { zeroAt(invocation); });
}

bool Lowerer::isInitializedByCode(const sema::Global& global) const {
  if (global.kind != GlobalKind::Static || global.initializer == NodeId::None ||
      global.owner != sema::FunctionId::None) {
    return false;
  }
  return program_[global.initializer].kind != sema::NodeKind::Constant ||
         program_.syntax[global.syntax].token > firstInitializer_;
}

void Lowerer::initializeStatics(const Entry& entry) {
  SmallVector<GlobalId> statics;
  for (const GlobalId id : entry.globals) {
    if (isInitializedByCode(program_.globals[id])) statics.push(id);
  }
  std::ranges::sort(statics, {}, [this](GlobalId id) { return program_.syntax[program_.globals[id].syntax].token; });
  for (const GlobalId id : statics) {
    const Datum initial = expression(program_.globals[id].initializer);
    store(globalPlace(id), initial);
  }
}

}  // namespace shlc::lower
