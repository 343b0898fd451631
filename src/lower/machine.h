// The machine that checked code is lowered onto: its values, its memory and the ways in which it stops.
#pragma once

#include "lower/context.h"
#include "lower/data.h"
#include "lower/memory.h"
#include "lower/roots.h"
#include "lower/stops.h"

namespace shlc::lower {

struct Machine : Context {
  using Context::Context;

  Data data{*this};
  Roots roots{*this, data};
  Stops stops{*this, roots};
  Memory memory{*this, data, roots, stops};
};

}  // namespace shlc::lower
