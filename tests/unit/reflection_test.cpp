#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "catch.h"
#include "cli/json.h"
#include "compile.h"
#include "sandbox.h"
#include "text.h"

namespace shlc::test {
namespace {

using Json = nlohmann::json;
using Facts = std::set<std::string>;

constexpr const char* kTwoStages = R"(
cbuffer Frame : register(b0) { float3 eye; };
Texture2D<float> shadow : register(t1);
Texture2D colors : register(t2);
SamplerComparisonState compare : register(s3);
SamplerState smooth : register(s4);
RWStructuredBuffer<float3> idle : register(u5);
vertex float4 place(float3 at : POSITION) : SV_Position { return colors.Load(0) + shadow.Load(0) + dot(at, eye); }
pixel float4 shade(noperspective centroid float2 uv : TEXCOORD2) : SV_Target {
  return colors.Sample(smooth, uv) * shadow.SampleCmp(compare, uv, 0.5);
})";

Json reflect(const Source& source, const std::string& flags = "") {
  const Result result = compile(source, flags + " --reflect -");
  INFO(result.log());
  REQUIRE(result);
  return Json::parse(cli::reflectionJson(result.entryPoints()))["entryPoints"];
}

// The values of one field, for each item of a list.
Json column(const Json& items, const char* field) {
  Json values;
  for (const Json& item : items) values.push_back(item.value(field, Json()));
  return values;
}

// What both programs say of a module, as lines that can be compared.
class OurFacts {
 public:
  explicit OurFacts(const shlc_entry_point& entry) {
    const auto [x, y, z] = entry.group_size;
    if (x != 0) facts.insert(fmt::format("group [{},{},{}]", x, y, z));
    for (const shlc_binding& binding : std::span(entry.bindings, entry.binding_count)) {
      if (binding.used) addBinding(binding);
    }
    if (entry.push_constants != nullptr) addMembers("push", *entry.push_constants);
    addVariables("inputs", {entry.inputs, entry.input_count});
    addVariables("outputs", {entry.outputs, entry.output_count});
    for (const shlc_spec_constant& each : std::span(entry.spec_constants, entry.spec_constant_count)) {
      facts.insert(fmt::format("constant {} {}", each.id, each.name));
    }
  }

  Facts facts;

