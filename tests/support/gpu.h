// Runs SPIR-V on Vulkan, with the device's own robustness off. Every failure throws, as does having no device.
//
//   Bindings bindings{{{.kind = Kind::Buffer, .binding = 0, .data = toBytes<int>({1, 2, 3})}}};
//   dispatch({words}, bindings);
//   CHECK(fromBytes<int>(bindings.resources[0].data) == std::vector{2, 4, 6});
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace shlc::test {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes toBytes(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<T> fromBytes(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

enum class Kind : uint8_t { ConstantBuffer, Buffer, Texels, WritableTexels, Texture, WritableTexture, Sampler };

struct Shape {
  std::vector<uint32_t> size;  // One, two or three extents.
  uint32_t layers = 0;         // Zero unless it is an array. Counts whole cubes.
  uint32_t levels = 1;
  bool cube = false;
};

struct Sampling {
  bool linear = false;   // Rather than the nearest texel and level.
  bool repeat = false;   // Rather than clamping to the edge.
  bool compare = false;  // Passes where the reference is less than the texel.
};

// A texture and a sampler at one binding make a combined descriptor.
struct Resource {
  Kind kind = Kind::Buffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;  // In an array of resources.
  Bytes data;            // Replaced by what the shader left. A texture's goes by level, layer, then row.
  std::string format;    // Of texels and textures, as in `rgba32f`.
  Shape shape;
  Sampling sampling;
};

struct Bindings {
  std::vector<Resource> resources;
  Bytes pushConstants;
  std::map<uint32_t, Bytes> specConstants;
};

struct Shader {
  std::span<const uint32_t> words;
  std::string entryPoint = "main";
};

struct VertexAttribute {
  uint32_t location = 0;
  std::string format;
  Bytes data;
};

// A list of triangles, none culled, drawn to one rgba32f target that starts as -1 in every component.
struct Drawing {
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t vertices = 3;
  uint32_t instances = 1;
  std::vector<VertexAttribute> attributes;
};

void dispatch(const Shader& shader, Bindings& bindings, std::array<uint32_t, 3> groups = {1, 1, 1});

// Returns the target, top row first.
Bytes draw(const Shader& vertex, const Shader& pixel, Bindings& bindings, Drawing drawing = {});

}  // namespace shlc::test
