#include "reflect/webgpu.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "ir/queries.h"
#include "ir/spellings.h"
#include "reflect/sizes.h"
#include "reflect/usage.h"

namespace shlc::reflect {
namespace {

using ir::BuiltIn;
using ir::Dimension;
using ir::GlobalFlag;
using ir::ImageFormat;
using ir::Op;
using ir::Storage;
using ir::TypeKind;

template <class T>
bool isAmong(T item, std::initializer_list<T> items) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

bool isCore(BuiltIn builtIn) {
  using enum BuiltIn;
  return isAmong(builtIn,
                 {None, Position, VertexIndex, InstanceIndex, FragCoord, FrontFacing, SampleId, SampleMask, FragDepth,
                  GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, WorkgroupId, NumWorkgroups});
}

bool allowsReadAndWrite(ImageFormat format) {
  return isAmong(format, {ImageFormat::R32f, ImageFormat::R32i, ImageFormat::R32ui});
}

bool isCore(ImageFormat format) {
  using enum ImageFormat;
  return allowsReadAndWrite(format) || isAmong(format, {Rgba8, Rgba8Snorm, Rgba8i, Rgba8ui, Rgba16f, Rgba16i, Rgba16ui,
                                                        Rg32f, Rg32i, Rg32ui, Rgba32f, Rgba32i, Rgba32ui});
}

class Fitter {
 public:
  Fitter(ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics)
      : module_(module), types_(module.types), syntax_(syntax), diagnostics_(diagnostics), sizes_(module.types) {}

  void fit() {
    const ModuleUsage usage = findUsage(module_, diagnostics_);
    for (uint32_t i = 0; i < module_.globals.size(); ++i) {
      const Uses uses = usage.byAny[ir::GlobalId(i)];
      if (!uses.empty()) fitGlobal(module_.globals[ir::GlobalId(i)], uses);
    }
    for (size_t i = 0; i < module_.entryPoints.size(); ++i) {
      checkEntryPoint(module_.entryPoints[i], usage.entryPoints[i]);
    }
    for (const ir::Function& function : module_.functions) {
      for (const ir::Value value : module_.code[function.body]) fitInstruction(value);
    }
  }

 private:
  void lacks(const std::string& feature) {
    if (!reported_.insert(feature).second) return;
    diagnostics_.error(syntax_.range(place_), {"beyond-webgpu", "core WebGPU does not have {}"}, feature);
  }

  void fitGlobal(ir::Global& global, Uses uses) {
    place_ = global.origin;
    const ir::TypeId resource = resourceType(types_, global);
    if (global.storage == Storage::PushConstant) return lacks("push constants");
    if (global.storage == Storage::Input || global.storage == Storage::Output) checkStageVariable(global);
    if (ir::hasBinding(global.storage) && resource != global.type) return lacks("arrays of resources");
    if (types_[resource].kind == TypeKind::Image) return fitImage(global, types_[resource].image, uses);
    checkType(global.type);
  }

  void checkStageVariable(const ir::Global& global) {
    if (!isCore(global.builtIn)) {
      lacks(fmt::format("the built-in value {}", ir::kBuiltInSpellings[size_t(global.builtIn)].view()));
    } else if (global.builtIn == BuiltIn::None && !ir::isScalarOrVector(global.type)) {
      lacks("arrays or matrices as inputs and outputs");
    } else if (global.blendIndex != 0) {
      lacks("dual-source blending");
    } else if (global.component != 0) {
      lacks("inputs and outputs that share a location");
    }
  }

