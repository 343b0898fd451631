// Prints what the compute shader finds, and writes the picture to the file named, or to disc.png.
#include <png.h>

#include <iostream>

#include "demos.h"

int main(int argc, char** argv) try {
  const std::vector<int32_t> numbers = {3, 9, 4, 1, -5, -2};
  const std::vector<example::Peak> peaks = example::findPeaks(numbers);
  for (size_t i = 0; i < peaks.size(); ++i) {
    std::cout << "from " << numbers[i] << ": the peak is " << peaks[i].height << " and the rest add up to "
              << peaks[i].rest << '\n';
  }

  const char* path = argc > 1 ? argv[1] : "disc.png";
  png_image image{nullptr, PNG_IMAGE_VERSION, example::kPictureSide, example::kPictureSide, PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&image, path, 0, example::drawDisc({0.5F, 0.5F}, 0.3F).data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot write ") + path + ": " + image.message);
  }
  std::cout << "drew " << path << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
