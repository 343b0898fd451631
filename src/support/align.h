#pragma once

#include <type_traits>

namespace shlc {

template <class Size>
constexpr Size roundUp(Size size, std::type_identity_t<Size> alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace shlc
