// Tokens as text again, for -E.
#include <fmt/core.h>

#include "lexer/preprocessing.h"

namespace shlc {
namespace {

constexpr Flags<TokenFlag> kPacking{TokenFlag::PackRowMajor, TokenFlag::PackColumnMajor};
constexpr uint32_t kMostBlankLines = 8;  // A longer gap takes a #line.
constexpr uint32_t kMostIndentation = 80;

bool neverJoins(const Token& token) { return token.kind >= TokenKind::LeftParen && token.kind <= TokenKind::Semicolon; }

class Printer {
 public:
  Printer(const Sources& sources, const Names& names) : sources_(sources), names_(names) {}

  void stage(Stage stage) {
    const char* name = stage == Stage::Vertex ? "vertex" : stage == Stage::Pixel ? "fragment" : "compute";
    out_ += fmt::format("#pragma shader_stage({})\n", name);
  }

  void token(const Token& token) {
    if ((token.flags & kPacking) != packing_) {
      packing_ = token.flags & kPacking;
      endLine();
      out_ += fmt::format("#pragma pack_matrix({}_major)\n", packing_.has(TokenFlag::PackRowMajor) ? "row" : "column");
      line_ = kUnknownLine;
    }
    const SourceRange range = rangeOf(token, names_);
    // All of a macro's replacement goes on the line of its name, arguments included.
    if (const SourceRange use = sources_.outermost(range);
        use.begin < use_.begin || use.begin >= use_.end || line_ == kUnknownLine) {
      use_ = use;
      // A # at the start of a line would read as a directive.
      if (token.kind != TokenKind::Hash || line_ == kUnknownLine) moveTo(locator_.locate(sources_, use.begin));
    }
    if (!atLineStart_ && needsSpace(token)) out_ += ' ';
    out_ += spelling(token, names_);
    previous_ = token;
    atLineStart_ = false;
  }

  std::string finish() {
    endLine();
    return std::move(out_);
  }

 private:
  static constexpr uint32_t kUnknownLine = ~0U;

  bool needsSpace(const Token& token) const {
    if (token.flags.has(TokenFlag::Spaced)) return true;
    const bool adjacent = token.expansion == previous_.expansion && rangeOf(previous_, names_).end == token.loc;
    return !adjacent && !neverJoins(previous_) && !neverJoins(token);
  }

  void endLine() {
    if (!atLineStart_) out_ += '\n';
    atLineStart_ = true;
  }

  void moveTo(const Locator::Place& place) {
    const uint32_t line = place.position.line;
    if (place.file != file_ || line < line_ || line - line_ > kMostBlankLines) {
      endLine();
      out_ += fmt::format("#line {}", line);
      if (place.file != file_) {
        appendEscaped(out_ += " \"", place.file);
        out_ += '"';
      }
      out_ += '\n';
    } else if (line > line_) {
      out_.append(line - line_, '\n');
      atLineStart_ = true;
    }
    if (atLineStart_) out_.append(std::min(place.position.column - 1, kMostIndentation), ' ');
    file_ = place.file;
    line_ = line;
  }

  const Sources& sources_;
  const Names& names_;
  Locator locator_;
  std::string out_;
  std::string_view file_;
  uint32_t line_ = kUnknownLine;
  SourceRange use_;  // The latest token that was written in a file, or the macro use that it came from.
  Token previous_{};
  Flags<TokenFlag> packing_;
  bool atLineStart_ = true;
};

}  // namespace

std::string printPreprocessed(const Preprocessed& result, const Sources& sources, const Names& names,
                              const Tokens& tokens) {
  Printer printer(sources, names);
  if (result.stage) printer.stage(*result.stage);
  for (const Token* token = &tokens[result.first]; token->kind != TokenKind::End; ++token) printer.token(*token);
  return printer.finish();
}

}  // namespace shlc
