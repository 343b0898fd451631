#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "support/arena.h"
#include "support/hash.h"

namespace shlc::lower {

// Numbers lists of words from zero, in the order that they are added.
class Keys {
 public:
  using Words = std::span<const uint32_t>;

  std::optional<uint32_t> find(Words key) const {
    const uint32_t* id =
        index_.find(hashOf(key), [&](uint32_t each) { return std::ranges::equal((*this)[each], key); });
    return id != nullptr ? std::optional(*id) : std::nullopt;
  }
  uint32_t add(Words key) {
    const uint32_t id = ranges_.add(words_.add(key));
    index_.insert(hashOf(key), id);
    return id;
  }
  Words operator[](uint32_t id) const { return words_[ranges_[id]]; }

 private:
  static uint64_t hashOf(Words key) {
    uint64_t hash = key.size();
    for (const uint32_t word : key) hash = mix(hash, word);
    return hash;
  }

  Pool<uint32_t> words_;
  Arena<uint32_t, Range<uint32_t>> ranges_;
  HashIndex<uint32_t> index_;
};

}  // namespace shlc::lower
