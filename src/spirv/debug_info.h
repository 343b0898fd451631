// What -g adds for tools such as RenderDoc: the text of each source file, and the line of each instruction.
#pragma once

#include <unordered_map>
#include <vector>

#include "parser/syntax.h"
#include "spirv/output.h"

namespace shlc::spirv {

// Lines are those of the text that is embedded, so #line does not move them. Code from a macro is at the macro's use.
class DebugInfo {
 public:
  DebugInfo(const SyntaxTree& syntax, Output& output);

  // Call before each instruction. A line lasts to the end of its block.
  void markLine(SyntaxId origin);
  void endBlock() { current_ = {}; }
  // Names `id` after `origin`, if that is the declaration of a variable.
  void nameAfter(SyntaxId origin, Id id);

 private:
  struct File {
    Id name;
    std::vector<uint32_t> lineStarts;
  };
  struct Line {
    Id file = kNoId;
    uint32_t number = 0;
    bool operator==(const Line&) const = default;
  };

  void embed(const SourceText& source);

  const SyntaxTree& syntax_;
  Output& output_;
  std::unordered_map<const SourceText*, File> files_;
  Line current_;
};

}  // namespace shlc::spirv
