// The test program replaces operator new, so that a test can make it fail.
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

}  // namespace shlc::test
