// The text of a program, and positions in it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/arena.h"

namespace shlc {

// A byte offset into all of a program's files laid end to end.
enum class SourceLoc : uint32_t { None = 0 };
enum class ExpansionId : uint32_t { None = 0 };

constexpr SourceLoc operator+(SourceLoc loc, size_t bytes) { return SourceLoc(indexOf(loc) + bytes); }

struct SourceRange {
  SourceLoc begin = SourceLoc::None;
  SourceLoc end = SourceLoc::None;            // One past the last byte.
  SourceLoc caret = SourceLoc::None;          // The position that a diagnostic names; between the two.
  ExpansionId expansion = ExpansionId::None;  // The macro use that brought this text here, if any.

  bool operator==(const SourceRange&) const = default;
};

// A named text. It never changes, so programs and diagnostics on any thread may share it.
class SourceText {
 public:
  // This many zero bytes follow the text, so that a scanner may read whole blocks and needs no test for the end.
  static constexpr size_t kPadding = 32;

  SourceText(std::string_view name, std::string_view text);

  std::string_view name() const { return std::string_view(bytes_).substr(size_ + kPadding); }
  std::string_view text() const { return {bytes_.data(), size_}; }
  // Where the first line starts: after the byte-order mark, if there is one.
  size_t start() const { return text().starts_with("\xEF\xBB\xBF") ? 3 : 0; }

 private:
  std::string bytes_;  // The text, the padding and the name.
  size_t size_;
};

// One reading of a text. A header that is included twice is two files.
struct SourceFile {
  std::shared_ptr<const SourceText> source;
  SourceLoc begin;
  SourceRange includedAt;  // No location for a module's main file.
};

// A #line directive: the line that starts at `loc` has this number and file name.
struct LineMark {
  SourceLoc loc;
  uint32_t line;
  std::shared_ptr<const std::string> name;  // Null for the name that the file has anyway.
};

// A use of a macro.
struct Expansion {
  SourceLoc begin, end;  // The name and its arguments.
  ExpansionId parent;    // The expansion that this use is part of, whose id is lower.
  uint32_t depth;        // One more than the parent's.
  SourceLoc name;        // The name in the macro's #define.
};

// Files, #line directives and macro expansions. Copies share the files' text.
class Sources {
 public:
  // Gives the location of the text's first byte.
  SourceLoc addFile(std::shared_ptr<const SourceText> source, SourceRange includedAt = {});
  // Marks come in order within each file. A null name leaves the name as it was.
  void addLineMark(SourceLoc loc, uint32_t line, std::shared_ptr<const std::string> name);
  ExpansionId addExpansion(const Expansion& expansion) {
    expansions_.push_back(expansion);
    return ExpansionId(expansions_.size());
  }

  const std::vector<SourceFile>& files() const { return files_; }
  const SourceFile& fileAt(SourceLoc loc) const;
  // The #line directive that governs `loc`, or null.
  const LineMark* lineMarkAt(SourceLoc loc) const;
  // The name of the latest module's main file; empty if there is none.
  std::string_view mainName() const;

  uint32_t depth(ExpansionId id) const { return id == ExpansionId::None ? 0 : expansions_[indexOf(id) - 1].depth; }
  // The macro use that an expansion replaced.
  SourceRange use(ExpansionId id) const;
  std::string_view macroName(ExpansionId id) const;
  // Where `range` entered the program: itself, or the outermost macro use that it came from.
  SourceRange outermost(SourceRange range) const;
  // From `first` to `last`, seen from the innermost expansion that holds all three; only `caret` if they lie apart.
  SourceRange join(SourceRange first, SourceRange caret, SourceRange last) const;

  void clear();

 private:
  std::vector<SourceFile> files_;
  std::vector<std::vector<LineMark>> lineMarks_;  // For each file, as far as the last one that has any.
  std::vector<Expansion> expansions_;
};

}  // namespace shlc
