// The door to src/lexer: source text in, tokens out, with directives obeyed and macros expanded.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/names.h"
#include "lexer/token.h"
#include "support/diagnostics.h"
#include "support/options.h"
#include "support/source.h"

namespace shlc {

struct IncludeRequest {
  std::string_view name;      // As written between the quotes or angle brackets.
  std::string_view includer;  // The resolved name of the file that asks.
  bool angled;
  uint32_t depth;  // 1 for a request from the main file.
};

struct IncludeResult {
  // Null if there is no such file. Its name is the resolved one, by which `#pragma once` knows the file.
  std::shared_ptr<const SourceText> source;
  std::string failure;  // Why there is none, if the host has more to say than that it was not found.
};

// Asked once in a compile for each name, form and includer.
using IncludeHandler = std::function<IncludeResult(const IncludeRequest&)>;

// -Dname=value, or -Uname when there is no value. The name may have parameters, as in `F(x)`.
struct MacroOption {
  std::string name;
  std::optional<std::string> value;
};

struct PreprocessOptions {
  std::vector<MacroOption> macros;  // Applied in order.
  IncludeHandler include;           // Without one, #include is an error.
  // These only set predefined macros.
  std::optional<Stage> stage;
  Target target = Target::Vulkan10;
  bool native16BitTypes = false;
};

struct Preprocessed {
  TokenId first{};                    // The tokens run from here to an End token.
  std::optional<Stage> stage;         // From #pragma shader_stage.
  std::vector<std::string> includes;  // The resolved name of each file that the host supplied, once, in order.
};

struct PreprocessorMemory;

// Holds only working memory, which the next run reuses.
class Preprocessor {
 public:
  Preprocessor();
  ~Preprocessor();

  // Appends a module to `sources`, `names` and `tokens`. Copies `text`. Throws Abandoned past a limit, and when an
  // included file is missing.
  Preprocessed run(std::string_view name, std::string_view text, const PreprocessOptions& options, Sources& sources,
                   Names& names, Tokens& tokens, Diagnostics& diagnostics);

 private:
  std::unique_ptr<PreprocessorMemory> memory_;
};

// The result as text, for -E. Compiling it gives the same tokens, on the same lines of the same files.
std::string printPreprocessed(const Preprocessed& result, const Sources& sources, const Names& names,
                              const Tokens& tokens);

}  // namespace shlc
