// Turns locations into lines and columns.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/source.h"

namespace shlc {

struct Position {
  uint32_t line = 0;    // From 1.
  uint32_t column = 0;  // From 1, in characters. A tab is one character.
  uint32_t offset = 0;  // In bytes from the start of the file.
  // The same in UTF-16 code units, which WebGPU and language servers count.
  uint32_t utf16Column = 0;
  uint32_t utf16Offset = 0;
};

// Nothing is counted until a position is asked for, and then each byte only once however many more are.
class Locator {
 public:
  struct Place {
    std::string_view file;
    Position position;
  };

  // The file's name and the line's number follow #line directives. `loc` must not be None.
  Place locate(const Sources& sources, SourceLoc loc);
  // Must be called before the texts that it has seen are freed.
  void clear() { milestones_.clear(); }

 private:
  Position physicalPosition(const SourceText& source, uint32_t offset);

  // For each text, positions at even steps through it.
  std::unordered_map<const SourceText*, std::vector<Position>> milestones_;
};

}  // namespace shlc
