// PNG files. Each function throws Failure.
#pragma once

#include <cstdint>
#include <string>

#include "gpu.h"

namespace shlc::run {

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  test::Bytes rgba8;  // The top row comes first.
};

// Clamps each component to between 0 and 1.
test::Bytes fromRgba32f(const test::Bytes& floats);

Picture readPng(const std::string& path);
void writePng(const std::string& path, const Picture& picture);

}  // namespace shlc::run
