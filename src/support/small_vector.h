#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace shlc {

// The part of a SmallVector that is the same for every type. With it out of line, a push is a few instructions.
class SmallVectorBase {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }

 protected:
  SmallVectorBase(void* local, uint32_t capacity) : data_(local), capacity_(capacity) {}
  void grow(size_t least, size_t itemBytes, bool isOnHeap);

  void* data_;
  uint32_t size_ = 0;
  uint32_t capacity_;
};

// A list of plain values that allocates only when it outgrows `N` items.
template <class T, size_t N = 8>
class SmallVector : public SmallVectorBase {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(void*));

 public:
  SmallVector() : SmallVectorBase(&local_, N) {}
  SmallVector(std::initializer_list<T> items) : SmallVector() { append(items); }
  explicit SmallVector(std::span<const T> items) : SmallVector() { append(items); }
  SmallVector(size_t count, T item) : SmallVector() { resize(count, item); }
  SmallVector(const SmallVector& other) : SmallVector() { append(other); }
  SmallVector(SmallVector&& other) noexcept : SmallVector() { *this = std::move(other); }
  ~SmallVector() {
    if (isOnHeap()) ::operator delete(data_);
  }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (!other.isOnHeap()) return *this = other;
    if (this == &other) return *this;
    if (isOnHeap()) ::operator delete(data_);
    data_ = std::exchange(other.data_, &other.local_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, N);
    return *this;
  }

  void reserve(size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(count, kItemBytes, isOnHeap());
    }
  }
  void push(T item) {
    const uint32_t position = size_;
    reserve(size_t(position) + 1);
    std::construct_at(data() + position, item);
    size_ = position + 1;
  }
  // `items` must not lie in this list.
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    std::uninitialized_copy(items.begin(), items.end(), end());
    size_ += uint32_t(items.size());
  }
  void resize(size_t count, T item) {
    reserve(count);
    if (count > size_) std::uninitialized_fill(end(), data() + count, item);
    size_ = uint32_t(count);
  }
  void pop() { truncate(size_ - 1); }
  void truncate(size_t count) {
    assert(count <= size_);
    size_ = uint32_t(count);
  }

  T* data() { return static_cast<T*>(data_); }
  const T* data() const { return static_cast<const T*>(data_); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) {
    assert(index < size_);
    return data()[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data()[index];
  }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }
  bool contains(const T& item) const { return std::find(begin(), end(), item) != end(); }

 private:
  static constexpr size_t kItemBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  bool isOnHeap() const { return capacity_ > N; }

  alignas(T) std::array<std::byte, N * kItemBytes> local_;
};

// The same with no room of its own, for the long lists.
template <class T>
using PlainVector = SmallVector<T, 0>;

}  // namespace shlc
