// The text of a program, and positions in it.
#pragma once

#include <cstdint>

namespace shlc {

// A byte offset into all of a program's files laid end to end.
enum class SourceLoc : uint32_t { None = 0 };
enum class ExpansionId : uint32_t { None = 0 };

struct SourceRange {
  SourceLoc begin = SourceLoc::None;
  SourceLoc end = SourceLoc::None;            // One past the last byte.
  SourceLoc caret = SourceLoc::None;          // The position that a diagnostic names; between the two.
  ExpansionId expansion = ExpansionId::None;  // The macro use that brought this text here, if any.
};

// Files, #line directives and macro expansions. Copies share the files' text.
class Sources {
 public:
  void clear();
};

}  // namespace shlc
