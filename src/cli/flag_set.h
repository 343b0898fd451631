// CLI11, adapted to a C compiler's conventions: long names after one dash, and flags that act in the order given.
#pragma once

#include <CLI/App.hpp>

#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>

namespace shlc::cli {

// Refuses a value. Its message lists those that would do.
struct BadChoice : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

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
    bool takesValue;
    Action action;
    const CLI::Option* option = nullptr;  // Made on first use: CLI11 takes longer over them all than a compile does.
    size_t uses = 0;
  };
  using Flags = std::map<std::string, Flag, std::less<>>;

  std::vector<std::string> respell(std::span<const std::string> arguments);
  void declare(Flags::value_type& named);

  CLI::App app_;
  Flags flags_;
  std::map<const CLI::Option*, Flags::value_type*> declared_;
  std::string help_;
};

}  // namespace shlc::cli
