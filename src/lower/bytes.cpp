#include "lower/bytes.h"

#include "ir/checks.h"

namespace shlc::lower {
namespace {

// The offset is divided before anything is added to it, so no sum can wrap.
class Transfer {
 public:
  Transfer(Machine& m, const Location& buffer, Value offset) : m_(m), b_(m.b), buffer_(buffer), offset_(offset) {}

  Value load(TypeId type, uint32_t at, bool rowMajor) {
    type = m_.types.underlying(type);
    if (sema::isNumeric(type)) {
      const sema::Numeric shape = sema::numericOf(type);
      ir::ValueList scalars;
      for (uint32_t i = 0; i < shape.count(); ++i) {
        scalars.push(loadScalar(representation(shape.scalar), at + positionOf(shape, i, rowMajor)));
      }
      return m_.data.fromScalars(shape, scalars);
    }
    ir::ValueList parts;
    forEachPart(type, rowMajor,
                [&](TypeId part, uint32_t offset, bool order) { parts.push(load(part, at + offset, order)); });
    return b_.construct(m_.data.irType(type), parts);
  }

  void store(TypeId type, uint32_t at, bool rowMajor, Value value) {
    type = m_.types.underlying(type);
    if (sema::isNumeric(type)) {
      const sema::Numeric shape = sema::numericOf(type);
      for (uint32_t i = 0; i < shape.count(); ++i) {
        storeScalar(m_.data.scalarAt(value, shape, i), at + positionOf(shape, i, rowMajor));
      }
      return;
    }
    uint32_t next = 0;
    forEachPart(type, rowMajor, [&](TypeId part, uint32_t offset, bool order) {
      store(part, at + offset, order, b_.extract(value, next++));
    });
  }

  // The position of what is `at` bytes past the offset, counted in units of so many bits.
  Value unit(uint32_t at, uint32_t bits) {
    const uint32_t bytes = bits / 8;
    return b_.binary(Op::Add, b_.binary(Op::ShiftRight, offset_, uint64_t(std::countr_zero(bytes))), at / bytes);
  }

 private:
  static uint32_t positionOf(sema::Numeric shape, uint32_t scalar, bool rowMajor) {
    if (shape.isMatrix() && !rowMajor) scalar = scalar % shape.columns * shape.rows + scalar / shape.columns;
    return scalar * bitWidth(shape.scalar) / 8;
  }

  template <class Visit>
  void forEachPart(TypeId type, bool rowMajor, const Visit& visit) const {
    if (m_.types.kind(type) == TypeKind::Array) {
      const TypeId element = m_.types[type].first;
      for (uint32_t i = 0; i < m_.types.length(type); ++i) visit(element, i * m_.types[element].extent.bytes, rowMajor);
      return;
    }
    for (const sema::Field& field : m_.program.fieldsOf(type)) {
      if (field.firstBit == 0) visit(field.type, field.before.bytes, field.modifiers.has(Modifier::RowMajor));
    }
  }

  Location word(Value index) { return m_.memory.element(buffer_, index); }
  Location wordOfPair(uint32_t at, uint32_t half) {
    return word(b_.binary(Op::Add, b_.binary(Op::ShiftLeft, unit(at, 64), 1), half));
  }
  Location wordOfHalf(uint32_t at) { return word(b_.binary(Op::ShiftRight, unit(at, 16), 1)); }
  Value shiftOfHalf(uint32_t at) { return b_.binary(Op::ShiftLeft, b_.binary(Op::And, unit(at, 16), 1), 4); }

  Value loadScalar(Scalar scalar, uint32_t at) {
    Value bits = Value::None;
    if (bitWidth(scalar) == 32) {
      bits = m_.memory.load(word(unit(at, 32))).value;
    } else if (bitWidth(scalar) == 64) {
      bits =
          b_.construct(ir::kUint2, {m_.memory.load(wordOfPair(at, 0)).value, m_.memory.load(wordOfPair(at, 1)).value});
    } else {
      bits = m_.memory.load(wordOfHalf(at)).value;
      bits = b_.convert(b_.binary(Op::ShiftRight, bits, shiftOfHalf(at)), Scalar::Uint16);
    }
    return scalar == Scalar::Bool ? ir::convertScalars(b_, bits, scalar) : b_.bitcast(bits, ir::scalarType(scalar));
  }

  void storeScalar(Value value, uint32_t at) {
    if (b_.typeOf(value) == ir::kBool) value = ir::convertScalars(b_, value, Scalar::Uint);
    const uint32_t width = bitWidth(ir::scalarOf(b_.typeOf(value)));
    if (width == 32) {
      const Value bits = b_.bitcast(value, ir::kUint);
      m_.memory.store(word(unit(at, 32)), {bits});
    } else if (width == 64) {
      for (const uint32_t half : {0U, 1U}) {
        const Value bits = b_.extract(b_.bitcast(value, ir::kUint2), half);
        m_.memory.store(wordOfPair(at, half), {bits});
      }
    } else {
      // Another invocation may be writing the word's other half.
      const Location shared = wordOfHalf(at);
      const Value shift = shiftOfHalf(at);
      const Value bits = b_.convert(b_.bitcast(value, ir::scalarType(Scalar::Uint16)), Scalar::Uint);
      m_.memory.atomic(shared,
                       {ir::AtomicOp::And, b_.unary(Op::Not, b_.binary(Op::ShiftLeft, b_.uint(UINT16_MAX), shift))});
      m_.memory.atomic(shared, {ir::AtomicOp::Or, b_.binary(Op::ShiftLeft, bits, shift)});
    }
  }

  Machine& m_;
  ir::Builder& b_;
  const Location& buffer_;
  Value offset_;
};

}  // namespace

Value loadBytes(Machine& m, const Location& buffer, Value offset, TypeId type) {
  return Transfer(m, buffer, offset).load(type, 0, buffer.rowMajor);
}

void storeBytes(Machine& m, const Location& buffer, Value offset, TypeId type, Value value) {
  Transfer(m, buffer, offset).store(type, 0, buffer.rowMajor, value);
}

Value atomicOnBytes(Machine& m, const Location& buffer, Value offset, AtomicOperation operation) {
  const uint32_t width = bitWidth(ir::scalarOf(m.b.typeOf(operation.value)));
  Location words = width == 64 ? m.memory.whole(m.roots.wideViewOf(buffer.root), buffer.descriptor) : buffer;
  words.notNull = buffer.notNull;
  const Value index = Transfer(m, buffer, offset).unit(0, width);
  Location word = m.memory.element(words, index);
  // The one word that the host must bind is not a whole element of this view.
  if (width == 64) word.inBuffer = m.b.binary(Op::Less, index, m.memory.bufferLength(words));
  return m.memory.atomic(word, operation);
}

}  // namespace shlc::lower
