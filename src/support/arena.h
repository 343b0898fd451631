// Flat storage addressed by typed 32-bit ids. Clearing keeps the memory for the next compile.
#pragma once

#include <cassert>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "support/small_vector.h"

namespace shlc {

template <class Id>
constexpr uint32_t indexOf(Id id) {
  return static_cast<uint32_t>(id);
}

// Items named by `Id`. A reference to an item lasts until the next add().
template <class Id, class T>
class Arena {
 public:
  Id add(T item) {
    const Id id = nextId();
    items_.push(item);
    return id;
  }
  T& operator[](Id id) { return items_[indexOf(id)]; }
  const T& operator[](Id id) const { return items_[indexOf(id)]; }
  Id nextId() const { return Id(items_.size()); }
  uint32_t size() const { return uint32_t(items_.size()); }
  void assign(size_t count, const T& item) {
    clear();
    resize(count, item);
  }
  void reserveMore(size_t count) { items_.reserve(items_.size() + count); }
  void resize(size_t count, const T& item = {}) { items_.resize(count, item); }
  void clear() { items_.clear(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  PlainVector<T> items_;
};

// For the few large records that stay in use while others are added: references to them last.
template <class Id, class T>
class StableArena {
 public:
  Id add(const T& item) {
    if (size_ == chunks_.size() * kChunkItems) chunks_.emplace_back(kChunkItems);
    const auto id = Id(size_++);
    (*this)[id] = item;
    return id;
  }
  T& operator[](Id id) { return const_cast<T&>(std::as_const(*this)[id]); }
  const T& operator[](Id id) const {
    assert(indexOf(id) < size_);
    return chunks_[indexOf(id) / kChunkItems][indexOf(id) % kChunkItems];
  }
  Id nextId() const { return Id(size_); }
  uint32_t size() const { return size_; }
  void clear() { size_ = 0; }

 private:
  static constexpr uint32_t kChunkItems = 16;
  std::vector<std::vector<T>> chunks_;
  uint32_t size_ = 0;
};

// A run of items in a Pool<T>.
template <class T>
struct Range {
  uint32_t first = 0;
  uint32_t count = 0;
  bool empty() const { return count == 0; }
};

// Lists stored end to end. A span lasts until the next add(), so `items` must not lie in this pool.
template <class T>
class Pool {
 public:
  Range<T> add(std::span<const T> items) {
    const Range<T> range{size(), uint32_t(items.size())};
    for (const T& item : items) items_.push(item);  // Lists are short: this beats a call to memmove.
    return range;
  }
  Range<T> add(std::initializer_list<T> items) { return add(std::span(items.begin(), items.size())); }
  std::span<T> operator[](Range<T> range) { return {items_.data() + range.first, range.count}; }
  std::span<const T> operator[](Range<T> range) const { return {items_.data() + range.first, range.count}; }
  void reserveMore(size_t count) { items_.reserve(items_.size() + count); }
  T at(Range<T> range, size_t index) const { return items_[range.first + index]; }
  uint32_t size() const { return uint32_t(items_.size()); }
  void clear() { items_.clear(); }

 private:
  PlainVector<T> items_;
};

// A list under construction on top of a shared stack, so that recursive code builds lists without allocating.
// Only the newest list may grow, and items() lasts until any list on the stack does.
template <class T>
class ScratchList {
 public:
  explicit ScratchList(PlainVector<T>& stack) : stack_(stack), base_(stack.size()) {}
  ScratchList(const ScratchList&) = delete;
  ScratchList& operator=(const ScratchList&) = delete;
  ~ScratchList() { clear(); }

  void push(T item) { stack_.push(item); }
  void clear() { stack_.truncate(base_); }
  T& operator[](size_t index) { return stack_[base_ + index]; }
  uint32_t size() const { return uint32_t(stack_.size() - base_); }
  std::span<T> items() { return {stack_.data() + base_, size()}; }

 private:
  PlainVector<T>& stack_;
  size_t base_;
};

}  // namespace shlc
