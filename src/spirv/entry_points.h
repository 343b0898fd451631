// Entry points, each with its execution modes and the list of variables that it reaches.
#pragma once

#include "ir/module.h"
#include "spirv/declarations.h"
#include "spirv/output.h"

namespace shlc::spirv {

// Learns what each function uses while its code is written.
class EntryPoints {
 public:
  void reset(const ir::Module& module);

  void beginFunction(ir::FunctionId function);
  void noteCall(ir::FunctionId callee);
  void noteUse(ir::GlobalId global);
  void noteDerivative() { functions_[current_].takesDerivative = true; }

  void write(const ir::Module& module, Declarations& declarations, Output& output);

 private:
  // A visit is to one function while noting, or from one entry point while writing. It lists each thing once.
  using Visit = uint32_t;

  struct Uses {
    Range<ir::FunctionId> callees;
    Range<ir::GlobalId> globals;
    Visit lastVisit = 0;
    bool takesDerivative = false;
  };

  // Says too whether it takes a derivative.
  bool gatherGlobals(ir::FunctionId entry);

  Arena<ir::FunctionId, Uses> functions_;
  Arena<ir::GlobalId, Visit> lastVisitOfGlobal_;
  Pool<ir::FunctionId> callees_;
  Pool<ir::GlobalId> globals_;
  ir::FunctionId current_ = {};
  Visit visit_ = 0;
  PlainVector<ir::FunctionId> pending_;
  PlainVector<ir::GlobalId> gathered_;
};

}  // namespace shlc::spirv
