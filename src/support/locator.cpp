#include "support/locator.h"

#include "support/utf8.h"

namespace shlc {
namespace {

constexpr uint32_t kMilestoneBytes = 128;

// Moves on to the first character that starts at or after `offset`.
Position advance(Position at, std::string_view text, uint32_t offset) {
  while (at.offset < offset) {
    const Utf8Character character = decodeUtf8(text.substr(at.offset));
    const uint32_t units = character.code > 0xffff ? 2 : 1;
    at.offset += character.size;
    at.utf16Offset += units;
    at.utf16Column += units;
    ++at.column;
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
