#include "lower/reach.h"

#include <algorithm>
#include <utility>

#include "support/spelling.h"

namespace shlc::lower {
namespace {

using sema::FunctionId;
using sema::GlobalId;

bool canBeEntry(const sema::Program& program, const sema::Function& function) {
  return function.key.category() >= 2 && function.key.form() == FunctionForm::Named &&
         function.redeclares == FunctionId::None && function.origin == FunctionId::None &&
         program.scopes[function.home].structure == TypeId::None && !function.isRequirement;
}

void reportNoEntry(const Context& context, std::string_view name) {
  Suggester suggester(name);
  for (uint32_t id = 1; id < context.program.functions.size(); ++id) {
    const sema::Function& function = context.program.functions[sema::FunctionId(id)];
    if (canBeEntry(context.program, function)) suggester.consider(context.text(function.key.name()));
  }
  const bool needsName = suggester.best().empty() && context.options.entryPoint.empty();
  context.error(SyntaxId::None, {"no-entry-point", "there is no entry point '{}'{}"}, name,
                needsName ? "; name another with -fentry-point" : suggester.hint());
}

// Of overloads that the source does not mark, the last one with a semantic or a group size is meant.
bool looksLikeEntry(const sema::Program& program, const sema::Function& function) {
  const auto hasSemantic = [&](sema::AttributesId id) { return program.attributes[id].semantic != SyntaxId::None; };
  return program.attributes[function.attributes].groupSize[0] != 0 || hasSemantic(function.attributes) ||
         std::ranges::any_of(program.parameters[function.parameters], hasSemantic, &sema::Parameter::attributes);
}

std::vector<Entry> chooseEntries(const Context& context) {
  const sema::Program& program = context.program;
  const CodeOptions& options = context.options;
  const std::string_view name = options.entryPoint.empty() ? std::string_view("main") : options.entryPoint;
  std::vector<Entry> entries;
  FunctionId unmarked = FunctionId::None;
  FunctionId otherStage = FunctionId::None;
  for (uint32_t id = 1; id < program.functions.size(); ++id) {
    const sema::Function& function = program.functions[FunctionId(id)];
    if (!canBeEntry(program, function)) continue;
    const bool isNamed = context.text(function.key.name()) == name;
    if (!isNamed && !options.entryPoint.empty()) continue;
    if (const auto stage = program.markedStage(function); !stage) {
      if (isNamed && (unmarked == FunctionId::None || looksLikeEntry(program, function))) unmarked = FunctionId(id);
    } else {
      if (options.stage.value_or(*stage) == stage) entries.push_back({FunctionId(id), *stage});
      if (isNamed) otherStage = FunctionId(id);
    }
  }
  if (!entries.empty()) return entries;

  const sema::Function& function = program.functions[unmarked];
  if (unmarked == FunctionId::None && otherStage != FunctionId::None) {
    context.error(program.functions[otherStage].syntax,
                  {"wrong-stage", "'{}' is marked for another stage than the one asked for"}, name);
  } else if (unmarked == FunctionId::None) {
    reportNoEntry(context, name);
  } else if (options.stage || program.attributes[function.attributes].groupSize[0] != 0) {
    entries.push_back({unmarked, options.stage.value_or(Stage::Compute)});
  } else {
    context.error(function.syntax,
                  {"no-stage", "'{}' has no stage: mark it 'vertex', 'pixel' or 'compute', or pass -fshader-stage"},
                  name);
  }
  return entries;
}

class Walker {
 public:
  explicit Walker(const Context& context)
      : context_(context),
        program_(context.program),
        functions_(program_.functions.size(), 0),
        globals_(program_.globals.size(), 0) {}

  void walk(Entry& entry) {
    ++visitor_;
    entry_ = &entry;
    const sema::Function& function = program_.functions[entry.function];
    if (function.generics != TypeId::None) {
      return context_.error(function.syntax, {"generic-entry-point", "an entry point cannot be generic"});
    }

    visit({entry.function, GlobalId::None, function.syntax});
    // An initializer with an effect runs whether or not its variable is used.
    for (uint32_t id = 1; id < program_.globals.size(); ++id) {
      const sema::Global& global = program_.globals[GlobalId(id)];
      Effects effects = global.effects;
      for (const sema::Use& use : program_.uses[global.uses]) effects |= program_.functions[use.function].effects;
      if (effects.has({Effect::Write, Effect::Trap, Effect::Discard})) {
        visit({FunctionId::None, GlobalId(id), SyntaxId::None});
      }
    }
    while (!pending_.empty()) {
      const Range<sema::Use> uses = pending_.back();
      pending_.pop();
      context_.b.enforce(context_.limits().checkingSteps, steps_ += uses.count);
      for (const sema::Use& use : program_.uses[uses]) visit(use);
    }
    std::ranges::sort(entry.globals);
  }

  void reportUnsupported() const {
    for (const sema::Unsupported& each : program_.unsupported) {
      if (functions_[indexOf(each.function)] != 0) report(each);
    }
  }

 private:
  void report(const sema::Unsupported& use) const {
    context_.error(use.at, {"unsupported-feature", "shlc does not support {}"}, use.feature);
  }

  void visit(const sema::Use& use) {
    if (use.function != FunctionId::None) return visitFunction(use);
    if (std::exchange(globals_[indexOf(use.global)], visitor_) == visitor_) return;
    const sema::Global& global = program_.globals[use.global];
    entry_->globals.push(use.global);
    entry_->effects |= global.effects;
    pending_.push(global.uses);
    if (global.kind == sema::GlobalKind::Member) visit({FunctionId::None, global.buffer, use.at});
    if (global.lacksSize) {
      context_.error(global.syntax,
                     {"unsized-resource-array", "'{}' needs a size, here or from -funbounded-array-size=N"},
                     context_.text(global.name));
    }
  }

  void visitFunction(const sema::Use& use) {
    if (std::exchange(functions_[indexOf(use.function)], visitor_) == visitor_) return;
    const sema::Function& function = program_.functions[use.function];
    entry_->effects |= function.effects;
    pending_.push(function.uses);
    if (function.body != NodeId::None) return;
    context_.error(use.at, {"undefined-function", "'{}' is declared, but no module defines it"},
                   program_.describe(use.function));
    if (use.at != function.syntax) context_.note(function.syntax, "it is declared here");
  }

  const Context& context_;
  const sema::Program& program_;
  SmallVector<uint32_t, 64> functions_;  // For each, the last entry point that reached it, counted from 1.
  SmallVector<uint32_t, 64> globals_;
  SmallVector<Range<sema::Use>, 32> pending_;
  uint32_t visitor_ = 0;
  uint64_t steps_ = 0;
  Entry* entry_ = nullptr;
};

}  // namespace

std::vector<Entry> findEntries(const Context& context) {
  std::vector<Entry> entries = chooseEntries(context);
  Walker walker(context);
  FlatMap<bool> named;
  for (Entry& entry : entries) {
    const sema::Function& function = context.program.functions[entry.function];
    const uint64_t key = pairKey(function.key.name(), entry.stage);
    if (named.find(key) != nullptr) {
      context.error(function.syntax, {"repeated-entry-point", "this stage already has an entry point '{}'"},
                    context.text(function.key.name()));
    }
    if (entries.size() > 1) named.set(key, true);
    walker.walk(entry);
  }
  walker.reportUnsupported();
  return entries;
}

}  // namespace shlc::lower
