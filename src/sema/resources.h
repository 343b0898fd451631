// The kinds of resource.
#pragma once

#include <cstdint>

#include "support/flags.h"
#include "support/static_index.h"

namespace shlc {

// In the order of kResources.
enum class Resource : uint32_t {
  Texture1D,
  Texture1DArray,
  Texture2D,
  Texture2DArray,
  Texture3D,
  TextureCube,
  TextureCubeArray,
  Texture2DMS,
  Texture2DMSArray,
  Buffer,
  RWTexture1D,
  RWTexture1DArray,
  RWTexture2D,
  RWTexture2DArray,
  RWTexture3D,
  RWBuffer,
  SubpassInput,
  SubpassInputMS,
  StructuredBuffer,
  RWStructuredBuffer,
  AppendStructuredBuffer,
  ConsumeStructuredBuffer,
  ByteAddressBuffer,
  RWByteAddressBuffer,
  ConstantBuffer,
  TextureBuffer,
  SamplerState,
  SamplerComparisonState,
};
using Resources = Flags<Resource>;

enum class ResourceClass : uint8_t { Texture, TexelBuffer, Subpass, Structured, Bytes, Block, Sampler };
enum class ResourceTrait : uint8_t { Writable, Arrayed, Multisampled, Cube };

struct ResourceInfo {
  InlineText<23> name;
  ResourceClass kind;
  uint8_t dimensions = 0;  // Coordinates, not counting the layer.
  Flags<ResourceTrait> traits = {};

  constexpr bool is(ResourceTrait trait) const { return traits.has(trait); }
  constexpr bool isImage() const { return kind <= ResourceClass::Subpass; }
  constexpr uint32_t coordinates() const { return dimensions + (is(ResourceTrait::Arrayed) ? 1 : 0); }
  constexpr uint32_t sizes() const { return coordinates() - (is(ResourceTrait::Cube) ? 1 : 0); }
  constexpr bool hasLevels() const {
    return kind == ResourceClass::Texture && !traits.has({ResourceTrait::Writable, ResourceTrait::Multisampled});
  }
};

inline constexpr ResourceInfo kResources[] = {
    {"Texture1D", ResourceClass::Texture, 1},
    {"Texture1DArray", ResourceClass::Texture, 1, ResourceTrait::Arrayed},
    {"Texture2D", ResourceClass::Texture, 2},
    {"Texture2DArray", ResourceClass::Texture, 2, ResourceTrait::Arrayed},
    {"Texture3D", ResourceClass::Texture, 3},
    {"TextureCube", ResourceClass::Texture, 3, ResourceTrait::Cube},
    {"TextureCubeArray", ResourceClass::Texture, 3, {ResourceTrait::Cube, ResourceTrait::Arrayed}},
    {"Texture2DMS", ResourceClass::Texture, 2, ResourceTrait::Multisampled},
    {"Texture2DMSArray", ResourceClass::Texture, 2, {ResourceTrait::Multisampled, ResourceTrait::Arrayed}},
    {"Buffer", ResourceClass::TexelBuffer, 1},
    {"RWTexture1D", ResourceClass::Texture, 1, ResourceTrait::Writable},
    {"RWTexture1DArray", ResourceClass::Texture, 1, {ResourceTrait::Writable, ResourceTrait::Arrayed}},
    {"RWTexture2D", ResourceClass::Texture, 2, ResourceTrait::Writable},
    {"RWTexture2DArray", ResourceClass::Texture, 2, {ResourceTrait::Writable, ResourceTrait::Arrayed}},
    {"RWTexture3D", ResourceClass::Texture, 3, ResourceTrait::Writable},
    {"RWBuffer", ResourceClass::TexelBuffer, 1, ResourceTrait::Writable},
    {"SubpassInput", ResourceClass::Subpass},
    {"SubpassInputMS", ResourceClass::Subpass, 0, ResourceTrait::Multisampled},
    {"StructuredBuffer", ResourceClass::Structured},
    {"RWStructuredBuffer", ResourceClass::Structured, 0, ResourceTrait::Writable},
    {"AppendStructuredBuffer", ResourceClass::Structured, 0, ResourceTrait::Writable},
    {"ConsumeStructuredBuffer", ResourceClass::Structured, 0, ResourceTrait::Writable},
    {"ByteAddressBuffer", ResourceClass::Bytes},
    {"RWByteAddressBuffer", ResourceClass::Bytes, 0, ResourceTrait::Writable},
    {"ConstantBuffer", ResourceClass::Block},
    {"TextureBuffer", ResourceClass::Block},
    {"SamplerState", ResourceClass::Sampler},
    {"SamplerComparisonState", ResourceClass::Sampler},
};
static_assert(std::size(kResources) == size_t(Resource::SamplerComparisonState) + 1);

constexpr const ResourceInfo& infoOf(Resource resource) { return kResources[size_t(resource)]; }

// A rasterizer-ordered view is a writable resource whose name has this in place of RW.
inline constexpr std::string_view kOrderedPrefix = "RasterizerOrdered";

constexpr Resources resourcesFrom(Resource first, Resource last) {
  return Resources::fromBits((2ULL << uint32_t(last)) - (1ULL << uint32_t(first)));
}

}  // namespace shlc
