#include "spirv/emit.h"

#include <optional>

#include "spirv/debug_info.h"
#include "spirv/declarations.h"
#include "spirv/entry_points.h"
#include "spirv/function_writer.h"
#include "spirv/output.h"

namespace shlc::spirv {

struct Emitter::Memory {
  Sections sections;
  Declarations::Memory declarations;
  FunctionWriter::Memory functions;
  EntryPoints entryPoints;
};

Emitter::Emitter() : memory_(std::make_unique<Memory>()) {}
Emitter::~Emitter() = default;

Target Emitter::emit(const ir::Module& module, const SyntaxTree& syntax, Target target, bool withDebugInfo,
                     Diagnostics& diagnostics, std::vector<uint32_t>& words) {
  Output output(memory_->sections, target, syntax, diagnostics);
  Declarations declarations(module, output, memory_->declarations);
  EntryPoints& entryPoints = memory_->entryPoints;
  entryPoints.reset(module);

  std::optional<DebugInfo> debugInfo;
  if (withDebugInfo) debugInfo.emplace(syntax, output);

  FunctionWriter writer(module, output, declarations, entryPoints, debugInfo ? &*debugInfo : nullptr,
                        memory_->functions);
  for (uint32_t i = 0; i < module.functions.size(); ++i) {
    if (module.functions[ir::FunctionId(i)].body.empty()) continue;
    writer.write(ir::FunctionId(i));
    // The target decides how buffers are declared, so the rare module that needs a later one starts again.
    if (output.earliestTarget() > target) {
      return emit(module, syntax, output.earliestTarget(), withDebugInfo, diagnostics, words);
    }
  }
  entryPoints.write(module, declarations, output);
  output.finish(words);
  return target;
}

}  // namespace shlc::spirv
