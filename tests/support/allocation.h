// The test program replaces operator new, so that a test can make it fail, or count what it gives.
#pragma once

#include <cstddef>

namespace shlc::test {

// While it lasts, this thread's allocations fail once `allowed` of them have been made.
class AllocationLimit {
 public:
  explicit AllocationLimit(size_t allowed);
  AllocationLimit(const AllocationLimit&) = delete;
  AllocationLimit& operator=(const AllocationLimit&) = delete;
  ~AllocationLimit();
};

// The bytes that this thread has allocated, less those that it has freed.
size_t bytesInUse();

}  // namespace shlc::test
