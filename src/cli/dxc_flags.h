// Help for those who come from DXC, whose flags shlc does not take.
#pragma once

#include <string_view>

namespace shlc::cli {

// What to write instead of `argument`, or nothing if it is not known as one of DXC's flags.
std::string_view replacementForDxcFlag(std::string_view argument);

}  // namespace shlc::cli
