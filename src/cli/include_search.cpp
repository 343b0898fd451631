#include "cli/include_search.h"

#include <strings.h>

#include <algorithm>
#include <filesystem>

#include "cli/files.h"

namespace shlc::cli {
namespace {

namespace fs = std::filesystem;

// Of several entries that differ only in case, the first by name, so that the choice is repeatable.
fs::path matchCase(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return name;
  fs::path best;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path found = entry.path().filename();
    if (strcasecmp(found.c_str(), name.c_str()) == 0 && (best.empty() || found < best)) best = found;
  }
  return best.empty() ? name : best;
}

// Drops `.` and `..`, so that #pragma once knows a file however it was reached, unless a link gives `..` a meaning.
fs::path tidy(const fs::path& path) {
  std::error_code ignored;
  const fs::path normal = path.lexically_normal();
  return normal == path || fs::equivalent(normal, path, ignored) ? normal : fs::canonical(path);
}

std::optional<fs::path> find(std::span<const fs::path> folders, const fs::path& name) {
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    if (fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  for (fs::path path : folders) {
    for (const fs::path& part : name) path /= matchCase(path, part);
    if (fs::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Source> IncludeSearch::operator()(const shlc_include& include) {
  includers_.emplace(include.includer, "");
  std::vector<fs::path> folders;
  if (!include.angled) {
    for (std::string file = include.includer; !file.empty(); file = includers_.at(file)) {
      folders.push_back(fs::path(file).parent_path());
    }
  }
  folders.insert(folders.end(), folders_.begin(), folders_.end());

  std::string name = include.name;
  std::replace(name.begin(), name.end(), '\\', '/');
  const std::optional<fs::path> path = find(folders, name);
  if (!path) return std::nullopt;
  const std::string found = tidy(*path);
  includers_.emplace(found, include.includer);
  return Source{found, readText(*path == "-" ? "./-" : *path)};
}

}  // namespace shlc::cli
