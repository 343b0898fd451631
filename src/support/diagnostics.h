// Errors and warnings. Each is worded beside the check that finds it:
//
//   diagnostics.error(range, {"not-a-pointer", "cannot dereference a value of type {}"}, typeName);
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/limits.h"
#include "support/source.h"

namespace shlc {

enum class Severity : uint8_t { Note, Warning, Error };

// A diagnostic's stable name and its wording, with one {} for each of `Count` arguments.
template <size_t Count>
struct Message {
  consteval Message(const char* name, const char* format) : name(name), format(format) {
    size_t holes = 0;
    for (const char* c = format; *c != '\0'; ++c) holes += c[0] == '{' && c[1] == '}' ? 1 : 0;
    if (holes != Count) throw "the arguments do not match the message";
  }
  const char* name;
  const char* format;
};

// Thrown when a compile cannot go on, after its last error has been reported. It never leaves the library.
struct Abandoned {};

class Diagnostics {
 public:
  Diagnostics(const Sources& sources, const Limits& limits);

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
  void note(SourceRange range, fmt::format_string<Args...> format, const Args&... args) {
    report(Severity::Note, range, "", format, fmt::make_format_args(args...));
  }

  // Reports that `limit` was passed, and throws Abandoned.
  [[noreturn]] void exceed(SourceRange range, const Limit& limit);

  // Drops an error or warning that repeats an earlier one's name and range, as instances of a template would.
  void report(Severity severity, SourceRange range, std::string_view name, fmt::string_view format,
              fmt::format_args args);

  bool failed() const;
  const Limits& limits() const;
};

}  // namespace shlc