 private:
  static std::string glslName(const shlc_type& type) {
    constexpr const char* kScalars[] = {"bool",    "int16_t",  "uint16_t",  "int",   "uint",
                                        "int64_t", "uint64_t", "float16_t", "float", "double"};
    constexpr const char* kPrefixes[] = {"b", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"};
    if (type.kind == SHLC_TYPE_ARRAY) return glslName(*type.element);
    if (type.kind == SHLC_TYPE_STRUCT) return "struct";
    if (type.kind == SHLC_TYPE_SCALAR) return kScalars[type.scalar];
    const char* prefix = kPrefixes[type.scalar];
    if (type.kind == SHLC_TYPE_VECTOR) return fmt::format("{}vec{}", prefix, type.columns);
    return fmt::format("{}mat{}{}", prefix, type.rows,
                       type.rows != type.columns ? fmt::format("x{}", type.columns) : "");
  }

  void addBinding(const shlc_binding& binding) {
    constexpr const char* kLists[] = {"ubos",
                                      "ssbos",
                                      "separate_samplers",
                                      "separate_samplers",
                                      "separate_images",
                                      "images",
                                      "separate_images",
                                      "images",
                                      "subpass_inputs"};
    constexpr const char* kShapes[] = {"", "1D", "1DArray", "2D", "2DArray", "3D", "Cube", "CubeArray"};
    const std::string place = fmt::format("{}.{}", binding.set, binding.binding);
    facts.insert(fmt::format("{} {} [{}]", place, kLists[binding.kind], binding.array_size));
    if (binding.kind == SHLC_RESOURCE_STORAGE_BUFFER && binding.access == SHLC_ACCESS_READ) {
      facts.insert(place + " readonly");
    }
    if (binding.kind == SHLC_RESOURCE_UNIFORM_BUFFER) {
      facts.insert(fmt::format("{} size {}", place, binding.minimum_size));
    }
    if (binding.kind == SHLC_RESOURCE_SUBPASS_INPUT) {
      facts.insert(fmt::format("{} attachment {}", place, binding.attachment));
    }
    if (binding.type != nullptr) addMembers(place, *binding.type);
    if (binding.dimension == SHLC_DIMENSION_NONE) return;
    std::string shape = kShapes[binding.dimension];
    if (binding.multisampled) shape.insert(2, "MS");
    const char* sign = binding.sample_type == SHLC_SAMPLE_INT    ? "i"
                       : binding.sample_type == SHLC_SAMPLE_UINT ? "u"
                                                                 : "";
    facts.insert(fmt::format("{} {} {}", place, sign, shape));
  }

  void addMembers(const std::string& outer, const shlc_type& structure) {
    for (const shlc_member& member : std::span(structure.members, structure.member_count)) {
      const std::string path = fmt::format("{}+{}", outer, member.offset);
      std::vector<uint32_t> lengths;
      const shlc_type* type = member.type;
      for (; type->kind == SHLC_TYPE_ARRAY; type = type->element) lengths.insert(lengths.begin(), type->length);
      // SPIR-V calls HLSL's rows columns.
      facts.insert(fmt::format("{} {} [{}] {} {} {}", path, glslName(*type), fmt::join(lengths, ","),
                               member.type->stride, member.matrix_stride,
                               member.matrix_stride != 0 && !member.row_major));
      if (type->kind == SHLC_TYPE_STRUCT) addMembers(path, *type);
    }
  }

  void addVariables(std::string_view list, std::span<const shlc_stage_variable> variables) {
    for (const shlc_stage_variable& each : variables) {
      if (*each.built_in == '\0') facts.insert(fmt::format("{} {} {}", list, each.location, glslName(*each.type)));
    }
  }
};

class TheirFacts {
 public:
  explicit TheirFacts(Json json) : json_(std::move(json)) {
    const Json& entry = json_["entryPoints"][0];
    if (entry.contains("workgroup_size")) facts.insert("group " + entry["workgroup_size"].dump());
    for (const char* list : {"ubos", "ssbos", "separate_samplers", "separate_images", "images", "subpass_inputs"}) {
      for (const Json& resource : json_[list]) addBinding(list, resource);
    }
    for (const Json& block : json_["push_constants"]) addMembers("push", block["type"]);
    for (const char* list : {"inputs", "outputs"}) {
      for (const Json& each : json_[list]) {
        facts.insert(fmt::format("{} {} {}", list, int(each["location"]), std::string(each["type"])));
      }
    }
    for (const Json& each : json_["specialization_constants"]) {
      facts.insert(fmt::format("constant {} {}", int(each["id"]), std::string(each["name"])));
    }
  }

  Facts facts;

 private:
  void addBinding(std::string_view list, const Json& resource) {
    const std::string place = fmt::format("{}.{}", int(resource["set"]), int(resource["binding"]));
    const std::string type = resource["type"];
    facts.insert(fmt::format("{} {} {}", place, list, resource.value("array", Json::array({0})).dump()));
    if (list == "ssbos" && resource.contains("readonly")) facts.insert(place + " readonly");
    if (list == "ubos") facts.insert(fmt::format("{} size {}", place, int(resource["block_size"])));
    if (list == "subpass_inputs") facts.insert(place + " attachment " + resource["input_attachment_index"].dump());
    if (list == "ubos" || list == "ssbos") addMembers(place, type);
    if (const size_t shape = type.find_first_of("123C"); list.ends_with("images") && shape != std::string::npos) {
      const bool isInteger = type.starts_with("u") || type.starts_with("it") || type.starts_with("ii");
      facts.insert(fmt::format("{} {} {}", place, type.substr(0, isInteger ? 1 : 0), type.substr(shape)));
    }
  }

