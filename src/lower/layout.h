// Where things lie in a buffer, as DXC or glslc has it.
#pragma once

#include <memory>

#include "lower/context.h"

namespace shlc::lower {

// A bool is held as a uint. A matrix that is not floating is an array of vectors: its columns, unless it is row-major.
class Layouts {
 public:
  enum class Use : uint8_t { Uniform, Storage };

  explicit Layouts(Context& context);
  ~Layouts();

  ir::TypeId block(TypeId structure, Use use, NameId name);
  // A block whose only member is a run-time array.
  ir::TypeId runTimeBlock(TypeId element, bool rowMajor);
  uint32_t stride(TypeId element, bool rowMajor);

 private:
  struct Rules {
    bool padsToRegisters;  // Arrays, matrices and structs start on 16 bytes.
    bool relaxesVectors;   // A vector needs only its scalar's alignment, unless it would straddle 16 bytes.
    bool packsVectors;     // It never needs more.
    bool packsTails;       // A member may lie in the padding at the end of the one before.
    // As in glslc: that is so only after an array or matrix of numbers, and a struct is as large as if nothing in it
    // were packed.
    bool packsSomeTails = false;
  };
  struct Shape {
    ir::TypeId type;
    uint64_t size;
    uint32_t alignment;
    uint32_t matrixStride = 0;
    uint16_t straddles = 0;   // A bit for each start within 16 bytes that would make a vector in it straddle them.
    uint32_t spareBytes = 0;  // At its end, for packsSomeTails.
  };
  struct Rival;

  Layouts(Context& context, ir::Types& types, Layout layout);

  Rules rulesFor(Use use) const;
  Shape lay(TypeId type, Use use, bool rowMajor);
  Shape layLine(Scalar scalar, uint32_t count, Use use) const;
  Shape layMatrix(sema::Numeric matrix, Use use, bool rowMajor);
  Shape layArray(Shape element, uint32_t count, Use use);
  Shape layStruct(TypeId type, Use use, ir::TypeKind kind, NameId name);
  static uint64_t nextOffset(const Shape& member, uint64_t end, const Rules& rules);
  bool compareStrides(SyntaxId at, ir::TypeId ours, ir::TypeId theirs) const;
  void compareMembers(TypeId type, ir::TypeId ours, ir::TypeId theirs) const;

  Context& context_;
  ir::Types& types_;
  const Layout layout_;
  std::unique_ptr<Rival> glslc_;  // Only if the differences from it are to be reported.
  FlatMap<Shape> structs_;        // By type and use.
};

}  // namespace shlc::lower
