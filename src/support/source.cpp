#include "support/source.h"

#include <algorithm>
#include <utility>

namespace shlc {

SourceText::SourceText(std::string_view name, std::string_view text) : size_(text.size()) {
  bytes_.reserve(text.size() + kPadding + name.size());
  bytes_.append(text).append(kPadding, '\0').append(name);
}

SourceLoc Sources::addFile(std::shared_ptr<const SourceText> source, SourceRange includedAt) {
  // The gap gives the end of each file a location of its own, and keeps zero for None.
  const SourceLoc previousEnd =
      files_.empty() ? SourceLoc::None : files_.back().begin + files_.back().source->text().size();
  files_.push_back({std::move(source), previousEnd + 1, includedAt});
  return previousEnd + 1;
}

void Sources::addLineMark(SourceLoc loc, uint32_t line, std::shared_ptr<const std::string> name) {
  const auto file = size_t(&fileAt(loc) - files_.data());
  if (file >= lineMarks_.size()) lineMarks_.resize(file + 1);
  std::vector<LineMark>& marks = lineMarks_[file];
  if (!name && !marks.empty()) name = marks.back().name;
  marks.push_back({loc, line, std::move(name)});
}

const SourceFile& Sources::fileAt(SourceLoc loc) const {
  const auto startsAfter = [](SourceLoc wanted, const SourceFile& file) { return wanted < file.begin; };
  return std::upper_bound(files_.begin(), files_.end(), loc, startsAfter)[-1];
}

const LineMark* Sources::lineMarkAt(SourceLoc loc) const {
  const auto file = size_t(&fileAt(loc) - files_.data());
  if (file >= lineMarks_.size()) return nullptr;
  const std::vector<LineMark>& marks = lineMarks_[file];
  const auto startsAfter = [](SourceLoc wanted, const LineMark& mark) { return wanted < mark.loc; };
  const auto after = std::upper_bound(marks.begin(), marks.end(), loc, startsAfter);
  return after == marks.begin() ? nullptr : &after[-1];
}

std::string_view Sources::mainName() const {
  for (size_t i = files_.size(); i-- > 0;) {
    if (files_[i].includedAt.begin == SourceLoc::None) return files_[i].source->name();
  }
  return {};
}

SourceRange Sources::use(ExpansionId id) const {
  const Expansion& expansion = expansions_[indexOf(id) - 1];
  return {expansion.begin, expansion.end, expansion.begin, expansion.parent};
}

std::string_view Sources::macroName(ExpansionId id) const {
  const SourceLoc name = expansions_[indexOf(id) - 1].name;
  const SourceFile& file = fileAt(name);
  const std::string_view rest = file.source->text().substr(indexOf(name) - indexOf(file.begin));
  return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"));
}

SourceRange Sources::outermost(SourceRange range) const {
  while (range.expansion != ExpansionId::None) range = use(range.expansion);
  return range;
}

SourceRange Sources::join(SourceRange first, SourceRange caret, SourceRange last) const {
  while (true) {
    const ExpansionId newest = std::max({first.expansion, caret.expansion, last.expansion});
    if (newest == std::min({first.expansion, caret.expansion, last.expansion})) break;
    for (SourceRange* part : {&first, &caret, &last}) {
      if (part->expansion == newest) *part = use(newest);
    }
  }
  // A macro may reorder its arguments, and an #include may fall within an expression.
  const SourceLoc begin = std::min({first.begin, caret.begin, last.begin});
  const SourceLoc end = std::max({first.end, caret.end, last.end});
  if (files_.size() > 1 && &fileAt(begin) != &fileAt(end)) return caret;
  return {begin, end, caret.caret, caret.expansion};
}

void Sources::clear() {
  files_.clear();
  lineMarks_.clear();
  expansions_.clear();
}

}  // namespace shlc
