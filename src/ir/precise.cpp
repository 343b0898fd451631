#include "ir/precise.h"

#include <utility>

#include "ir/queries.h"

namespace shlc::ir {
namespace {

bool mayBeContracted(const Inst& inst) {
  const bool isArithmetic = inst.op <= Op::Remainder || inst.op == Op::Dot ||
                            (inst.op >= Op::VectorTimesScalar && inst.op <= Op::MatrixTimesMatrix);
  return isArithmetic && (!isScalarOrVector(inst.type) || isFloating(scalarOf(inst.type)));
}

// For each instruction, the values that reach it other than as its operands.
std::vector<std::vector<Value>> findHiddenSources(const Module& module) {
  std::vector<std::vector<Value>> sources(module.insts.size());
  for (uint32_t id = 0; id < module.functions.size(); ++id) {
    const auto body = bodyOf(module, FunctionId(id));
    for (const Value value : body) {
      const Inst& inst = module[value];
      const auto operands = module.operands(value);
      if (inst.op == Op::Store) {
        const Global* global = globalOf(module, operands[0]);
        if (global == nullptr || global->storage == Storage::Private) {
          sources[indexOf(variableOf(module, operands[0]))].push_back(operands[1]);
        }
      } else if (inst.op == Op::Return && !operands.empty()) {
        sources[indexOf(body.back())].push_back(operands[0]);  // The last instruction stands for every return.
      } else if (inst.op == Op::Call) {
        const auto callee = bodyOf(module, FunctionId(inst.immediate));
        sources[indexOf(value)].push_back(callee.back());
        for (size_t i = 0; i < operands.size(); ++i) sources[indexOf(callee[i])].push_back(operands[i]);
      }
    }
  }
  return sources;
}

}  // namespace

void markPrecise(Module& module, std::vector<Value> values) {
  if (values.empty()) return;
  const auto sources = findHiddenSources(module);
  std::vector<uint8_t> seen(module.insts.size());
  while (!values.empty()) {
    const Value value = values.back();
    values.pop_back();
    if (std::exchange(seen[indexOf(value)], 1) != 0) continue;
    if (mayBeContracted(module[value])) module.insts[value].flags |= InstFlag::Precise;
    values.insert(values.end(), module.operands(value).begin(), module.operands(value).end());
    values.insert(values.end(), sources[indexOf(value)].begin(), sources[indexOf(value)].end());
  }
}

}  // namespace shlc::ir
