// Entering and leaving files.
#include <utility>

#include "lexer/preprocessing.h"

namespace shlc {
namespace {

// What an #include counts as, in tokens, besides its file's bytes. Asking the host counts for more.
constexpr size_t kIncludeCost = 16;
constexpr size_t kLookupCost = 128;

}  // namespace

void Preprocessing::enterFile(std::shared_ptr<const SourceText> source, Header* header, SourceRange includedAt) {
  const SourceText& text = *source;
  if (memory_.files.size() > limits_.includeDepth.most) diagnostics_.exceed(includedAt, limits_.includeDepth);
  sourceBytes_ += text.text().size();
  if (sourceBytes_ > limits_.sourceBytes.most) diagnostics_.exceed(includedAt, limits_.sourceBytes);

  const SourceLoc begin = sources_.addFile(std::move(source), includedAt);
  const Lexer lexer(text.text().substr(text.start()), begin + text.start(), names_);
  const SourceLoc firstToken = header ? lexer.peek().loc : SourceLoc::None;
  memory_.files.push_back({lexer_, &text, header, memory_.conditionals.size(), firstToken, std::nullopt});
  lexer_ = lexer;
}

// Says whether there is a file to go back to.
bool Preprocessing::leaveFile() {
  if (const SourceLoc comment = lexer_.openComment(); comment != SourceLoc::None) {
    diagnostics_.error({comment, comment + 2, comment}, {"unterminated-comment", "this comment is never closed"});
  }
  const OpenFile& file = memory_.files.back();
  for (; memory_.conditionals.size() > file.outerConditionals; memory_.conditionals.pop_back()) {
    diagnostics_.error(memory_.conditionals.back().directive,
                       {"unterminated-conditional", "this conditional has no #endif"});
  }
  if (memory_.files.size() == 1) return false;
  lexer_ = file.resume;
  memory_.files.pop_back();
  return true;
}

void Preprocessing::include(const Token& directiveName) {
  const std::optional<HeaderName> name = readHeaderName();
  if (!name) return skipDirective();
  endDirective();

  const Lookup& found = findHeader(*name, directiveName);
  if (!found.header) {
    diagnostics_.error(name->range, {"include-not-found", "cannot include '{}': {}"}, name->text, found.failure);
    if (name->text.starts_with("vk/")) {
      diagnostics_.note({}, "DXC's vk/ headers are inline SPIR-V, which is not supported");
    }
    throw Abandoned{};  // All that the file declares would be reported as missing too.
  }
  Header& header = *found.header;
  if (header.once || findMacro(header.guard) != MacroId::None) return;
  enterFile(header.source, &header, sources_.outermost(name->range));
}

std::optional<Preprocessing::HeaderName> Preprocessing::readHeaderName() {
  const Token first = next();
  HeaderName name{"", first.kind == TokenKind::Less, range(first)};
  Token last = first;
  if (first.kind == TokenKind::String) {
    const std::string_view quoted = names_[first.text];
    name.text = quoted.substr(1, quoted.size() - 2);
  } else if (name.angled) {
    // Macros are expanded between the brackets only if a macro made the brackets.
    const auto read = [&] { return first.expansion == ExpansionId::None ? nextUnexpanded() : next(); };
    for (last = read(); last.kind != TokenKind::Greater && last.kind != TokenKind::End; last = read()) {
      if (last.flags.has(TokenFlag::Spaced) && !name.text.empty()) name.text += ' ';
      name.text += spelling(last, names_);
      spend(spelling(last, names_).size(), last);
    }
    name.range = sources_.join(name.range, name.range, range(last));
  }
  if (!name.text.empty() && last.kind != TokenKind::End && name.text.find('\0') == std::string::npos) return name;
  diagnostics_.error(name.range, {"expected-file-name", "expected \"FILE\" or <FILE>"});
  if (last.kind == TokenKind::End) unread(last);
  return std::nullopt;
}

const Preprocessing::Lookup& Preprocessing::findHeader(const HeaderName& name, const Token& where) {
  const OpenFile& includer = memory_.files.back();
  const auto [entry, isNew] = lookups_.try_emplace({includer.header, name.angled, name.text});
  Lookup& lookup = entry->second;
  spend((isNew ? kLookupCost : kIncludeCost) + name.text.size(), where);
  if (!isNew) return lookup;

  IncludeResult answer =
      options_.include
          ? options_.include({name.text, includer.source->name(), name.angled, uint32_t(memory_.files.size())})
          : IncludeResult{nullptr, "the host gave no way to include files"};
  if (!answer.source) {
    lookup.failure = answer.failure.empty() ? "file not found" : std::move(answer.failure);
    return lookup;
  }
  const auto [known, isNewFile] = headers_.try_emplace(answer.source->name(), Header{answer.source});
  if (isNewFile) result_.includes.emplace_back(answer.source->name());
  lookup.header = &known->second;
  return lookup;
}

// The operand of __has_include.
bool Preprocessing::hasInclude(const Token& name) {
  if (!expect(nextUnexpanded(), TokenKind::LeftParen, "after __has_include")) return false;
  descend(name);
  const std::optional<HeaderName> header = readHeaderName();
  --depth_;
  return header && expect(next(), TokenKind::RightParen, "after the file's name") && findHeader(*header, name).header;
}

}  // namespace shlc
