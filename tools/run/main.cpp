// shlc-run draws a pixel shader to a PNG, or runs a compute shader and prints its buffers.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "cli/failure.h"
#include "cli/files.h"
#include "cli/job.h"
#include "inputs.h"
#include "picture.h"
#include "values.h"
#include "vulkan_device.h"

namespace shlc::run {
namespace {

using cli::Failure;

// Each input of the pixel shader runs from (0, 0) at the top left to (1, 1) at the bottom right.
constexpr const char* kCoveringTriangle = R"(
vertex float4 main(uint id : SV_VertexID, out float4 uv[LOCATIONS] : TEXCOORD) : SV_Position {
  const float2 corner = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);
  for (uint i = 0; i < LOCATIONS; ++i) uv[i] = float4(corner, 0, 1);
  return float4(corner * 2 - 1, 0, 1);
})";

// Vulkan states no limit, but lavapipe keeps a binding's number in 16 bits.
constexpr uint32_t kLastBinding = UINT16_MAX - 1;

struct Request {
  std::vector<std::string> compilerArguments;
  std::vector<std::string> settings;
  std::vector<std::string> lengths;
  std::vector<uint32_t> size = {512, 512};
  std::vector<uint32_t> groups;
  std::string picturePath = "a.png";
};

std::pair<std::string, std::string> splitSetting(const std::string& setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) throw Failure("'{}' should be NAME=VALUE", setting);
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

Inputs inputsOf(const Request& request, uint32_t defaultLength) {
  Inputs inputs{.defaultLength = defaultLength, .width = request.size[0], .height = request.size[1]};
  for (const std::string& setting : request.settings) {
    const auto [name, value] = splitSetting(setting);
    inputs.values[name] = value;
  }
  for (const std::string& setting : request.lengths) {
    const auto [name, value] = splitSetting(setting);
    test::Bytes length;
    store(value, {SHLC_SCALAR_UINT, 0}, length);
    inputs.lengths[name] = test::fromBytes<uint32_t>(length)[0];
  }
  return inputs;
}

// Past one of its limits, lavapipe crashes or gives wrong values.
void requireWithinLimits(const shlc_entry_point& entry) {
  const auto require = [](std::string_view subject, size_t value, size_t most) {
    if (value > most) throw Failure("{} is {}, but the device allows at most {}", subject, value, most);
  };
  const VkPhysicalDeviceLimits limits = test::deviceLimits();
  require("the size of the push constants", entry.push_constant_size, limits.maxPushConstantsSize);
  require("the size of group memory", entry.group_memory, limits.maxComputeSharedMemorySize);
  require("the size of a group", size_t(entry.group_size[0]) * entry.group_size[1] * entry.group_size[2],
          limits.maxComputeWorkGroupInvocations);
  for (const shlc_binding& binding : std::span(entry.bindings, entry.binding_count)) {
    if (!binding.used) continue;
    require(fmt::format("the set of '{}'", binding.name), binding.set, limits.maxBoundDescriptorSets - 1);
    require(fmt::format("the binding of '{}'", binding.name), binding.binding, kLastBinding);
    if (binding.kind == SHLC_RESOURCE_UNIFORM_BUFFER) {
      require(fmt::format("the size of '{}'", binding.name), binding.minimum_size, limits.maxUniformBufferRange);
    }
  }
}

void draw(const Request& request, const test::Shader& pixel, const shlc_entry_point& entry) {
  uint32_t locations = 1;
  for (const shlc_stage_variable& input : std::span(entry.inputs, entry.input_count)) {
    if (*input.built_in != '\0') continue;
    if (input.type->kind > SHLC_TYPE_VECTOR || input.type->scalar != SHLC_SCALAR_FLOAT) {
      throw Failure("shlc-run can give the input '{}' only floats", input.semantic);
    }
    locations = std::max(locations, input.location + 1);
  }
  const Result vertex =
      Compiler().compile({"triangle", kCoveringTriangle}, Options().define("LOCATIONS", std::to_string(locations)));
  if (!vertex) throw Failure("{}", vertex.log());

  const uint32_t width = request.size[0];
  const uint32_t height = request.size[1];
  Prepared prepared = prepare(entry, inputsOf(request, width * height));
  const test::Bytes floats = test::draw({vertex.words()}, pixel, prepared.bindings, {width, height});
  writePng(request.picturePath, {width, height, fromRgba32f(floats)});
}

