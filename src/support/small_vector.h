#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

namespace shlc {

// A list of plain values that allocates only when it outgrows `N` items.
template <class T, size_t N = 8>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) { append(items); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(size_t count, T item) {
    while (size_ < count) push(item);
  }

  void push(T item) {
    if (size_ < N) {
      local_[size_++] = item;
      return;
    }
    if (size_++ == N) spilled_.assign(local_.begin(), local_.end());
    spilled_.push_back(item);
  }
  void append(std::span<const T> items) {
    for (const T& item : items) push(item);
  }
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return size_ <= N ? local_.data() : spilled_.data(); }
  const T* data() const { return size_ <= N ? local_.data() : spilled_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  const T& back() const { return data()[size_ - 1]; }
  bool contains(const T& item) const { return std::find(begin(), end(), item) != end(); }

 private:
  std::array<T, N> local_{};
  size_t size_ = 0;
  std::vector<T> spilled_;
};

}  // namespace shlc
