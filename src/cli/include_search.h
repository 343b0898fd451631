// Finds the files that one compile includes.
#pragma once

#include <shlc/shlc.hpp>

#include <map>
#include <optional>
#include <span>
#include <string>

namespace shlc::cli {

// A quoted name is looked for beside its includer, then beside each file that led there, as DXC does, and then in the
// -I folders. An angled name is looked for only in those. Names may be written as on Windows: with backslashes, and in
// any letter case if no file matches exactly.
class IncludeSearch {
 public:
  explicit IncludeSearch(std::span<const std::string> folders) : folders_(folders) {}

  std::optional<Source> operator()(const shlc_include& include);

 private:
  std::span<const std::string> folders_;
  std::map<std::string, std::string> includers_;  // The first file to include each one; empty for an input.
};

}  // namespace shlc::cli
