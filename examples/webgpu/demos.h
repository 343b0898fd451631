// Secure HLSL running on WebGPU. Each function throws on an error from shlc or from the device.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace example {

struct Peak {
  int32_t height;
  int32_t rest;
  bool operator==(const Peak&) const = default;
};

// Runs peaks.shlsl.
std::vector<Peak> findPeaks(const std::vector<int32_t>& numbers);

using Pixel = std::array<uint8_t, 4>;
inline constexpr uint32_t kPictureSide = 256;

// Draws disc.shlsl: an orange disc over grey checks. The top row comes first.
std::vector<Pixel> drawDisc(std::array<float, 2> center, float radius);

}  // namespace example
