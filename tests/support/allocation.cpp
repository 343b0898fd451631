#include "allocation.h"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

thread_local size_t allocationsLeft = SIZE_MAX;

}  // namespace

shlc::test::AllocationLimit::AllocationLimit(size_t allowed) { allocationsLeft = allowed; }
shlc::test::AllocationLimit::~AllocationLimit() { allocationsLeft = SIZE_MAX; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (allocationsLeft == 0) return nullptr;
  --allocationsLeft;
  return std::malloc(size);
}

void* operator new(size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { std::free(memory); }