  void addMembers(const std::string& outer, const std::string& structure) {
    for (const Json& member : json_["types"][structure]["members"]) {
      const std::string path = fmt::format("{}+{}", outer, int(member["offset"]));
      const std::string type = member["type"];
      facts.insert(fmt::format("{} {} {} {} {} {}", path, type.starts_with('_') ? "struct" : type,
                               member.value("array", Json::array()).dump(), member.value("array_stride", 0),
                               member.value("matrix_stride", 0), member.contains("row_major")));
      if (type.starts_with('_')) addMembers(path, type);
    }
  }

  Json json_;
};

}  // namespace

TEST_CASE("Reflection agrees with spirv-cross, and does not change the module", "[reflection]") {
  const Sandbox box;
  const auto paths = shaderFiles("reflect");
  REQUIRE(!paths.empty());
  for (const auto& path : paths) {
    const ShaderFile file(path);
    for (const std::string flags : {"", "-flayout=dx -frow-major", "-flayout=scalar --target-env=vulkan1.2"}) {
      CAPTURE(path, flags);
      const Result result = compile(file.source(), flags + " --reflect -");
      REQUIRE(result.entryPoints().size() == 1);
      CHECK(std::ranges::equal(result.words(), compileOrThrow(file.source(), flags)));

      box.write("a.spv", {reinterpret_cast<const char*>(result.words().data()), result.words().size_bytes()});
      const Finished theirs = box.run("spirv-cross a.spv --reflect");
      INFO(theirs.err);
      REQUIRE(theirs.status == 0);
      CHECK(OurFacts(result.entryPoints()[0]).facts == TheirFacts(Json::parse(theirs.out)).facts);
    }
  }
}

TEST_CASE("Each entry point has every binding, with what it does to each", "[reflection]") {
  const Json entries = reflect({"a.shlsl", kTwoStages});
  REQUIRE(column(entries, "name") == Json{"place", "shade"});
  CHECK(column(entries, "stage") == Json{"vertex", "pixel"});
  const Json& vertex = entries[0]["bindings"];
  const Json& pixel = entries[1]["bindings"];
  CHECK(column(vertex, "name") == Json{"Frame", "shadow", "colors", "compare", "smooth", "idle"});
  CHECK(column(vertex, "kind") ==
        Json{"uniform-buffer", "texture", "texture", "comparison-sampler", "sampler", "storage-buffer"});
  CHECK(column(vertex, "used") == Json{true, true, true, false, false, false});
  CHECK(column(pixel, "used") == Json{false, true, true, true, true, false});
  CHECK(column(vertex, "sampleType") == Json{nullptr, "depth", "unfilterable-float", nullptr, nullptr, nullptr});
  CHECK(pixel[2]["sampleType"] == "float");
  CHECK(pixel[5]["access"] == "read-write");
  CHECK(pixel[5]["minimumSize"] == 16);
  CHECK(pixel[0]["minimumSize"] == 12);
  CHECK(reflect({"a.shlsl", kTwoStages}, "--target-env=webgpu")[1]["bindings"][0]["minimumSize"] == 16);

  CHECK(column(entries[0]["outputs"], "builtIn") == Json{"Position"});
  CHECK(entries[1]["inputs"] == Json::parse(R"([{"semantic": "TEXCOORD2", "type": "float2", "location": 0,
                                                 "interpolation": "linear", "sampling": "centroid"}])"));
}

