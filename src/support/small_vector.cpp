#include "support/small_vector.h"

#include <cstring>
#include <new>

namespace shlc {

void SmallVectorBase::grow(size_t least, size_t itemBytes, bool isOnHeap) {
  constexpr size_t kFirstBytes = 256;
  const size_t capacity = std::max({least, size_t(capacity_) * 2, kFirstBytes / itemBytes});
  if (capacity > UINT32_MAX || capacity > SIZE_MAX / itemBytes) throw std::bad_alloc();
  const size_t bytes = capacity * itemBytes;
  void* const items = ::operator new(bytes);
  std::memcpy(items, data_, size_ * itemBytes);
  if (isOnHeap) ::operator delete(data_);
  data_ = items;
  capacity_ = uint32_t(capacity);
}

}  // namespace shlc
