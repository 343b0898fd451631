// The EvaluateAttribute intrinsics. SPIR-V interpolates a variable and not a value, so each scalar of the argument is
// traced back to the input that it was copied from.
#pragma once

#include <vector>

#include "lower/machine.h"

namespace shlc::lower {

class Interpolator {
 public:
  explicit Interpolator(Machine& m) : m_(m), b_(m.b) {}

  // `position` is a sample, an offset in sixteenths of a pixel, or None for the centroid.
  Value evaluate(Value attribute, Value position);

  // A function that interpolates is copied for each list of arguments, so that the trace can go on in its caller.
  void notePassed(Value parameter, Value argument) { arguments_.set(indexOf(parameter), argument); }
  // The argument that a parameter stands for; any other value itself.
  Value asPassed(Value value) const {
    const Value* argument = arguments_.find(indexOf(value));
    return argument != nullptr ? *argument : value;
  }

 private:
  // A scalar within a value. The outermost index is last.
  struct Source {
    Value whole;
    std::vector<uint32_t> path;
  };

  Value evaluateParts(Value whole, Value position);
  Value evaluateScalar(Value scalar, Value position);
  bool stepBack(Source& source) const;

  Machine& m_;
  ir::Builder& b_;
  FlatMap<Value> arguments_;
  bool hasFailed_ = false;  // In this call, which gets one error.
};

}  // namespace shlc::lower
