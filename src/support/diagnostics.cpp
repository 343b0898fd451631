#include "support/diagnostics.h"

#include <algorithm>
#include <utility>

#include "support/printable.h"

namespace shlc {
namespace {

// Hostile input must not make a log that is much larger than itself.
constexpr size_t kMostKept = 1000;  // Past this many diagnostics, warnings are dropped.
constexpr size_t kMostNotes = 64;
constexpr size_t kMostTextBytes = 2000;
// Of a longer chain of expansions, only this many at each end are shown.
constexpr uint32_t kChainEnd = 4;

std::string printable(std::string_view text) {
  std::string out;
  appendPrintable(out, text.substr(0, kMostTextBytes));
  if (text.size() > kMostTextBytes) out += "...";
  return out;
}

bool removePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

bool WarningOptions::apply(std::string_view flag) {
  if (flag == "-w") return silent_ = true;
  if (!removePrefix(flag, "-W")) return false;
  const bool on = !removePrefix(flag, "no-");
  const bool aboutError = removePrefix(flag, "error=");
  if (flag.empty()) return false;
  if (aboutError) {
    Rule& rule = ruleFor(flag);
    rule.isError = on;
    rule.enabled |= on;
  } else if (flag == "error") {
    allErrors_ = on;
  } else if (flag != "all" && flag != "extra") {
    ruleFor(flag).enabled = on;
  }
  return true;
}

bool WarningOptions::enabled(std::string_view name) const {
  const Rule* rule = find(name);
  return !silent_ && (!rule || rule->enabled);
}

Severity WarningOptions::severityOf(std::string_view name) const {
  const Rule* rule = find(name);
  return (rule ? rule->isError.value_or(allErrors_) : allErrors_) ? Severity::Error : Severity::Warning;
}

bool WarningOptions::downgrades(std::string_view name) const {
  const Rule* rule = name == "divergent-barrier" ? find(name) : nullptr;
  return rule && rule->isError == false;
}

const WarningOptions::Rule* WarningOptions::find(std::string_view name) const {
  const auto found = std::find_if(rules_.begin(), rules_.end(), [name](const Rule& rule) { return rule.name == name; });
  return found == rules_.end() ? nullptr : &*found;
}

WarningOptions::Rule& WarningOptions::ruleFor(std::string_view name) {
  if (const Rule* known = find(name)) return rules_[size_t(known - rules_.data())];
  return rules_.emplace_back(Rule{std::string(name), true, std::nullopt});
}

void Diagnostics::reset(const Sources& sources, const Limits& limits) {
  sources_ = &sources;
  limits_ = &limits;
  locator_.clear();
  list_.clear();
  reported_.clear();
  errorCount_ = 0;
  takesNotes_ = false;
}

void Diagnostics::exceed(SourceRange range, const Limit& limit) {
  add(Severity::Error, range, "limit-exceeded", fmt::format("more than {} {}", limit.most, limit.counts));
  throw Abandoned{};
}

void Diagnostics::report(Severity severity, SourceRange range, std::string_view name, fmt::string_view format,
                         fmt::format_args args) {
  if (severity == Severity::Note) {
    if (takesNotes_ && list_.back().notes.size() < kMostNotes) {
      list_.back().notes.push_back(remark(range, fmt::vformat(format, args)));
    }
    return;
  }

  takesNotes_ = false;
  const bool isWarning = severity == Severity::Warning || options_.downgrades(name);
  if (isWarning) {
    severity = options_.severityOf(name);
    if (!options_.enabled(name) || (severity == Severity::Warning && list_.size() >= kMostKept)) return;
  }
  if (!isFirstReport(name, range)) return;
  if (severity == Severity::Error && errorCount_ >= limits_->errors.most) exceed({}, limits_->errors);
  add(severity, range, name, fmt::vformat(format, args)).isWarning = isWarning;
  takesNotes_ = true;
}

bool Diagnostics::isFirstReport(std::string_view name, SourceRange range) {
  if (range.begin == SourceLoc::None) return true;  // Only the wording tells these apart.
  const uint64_t hash = mix(mix(0, pairKey(range.begin, range.end)), pairKey(range.expansion, name.size()));
  if (reported_.find(hash, [&](const Reported& each) { return each.name == name && each.range == range; })) {
    return false;
  }
  reported_.insert(hash, {name, range});
  return true;
}

Diagnostic& Diagnostics::add(Severity severity, SourceRange range, std::string_view name, std::string_view message) {
  list_.push_back({remark(range, message), severity, name, false, {}});
  if (severity == Severity::Error) ++errorCount_;
  if (range.begin != SourceLoc::None) {
    noteExpansions(range);
    noteIncludes(sources_->outermost(range).begin);
  }
  return list_.back();
}

void Diagnostics::noteExpansions(SourceRange range) {
  const uint32_t length = sources_->depth(range.expansion);
  std::vector<Remark>& notes = list_.back().notes;
  for (uint32_t i = 0; i < length; ++i) {
    const ExpansionId expansion = range.expansion;
    range = sources_->use(expansion);
    if (i < kChainEnd || length - i <= kChainEnd) {
      notes.push_back(remark(range, fmt::format("in expansion of macro '{}'", sources_->macroName(expansion))));
    } else if (i == kChainEnd) {
      notes.push_back(remark({}, fmt::format("{} more expansions are not shown", length - 2 * kChainEnd)));
    }
  }
}

void Diagnostics::noteIncludes(SourceLoc loc) {
  std::vector<Remark>& notes = list_.back().notes;
  for (uint32_t shown = 0; shown < 2 * kChainEnd; ++shown) {
    const SourceRange include = sources_->fileAt(loc).includedAt;
    if (include.begin == SourceLoc::None) return;
    notes.push_back(remark(include, "included from here"));
    loc = include.begin;
  }
}

Remark Diagnostics::remark(SourceRange range, std::string_view message) {
  Remark made;
  made.message = printable(message);
  if (range.begin == SourceLoc::None) {
    made.file = printable(sources_->mainName());
    return made;
  }
  const SourceLoc caret = range.caret == SourceLoc::None ? range.begin : range.caret;
  const SourceFile& file = sources_->fileAt(caret);
  // A token made by ## may be longer than the text that it came from.
  const SourceLoc fileEnd = file.begin + file.source->text().size();
  const Locator::Place place = locator_.locate(*sources_, caret);
  made.file = printable(place.file);
  made.source = file.source;
  made.caret = place.position;
  made.begin = locator_.locate(*sources_, std::clamp(range.begin, file.begin, caret)).position;
  made.end = locator_.locate(*sources_, std::clamp(range.end, caret, fileEnd)).position;
  return made;
}

}  // namespace shlc
