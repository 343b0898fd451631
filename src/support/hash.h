// Open-addressed tables for interning and memoizing. They are flat, so they copy and clear cheaply.
#pragma once

#include <cstdint>
#include <vector>

namespace shlc {

constexpr uint64_t mix(uint64_t seed, uint64_t value) {
  const uint64_t product = (seed ^ value) * 0x9e3779b97f4a7c15U;
  return product ^ (product >> 32);
}

template <class A, class B>
constexpr uint64_t pairKey(A high, B low) {
  return uint64_t(uint32_t(high)) << 32 | uint32_t(low);
}

// Finds items by hash. The caller says what makes two of them equal, so keys can live elsewhere.
template <class T>
class HashIndex {
 public:
  template <class Matches>
  const T* find(uint64_t fullHash, const Matches& matches) const {
    if (slots_.empty()) return nullptr;
    const uint32_t hash = occupied(fullHash);
    for (size_t i = hash & mask();; i = (i + 1) & mask()) {
      const Slot& slot = slots_[i];
      if (slot.hash == hash && matches(slot.item)) return &slot.item;
      if (slot.hash == 0) return nullptr;
    }
  }

  // The item must not be there yet.
  void insert(uint64_t fullHash, const T& item) {
    if (++count_ * 2 > slots_.size()) grow();
    place({occupied(fullHash), item});
  }

  void clear() {
    slots_.clear();
    count_ = 0;
  }

 private:
  struct Slot {
    uint32_t hash = 0;  // Zero marks a free slot.
    T item{};
  };
  static constexpr size_t kFirstSize = 128;

  static uint32_t occupied(uint64_t hash) { return uint32_t(hash) | 0x80000000U; }
  size_t mask() const { return slots_.size() - 1; }

  void place(const Slot& slot) {
    size_t i = slot.hash & mask();
    while (slots_[i].hash != 0) i = (i + 1) & mask();
    slots_[i] = slot;
  }

  [[gnu::noinline]] void grow() {
    const std::vector<Slot> old = slots_;
    slots_.assign(old.empty() ? kFirstSize : old.size() * 4, Slot{});
    for (const Slot& slot : old) {
      if (slot.hash != 0) place(slot);
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

// A map from 64-bit keys. A pointer to a value lasts until the next set().
template <class T>
class FlatMap {
 public:
  const T* find(uint64_t key) const {
    const Entry* entry = index_.find(mix(0, key), [key](const Entry& each) { return each.key == key; });
    return entry ? &entry->value : nullptr;
  }
  void set(uint64_t key, const T& value) {
    if (const T* known = find(key)) {
      *const_cast<T*>(known) = value;
    } else {
      index_.insert(mix(0, key), {key, value});
    }
  }
  void clear() { index_.clear(); }

 private:
  struct Entry {
    uint64_t key;
    T value;
  };
  HashIndex<Entry> index_;
};

}  // namespace shlc
