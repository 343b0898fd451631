#include "spirv/image_types.h"

namespace shlc::spirv {
namespace {

using ir::Dimension;
using ir::ImageFormat;

bool isExtended(ImageFormat format) {
  const auto within = [format](ImageFormat first, ImageFormat last) { return format >= first && format <= last; };
  return within(ImageFormat::Rg32f, ImageFormat::R8Snorm) || within(ImageFormat::Rg32i, ImageFormat::R8i) ||
         within(ImageFormat::Rgb10a2ui, ImageFormat::R8ui);
}

}  // namespace

spv::Dim dimensionOf(const ir::Image& image) {
  constexpr spv::Dim kDimensions[] = {spv::Dim1D,   spv::Dim2D,     spv::Dim3D,
                                      spv::DimCube, spv::DimBuffer, spv::DimSubpassData};
  return kDimensions[size_t(image.dimension)];
}

spv::ImageFormat formatOf(const ir::Image& image) {
#define SHLC_SAME_NUMBER(id, name) static_assert(uint32_t(ImageFormat::id) == spv::ImageFormat##id);
  SHLC_IMAGE_FORMATS(SHLC_SAME_NUMBER)
#undef SHLC_SAME_NUMBER
  return spv::ImageFormat(image.format);
}

void requireForImage(Output& output, const ir::Image& image, Scalar component) {
  if (image.dimension == Dimension::D1) {
    output.require(image.writable ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  } else if (image.dimension == Dimension::Buffer) {
    output.require(image.writable ? spv::CapabilityImageBuffer : spv::CapabilitySampledBuffer);
  } else if (image.dimension == Dimension::Cube && image.arrayed) {
    output.require(image.writable ? spv::CapabilityImageCubeArray : spv::CapabilitySampledCubeArray);
  } else if (image.dimension == Dimension::Subpass) {
    output.require(spv::CapabilityInputAttachment);
  } else if (image.multisampled && image.writable) {
    output.require(spv::CapabilityStorageImageMultisample);
    if (image.arrayed) output.require(spv::CapabilityImageMSArray);
  }
  if (isExtended(image.format)) output.require(spv::CapabilityStorageImageExtendedFormats);
  if (bitWidth(component) == 64) output.require(spv::CapabilityInt64ImageEXT);
}

}  // namespace shlc::spirv
