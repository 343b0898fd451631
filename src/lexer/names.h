// Interned spellings: of identifiers, and of numbers and strings too.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "lexer/words.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace shlc {

// Dense from 1, so that later stages keep facts about names in plain arrays.
enum class NameId : uint32_t { None = 0 };

class Names {
 public:
  Names() { clear(); }

  NameId intern(std::string_view text);
  // The same for text in a SourceText, whose padding lets a short name be read without regard to its length.
  [[gnu::always_inline]] NameId internPadded(std::string_view text) {
    if (text.size() > kHeadBytes) return intern(text);
    Head head;
    Head mask;
    std::memcpy(head.data(), text.data(), kHeadBytes);
    std::memcpy(mask.data(), &kHeadMasks[kHeadBytes - text.size()], kHeadBytes);
    return intern(text, head[0] & mask[0], head[1] & mask[1]);
  }

  // Lasts until the next intern().
  std::string_view operator[](NameId name) const {
    const Entry& entry = entries_[uint32_t(name)];
    const char* text = entry.size <= kHeadBytes ? reinterpret_cast<const char*>(&entry.head) : &longText_[entry.offset];
    return {text, entry.size};
  }
  Word word(NameId name) const { return entries_[uint32_t(name)].word; }
  uint32_t size() const { return uint32_t(entries_.size()); }  // One more than the highest id.
  void clear();

 private:
  // A name's first bytes, padded with zeros. Most names fit, and so are hashed and compared without a loop.
  using Head = std::array<uint64_t, 2>;
  static constexpr size_t kHeadBytes = sizeof(Head);
  static constexpr std::array<int8_t, 2 * kHeadBytes> kHeadMasks{-1, -1, -1, -1, -1, -1, -1, -1,
                                                                 -1, -1, -1, -1, -1, -1, -1, -1};

  struct Entry {
    Head head;
    uint32_t size;
    uint32_t offset;  // In longText_, if the name does not fit in its head.
    uint32_t hash;
    Word word;
  };

  [[gnu::always_inline]] NameId intern(std::string_view text, uint64_t low, uint64_t high) {
    // Where the system randomizes addresses, this seed keeps a hostile source from choosing names that collide.
    uint64_t hash = mix(mix(reinterpret_cast<uintptr_t>(&kHeadMasks), low), high);
    if (text.size() > kHeadBytes) hash = hashTail(hash, text);
    for (uint32_t slot = uint32_t(hash);; ++slot) {
      const NameId name = slots_[slot & slotMask_];
      if (name == NameId::None) return add(text, low, high, uint32_t(hash), slot);
      const Entry& entry = entries_[uint32_t(name)];
      const bool sameHead = ((entry.head[0] ^ low) | (entry.head[1] ^ high) | (entry.size ^ text.size())) == 0;
      if (sameHead && (text.size() <= kHeadBytes || (*this)[name] == text)) return name;
    }
  }
  static uint64_t hashTail(uint64_t hash, std::string_view text);
  NameId add(std::string_view text, uint64_t low, uint64_t high, uint32_t hash, uint32_t slot);
  void resizeSlots(uint32_t count);

  PlainVector<Entry> entries_;
  PlainVector<NameId> slots_;
  uint32_t slotMask_ = 0;
  std::string longText_;
};

}  // namespace shlc
