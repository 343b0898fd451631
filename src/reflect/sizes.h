// How much memory the IR's types take.
#pragma once

#include "ir/types.h"
#include "support/align.h"

namespace shlc::reflect {

// A run-time array counts as one element throughout.
class Sizes {
 public:
  explicit Sizes(const ir::Types& types);

  // From the start of a member of a buffer, or of a struct in one, to its end. A struct has no padding at its end.
  uint64_t extent(const ir::Member& member) const;
  uint64_t extent(ir::TypeId structure) const { return facts_[structure].extent; }

  // As WGSL's AlignOf and SizeOf, which follow any offsets and array strides that the type has.
  uint32_t alignment(ir::TypeId type) const { return facts_[type].alignment; }
  uint64_t size(ir::TypeId type) const { return facts_[type].size; }
  // Whether some vector in it is not at a multiple of its alignment.
  bool hasLooseVector(ir::TypeId type) const { return facts_[type].hasLooseVector; }

 private:
  struct Facts {
    uint64_t size = 0;
    uint32_t alignment = 1;
    bool hasLooseVector = false;
    uint64_t extent = 0;
  };

  Facts measure(ir::TypeId id) const;
  Facts measureStruct(ir::TypeId id) const;

  const ir::Types& types_;
  Arena<ir::TypeId, Facts> facts_;
};

}  // namespace shlc::reflect
