// Removes dead code, in time linear in the module.
//
// What stays is what an effect needs: a write that can be seen, a barrier, a discard, a loop, or a jump out of a
// construct. An If or Switch that decides none of those goes, as does a variable that nothing live reads. A function
// that no entry point reaches is left with an empty body.
#pragma once

#include <memory>

#include "ir/module.h"

namespace shlc::ir {

// Keeps its memory for the next module.
class Sweeper {
 public:
  Sweeper();
  ~Sweeper();

  void sweep(Module& module);

 private:
  class Pass;
  std::unique_ptr<Pass> pass_;
};

}  // namespace shlc::ir
