#include "support/render.h"

#include <fmt/core.h>

#include <string_view>

#include "support/printable.h"
#include "support/utf8.h"

namespace shlc {
namespace {

// A long line is cut this many bytes from the caret on each side.
constexpr size_t kWindowBytes = 120;
constexpr size_t kTabColumns = 4;

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kRed = "\x1b[1;31m";
constexpr std::string_view kGreen = "\x1b[1;32m";
constexpr std::string_view kMagenta = "\x1b[1;35m";
constexpr std::string_view kCyan = "\x1b[1;36m";

class Renderer {
 public:
  Renderer(std::string& out, bool color) : out_(out), color_(color) {}

  void remark(const Remark& remark, std::string_view label, std::string_view labelStyle, std::string_view suffix) {
    if (remark.source) {
      write(kBold, fmt::format("{}:{}:{}: ", remark.file, remark.caret.line, remark.caret.column));
    } else if (!remark.file.empty()) {
      write(kBold, remark.file + ": ");
    }
    write(labelStyle, label);
    write(kBold, remark.message + std::string(suffix));
    out_ += '\n';
    if (remark.source) excerpt(remark);
  }

 private:
  void write(std::string_view style, std::string_view text) {
    if (color_) out_ += style;
    out_ += text;
    if (color_) out_ += "\x1b[0m";
  }

  static bool endsLine(char c) { return c == '\n' || c == '\r'; }

  void excerpt(const Remark& remark) {
    const std::string_view text = remark.source->text();
    const size_t caret = remark.caret.offset;
    const auto startsLine = [&](size_t at) { return at <= remark.source->start() || endsLine(text[at - 1]); };

    size_t at = caret;
    while (!startsLine(at) && caret - at < kWindowBytes) --at;
    std::string marks;
    if (!startsLine(at)) {
      while (at < caret && (text[at] & 0xc0) == 0x80) ++at;  // Start on a whole character.
      out_ += "...";
      marks = "   ";
    }

    size_t caretColumn = marks.size();
    while (at < text.size() && !endsLine(text[at])) {
      if (at > caret + kWindowBytes) {
        out_ += "...";
        break;
      }
      const std::string_view character = text.substr(at, decodeUtf8(text.substr(at)).size);
      size_t columns = kTabColumns - marks.size() % kTabColumns;
      if (character == "\t") {
        out_.append(columns, ' ');
      } else {
        columns = appendPrintable(out_, character);
      }
      marks.append(columns, at >= remark.begin.offset && at < remark.end.offset ? '~' : ' ');
      if (at < caret) caretColumn = marks.size();
      at += character.size();
    }
    marks += ' ';  // The caret may stand at the end of the line.
    marks[caretColumn] = '^';
    marks.erase(marks.find_last_not_of(' ') + 1);
    out_ += '\n';
    write(kGreen, marks);
    out_ += '\n';
  }

  std::string& out_;
  bool color_;
};

}  // namespace

void render(std::string& out, const Diagnostic& diagnostic, bool color) {
  Renderer renderer(out, color);
  const bool isError = diagnostic.severity == Severity::Error;
  const std::string flag =
      diagnostic.isWarning ? fmt::format(" [{}-W{}]", isError ? "-Werror," : "", diagnostic.name) : "";
  renderer.remark(diagnostic, isError ? "error: " : "warning: ", isError ? kRed : kMagenta, flag);
  for (const Remark& note : diagnostic.notes) renderer.remark(note, "note: ", kCyan, "");
}

}  // namespace shlc
