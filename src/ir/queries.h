// Questions about instructions that more than one pass asks.
#pragma once

#include <span>

#include "ir/module.h"

namespace shlc::ir {

// How a primitive involves other invocations.
enum class Cooperation : uint8_t { None, Derivative, Wave };

inline constexpr Cooperation kPrimitiveCooperation[] = {
#define PRIMITIVE(id, name, signature, domain, effect, opcodes) Cooperation::effect,
#include "sema/primitives.def"
};

constexpr bool isPrimitive(Op op) { return op < Op::Constant; }
constexpr bool isOutsideFunctions(Op op) { return op >= Op::Constant && op <= Op::Global; }
constexpr bool isLiteral(Op op) { return op >= Op::Constant && op <= Op::Zero; }
constexpr bool isAddress(Op op) { return op == Op::Global || op == Op::Local || op == Op::Address || op == Op::Texel; }
constexpr bool endsBlock(Op op) { return op >= Op::Branch; }
constexpr bool opensConstruct(Op op) { return op >= Op::If && op <= Op::Switch; }
constexpr Cooperation cooperationOf(Op op) {
  return isPrimitive(op) ? kPrimitiveCooperation[size_t(op)] : Cooperation::None;
}

// The comparison that gives the same with its operands swapped, and the one that gives the opposite for integers.
constexpr Op mirrored(Op comparison) {
  return comparison < Op::Less ? comparison : Op(uint8_t(Op::Less) + ((uint8_t(comparison) - uint8_t(Op::Less)) ^ 2));
}
constexpr Op negated(Op order) { return Op(uint8_t(Op::Less) + uint8_t(Op::GreaterEqual) - uint8_t(order)); }
static_assert(mirrored(Op::LessEqual) == Op::GreaterEqual && negated(Op::LessEqual) == Op::Greater);

inline Flags<SampleExtra> sampleExtrasOf(const Inst& inst) { return Flags<SampleExtra>::fromBits(inst.immediate); }
inline Flags<BarrierFlag> barrierFlagsOf(const Inst& inst) { return Flags<BarrierFlag>::fromBits(inst.immediate); }

inline bool takesDerivative(const Inst& inst) {
  if (inst.op == Op::Sample) return !sampleExtrasOf(inst).has({SampleExtra::Level, SampleExtra::Gradients});
  return inst.op == Op::QueryLevel || cooperationOf(inst.op) == Cooperation::Derivative;
}

inline std::span<const Value> bodyOf(const Module& module, FunctionId function) {
  return module.code[module.functions[function].body];
}

inline std::span<const Value> parametersOf(const Module& module, FunctionId function) {
  const auto body = bodyOf(module, function);
  size_t count = 0;
  while (count < body.size() && module[body[count]].op == Op::Parameter) ++count;
  return body.first(count);
}

// The Label at which an If, Loop or Switch ends.
inline Value mergeOf(const Module& module, Value construct) {
  const auto operands = module.operands(construct);
  return module[construct].op == Op::Switch ? operands[1] : operands.back();
}

// Visits each Label that `terminator` may go to, perhaps more than once.
template <class Visit>
void forEachTarget(const Module& module, Value terminator, const Visit& visit) {
  const auto operands = module.operands(terminator);
  switch (module[terminator].op) {
    case Op::Branch:
    case Op::Loop: visit(operands[0]); break;
    case Op::BranchIf:
    case Op::If:
      visit(operands[1]);
      visit(operands[2]);
      break;
    case Op::Switch:
      for (size_t i = 2; i < operands.size(); i += 2) visit(operands[i]);
      break;
    default: break;
  }
}

// The Global or Local that an address, other than a Texel, lies in.
inline Value variableOf(const Module& module, Value address) {
  return module[address].op == Op::Address ? module.operand(address, 0) : address;
}

// The global that an address lies in, or null.
inline const Global* globalOf(const Module& module, Value address) {
  const Inst& variable = module[variableOf(module, address)];
  return variable.op == Op::Global ? &module.globals[GlobalId(variable.immediate)] : nullptr;
}

// Whether an invocation always reads the same from it.
constexpr bool staysConstant(const Global& global) {
  if (global.storage == Storage::Input) return global.builtIn != BuiltIn::HelperInvocation;
  return global.storage == Storage::Handle || global.flags.has(GlobalFlag::ReadOnly);
}

constexpr bool hasBinding(Storage storage) {
  return storage == Storage::Uniform || storage == Storage::Buffer || storage == Storage::Handle;
}

// Whether an Address picks from an array of resources by an index that is not known until run time.
inline bool choosesResource(const Module& module, Value address) {
  const Global* global = globalOf(module, address);
  return global && hasBinding(global->storage) && module.types[global->type].kind == TypeKind::Array &&
         !isOutsideFunctions(module[module.operand(address, 1)].op);
}

}  // namespace shlc::ir
