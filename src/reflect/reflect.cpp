#include "reflect/reflect.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "ir/queries.h"
#include "ir/spellings.h"
#include "reflect/features.h"
#include "reflect/sizes.h"
#include "reflect/usage.h"

namespace shlc::reflect {
namespace {

using ir::GlobalFlag;
using ir::Storage;
using ir::TypeKind;

shlc_scalar publicScalar(Scalar scalar) {
  switch (scalar) {
    case Scalar::Bool: return SHLC_SCALAR_BOOL;
    case Scalar::Int16: return SHLC_SCALAR_INT16;
    case Scalar::Uint16: return SHLC_SCALAR_UINT16;
    case Scalar::Int: return SHLC_SCALAR_INT;
    case Scalar::Uint: return SHLC_SCALAR_UINT;
    case Scalar::Int64: return SHLC_SCALAR_INT64;
    case Scalar::Uint64: return SHLC_SCALAR_UINT64;
    case Scalar::Float16: return SHLC_SCALAR_FLOAT16;
    case Scalar::Double: return SHLC_SCALAR_DOUBLE;
    default: return SHLC_SCALAR_FLOAT;
  }
}

shlc_resource_kind kindOf(const ir::Image& image) {
  if (image.dimension == ir::Dimension::Subpass) return SHLC_RESOURCE_SUBPASS_INPUT;
  if (image.dimension == ir::Dimension::Buffer) {
    return image.writable ? SHLC_RESOURCE_STORAGE_TEXEL_BUFFER : SHLC_RESOURCE_TEXEL_BUFFER;
  }
  return image.writable ? SHLC_RESOURCE_STORAGE_TEXTURE : SHLC_RESOURCE_TEXTURE;
}

shlc_dimension dimensionOf(const ir::Image& image) {
  switch (image.dimension) {
    case ir::Dimension::D1: return image.arrayed ? SHLC_DIMENSION_1D_ARRAY : SHLC_DIMENSION_1D;
    case ir::Dimension::D2: return image.arrayed ? SHLC_DIMENSION_2D_ARRAY : SHLC_DIMENSION_2D;
    case ir::Dimension::D3: return SHLC_DIMENSION_3D;
    case ir::Dimension::Cube: return image.arrayed ? SHLC_DIMENSION_CUBE_ARRAY : SHLC_DIMENSION_CUBE;
    default: return SHLC_DIMENSION_NONE;
  }
}

shlc_sample_type sampleTypeOf(Scalar component, Uses here, Uses anywhere) {
  if (isInteger(component)) return isSigned(component) ? SHLC_SAMPLE_INT : SHLC_SAMPLE_UINT;
  if (anywhere.has(Use::Compared)) return SHLC_SAMPLE_DEPTH;
  return here.has(Use::Sampled) ? SHLC_SAMPLE_FLOAT : SHLC_SAMPLE_UNFILTERABLE_FLOAT;
}

shlc_access accessOf(const ir::Global& writable) {
  if (writable.flags.has(GlobalFlag::WriteOnly)) return SHLC_ACCESS_WRITE;
  return writable.flags.has(GlobalFlag::ReadOnly) ? SHLC_ACCESS_READ : SHLC_ACCESS_READ_WRITE;
}

class Describer {
 public:
  Describer(const ir::Module& module, const Names& names, const Emitted& emitted, Diagnostics& diagnostics,
            std::pmr::memory_resource& memory)
      : module_(module),
        names_(names),
        webGpu_(emitted.webGpu),
        usage_(findUsage(module, diagnostics)),
        sizes_(module.types),
        features_(module, emitted, sizes_),
        memory_(memory) {
    types_.resize(module.types.size());
  }

