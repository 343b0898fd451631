// The terms for each value in a module.
#pragma once

#include <array>
#include <vector>

#include "verify/flow.h"
#include "verify/module.h"
#include "verify/terms.h"

namespace shlc::verify {

class Meaning {
 public:
  Meaning(const Module& module, const Flow& flow, Terms& terms);

  // Gives terms to the values of the function that `flow` has read.
  void readFunction(Code function);

  // A component of a vector. Anything else has one term, which serves for every lane.
  Term operator()(Id value, uint32_t lane = 0) const { return values_[module_.indexOf(value)][lane % kMostLanes]; }
  // What holds when one block passes control to another, or None.
  Term edgeCondition(const Block& from, const Block& to) const;
  // What holds on entering a block but not at the end of its dominator, or None.
  Term entryCondition(const Block& block) const;

 private:
  static constexpr uint32_t kMostLanes = 4;

  void define(const Instruction& inst, const Block* block);
  // None if nothing is known of the lane.
  Term termFor(const Instruction& inst, uint32_t lane, Shape shape);
  Term integerTerm(const Instruction& inst, uint32_t lane, uint8_t width);
  Term glslTerm(const Instruction& inst, uint32_t lane, uint8_t width);
  Term loadTerm(const Instruction& inst, uint32_t lane, Shape shape);
  Term phiTerm(const Instruction& phi, uint32_t lane, const Block& block);
  Term concatenatedLane(std::span<const Id> parts, uint32_t lane) const;

  const Module& module_;
  const Flow& flow_;
  Terms& terms_;
  std::vector<std::array<Term, kMostLanes>> values_;  // By instruction.
};

}  // namespace shlc::verify
