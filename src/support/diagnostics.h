// Errors and warnings. Each is worded beside the check that finds it:
//
//   diagnostics.error(range, {"not-a-pointer", "cannot dereference a value of type {}"}, typeName);
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/hash.h"
#include "support/limits.h"
#include "support/locator.h"
#include "support/source.h"

namespace shlc {

enum class Severity : uint8_t { Note, Warning, Error };

// A diagnostic's stable name and its wording, with one {} for each of `Count` arguments.
template <size_t Count>
struct Message {
  consteval Message(const char* stableName, const char* wording) : name(stableName), format(wording) {
    size_t holes = 0;
    for (const char* c = format; *c != '\0'; ++c) holes += c[0] == '{' && c[1] == '}' ? 1 : 0;
    if (holes != Count) throw "the arguments do not match the message";
  }
  const char* name;
  const char* format;
};

// Thrown when a compile cannot go on, after its last error has been reported. It never leaves the library.
struct Abandoned {};

// A message and the text that it is about. It holds all that it needs, so it may outlive the compile.
struct Remark {
  std::string message;
  std::string file;                          // After #line. The main file's name if there is no location.
  std::shared_ptr<const SourceText> source;  // Null if there is no location; the positions are then zero.
  Position caret, begin, end;
};

struct Diagnostic : Remark {
  Severity severity = Severity::Error;
  std::string_view name;   // A string literal, so a zero byte follows it.
  bool isWarning = false;  // Whether the -W flags govern it, though -Werror may have made it an error.
  std::vector<Remark> notes;
};

// What the -w and -W flags ask for.
class WarningOptions {
 public:
  // Takes -w, -Wall, -Wextra, -Werror, -Wno-error, -WNAME, -Wno-NAME, -Werror=NAME or -Wno-error=NAME, and says whether
  // `flag` was one of them. A later flag overrides an earlier one. Every warning is on by default.
  bool apply(std::string_view flag);

  bool enabled(std::string_view name) const;
  // What a warning that is enabled is reported as.
  Severity severityOf(std::string_view name) const;
  // Whether -Wno-error=NAME has made this error a warning. Only "divergent-barrier" allows that.
  bool downgrades(std::string_view name) const;

 private:
  struct Rule {
    std::string name;
    bool enabled = true;
    std::optional<bool> isError;
  };
  const Rule* find(std::string_view name) const;
  Rule& ruleFor(std::string_view name);

  std::vector<Rule> rules_;
  bool silent_ = false;
  bool allErrors_ = false;
};

class Diagnostics {
 public:
  // Both must outlive any report, here and in reset().
  Diagnostics(const Sources& sources, const Limits& limits) : sources_(&sources), limits_(&limits) {}

  // Forgets what was reported, for another compile. The warning options stay.
  void reset(const Sources& sources, const Limits& limits);
  void setWarningOptions(const WarningOptions& options) { options_ = options; }
  // Lets a check that only warns be skipped.
  bool warningEnabled(std::string_view name) const { return options_.enabled(name); }

  template <class... Args>
  void error(SourceRange range, Message<sizeof...(Args)> message, const Args&... args) {
    report(Severity::Error, range, message.name, message.format, fmt::make_format_args(args...));
  }
  template <class... Args>
  void warning(SourceRange range, Message<sizeof...(Args)> message, const Args&... args) {
    report(Severity::Warning, range, message.name, message.format, fmt::make_format_args(args...));
  }
  // Adds to the latest error or warning, and is dropped if that was.
  template <class... Args>
  void note(SourceRange range, fmt::format_string<const Args&...> format, const Args&... args) {
    const std::string text = fmt::format(format, args...);
    report(Severity::Note, range, "", "{}", fmt::make_format_args(text));
  }

  // Reports that `limit` was passed, and throws Abandoned.
  [[noreturn]] void exceed(SourceRange range, const Limit& limit);

  // Drops an error or warning that repeats an earlier one's name and range, as instances of a template would.
  void report(Severity severity, SourceRange range, std::string_view name, fmt::string_view format,
              fmt::format_args args);

  bool failed() const { return errorCount_ != 0; }
  uint32_t errorCount() const { return errorCount_; }
  const Limits& limits() const { return *limits_; }
  // In the order reported.
  const std::vector<Diagnostic>& list() const { return list_; }

 private:
  struct Reported {
    std::string_view name;
    SourceRange range;
  };

  bool isFirstReport(std::string_view name, SourceRange range);
  Diagnostic& add(Severity severity, SourceRange range, std::string_view name, std::string_view message);
  void noteExpansions(SourceRange range);
  void noteIncludes(SourceLoc loc);
  Remark remark(SourceRange range, std::string_view message);

  const Sources* sources_;
  const Limits* limits_;
  WarningOptions options_;
  std::vector<Diagnostic> list_;
  HashIndex<Reported> reported_;
  Locator locator_;
  uint32_t errorCount_ = 0;
  bool takesNotes_ = false;  // Whether the latest error or warning was kept.
};

}  // namespace shlc
