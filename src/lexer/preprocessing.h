// One run of the preprocessor. Its methods are defined in the files that the comments name.
//
// Tokens come from a stack of pending tokens if that holds any, and otherwise from the current file. To expand a macro
// is to push its replacement, last token first, on top of a MacroEnd; the macro is active until that is read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lexer/lexer.h"
#include "lexer/preprocessor.h"
#include "support/arena.h"
#include "support/locator.h"

namespace shlc {

enum class MacroId : uint32_t {
  None,
  Undefined,   // Named by #undef, so not even predefined.
  Predefined,  // The name's Word says which.
  FirstDefined,
};

struct Macro {
  Range<Token> body;
  SourceLoc name = SourceLoc::None;
  uint32_t parameterCount = 0;  // With the variadic one.
  bool functionLike = false;
  bool variadic = false;
  bool verbatim = true;  // The body has no parameter or operator, so it is its own replacement.
  bool active = false;
};

// Runs of PreprocessorMemory::scratch.
struct MacroArgument {
  Range<Token> written;
  std::optional<Range<Token>> expanded;  // Found when it is first needed.
};

struct Conditional {
  SourceRange directive;
  bool taken = false;  // Whether this or an earlier branch has been.
  bool sawElse = false;
};

// What is known of a file that the host supplied.
struct Header {
  std::shared_ptr<const SourceText> source;
  Token guard{};  // The X of an `#ifndef X` around the whole file, if its `text` is not None.
  bool once = false;
};

struct OpenFile {
  Lexer resume;  // Where the file that included this one goes on.
  const SourceText* source;
  Header* header;              // Null for a main file.
  size_t outerConditionals;    // How many were open when it was entered.
  SourceLoc firstToken;        // Of a header.
  std::optional<Token> guard;  // While the outermost conditional may yet prove to be an include guard.
};

struct PreprocessorMemory {
  Arena<MacroId, Macro> macros;
  Pool<Token> bodies;
  Arena<NameId, MacroId> macroByName;  // The last is always None, and stands for all later names too.
  PlainVector<Token> pending;
  PlainVector<Token> scratch;  // A stack of arguments and replacements under construction.
  PlainVector<MacroArgument> arguments;
  std::vector<NameId> parameters;  // Of the macro being defined.
  std::vector<Conditional> conditionals;
  std::vector<OpenFile> files;
  std::string text;  // A token under construction.

  void clear();
};

// Appends `text` as it would be written inside a string literal.
void appendEscaped(std::string& out, std::string_view text);

class Preprocessing {
 public:
  Preprocessing(PreprocessorMemory& memory, const PreprocessOptions& options, Sources& sources, Names& names,
                Diagnostics& diagnostics)
      : memory_(memory),
        options_(options),
        sources_(sources),
        names_(names),
        diagnostics_(diagnostics),
        limits_(diagnostics.limits()) {}

  Preprocessed run(std::string_view name, std::string_view text, Tokens& tokens);

 private:
  friend class ConditionReader;

  struct HeaderName {
    std::string text;
    bool angled;
    SourceRange range;
  };
  // A use of a macro, while its replacement is built.
  struct Invocation {
    Macro macro;
    size_t firstArgument;
    ExpansionId expansion;
  };
  struct Lookup {
    Header* header;
    std::string failure;
  };

  // preprocessor.cpp: the stream of tokens.
  void applyMacroOptions();
  void copyTokens(Tokens& tokens);
  Token nextForParser();
  Token next();
  Token nextUnexpanded();
  Token take();
  void unread(Token token) { memory_.pending.push(token); }
  void reportStray(const Token& token);
  bool expect(const Token& token, TokenKind kind, std::string_view context);
  SourceRange range(const Token& token) const { return rangeOf(token, names_); }
  // Counts work that makes no output, so that it too ends at the limit on tokens.
  void spend(size_t tokens, const Token& where) {
    spent_ += tokens;
    if (spent_ > limits_.tokens.most) diagnostics_.exceed(range(where), limits_.tokens);
  }
  // For a use of a macro or an operator that waits for others to be expanded. Its caller then lowers `depth_`.
  void descend(const Token& where) {
    if (++depth_ > limits_.macroDepth.most) diagnostics_.exceed(range(where), limits_.macroDepth);
  }

  // includes.cpp
  void enterFile(std::shared_ptr<const SourceText> source, Header* header, SourceRange includedAt);
  bool leaveFile();
  void include(const Token& directiveName);
  std::optional<HeaderName> readHeaderName();
  const Lookup& findHeader(const HeaderName& name, const Token& where);
  bool hasInclude(const Token& name);

  // directives.cpp
  void directive(SourceLoc hash);
  void endDirective();
  void skipDirective();
  void openConditional(SourceLoc hash, const Token& name);
  bool continueConditional(const Token& name);
  void skipBranches();
  void line(const Token& number);
  void pragmaOperator(const Token& name);
  void pragma();
  void shaderStage(const Token& name);
  Token readPragmaArgument();
  void userMessage(const Token& name);

  // condition.cpp
  bool readCondition();

  // definitions.cpp
  MacroId findMacro(const Token& name) const {
    const MacroId id = memory_.macroByName[NameId(std::min(indexOf(name.text), lastMacroName_))];
    if (id == MacroId::None && !isPredefinedMacro(name.word)) return MacroId::None;
    if (id != MacroId::None) return id == MacroId::Undefined ? MacroId::None : id;
    return name.word == Word::SixteenBitMacro && !options_.native16BitTypes ? MacroId::None : MacroId::Predefined;
  }
  std::optional<Token> readMacroName();
  void define();
  void undefine();
  bool readParameters(Macro& macro);
  bool readBody(Macro& macro, Token token);
  bool checkOperators(const Macro& macro, std::span<const Token> body, bool inOptional);
  // What is between the parentheses of the __VA_OPT__ that `rest` starts with.
  static std::optional<std::span<const Token>> optionalContents(std::span<const Token> rest);
  bool sameDefinition(const Macro& a, const Macro& b) const;
  void bind(const Token& name, MacroId id);

  // predefined.cpp
  void expandPredefined(const Token& name);
  uint32_t predefinedValue(const Token& name);
  void skipOperand();

  // expansion.cpp
  bool expand(Token& name, MacroId id);
  bool readArguments(const Token& name, const Macro& macro, Token& close);
  bool checkArgumentCount(const Token& name, const Macro& macro, size_t firstArgument);
  void expandArguments(const Invocation& call);
  Range<Token> expandArgument(Range<Token> written);
  void substitute(const Invocation& call, std::span<const Token> body);
  size_t appendItem(const Invocation& call, std::span<const Token> body, size_t i);
  void stringize(size_t first, const Token& hash);
  void paste(size_t right, const Token& op);

  PreprocessorMemory& memory_;
  const PreprocessOptions& options_;
  Sources& sources_;
  Names& names_;
  Diagnostics& diagnostics_;
  const Limits& limits_;

  Lexer lexer_;
  Preprocessed result_;
  Locator locator_;
  std::map<std::string_view, Header> headers_;                              // By resolved name.
  std::map<std::tuple<const Header*, bool, std::string>, Lookup> lookups_;  // By includer, form and written name.
  Flags<TokenFlag> packing_;                                                // From #pragma pack_matrix.
  uint32_t lastMacroName_ = 0;                                              // The last index of macroByName.
  uint32_t counter_ = 0;
  uint32_t depth_ = 0;  // Of expansions that wait for others to end.
  size_t spent_ = 0;
  size_t sourceBytes_ = 0;
};

}  // namespace shlc
