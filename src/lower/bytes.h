// Byte-address buffers. Each scalar lies at its own alignment, and each word is checked on its own.
#pragma once

#include "lower/machine.h"

namespace shlc::lower {

Value loadBytes(Machine& m, const Location& buffer, Value offset, TypeId type);
void storeBytes(Machine& m, const Location& buffer, Value offset, TypeId type, Value value);
Value atomicOnBytes(Machine& m, const Location& buffer, Value offset, AtomicOperation operation);

}  // namespace shlc::lower
