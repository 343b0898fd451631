// Sends each operation to the code for its kind, a row at a time where it works by component.
#include "lower/arithmetic.h"

#include "ir/checks.h"
#include "sema/fold.h"

namespace shlc::lower {
namespace {

using sema::Numeric;

bool worksOnWholes(Intrinsic op) {
  using enum Intrinsic;
  return (op >= Dot && op <= Determinant) || (op >= Lit && op <= Mul) || op == Clip || op == WaveMatch ||
         (op >= ColorToBytes && op <= UnpackUint16);
}

template <class Map>
Value mapRows(Machine& m, Value value, Numeric shape, const Map& map) {
  if (!shape.isFullMatrix()) return map(value, 0);
  ir::ValueList rows;
  for (uint32_t row = 0; row < shape.rows; ++row) rows.push(map(m.b.extract(value, row), row));
  return m.b.construct(m.b.typeOf(value), rows);
}

Results applyToLines(Machine& m, const Operation& operation, ir::Operands lines) {
  const Effect effect = infoOf(operation.intrinsic).effect;
  if (effect == Effect::Wave) return {applyAcrossLanes(m, operation.intrinsic, lines)};
  if (effect == Effect::Derivative) m.stops.requireQuads();
  return applyToComponents(m, operation.intrinsic, lines, operation.result);
}

Results applyLoosely(Machine& m, const Operation& operation) {
  if (operation.intrinsic == Intrinsic::WaveMatch) return {matchingLanes(m, operation.arguments[0])};
  if (worksOnWholes(operation.intrinsic)) return {applyToWholes(m, operation)};
  const Numeric shape = operation.shape(0);
  const auto arguments = std::span(operation.arguments).first(operation.count);
  if (!shape.isFullMatrix()) return applyToLines(m, operation, arguments);

  std::array<ir::ValueList, 2> rows;
  for (uint32_t row = 0; row < shape.rows; ++row) {
    ir::ValueList lines;
    for (size_t i = 0; i < arguments.size(); ++i) {
      lines.push(operation.shape(i).isFullMatrix() ? m.b.extract(arguments[i], row) : arguments[i]);
    }
    const Results each = applyToLines(m, operation, lines);
    for (size_t i = 0; i < rows.size(); ++i) rows[i].push(each[i]);
  }
  Results results{};
  for (size_t i = 0; i < rows.size() && rows[i][0] != Value::None; ++i) {
    results[i] = m.b.construct(m.data.irType(shape.with(ir::scalarOf(m.b.typeOf(rows[i][0])))), rows[i]);
  }
  return results;
}

// Where `argument` is NaN, the result becomes that NaN if it is floating, and else zero.
Value yieldToNan(Machine& m, Value result, Numeric shape, Value argument, Numeric given, bool byComponent) {
  ir::Builder& b = m.b;
  const auto replace = [&](Value line, Value nan) {
    const ir::TypeId type = b.typeOf(line);
    const Value instead =
        isFloating(ir::scalarOf(type)) ? b.spread(b.convert(nan, ir::scalarOf(type)), ir::sizeOf(type)) : b.zero(type);
    return b.select(b.unary(Op::IsNan, nan), instead, line);
  };
  if (byComponent) {
    return mapRows(m, result, shape, [&](Value line, uint32_t row) {
      return replace(line, given.isFullMatrix() ? b.extract(argument, row) : argument);
    });
  }
  for (uint32_t i = given.count(); i > 0; --i) {
    const Value scalar = m.data.scalarAt(argument, given, i - 1);
    result = mapRows(m, result, shape, [&](Value line, uint32_t) { return replace(line, scalar); });
  }
  return result;
}

Results applyStrictly(Machine& m, Operation operation) {
  using enum Intrinsic;
  const Intrinsic op = operation.intrinsic;
  if ((op >= AsFloat && op <= AsUint16) || op == IsNan) return applyLoosely(m, operation);
  for (uint32_t i = 0; i < operation.count; ++i) {
    operation.arguments[i] = flushed(m, operation.arguments[i], operation.types[i]);
  }
  Results results = applyLoosely(m, operation);

  const bool isOperator = op <= GreaterEqual;
  for (Value& result : results) {
    if (result == Value::None) continue;
    const bool isMain = &result == results.data() && operation.result != TypeId::Void;
    const Numeric shape = isMain ? sema::numericOf(operation.result) : operation.shape(0);
    result = flushed(m, result, shape.type());
    for (uint32_t i = operation.count; i > 0 && !isOperator && op != Select; --i) {
      if (!isFloating(operation.shape(i - 1).scalar)) continue;
      result = yieldToNan(m, result, shape, operation.arguments[i - 1], operation.shape(i - 1), !worksOnWholes(op));
    }
  }
  return results;
}

}  // namespace

Results apply(Machine& m, const Operation& operation) {
  return m.options.strictFloat ? applyStrictly(m, operation) : applyLoosely(m, operation);
}

Value flushed(Machine& m, Value value, TypeId type) {
  if (!m.options.strictFloat || !sema::isNumeric(type) || !isFloating(sema::numericOf(type).scalar)) return value;
  ir::Builder& b = m.b;
  // By its bits, since a device may or may not flush what it compares.
  return mapRows(m, value, sema::numericOf(type), [&](Value line, uint32_t) {
    const Scalar scalar = ir::scalarOf(b.typeOf(line));
    const Scalar word = scalar == Scalar::Double  ? Scalar::Uint64
                        : scalar == Scalar::Float ? Scalar::Uint
                                                  : Scalar::Uint16;
    const Value bits = b.bitcast(line, ir::withScalar(b.typeOf(line), word));
    const uint64_t exponent = toMemoryBits(scalar, floatConstant(std::numeric_limits<double>::infinity()));
    const Value isTiny = b.binary(Op::Equal, b.binary(Op::And, bits, exponent), 0);
    return b.bitcast(b.select(isTiny, b.binary(Op::And, bits, largest(word) / 2 + 1), bits), b.typeOf(line));
  });
}

}  // namespace shlc::lower