  std::span<const shlc_entry_point> entryPoints() {
    std::vector<shlc_entry_point> all(module_.entryPoints.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = entryPoint(module_.entryPoints[i], usage_.entryPoints[i]);
    return {keep(all), all.size()};
  }

 private:
  template <class T>
  T* allocate(size_t count) {
    return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }
  template <class T>
  const T* keep(const std::vector<T>& items) {
    return std::uninitialized_copy(items.begin(), items.end(), allocate<T>(items.size())) - items.size();
  }
  template <class T>
  void keep(const std::vector<T>& items, const T*& first, size_t& count) {
    first = keep(items);
    count = items.size();
  }
  const char* keep(std::string_view text) {
    char* copy = allocate<char>(text.size() + 1);
    copy[text.copy(copy, text.size())] = '\0';
    return copy;
  }
  // A name may be long and used often, so each is kept once.
  const char* keep(NameId name) {
    if (const char* const* known = kept_.find(indexOf(name))) return *known;
    const char* copy = keep(names_[name]);
    kept_.set(indexOf(name), copy);
    return copy;
  }

  const char* nameOf(const ir::Global& resource) {
    const bool isCounter = resource.flags.has(GlobalFlag::Counter);
    const auto path = module_.paths[resource.path];
    if (path.empty() && !isCounter) return keep(resource.name);
    const std::string_view text = path.empty() ? names_[resource.name] : std::string_view(path.data(), path.size());
    const char*& name = builtNames_[{text.data(), isCounter}];
    return name != nullptr ? name : name = keep(std::string(text) + (isCounter ? ".counter" : ""));
  }

  shlc_entry_point entryPoint(const ir::EntryPoint& entry, const Usage& usage) {
    shlc_entry_point described{keep(entry.name), shlc_stage(unsigned(entry.stage) + 1)};
    if (entry.stage == Stage::Compute) std::copy(entry.groupSize.begin(), entry.groupSize.end(), described.group_size);
    for (uint32_t i = 0; i < module_.globals.size(); ++i) {
      if (usage.globals[ir::GlobalId(i)].empty()) continue;
      const ir::Global& global = module_.globals[ir::GlobalId(i)];
      if (global.storage == Storage::Group) described.group_memory += uint32_t(roundUp(sizes_.size(global.type), 16));
      if (global.storage != Storage::PushConstant) continue;
      described.push_constants = type(global.type);
      described.push_constant_size = uint32_t(roundUp(sizes_.extent(global.type), 4));
    }
    keep(bindings(usage), described.bindings, described.binding_count);
    keep(stageVariables(Storage::Input, usage), described.inputs, described.input_count);
    keep(stageVariables(Storage::Output, usage), described.outputs, described.output_count);
    keep(specConstants(usage), described.spec_constants, described.spec_constant_count);
    keep(features_.neededBy(entry.stage, usage), described.features, described.feature_count);
    return described;
  }

  std::vector<shlc_binding> bindings(const Usage& usage) {
    std::vector<shlc_binding> all;
    // A byte-address buffer may have a second global, which sees it as 64-bit words.
    std::map<std::tuple<SyntaxId, uint32_t, uint32_t>, size_t> firstViews;
    for (uint32_t i = 0; i < module_.globals.size(); ++i) {
      const auto id = ir::GlobalId(i);
      const ir::Global& global = module_.globals[id];
      if (!ir::hasBinding(global.storage)) continue;
      const shlc_binding described = binding(id, usage.globals[id]);
      const auto [first, isFirst] =
          firstViews.emplace(std::tuple(global.origin, global.set, global.binding), all.size());
      if (isFirst) {
        all.push_back(described);
      } else if (described.used) {
        all[first->second].used = true;
        all[first->second].minimum_size = std::max(all[first->second].minimum_size, described.minimum_size);
      }
    }
    std::stable_sort(all.begin(), all.end(), [](const shlc_binding& a, const shlc_binding& b) {
      return std::tie(a.set, a.binding) < std::tie(b.set, b.binding);
    });
    return all;
  }

  shlc_binding binding(ir::GlobalId id, Uses uses) {
    const ir::Global& global = module_.globals[id];
    const ir::TypeId resourceId = resourceType(module_.types, global);
    const ir::Type& resource = module_.types[resourceId];
    shlc_binding described{.name = nameOf(global),
                           .set = global.set,
                           .binding = global.binding,
                           .array_size = resourceId != global.type ? module_.types[global.type].count : 0,
                           .used = !uses.empty(),
                           .format = ""};
    if (resource.kind == TypeKind::Sampler) {
      described.kind =
          global.flags.has(GlobalFlag::Comparison) ? SHLC_RESOURCE_COMPARISON_SAMPLER : SHLC_RESOURCE_SAMPLER;
    } else if (resource.kind == TypeKind::Image) {
      const ir::Image& image = resource.image;
      described.kind = kindOf(image);
      if (image.writable) described.access = accessOf(global);
      described.dimension = dimensionOf(image);
      described.sample_type = sampleTypeOf(ir::scalarOf(resource.element), uses, usage_.byAny[id]);
      described.multisampled = image.multisampled;
      if (image.format != ir::ImageFormat::Unknown) {
        described.format = keep(ir::kFormatSpellings[size_t(image.format)].view());
      }
      described.attachment = global.attachment;
    } else {
      const bool isStorage = global.storage == Storage::Buffer;
      described.kind = isStorage ? SHLC_RESOURCE_STORAGE_BUFFER : SHLC_RESOURCE_UNIFORM_BUFFER;
      if (isStorage) described.access = accessOf(global);
      described.type = type(resourceId);
      // WebGPU wants the padding at a struct's end bound too.
      described.minimum_size = std::max(sizes_.extent(resourceId), webGpu_ ? sizes_.size(resourceId) : 0);
    }
    return described;
  }

  std::vector<shlc_stage_variable> stageVariables(Storage storage, const Usage& usage) {
    std::vector<shlc_stage_variable> all;
    for (uint32_t i = 0; i < module_.globals.size(); ++i) {
      const ir::Global& global = module_.globals[ir::GlobalId(i)];
      if (global.storage == storage && !usage.globals[ir::GlobalId(i)].empty()) all.push_back(stageVariable(global));
    }
    const auto place = [](const shlc_stage_variable& each) {
      return std::tuple(std::string_view(each.built_in), each.location, each.component, each.blend_index);
    };
    std::sort(all.begin(), all.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
    return all;
  }

  shlc_stage_variable stageVariable(const ir::Global& global) {
    const ir::TypeId declared =
        global.flags.has(GlobalFlag::PerVertex) ? module_.types[global.type].element : global.type;
    shlc_stage_variable described{keep(global.name), type(declared), ""};
    if (global.builtIn != ir::BuiltIn::None) {
      described.built_in = keep(ir::kBuiltInSpellings[size_t(global.builtIn)].view());
    } else {
      described.location = global.location;
      described.component = global.component;
      described.blend_index = global.blendIndex;
    }
    if (global.flags.has(GlobalFlag::NoPerspective)) described.interpolation = SHLC_INTERPOLATION_LINEAR;
    if (global.flags.has({GlobalFlag::Flat, GlobalFlag::PerVertex})) described.interpolation = SHLC_INTERPOLATION_FLAT;
    if (global.flags.has(GlobalFlag::Centroid)) described.sampling = SHLC_SAMPLING_CENTROID;
    if (global.flags.has(GlobalFlag::Sample)) described.sampling = SHLC_SAMPLING_SAMPLE;
    return described;
  }

  std::vector<shlc_spec_constant> specConstants(const Usage& usage) {
    std::vector<shlc_spec_constant> all;
    for (const ir::Value value : usage.specConstants) {
      const ir::SpecConstant& constant = module_.specConstants[module_[value].immediate];
      const Scalar scalar = ir::scalarOf(module_.typeOf(value));
      const uint64_t bits = toMemoryBits(scalar, module_[module_.operand(value, 0)].immediate);
      all.push_back({keep(constant.name), constant.id, publicScalar(scalar), bits});
    }
    std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    return all;
  }

  const shlc_type* type(ir::TypeId id) {
    if (types_[id] == nullptr) types_[id] = new (allocate<shlc_type>(1)) shlc_type(describe(id));
    return types_[id];
  }

  shlc_type describe(ir::TypeId id) {
    const ir::Type& info = module_.types[id];
    switch (info.kind) {
      case TypeKind::Scalar: return numeric(SHLC_TYPE_SCALAR, id, 1, "");
      case TypeKind::Vector: return numeric(SHLC_TYPE_VECTOR, id, 1, std::to_string(info.count));
      case TypeKind::Matrix:
        return numeric(SHLC_TYPE_MATRIX, info.element, info.count,
                       fmt::format("{}x{}", info.count, ir::sizeOf(info.element)));
      case TypeKind::Array: {
        const shlc_type* element = type(info.element);
        return {.kind = SHLC_TYPE_ARRAY,
                .name = element->name,
                .element = element,
                .length = info.count,
                .stride = info.stride};
      }
      default: return structure(id);
    }
  }

  shlc_type numeric(shlc_type_kind kind, ir::TypeId row, uint32_t rows, const std::string& shape) {
    const Scalar scalar = ir::scalarOf(row);
    const std::string name = std::string(ir::kScalarSpellings[size_t(scalar)].view()) + shape;
    return {kind, keep(name), publicScalar(scalar), rows, ir::sizeOf(row)};
  }

  shlc_type structure(ir::TypeId id) {
    std::vector<shlc_member> members;
    for (const ir::Member& member : module_.types.members(id)) {
      members.push_back({keep(member.name), type(member.type), member.offset, uint32_t(sizes_.extent(member)),
                         member.matrixStride, member.matrixStride != 0 && member.vectorsContiguous});
    }
    shlc_type described{SHLC_TYPE_STRUCT, keep(module_.types[id].name)};
    keep(members, described.members, described.member_count);
    return described;
  }

  const ir::Module& module_;
  const Names& names_;
  const bool webGpu_;
  const ModuleUsage usage_;
  const Sizes sizes_;
  const Features features_;
  std::pmr::memory_resource& memory_;
  Arena<ir::TypeId, const shlc_type*> types_;
  FlatMap<const char*> kept_;
  std::map<std::pair<const char*, bool>, const char*> builtNames_;
};

}  // namespace

std::unique_ptr<const Reflection> reflect(const ir::Module& module, const Names& names, const Emitted& emitted,
                                          Diagnostics& diagnostics) {
  auto reflection = std::make_unique<Reflection>();
  reflection->entryPoints = Describer(module, names, emitted, diagnostics, reflection->memory).entryPoints();
  return reflection;
}

}  // namespace shlc::reflect
