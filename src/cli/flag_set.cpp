#include "cli/flag_set.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/failure.h"

namespace shlc::cli {
namespace {

// CLI11 wants two dashes before a long name.
std::string twoDashes(const std::string& name) {
  return name.size() > 2 && !name.starts_with("--") ? "-" + name : name;
}

}  // namespace

FlagSet::FlagSet(Action onFile) {
  app_.set_help_flag();
  flags_[app_.add_option("FILE")->expected(0, -1)->allow_extra_args()] = {"", std::move(onFile)};
}

void FlagSet::section(const std::string& title) { help_ += fmt::format("\n{}:\n", title); }

void FlagSet::add(std::string_view usage, std::string_view help, Action action) {
  const std::string name(usage.substr(0, usage.find_first_of(" =")));
  CLI::Option* option = name == usage ? app_.add_flag(twoDashes(name)) : app_.add_option(twoDashes(name));
  flags_[option->take_all()] = {name, std::move(action)};
  if (!help.empty()) help_ += fmt::format("  {:<33}  {}\n", usage, help);
}

void FlagSet::add(std::string_view usage, std::string_view help, const std::function<void()>& action) {
  add(usage, help, [action](const std::string& /*value*/) { action(); });
}

// Rewrites the flags as CLI11 spells them, and refuses unknown ones, which it would read as runs of letters.
std::vector<std::string> FlagSet::respell(std::span<const std::string> arguments) const {
  std::vector<std::string> respelled(arguments.begin(), arguments.end());
  for (auto argument = respelled.begin(); argument != respelled.end() && *argument != "--"; ++argument) {
    if (argument->size() < 2 || argument->front() != '-') continue;
    const std::string name = argument->size() > 2 ? argument->substr(0, argument->find('=')) : *argument;
    const CLI::Option* option = app_.get_option_no_throw(twoDashes(name));
    if (option == nullptr || flags_.at(option).name != name) {
      const CLI::Option* letter = app_.get_option_no_throw(name.substr(0, 2));
      if (letter == nullptr || letter->get_expected_max() == 0) throw Failure("unknown option '{}'", *argument);
      continue;  // A letter joined to its value.
    }
    const bool joined = name != *argument;
    const bool takesValue = option->get_expected_max() > 0;
    if (joined && !takesValue) throw Failure("{} takes no value", name);
    if (takesValue && (joined ? argument->size() == name.size() + 1 : argument + 1 == respelled.end())) {
      throw Failure("{} needs a value", name);
    }
    *argument = twoDashes(name) + argument->substr(name.size());
    if (takesValue && !joined) ++argument;
  }
  return respelled;
}

void FlagSet::parse(std::span<const std::string> arguments) {
  std::vector<std::string> stack = respell(arguments);
  std::reverse(stack.begin(), stack.end());
  try {
    app_.parse(stack);
  } catch (const CLI::ParseError& error) {
    throw Failure("{}", error.what());
  }
  for (const CLI::Option* option : app_.parse_order()) {
    Flag& flag = flags_.at(option);
    const std::string& value = option->results().at(flag.uses++);
    try {
      flag.action(value);
    } catch (const std::invalid_argument&) {
      throw Failure("invalid value '{}' for {}", value, flag.name);
    }
  }
}

}  // namespace shlc::cli
