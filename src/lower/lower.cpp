#include "lower/lower.h"

#include "ir/precise.h"
#include "lower/lowerer.h"
#include "lower/reach.h"

namespace shlc::lower {

void lower(const sema::Program& program, const CodeOptions& options, Diagnostics& diagnostics, ir::Module& module) {
  Machine machine(program, options, diagnostics, module);
  const std::vector<Entry> entries = findEntries(machine);
  if (diagnostics.failed()) return;
  machine.roots.bind(entries);
  Lowerer(machine).lowerProgram(entries);
  if (options.declareUnused) machine.roots.declareUnused();
}

Lowerer::Lowerer(Machine& m)
    : m_(m), b_(m.b), program_(m.program), types_(m.types), data_(m.data), memory_(m.memory), accesses_(m) {
  for (uint32_t id = 1; id < program_.globals.size(); ++id) {
    const sema::Global& global = program_.globals[sema::GlobalId(id)];
    if (!global.uses.empty() && !global.isConstant) {
      firstInitializer_ = std::min(firstInitializer_, program_.syntax[global.syntax].token);
    }
  }
}

void Lowerer::lowerProgram(std::span<const Entry> entries) {
  for (const Entry& entry : entries) lowerEntry(entry);
  // Each body may call for more, so the list grows under this loop.
  for (uint32_t next = 0; next < specializations_.size(); ++next) {
    if (!specializations_[next].isBuilt) build(next, false);
  }
  accesses_.finish();
  if (!m_.diagnostics.failed()) ir::markPrecise(b_.module(), std::move(precise_));
}

}  // namespace shlc::lower
