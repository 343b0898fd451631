#include "cli/json.h"

#include <nlohmann/json.hpp>

#include "cli/failure.h"

namespace shlc::cli {
namespace {

using Json = nlohmann::ordered_json;

// Each is in the order of its enumeration.
constexpr const char* kStageNames[] = {"", "vertex", "pixel", "compute"};
constexpr const char* kScalars[] = {"bool",    "int16_t",  "uint16_t",  "int",   "uint",
                                    "int64_t", "uint64_t", "float16_t", "float", "double"};
constexpr const char* kKinds[] = {"uniform-buffer", "storage-buffer",  "sampler",      "comparison-sampler",
                                  "texture",        "storage-texture", "texel-buffer", "storage-texel-buffer",
                                  "subpass-input"};
constexpr const char* kAccesses[] = {"read-only", "write-only", "read-write"};
constexpr const char* kDimensions[] = {"", "1d", "1d-array", "2d", "2d-array", "3d", "cube", "cube-array"};
constexpr const char* kSampleTypes[] = {"", "float", "unfilterable-float", "depth", "sint", "uint"};
constexpr const char* kInterpolations[] = {"perspective", "linear", "flat"};
constexpr const char* kSamplings[] = {"center", "centroid", "sample"};
constexpr const char* kSeverities[] = {"note", "warning", "error"};

// A struct is spelled out wherever it is used, so the text can grow far faster than the source.
constexpr size_t kMostNameBytes = 4 << 20;
constexpr size_t kBytesForItem = 16;

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

class ReflectionWriter {
 public:
  template <class Item>
  Json list(const Item* items, size_t count) {
    Json array = Json::array();
    for (const Item& item : std::span(items, count)) array.push_back(write(item));
    return array;
  }

 private:
  Json name(std::string_view text) {
    if ((spent_ += text.size() + kBytesForItem) > kMostNameBytes) throw Failure("the reflection is too large for JSON");
    return text;
  }

  Json write(const char* feature) { return name(feature); }

  Json write(const shlc_entry_point& entry) {
    Json json;
    json["name"] = name(entry.name);
    json["stage"] = kStageNames[entry.stage];
    if (entry.stage == SHLC_STAGE_COMPUTE) {
      json["groupSize"] = entry.group_size;
      json["groupMemory"] = entry.group_memory;
    }
    json["bindings"] = list(entry.bindings, entry.binding_count);
    json["inputs"] = list(entry.inputs, entry.input_count);
    json["outputs"] = list(entry.outputs, entry.output_count);
    if (entry.push_constants != nullptr) {
      json["pushConstants"]["size"] = entry.push_constant_size;
      addType(json["pushConstants"], *entry.push_constants);
    }
    json["specConstants"] = list(entry.spec_constants, entry.spec_constant_count);
    json["features"] = list(entry.features, entry.feature_count);
    return json;
  }

  Json write(const shlc_binding& binding) {
    Json json;
    json["name"] = name(binding.name);
    json["set"] = binding.set;
    json["binding"] = binding.binding;
    if (binding.array_size != 0) json["arraySize"] = binding.array_size;
    json["kind"] = kKinds[binding.kind];
    json["access"] = kAccesses[binding.access];
    json["used"] = binding.used;
    if (binding.type != nullptr) {
      json["minimumSize"] = binding.minimum_size;
      const bool isBare = binding.type->member_count == 1 && *binding.type->members->name == '\0';
      isBare ? addLayout(json, *binding.type->members) : addType(json, *binding.type);
    }
    if (binding.dimension != SHLC_DIMENSION_NONE) json["dimension"] = kDimensions[binding.dimension];
    if (binding.sample_type != SHLC_SAMPLE_NONE) {
      json["sampleType"] = kSampleTypes[binding.sample_type];
      json["multisampled"] = binding.multisampled;
    }
    if (*binding.format != '\0') json["format"] = binding.format;
    if (binding.kind == SHLC_RESOURCE_SUBPASS_INPUT) json["attachment"] = binding.attachment;
    return json;
  }

  Json write(const shlc_member& member) {
    Json json;
    json["name"] = name(member.name);
    json["offset"] = member.offset;
    json["size"] = member.size;
    addLayout(json, member);
    return json;
  }

  void addLayout(Json& json, const shlc_member& member) {
    if (member.matrix_stride != 0) {
      json["matrixStride"] = member.matrix_stride;
      json["rowMajor"] = member.row_major;
    }
    addType(json, *member.type);
  }

  void addType(Json& json, const shlc_type& whole) {
    json["type"] = name(*whole.name != '\0' ? whole.name : "struct");
    const shlc_type* type = &whole;
    for (; type->kind == SHLC_TYPE_ARRAY; type = type->element) {
      json["lengths"].push_back(type->length);
      if (type->stride != 0) json["strides"].push_back(type->stride);
    }
    if (type->kind == SHLC_TYPE_STRUCT) json["members"] = list(type->members, type->member_count);
  }

  Json write(const shlc_stage_variable& variable) {
    Json json;
    json["semantic"] = name(variable.semantic);
    addType(json, *variable.type);
    if (*variable.built_in != '\0') {
      json["builtIn"] = variable.built_in;
      return json;
    }
    json["location"] = variable.location;
    if (variable.component != 0) json["component"] = variable.component;
    if (variable.blend_index != 0) json["blendIndex"] = variable.blend_index;
    json["interpolation"] = kInterpolations[variable.interpolation];
    json["sampling"] = kSamplings[variable.sampling];
    return json;
  }

  Json write(const shlc_spec_constant& constant) {
    Json json;
    json["name"] = name(constant.name);
    json["id"] = constant.id;
    json["type"] = kScalars[constant.scalar];
    json["defaultBits"] = constant.default_bits;
    return json;
  }

  size_t spent_ = 0;
};

Json write(const shlc_position& position) {
  Json json;
  json["line"] = position.line;
  json["column"] = position.column;
  json["offset"] = position.offset;
  return json;
}

Json write(const shlc_diagnostic& diagnostic) {
  Json json;
  json["severity"] = kSeverities[diagnostic.severity];
  if (diagnostic.severity != SHLC_SEVERITY_NOTE) json["name"] = diagnostic.name;
  json["message"] = diagnostic.message;
  json["file"] = diagnostic.file;
  if (diagnostic.caret.column != 0) {
    json.update(write(diagnostic.caret));
    json["begin"] = write(diagnostic.begin);
    json["end"] = write(diagnostic.end);
  }
  if (diagnostic.severity != SHLC_SEVERITY_NOTE) json["notes"] = Json::array();
  return json;
}

}  // namespace

std::string reflectionJson(std::span<const shlc_entry_point> entryPoints) {
  Json json;
  json["entryPoints"] = ReflectionWriter().list(entryPoints.data(), entryPoints.size());
  return dump(json);
}

std::string diagnosticsJson(std::span<const JobReport> reports) {
  Json all = Json::array();
  for (const JobReport& report : reports) {
    for (const shlc_diagnostic& each : report.result ? report.result->diagnostics() : std::vector<shlc_diagnostic>()) {
      (each.severity == SHLC_SEVERITY_NOTE ? all.back()["notes"] : all).push_back(write(each));
    }
    if (!report.failure.empty()) {
      all.push_back(write(shlc_diagnostic{SHLC_SEVERITY_ERROR, "command-failed", report.failure.c_str(), ""}));
    }
  }
  return dump(all);
}

}  // namespace shlc::cli