TEST_CASE("Reflection gives group memory, constants and features", "[reflection]") {
  const Json entry = reflect({"a.comp", R"(
struct Push { uint first; float2 shift; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const int steps = -2;
[[vk::constant_id(1)]] const float gain = 0.5;
RWStructuredBuffer<double> sums;
groupshared float3 points[5];
groupshared uint count;
groupshared uint idle[100];
[numthreads(5, 1, 1)] void main(uint i : SV_GroupIndex) {
  points[i] = push.shift.xyx * gain;
  InterlockedAdd(count, steps);
  GroupMemoryBarrierWithGroupSync();
  sums[i] = WaveActiveSum(points[4 - i].x) + count;
})"})[0];
  CHECK(entry["groupSize"] == Json{5, 1, 1});
  CHECK(entry["groupMemory"] == 5 * 16 + 16);
  CHECK(entry["pushConstants"]["size"] == 12);
  CHECK(column(entry["specConstants"], "name") == Json{"gain", "steps"});
  CHECK(column(entry["specConstants"], "defaultBits") == Json{0x3F000000, 0xFFFFFFFE});
  CHECK(entry["features"].get<Facts>().contains("shaderFloat64"));
  CHECK(entry["features"].get<Facts>().contains("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"));

  const Source writing{"a.frag",
                       "cbuffer C { float a; float3 b; } RWStructuredBuffer<float> o; void main() { o[0] = b.x; }"};
  CHECK(reflect(writing)[0]["features"].get<Facts>() ==
        Facts{"VK_KHR_relaxed_block_layout", "fragmentStoresAndAtomics"});
  CHECK(reflect(writing, "-flayout=scalar")[0]["features"].get<Facts>() ==
        Facts{"fragmentStoresAndAtomics", "scalarBlockLayout"});
  CHECK(reflect({"a.shlsl", kTwoStages})[1]["features"].empty());
}

TEST_CASE("A counter has a binding of its own, and a buffer that is seen in two widths has one", "[reflection]") {
  const Json bindings = reflect({"a.comp", R"(
AppendStructuredBuffer<float2x4> items;
RWByteAddressBuffer bytes;
[numthreads(1, 1, 1)] void main() { items.Append(bytes.Load(0)); bytes.InterlockedAdd64(8, 1); })"})[0]["bindings"];
  CHECK(column(bindings, "name") == Json{"items", "items.counter", "bytes"});
  CHECK(column(bindings, "minimumSize") == Json{32, 4, 8});
  CHECK(column(bindings, "type") == Json{"float2x4", "uint", "uint"});
  CHECK(bindings[0]["matrixStride"] == 8);
}

TEST_CASE("A resource in a struct is named by its path", "[reflection]") {
  const Json bindings = reflect({"a.comp", R"(
struct Base { Texture2D maps[3]; };
struct Light : Base { AppendStructuredBuffer<int> hits; };
Light lights[2];
[numthreads(1, 1, 1)] void main() { lights[1].hits.Append(1); })"})[0]["bindings"];
  CHECK(column(bindings, "name") ==
        Json{"lights[0].maps", "lights[0].hits", "lights[1].maps", "lights[1].hits", "lights[1].hits.counter"});
}

TEST_CASE("For WebGPU, a storage texture has only the access that is used", "[reflection]") {
  const Source source{"a.comp", R"(
RWTexture2D<float4> from, to;
RWTexture2D<float> both;
[numthreads(1, 1, 1)] void main() { to[0.xx] = from[0.xx]; both[0.xx] += 1; })"};
  CHECK(column(reflect(source)[0]["bindings"], "access") == Json{"read-write", "read-write", "read-write"});
  const Json bindings = reflect(source, "--target-env=webgpu")[0]["bindings"];
  CHECK(column(bindings, "access") == Json{"read-only", "write-only", "read-write"});
  CHECK(column(bindings, "format") == Json{"rgba32f", "rgba32f", "r32f"});
  CHECK(contains(compile(source, "-S --target-env=webgpu").text(), "%to NonReadable"));
}

TEST_CASE("Describing many entry points is limited", "[reflection]") {
  CHECK(contains(compile({"a.shlsl", kTwoStages}, "--reflect - --limit=reflectionSteps=100").log(),
                 "more than 100 steps"));
}

}  // namespace shlc::test
