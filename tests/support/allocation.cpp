#include "allocation.h"

#include <malloc.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

thread_local size_t allocationsLeft = SIZE_MAX;
thread_local size_t inUse = 0;

}  // namespace

shlc::test::AllocationLimit::AllocationLimit(size_t allowed) { allocationsLeft = allowed; }
shlc::test::AllocationLimit::~AllocationLimit() { allocationsLeft = SIZE_MAX; }
size_t shlc::test::bytesInUse() { return inUse; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (allocationsLeft == 0) return nullptr;
  --allocationsLeft;
  void* memory = std::malloc(size);
  inUse += malloc_usable_size(memory);
  return memory;
}

void* operator new(size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  inUse -= malloc_usable_size(memory);
  std::free(memory);
}
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { operator delete(memory); }
