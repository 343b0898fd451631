// What the proofs about one module share.
#pragma once

#include <vector>

#include "verify/facts.h"
#include "verify/flow.h"
#include "verify/meaning.h"
#include "verify/module.h"
#include "verify/terms.h"
#include "verify/verify.h"

namespace shlc::verify {

struct Context {
  const Module& module;
  Options options;
  Terms terms{};
  Flow flow{module};  // Of the current function.
  Meaning termOf{module, flow, terms};
  Facts facts{terms};            // At the current instruction.
  FlatMap<bool> leftToDevice{};  // The ids of pointers that only robust access keeps in bounds.

  // The OpVariable that a pointer leads into. For a texel pointer, an OpNop.
  const Instruction& variableOf(Id pointer) const {
    return module[Id(terms[terms.variableOf(termOf(pointer))].number)];
  }
};

// hazards.cpp: refuses the instruction unless the facts prove it safe, and records what it initializes.
void checkHazards(Context& context, const Instruction& inst);

// loops.cpp: on entry to a loop's header, bounds its Phis, and refuses the loop unless it ends.
void enterLoop(Context& context, const Block& header);
// The values that a Phi takes on the entries to its block.
Interval entryRange(Context& context, const Block& block, const Instruction& phi, uint32_t lane);

// group_memory.cpp: the group variables that the current function, an entry point, fills before anything reads one.
std::vector<Id> filledGroupVariables(Context& context, uint32_t groupSize);
bool readsGroupMemory(const Module& module, const Instruction& inst);

// bindings.cpp: whether an instruction's first operand is a variable that has a binding.
bool usesResource(const Module& module, const Instruction& inst);
// Refuses one of an entry point's resources unless a descriptor can serve it along with those seen before.
void claimBinding(const Module& module, const Instruction& variable, FlatMap<uint32_t>& claimed);

}  // namespace shlc::verify
