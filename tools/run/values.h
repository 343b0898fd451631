// Numbers as text and in a buffer. They go in the order of declaration, with matrices by rows and without padding.
#pragma once

#include <shlc/reflection.h>

#include <string>
#include <vector>

#include "gpu.h"

namespace shlc::run {

struct Slot {
  shlc_scalar scalar;
  size_t offset;
};

// Where each number of a member lies, given the length of any run-time array.
std::vector<Slot> slotsOf(const shlc_member& member, uint32_t length);

// Grows `bytes` if the slot lies past its end. Throws Failure if the text is not a number of the slot's type.
void store(const std::string& text, Slot slot, test::Bytes& bytes);
std::string show(Slot slot, const test::Bytes& bytes);

}  // namespace shlc::run
