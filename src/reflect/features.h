// What an entry point asks of a Vulkan device, by the names of its features and extensions.
#pragma once

#include <vector>

#include "reflect/reflect.h"
#include "reflect/sizes.h"
#include "reflect/usage.h"

namespace shlc::reflect {

class Features {
 public:
  Features(const ir::Module& module, const Emitted& emitted, const Sizes& sizes);

  // String literals, sorted and each once.
  std::vector<const char*> neededBy(Stage stage, const Usage& usage) const;

 private:
  void add(const ir::Global& global, Uses uses, Stage stage, std::vector<const char*>& features) const;

  const ir::Module& module_;
  const Emitted& emitted_;
  const Sizes& sizes_;
  std::vector<const char*> ofModule_;
};

}  // namespace shlc::reflect
