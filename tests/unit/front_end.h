// Runs the preprocessor and the parser over text in memory, for their tests.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "lexer/preprocessor.h"
#include "parser/parser.h"
#include "support/render.h"

namespace shlc::testing {

struct FrontEnd {
  SyntaxTree tree;
  Limits limits;
  Diagnostics diagnostics{tree.sources, limits};
  PreprocessOptions options;
  std::map<std::string, std::string, std::less<>> files;
  Preprocessed preprocessed;

  // Says whether it reached the end.
  bool preprocess(std::string_view text) {
    options.include = [this](const IncludeRequest& request) {
      const auto file = files.find(request.name);
      return IncludeResult{file == files.end() ? nullptr : std::make_shared<SourceText>(file->first, file->second), ""};
    };
    try {
      preprocessed = Preprocessor().run("main", text, options, tree.sources, tree.names, tree.tokens, diagnostics);
      return true;
    } catch (const Abandoned&) {
      return false;
    }
  }

  SyntaxId parse(std::string_view text) {
    try {
      return preprocess(text) ? shlc::parse(tree, preprocessed.first, diagnostics) : SyntaxId::None;
    } catch (const Abandoned&) {
      return SyntaxId::None;
    }
  }

  // The name of each diagnostic, with a space between them.
  std::string reported() const {
    std::string names;
    for (const Diagnostic& each : diagnostics.list()) names.append(names.empty() ? "" : " ").append(each.name);
    return names;
  }

  std::string rendered() const {
    std::string text;
    for (const Diagnostic& each : diagnostics.list()) render(text, each, false);
    return text;
  }
};

inline std::string repeat(std::string_view text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

}  // namespace shlc::testing
