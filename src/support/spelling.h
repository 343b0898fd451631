// Finds the name that a misspelt one was meant to be.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shlc {

// Keeps views, so the wrong name and the candidates must outlive it.
class Suggester {
 public:
  explicit Suggester(std::string_view wrong);

  // Of candidates that are equally near, the first is kept.
  void consider(std::string_view candidate);
  // Empty if none is near.
  std::string_view best() const { return best_; }
  // The end of a message; empty if none is near.
  std::string hint() const { return best_.empty() ? "" : "; did you mean '" + std::string(best_) + "'?"; }

 private:
  std::string_view wrong_;
  std::string_view best_;
  size_t costToBeat_;
};

}  // namespace shlc
