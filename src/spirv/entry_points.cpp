#include "spirv/entry_points.h"

#include <utility>

namespace shlc::spirv {
namespace {

constexpr spv::ExecutionModel kModels[] = {spv::ExecutionModelVertex, spv::ExecutionModelFragment,
                                           spv::ExecutionModelGLCompute};

// Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
bool isListed(ir::Storage storage, Target target) {
  return target >= Target::Spirv14 || storage == ir::Storage::Input || storage == ir::Storage::Output;
}

void writePixelModes(const ir::Module& module, Flags<ir::Mode> modes, std::span<const ir::GlobalId> globals,
                     Id function, Output& output) {
  const auto add = [&](spv::ExecutionMode mode) { output[Section::Modes].add(spv::OpExecutionMode, {function, mode}); };
  add(spv::ExecutionModeOriginUpperLeft);
  // Coverage after the depth test means nothing unless the test comes first.
  if (modes.has({ir::Mode::EarlyFragmentTests, ir::Mode::PostDepthCoverage})) add(spv::ExecutionModeEarlyFragmentTests);
  if (modes.has(ir::Mode::PostDepthCoverage)) {
    add(spv::ExecutionModePostDepthCoverage);
    output.require(spv::CapabilitySampleMaskPostDepthCoverage);
  }
  // Ordering whole pixels also orders their samples.
  if (modes.has(ir::Mode::Interlock)) {
    add(spv::ExecutionModePixelInterlockOrderedEXT);
    output.require(spv::CapabilityFragmentShaderPixelInterlockEXT);
  }
  if (modes.has(ir::Mode::DepthGreater)) add(spv::ExecutionModeDepthGreater);
  if (modes.has(ir::Mode::DepthLess)) add(spv::ExecutionModeDepthLess);
  for (const ir::GlobalId global : globals) {
    const ir::BuiltIn builtIn = module.globals[global].builtIn;
    if (builtIn == ir::BuiltIn::FragDepth) add(spv::ExecutionModeDepthReplacing);
    if (builtIn == ir::BuiltIn::StencilRef) add(spv::ExecutionModeStencilRefReplacingEXT);
  }
}

}  // namespace

void EntryPoints::reset(const ir::Module& module) {
  functions_.assign(module.functions.size(), {});
  lastVisitOfGlobal_.assign(module.globals.size(), 0);
  callees_.clear();
  globals_.clear();
  visit_ = 0;
}

void EntryPoints::beginFunction(ir::FunctionId function) {
  current_ = function;
  functions_[function].callees.first = callees_.size();
  functions_[function].globals.first = globals_.size();
  ++visit_;
}

void EntryPoints::noteCall(ir::FunctionId callee) {
  if (std::exchange(functions_[callee].lastVisit, visit_) == visit_) return;
  callees_.add({callee});
  ++functions_[current_].callees.count;
}

void EntryPoints::noteUse(ir::GlobalId global) {
  if (std::exchange(lastVisitOfGlobal_[global], visit_) == visit_) return;
  globals_.add({global});
  ++functions_[current_].globals.count;
}

bool EntryPoints::gatherGlobals(ir::FunctionId entry) {
  bool takesDerivative = false;
  ++visit_;
  gathered_.clear();
  pending_.clear();
  pending_.push(entry);
  while (!pending_.empty()) {
    const Uses& uses = functions_[pending_.back()];
    pending_.pop();
    takesDerivative = takesDerivative || uses.takesDerivative;
    for (const ir::GlobalId global : globals_[uses.globals]) {
      if (std::exchange(lastVisitOfGlobal_[global], visit_) != visit_) gathered_.push(global);
    }
    for (const ir::FunctionId callee : callees_[uses.callees]) {
      if (std::exchange(functions_[callee].lastVisit, visit_) != visit_) pending_.push(callee);
    }
  }
  return takesDerivative;
}

void EntryPoints::write(const ir::Module& module, Declarations& declarations, Output& output) {
  Words& words = output[Section::EntryPoints];
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const bool takesDerivative = gatherGlobals(entry.function);
    const Id function = declarations.function(entry.function);
    words.open(spv::OpEntryPoint, {kModels[size_t(entry.stage)], function});
    words.push(output.text(entry.name));
    for (const ir::GlobalId global : gathered_) {
      if (isListed(module.globals[global].storage, output.target())) words.push(declarations.variable(global));
    }
    words.close();

    if (entry.stage == Stage::Pixel) {
      writePixelModes(module, entry.modes, gathered_, function, output);
    } else if (entry.stage == Stage::Compute) {
      const auto [x, y, z] = entry.groupSize;
      output[Section::Modes].add(spv::OpExecutionMode, {function, spv::ExecutionModeLocalSize, x, y, z});
      if (!takesDerivative) continue;
      const bool isSquare = entry.hasSquareQuads();
      output.require(isSquare ? spv::CapabilityComputeDerivativeGroupQuadsNV
                              : spv::CapabilityComputeDerivativeGroupLinearNV);
      output[Section::Modes].add(
          spv::OpExecutionMode,
          {function, isSquare ? spv::ExecutionModeDerivativeGroupQuadsNV : spv::ExecutionModeDerivativeGroupLinearNV});
    }
  }
}

}  // namespace shlc::spirv
