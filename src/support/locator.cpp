#include "support/locator.h"

#include <cstring>

#include "support/utf8.h"

namespace shlc {
namespace {

constexpr uint32_t kMilestoneBytes = 128;

// How many bytes at the start of `text` are ASCII codes above those of the line breaks. It tests eight at a time.
uint32_t countOrdinary(std::string_view text) {
  constexpr uint64_t kEachByte = ~uint64_t(0) / 0xff;
  uint32_t count = 0;
  for (uint64_t bytes = 0; count + sizeof bytes <= text.size(); count += sizeof bytes) {
    std::memcpy(&bytes, &text[count], sizeof bytes);
    if (((bytes | (bytes - kEachByte * ('\r' + 1))) & kEachByte * 0x80) != 0) break;
  }
  while (count < text.size() && int8_t(text[count]) > '\r') ++count;
  return count;
}

void pass(Position& at, uint32_t bytes, uint32_t characters, uint32_t utf16Units) {
  at.offset += bytes;
  at.column += characters;
  at.utf16Offset += utf16Units;
  at.utf16Column += utf16Units;
}

// Moves on to the first character that starts at or after `offset`.
Position advance(Position at, std::string_view text, uint32_t offset) {
  while (at.offset < offset) {
    const uint32_t ordinary = countOrdinary(text.substr(at.offset, offset - at.offset));
    pass(at, ordinary, ordinary, ordinary);
    if (at.offset == offset) break;
    const Utf8Character character = decodeUtf8(text.substr(at.offset));
    pass(at, character.size, 1, character.code > 0xffff ? 2 : 1);
    if (character.code == '\n' || (character.code == '\r' && !text.substr(at.offset).starts_with('\n'))) {
      ++at.line;
      at.column = at.utf16Column = 1;
    }
  }
  return at;
}

}  // namespace

Position Locator::physicalPosition(const SourceText& source, uint32_t offset) {
  std::vector<Position>& milestones = milestones_[&source];
  if (milestones.empty()) {
    const auto start = uint32_t(source.start());
    milestones.push_back({.line = 1, .column = 1, .offset = start, .utf16Column = 1, .utf16Offset = start / 3});
  }
  while (milestones.size() <= offset / kMilestoneBytes) {
    milestones.push_back(advance(milestones.back(), source.text(), uint32_t(milestones.size()) * kMilestoneBytes));
  }
  return advance(milestones[offset / kMilestoneBytes], source.text(), offset);
}

Locator::Place Locator::locate(const Sources& sources, SourceLoc loc) {
  const SourceFile& file = sources.fileAt(loc);
  const auto positionOf = [&file, this](SourceLoc each) {
    return physicalPosition(*file.source, indexOf(each) - indexOf(file.begin));
  };
  Place place{file.source->name(), positionOf(loc)};
  if (const LineMark* mark = sources.lineMarkAt(loc)) {
    place.position.line += mark->line - positionOf(mark->loc).line;
    if (mark->name) place.file = *mark->name;
  }
  return place;
}

}  // namespace shlc
