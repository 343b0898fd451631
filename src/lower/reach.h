// The entry points to compile, and what each of them names, directly or not.
#pragma once

#include <vector>

#include "lower/context.h"

namespace shlc::lower {

struct Entry {
  sema::FunctionId function;
  Stage stage;
  Effects effects = {};                      // With those of the initializers that run before it.
  PlainVector<sema::GlobalId> globals = {};  // In order of declaration.
};

// Reports an entry point that is missing or unfit, and whatever one reaches that has no body or is not supported.
std::vector<Entry> findEntries(const Context& context);

}  // namespace shlc::lower
