// EvaluateAttribute* and GetAttributeAtVertex. SPIR-V reads a variable for these, and not a value, so each scalar of
// the argument is traced back to the input that it was copied from.
#pragma once

#include <vector>

#include "lower/machine.h"

namespace shlc::lower {

class Interpolator {
 public:
  explicit Interpolator(Machine& m) : m_(m), b_(m.b) {}

  // `position` is a vertex, a sample, an offset in sixteenths of a pixel, or None for the centroid.
  Value evaluate(Intrinsic intrinsic, Value attribute, Value position);

  // A function that calls them is copied for each list of arguments, so that the trace can go on in its caller.
  void notePassed(Value parameter, Value argument) { arguments_.set(indexOf(parameter), argument); }
  // The argument that a parameter stands for; any other value itself.
  Value asPassed(Value value) const {
    const Value* argument = arguments_.find(indexOf(value));
    return argument != nullptr ? *argument : value;
  }

 private:
  // A scalar within a value or a variable. The outermost index is last.
  struct Source {
    Value whole;
    std::vector<uint32_t> path;
  };
  struct Evaluation {
    Intrinsic intrinsic;
    Value position;
    bool hasFailed = false;  // It gets one error.
  };

  Value evaluateParts(Value whole, Evaluation& evaluation);
  Value evaluateScalar(Value scalar, Evaluation& evaluation);
  Value interpolate(Source source, Value position);
  Value readVertex(Source source, Value vertex);
  Source trace(Value scalar) const;
  bool stepBack(Source& source) const;

  Machine& m_;
  ir::Builder& b_;
  FlatMap<Value> arguments_;
};

}  // namespace shlc::lower
