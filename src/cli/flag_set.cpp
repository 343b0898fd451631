#include "cli/flag_set.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/dxc_flags.h"
#include "cli/failure.h"

namespace shlc::cli {
namespace {

// CLI11 wants two dashes before a long name.
std::string twoDashes(const std::string& name) {
  return name.size() > 2 && !name.starts_with("--") ? "-" + name : name;
}

Failure unknown(const std::string& argument) {
  const std::string_view instead = replacementForDxcFlag(argument);
  return Failure("unknown option '{}'{}{}", argument, instead.empty() ? "" : ", which is DXC's; ", instead);
}

}  // namespace

FlagSet::FlagSet(Action onFile) {
  app_.set_help_flag();
  const CLI::Option* files = app_.add_option("FILE")->expected(0, -1)->allow_extra_args();
  declared_[files] = &*flags_.emplace("FILE", Flag{true, std::move(onFile), files}).first;
}

void FlagSet::section(const std::string& title) { help_ += fmt::format("\n{}:\n", title); }

void FlagSet::add(std::string_view usage, std::string_view help, Action action) {
  const std::string_view name = usage.substr(0, usage.find_first_of(" ="));
  flags_.emplace(name, Flag{name != usage, std::move(action)});
  if (!help.empty()) help_ += fmt::format("  {:<33}  {}\n", usage, help);
}

void FlagSet::add(std::string_view usage, std::string_view help, const std::function<void()>& action) {
  add(usage, help, [action](const std::string& /*value*/) { action(); });
}

void FlagSet::declare(Flags::value_type& named) {
  auto& [name, flag] = named;
  if (flag.option != nullptr) return;
  flag.option = (flag.takesValue ? app_.add_option(twoDashes(name)) : app_.add_flag(twoDashes(name)))->take_all();
  declared_[flag.option] = &named;
}

// Rewrites the flags as CLI11 spells them, and refuses unknown ones, which it would read as runs of letters.
std::vector<std::string> FlagSet::respell(std::span<const std::string> arguments) {
  std::vector<std::string> respelled(arguments.begin(), arguments.end());
  for (auto argument = respelled.begin(); argument != respelled.end() && *argument != "--"; ++argument) {
    if (argument->starts_with('[')) argument->insert(0, "./");  // CLI11 would read `[a,b]` as two files.
    if (argument->size() < 2 || argument->front() != '-') continue;
    const std::string name = argument->size() > 2 ? argument->substr(0, argument->find('=')) : *argument;
    const auto flag = flags_.find(name);
    if (flag == flags_.end()) {
      const auto letter = flags_.find(name.substr(0, 2));
      if (letter == flags_.end() || !letter->second.takesValue) throw unknown(*argument);
      declare(*letter);  // It is joined to its value.
      continue;
    }
    declare(*flag);
    const bool joined = name != *argument;
    const bool takesValue = flag->second.takesValue;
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
    auto& [name, flag] = *declared_.at(option);
    const std::string& value = option->results().at(flag.uses++);
    try {
      flag.action(value);
    } catch (const BadChoice& choices) {
      throw Failure("invalid value '{}' for {}; the choices are {}", value, name, choices.what());
    } catch (const std::invalid_argument&) {
      throw Failure("invalid value '{}' for {}", value, name);
    }
  }
}

}  // namespace shlc::cli
