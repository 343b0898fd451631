// Interned spellings: of identifiers, and of numbers and strings too.
#pragma once

#include <cstdint>
#include <string_view>

namespace shlc {

// Dense from 1, so that later stages keep facts about names in plain arrays.
enum class NameId : uint32_t { None = 0 };

class Names {
 public:
  NameId intern(std::string_view text);
  std::string_view operator[](NameId name) const;  // Lasts until the next intern().
  uint32_t size() const;                           // One more than the highest id.
  void clear();
};

}  // namespace shlc