  void fitImage(ir::Global& global, const ir::Image& image, Uses uses) {
    if (image.dimension == Dimension::Buffer) return lacks("typed buffers; a structured buffer can hold the same data");
    if (image.dimension == Dimension::Subpass) return lacks("subpass inputs");
    if (image.arrayed && image.dimension == Dimension::D1) return lacks("1D texture arrays");
    if (image.arrayed && image.multisampled) return lacks("multisampled texture arrays");
    if (!image.writable) return;
    if (image.multisampled) return lacks("multisampled storage textures");

    const std::string_view format = ir::kFormatSpellings[size_t(image.format)].view();
    if (!isCore(image.format)) return lacks(fmt::format("storage textures of the format '{}'", format));
    if (!uses.has(Use::Written)) {
      global.flags |= GlobalFlag::ReadOnly;
    } else if (!uses.has(Use::Read)) {
      global.flags |= GlobalFlag::WriteOnly;
    } else if (!allowsReadAndWrite(image.format)) {
      lacks(fmt::format("'{}' storage textures that are both read and written", format));
    }
  }

  void checkType(ir::TypeId id) {
    const ir::Type& type = types_[id];
    if (ir::isScalarOrVector(id)) {
      const uint32_t width = bitWidth(ir::scalarOf(id));
      if (width != 32) lacks(fmt::format("{}-bit {}", width, isFloating(ir::scalarOf(id)) ? "floats" : "integers"));
    } else if (type.kind == TypeKind::Matrix || type.kind == TypeKind::Array) {
      checkType(type.element);
    } else if ((type.kind == TypeKind::Struct || type.kind == TypeKind::Block) && checked_.insert(id).second) {
      uint64_t end = 0;
      for (const ir::Member& member : types_.members(id)) {
        checkType(member.type);
        if (member.offset == ir::kNoOffset) continue;
        checkLayout(member, end);
        end = member.offset + sizes_.size(member.type);
      }
    }
  }

  // WebGPU lets a buffer have more padding than WGSL would give it, but nothing else that WGSL cannot declare.
  void checkLayout(const ir::Member& member, uint64_t previousEnd) {
    const std::string_view name = syntax_.names[member.name];
    if (member.offset % sizes_.alignment(member.type) != 0 || member.offset < previousEnd) {
      return lacks(
          fmt::format("members packed as tightly as '{}' at offset {}; -flayout=gl aligns it", name, member.offset));
    }
    ir::TypeId element = member.type;
    for (; types_[element].kind == TypeKind::Array; element = types_[element].element) {
      const ir::Type& array = types_[element];
      if (array.stride % sizes_.alignment(array.element) == 0) continue;
      return lacks(fmt::format("arrays packed with a stride of {}; -flayout=gl aligns them", array.stride));
    }
    const ir::Type& matrix = types_[element];
    if (matrix.kind != TypeKind::Matrix) return;
    if (!member.vectorsContiguous && matrix.count != ir::sizeOf(matrix.element)) {
      lacks(fmt::format("column_major matrices that are not square, such as '{}'; declare it row_major", name));
    } else if (member.matrixStride != sizes_.alignment(element)) {
      lacks(fmt::format("a stride of {} in the matrix '{}'; store it as vectors", member.matrixStride, name));
    }
  }

  void checkEntryPoint(const ir::EntryPoint& entry, const Usage& usage) {
    place_ = SyntaxId::None;
    if (entry.modes.has({ir::Mode::EarlyFragmentTests, ir::Mode::PostDepthCoverage})) lacks("[earlydepthstencil]");
    if (entry.modes.has({ir::Mode::DepthGreater, ir::Mode::DepthLess})) lacks("conservative depth");
    if (entry.modes.has(ir::Mode::Interlock)) lacks("rasterizer-ordered views");
    if (entry.stage == Stage::Compute && usage.takesDerivative) lacks("derivatives in a compute shader");

    std::set<uint32_t> ids;
    for (const ir::Value constant : usage.specConstants) {
      if (!ids.insert(module_.specConstants[module_[constant].immediate].id).second) {
        lacks("constants that share an id");
      }
    }

    bool hasPosition = false;
    std::map<uint64_t, NameId> holders;
    for (uint32_t i = 0; i < module_.globals.size(); ++i) {
      const ir::Global& global = module_.globals[ir::GlobalId(i)];
      if (usage.globals[ir::GlobalId(i)].empty()) continue;
      hasPosition |= global.builtIn == BuiltIn::Position;
      if (global.flags.has(ir::GlobalFlag::PerVertex)) lacks("GetAttributeAtVertex");
      if (!ir::hasBinding(global.storage)) continue;
      place_ = global.origin;
      const auto [holder, isFirst] = holders.emplace(pairKey(global.set, global.binding), global.name);
      if (!isFirst) {
        lacks(fmt::format("bindings that resources share, as '{}' and '{}' do; -fsampler-binding-base parts them",
                          syntax_.names[holder->second], syntax_.names[global.name]));
      }
      if (entry.stage == Stage::Vertex && isWritable(types_, global)) lacks("writable resources in a vertex shader");
    }
    place_ = SyntaxId::None;
    if (entry.stage == Stage::Vertex && !hasPosition) lacks("vertex shaders without SV_Position");
  }

