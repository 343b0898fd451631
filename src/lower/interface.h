// The inputs and outputs of an entry point. Structs are flattened, and each leaf is a built-in or takes locations.
#pragma once

#include <vector>

#include "lower/machine.h"

namespace shlc::lower {

// One direction of one entry point. Parameters are read, or written, in the order that they were declared.
class Interface {
 public:
  struct Declared {
    TypeId type;
    SyntaxId at;
    sema::AttributesId attributes;
    Modifiers modifiers;
  };

  Interface(Machine& m, const Entry& entry, ir::Storage direction)
      : m_(m),
        b_(m.b),
        stage_(entry.stage),
        direction_(direction),
        readsVertices_(entry.effects.has(Effect::ReadVertex)) {}

  void declare(const Declared& declared);
  // Gives the modes that the outputs call for.
  Flags<ir::Mode> finishDeclaring();

  Value read(TypeId type);
  // Stores all outputs: zeros, unless `isKept`. Adds to `precise` those that are declared so.
  void write(std::span<const Data::Item> values, Value isKept, std::vector<Value>& precise);

 private:
  struct Leaf {
    TypeId type;
    SyntaxId at;
    Modifiers modifiers;
    ir::Global global;
    uint32_t semanticIndex = 0;
    uint32_t firstDistance = 0;  // In the array of clip or cull distances.
    Value variable = Value::None;
  };
  // What a struct's annotations hand down to its fields.
  struct Inherited {
    SyntaxId semantic = SyntaxId::None;
    uint32_t semanticIndex = 0;
    uint32_t location = sema::kUnset;
  };

  bool isFlattened(TypeId type) const { return m_.types.kind(m_.types.innermostElement(type)) == TypeKind::Struct; }
  // Nothing bounds the elements in an array of empty structs, so they must not be visited.
  bool isEmpty(TypeId type) const { return m_.types[type].extent.scalars == 0; }
  void declarePart(const Declared& declared, Inherited& outer);
  void declareLeaf(const Declared& declared, Inherited& inherited);
  void classify(Leaf& leaf, SyntaxId semantic, SyntaxId builtIn);
  uint32_t locationCount(TypeId type) const;
  ir::TypeId carrierOf(TypeId type) const;
  void placeLocations();
  void placeDistances(ir::BuiltIn builtIn);
  Value convertCarried(Value value, ir::TypeId to);
  Value readLeaf(const Leaf& leaf);
  void flatten(Value value, TypeId type, ir::ValueList& leaves);

  Machine& m_;
  ir::Builder& b_;
  Stage stage_;
  ir::Storage direction_;
  bool readsVertices_;
  SmallVector<Leaf> leaves_;
  size_t nextRead_ = 0;
  Flags<ir::Mode> modes_;
};

}  // namespace shlc::lower
