#pragma once

#include <algorithm>

#include "sema/types.h"

namespace shlc::sema {

// Arguments for some generic's parameters, position by position. None leaves a parameter as it is.
struct Bindings {
  TypeList parameters;
  TypeList arguments;

  static constexpr size_t kAbsent = ~size_t(0);
  size_t positionOf(TypeId parameter) const {
    const auto* found = std::find(parameters.begin(), parameters.end(), parameter);
    return found == parameters.end() ? kAbsent : size_t(found - parameters.begin());
  }
};

}  // namespace shlc::sema
