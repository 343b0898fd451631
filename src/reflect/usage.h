// What each entry point of a swept module does with its globals.
#pragma once

#include <vector>

#include "ir/module.h"
#include "support/diagnostics.h"

namespace shlc::reflect {

// The type of a resource, or of each in an array of them.
inline ir::TypeId resourceType(const ir::Types& types, const ir::Global& global) {
  return types[global.type].kind == ir::TypeKind::Array ? types[global.type].element : global.type;
}

inline bool isWritable(const ir::Types& types, const ir::Global& global) {
  const bool canBe = global.storage == ir::Storage::Buffer || types[resourceType(types, global)].image.writable;
  return canBe && !global.flags.has(ir::GlobalFlag::ReadOnly);
}

// Reads are noted only of an image's texels, since a buffer's access is as it was declared.
enum class Use : uint8_t { Named, Read, Written, Sampled, Compared, WideAtomic };
using Uses = Flags<Use>;

struct Usage {
  Arena<ir::GlobalId, Uses> globals;
  std::vector<ir::Value> specConstants;  // In order, each once.
  bool takesDerivative = false;
};

struct ModuleUsage {
  std::vector<Usage> entryPoints;
  Arena<ir::GlobalId, Uses> byAny;
};

// Throws Abandoned past a limit, which also bounds the size of any description of the entry points.
ModuleUsage findUsage(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace shlc::reflect
