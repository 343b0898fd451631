// What lies behind the handle shlc_module.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "lexer/preprocessor.h"
#include "sema/program.h"
#include "support/options.h"

namespace shlc {

// A source with all that the host said about it, so that linking can read it again without the host.
class Unit {
 public:
  Unit(std::string_view name, std::string_view text, PreprocessOptions options)
      : name_(name), text_(text), options_(std::move(options)) {}

  std::string_view name() const { return name_; }
  std::string_view text() const { return text_; }

  // For the first reading, and for any later one. Neither may outlive the unit.
  PreprocessOptions recording();
  PreprocessOptions replaying() const;

 private:
  using Question = std::tuple<std::string, std::string, bool>;
  static Question questionOf(const IncludeRequest& request);

  std::string name_;
  std::string text_;
  PreprocessOptions options_;
  std::map<Question, IncludeResult> answers_;
};

}  // namespace shlc

struct shlc_module {
  shlc::sema::Program program;
  shlc::LanguageOptions language;
  std::optional<shlc::Stage> pragmaStage;
  std::vector<std::shared_ptr<const shlc::Unit>> units;  // In the order checked.
};