std::string formatBuffer(const shlc_binding& binding, const test::Bytes& bytes) {
  std::string line = std::string(binding.name) + ':';
  for (const Slot slot : slotsOf({.type = binding.type}, lengthOf(*binding.type, bytes.size()))) {
    line += ' ' + show(slot, bytes);
  }
  return line + '\n';
}

void compute(const Request& request, const test::Shader& shader, const shlc_entry_point& entry) {
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::copy(request.groups.begin(), request.groups.end(), groups.begin());
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    invocations = std::min<uint64_t>(invocations * groups[axis] * entry.group_size[axis], UINT32_MAX);
  }
  Prepared prepared = prepare(entry, inputsOf(request, uint32_t(invocations)));
  test::dispatch(shader, prepared.bindings, groups);

  bool drawn = false;
  for (size_t i = 0; i < prepared.described.size(); ++i) {
    const shlc_binding& binding = *prepared.described[i];
    const test::Resource& resource = prepared.bindings.resources[i];
    if (binding.access == SHLC_ACCESS_READ) continue;
    if (binding.type != nullptr) {
      cli::writeFile("-", formatBuffer(binding, resource.data));
    } else if (!std::exchange(drawn, true)) {
      const test::Bytes rgba8 = resource.format == "rgba8" ? resource.data : fromRgba32f(resource.data);
      writePng(request.picturePath, {request.size[0], request.size[1], rgba8});
    }
  }
}

bool run(const Request& request) {
  cli::Command command = cli::parseCommandLine(request.compilerArguments);
  if (command.inputs.empty()) throw Failure("no input files");
  // Resources are set by name, so no two need share a binding.
  command.options.flag(SHLC_FLAG_AUTO_BIND).flag(SHLC_FLAG_REFLECT).output(SHLC_OUTPUT_SPIRV);
  Compiler compiler;
  const Result result = cli::compileSources(compiler, command, command.inputs, cli::readSources(command.inputs));
  fmt::print(stderr, "{}", result.log());
  if (!result) return false;

  const shlc_entry_point* chosen = nullptr;
  for (const shlc_entry_point& entry : result.entryPoints()) {
    if (entry.stage == SHLC_STAGE_VERTEX) continue;
    if (chosen != nullptr) throw Failure("there are several entry points; choose with -- -fentry-point=NAME");
    chosen = &entry;
  }
  if (chosen == nullptr) throw Failure("there is no pixel or compute shader to run");
  requireWithinLimits(*chosen);
  (chosen->stage == SHLC_STAGE_PIXEL ? draw : compute)(request, {result.words(), chosen->name}, *chosen);
  return true;
}

}  // namespace
}  // namespace shlc::run

int main(int argc, char** argv) try {
  shlc::run::Request request;
  CLI::App app("Draws a pixel shader to a PNG, or runs a compute shader and prints its buffers.", "shlc-run");
  app.add_option("FILE", request.compilerArguments, "The shader's files; flags for shlc may follow --")->required();
  app.add_option("--set", request.settings,
                 "NAME=1,2,3 for a buffer, a member or a constant; NAME=FILE.png for a texture")
      ->allow_extra_args(false);
  app.add_option("--length", request.lengths,
                 "NAME=N elements (default: as many as are set, or one for each invocation)")
      ->allow_extra_args(false);
  app.add_option("--size", request.size, "The picture's size (default: 512x512)")
      ->delimiter('x')
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 4096));
  app.add_option("--groups", request.groups, "Groups to dispatch, as in 4 or 4x4 (default: 1)")
      ->delimiter('x')
      ->expected(1, 3)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 65535));
  app.add_option("-o", request.picturePath, "Where the picture goes (default: a.png)");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  return shlc::run::run(request) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "shlc-run: error: %s\n", shlc::cli::describe(error).c_str());
  return EXIT_FAILURE;
}
