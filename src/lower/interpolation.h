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

  // A function that calls them is copied for each list of origins, so that a trace can go on in its caller. An
  // argument has no origin if it is plainly not a copy of an input.
  Value originOf(Value argument) const;
  void setOrigin(Value parameter, Value origin) { origins_.set(indexOf(parameter), origin); }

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
  FlatMap<Value> origins_;  // By parameter.
};

}  // namespace shlc::lower