  void fitInstruction(ir::Value value) {
    const ir::Inst& inst = module_[value];
    const std::span<const ir::Value> operands = module_.operands(value);
    place_ = module_.origins[value];
    checkType(inst.type);
    for (const ir::Value operand : operands) {
      if (module_[operand].op == Op::SpecConstant) checkType(module_.typeOf(operand));
    }
    if (ir::cooperationOf(inst.op) == ir::Cooperation::Wave) return lacks("wave or quad operations");
    switch (inst.op) {
      case Op::And:
      case Op::Or:
      case Op::Normalize: return respell(value);
      case Op::Reflect:
      case Op::Refract:
      case Op::FaceForward:
        if (ir::isScalar(inst.type)) lacks("reflect, refract or faceforward on scalars");
        return;
      case Op::Texel: return lacks("atomics on textures");
      case Op::Interpolate: return lacks("the EvaluateAttribute intrinsics");
      case Op::QueryLevel: return lacks("CalculateLevelOfDetail");
      case Op::Demote: return lacks("SPIR-V's demotion to a helper invocation");
      case Op::Barrier:
        if (!ir::barrierFlagsOf(inst).has(ir::BarrierFlag::Synchronize)) lacks("barriers without a group sync");
        return;
      case Op::Sample:
      case Op::Gather: return checkSample(ir::sampleExtrasOf(inst), operands);
      default: return;
    }
  }

  // WGSL normalizes only vectors, and its logical operators take only scalars.
  void respell(ir::Value value) {
    ir::Inst& inst = module_.insts[value];
    if (inst.op == Op::Normalize) {
      if (ir::isScalar(inst.type)) inst.op = Op::SameTypeSign;
    } else if (ir::isVector(inst.type) && ir::scalarOf(inst.type) == Scalar::Bool) {
      const ir::Value left = module_.operand(value, 0);
      const ir::Value right = module_.operand(value, 1);
      const bool isAnd = inst.op == Op::And;
      inst.op = Op::Select;
      inst.operands = module_.operandLists.add({left, isAnd ? right : left, isAnd ? left : right});
    }
  }

  void checkSample(Flags<ir::SampleExtra> extras, std::span<const ir::Value> operands) {
    using enum ir::SampleExtra;
    if (extras.has(MinLevel)) return lacks("a clamp on a sample's level");
    if (extras.has(Offset) && !ir::isLiteral(module_[operands.back()].op)) {
      return lacks("offsets that are not constant");
    }
    if (extras.has(Compare) && extras.has({Bias, Gradients})) return lacks("comparisons with a bias or gradients");
    const bool is1d = types_[module_.typeOf(operands[0])].image.dimension == Dimension::D1;
    if (is1d && !extras.empty()) lacks("any way to sample a 1D texture but a plain Sample");
  }

  ir::Module& module_;
  const ir::Types& types_;
  const SyntaxTree& syntax_;
  Diagnostics& diagnostics_;
  const Sizes sizes_;
  SyntaxId place_ = SyntaxId::None;  // Of what is being checked.
  std::set<std::string> reported_;
  std::set<ir::TypeId> checked_;
};

}  // namespace

void fitToWebGpu(ir::Module& module, const SyntaxTree& syntax, Diagnostics& diagnostics) {
  Fitter(module, syntax, diagnostics).fit();
}

}  // namespace shlc::reflect
