#include "picture.h"

#include <png.h>

#include <cmath>

#include "cli/failure.h"
#include "cli/files.h"

namespace shlc::run {

test::Bytes fromRgba32f(const test::Bytes& floats) {
  test::Bytes bytes;
  for (const float value : test::fromBytes<float>(floats)) {
    bytes.push_back(std::byte(std::lround(std::fmin(std::fmax(value, 0.0F), 1.0F) * 255)));
  }
  return bytes;
}

Picture readPng(const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) != 0) {
    image.format = PNG_FORMAT_RGBA;
    Picture picture{image.width, image.height, test::Bytes(size_t(4) * image.width * image.height)};
    if (png_image_finish_read(&image, nullptr, picture.rgba8.data(), 0, nullptr) != 0) return picture;
  }
  throw cli::Failure("cannot read '{}': {}", path, image.message);
}

void writePng(const std::string& path, const Picture& picture) {
  png_image image{nullptr, PNG_IMAGE_VERSION, picture.width, picture.height, PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgba8.data(), 0, nullptr) == 0) {
    throw cli::Failure("cannot write '{}': {}", path, image.message);
  }
  cli::writeFile(path, std::string_view(bytes).substr(0, size));
}

}  // namespace shlc::run
