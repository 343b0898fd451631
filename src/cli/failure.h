#pragma once

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string>

namespace shlc::cli {

// A mistake on the command line, or trouble with a file.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The message for a Failure or any other exception.
inline std::string describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace shlc::cli
