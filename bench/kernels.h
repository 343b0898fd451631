#pragma once

#include <filesystem>

namespace shlc::bench {

// Runs each X.comp in the folder on the Vulkan device, and prints its time from shlc over its time from shaderc with
// optimization and no checks. An X.shlsl beside it is its twin written with generics. Throws if two results differ.
void timeKernels(const std::filesystem::path& folder);

}  // namespace shlc::bench
