// CLI11, adapted to a C compiler's conventions: long names after one dash, and flags that act in the order given.
#pragma once

#include <CLI/App.hpp>

#include <functional>
#include <span>
#include <string>
#include <unordered_map>

namespace shlc::cli {

class FlagSet {
 public:
  using Action = std::function<void(const std::string& value)>;

  explicit FlagSet(Action onFile);

  // Lists the flags that follow under `title`.
  void section(const std::string& title);

  // `usage` is as the help shows it: "-c", "-o FILE", "-fbounds=clamp|trap". Without `help`, the flag is not listed.
  void add(std::string_view usage, std::string_view help, Action action);
  void add(std::string_view usage, std::string_view help, const std::function<void()>& action);

  // Calls the actions, which throw std::invalid_argument to refuse a value. Throws Failure.
  void parse(std::span<const std::string> arguments);

  const std::string& help() const { return help_; }

 private:
  struct Flag {
    std::string name;
    Action action;
    size_t uses = 0;
  };

  std::vector<std::string> respell(std::span<const std::string> arguments) const;

  CLI::App app_;
  std::unordered_map<const CLI::Option*, Flag> flags_;
  std::string help_;
};

}  // namespace shlc::cli
