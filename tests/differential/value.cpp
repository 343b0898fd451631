#include "value.h"

#include <bit>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace shlc::test::differential {
namespace {

double real(const Value& value) { return std::bit_cast<double>(value.bits); }
Value fromReal(const Type* type, double number) { return {type, std::bit_cast<uint64_t>(number)}; }

// Short binary fractions come out the same however a device rounds, fuses or reorders.
Value exact(const Type* type, double number) {
  if (!(std::abs(number) < 65536) || std::trunc(number * 16) != number * 16) throw Unspecified{};
  return fromReal(type, number);
}

bool isLess(const Value& a, const Value& b) {
  if (a.type->kind == Type::Float) return real(a) < real(b);
  return a.type->isSigned ? static_cast<int64_t>(a.bits) < static_cast<int64_t>(b.bits) : a.bits < b.bits;
}

bool isNan(const Value& value) { return value.type->kind == Type::Float && std::isnan(real(value)); }
bool isNegative(const Value& value) { return isLess(value, zero(value.type)); }
uint64_t magnitude(const Value& value) { return isNegative(value) ? -value.bits : value.bits; }
const Value& least(const Value& a, const Value& b) { return isNan(a) || isLess(b, a) ? b : a; }
const Value& greatest(const Value& a, const Value& b) { return isNan(a) || isLess(a, b) ? b : a; }

uint64_t saturate(double number, const Type* type) {
  const uint32_t valueBits = type->count - (type->isSigned ? 1 : 0);
  const uint64_t most = ~uint64_t{0} >> (64 - valueBits);
  const double beyond = std::ldexp(1, static_cast<int>(valueBits));
  if (std::isnan(number)) return 0;
  if (number >= beyond) return most;
  if (number >= 0) return static_cast<uint64_t>(number);
  if (!type->isSigned) return 0;
  return number <= -beyond ? ~most : -static_cast<uint64_t>(-number);
}

std::optional<bool> compare(std::string_view operation, const Value& a, const Value& b) {
  if (operation == "<") return isLess(a, b);
  if (operation == ">") return isLess(b, a);
  if (operation == "<=") return !isLess(b, a);
  if (operation == ">=") return !isLess(a, b);
  if (operation == "==") return !isLess(a, b) && !isLess(b, a);
  if (operation == "!=") return isLess(a, b) || isLess(b, a);
  return std::nullopt;
}

double operateOnFloats(std::string_view operation, double a, double b) {
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "++") return a + 1;
  if (operation == "--") return a - 1;
  if (operation == "negate") return -a;
  if (operation == "abs") return std::abs(a);
  if (operation == "floor") return std::floor(a);
  if (operation == "ceil") return std::ceil(a);
  if (operation == "trunc") return std::trunc(a);
  throw std::logic_error("no such operation on floats: " + std::string(operation));
}

uint64_t operateOnIntegers(std::string_view operation, const Value& left, const Value& right) {
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "&" || operation == "&&") return a & b;
  if (operation == "|" || operation == "||") return a | b;
  if (operation == "^") return a ^ b;
  if (operation == "~" || operation == "!") return ~a;
  if (operation == "++") return a + 1;
  if (operation == "--") return a - 1;
  if (operation == "negate") return -a;
  if (operation == "abs") return magnitude(left);
  if (operation == "/" || operation == "%") {
    if (b == 0) return ~uint64_t{0};
    const uint64_t quotient = magnitude(left) / magnitude(right);
    const uint64_t withSign = isNegative(left) == isNegative(right) ? quotient : -quotient;
    return operation == "/" ? withSign : a - withSign * b;
  }
  const uint64_t shift = b % left.type->count;
  if (operation == "<<") return a << shift;
  if (operation == ">>") return isNegative(left) ? ~(~a >> shift) : a >> shift;
  if (operation == "countbits") return std::popcount(a);
  if (operation == "firstbitlow") return a == 0 ? -1 : std::countr_zero(a);
  if (operation == "firstbithigh") return 63 - std::countl_zero(a);
  throw std::logic_error("no such operation on integers: " + std::string(operation));
}

Value operateOnScalars(std::string_view operation, const Type* result, const std::vector<Value>& operands) {
  const Value& a = operands.front();
  const Value& b = operands.back();
  if (const auto truth = compare(operation, a, b)) return {result, *truth};
  if (operation == "min") return least(a, b);
  if (operation == "max") return greatest(a, b);
  if (operation == "clamp") return greatest(least(a, operands[2]), operands[1]);
  if (operation == "select") return operands[a.bits != 0 ? 1 : 2];
  if (result->kind == Type::Float) return exact(result, operateOnFloats(operation, real(a), real(b)));
  return scalar(result, operateOnIntegers(operation, a, b));
}

Value fold(std::string_view operation, const Value& vector) {
  Value total = vector.parts[0];
  for (size_t i = 1; i < vector.parts.size(); ++i) total = operate(operation, total.type, {total, vector.parts[i]});
  return total;
}

// Of any two vectors or matrices whose sizes fit.
Value product(const Type* result, const Value& a, const Value& b) {
  Value total = zero(result);
  for (size_t i = 0; i < a.parts.size(); ++i) {
    if (a.type->kind == Type::Matrix) {
      total.parts[i] = product(result->element, a.parts[i], b);
    } else {
      total = operate("+", result, {total, operate("*", result, {convert(a.parts[i], result), b.parts[i]})});
    }
  }
  return total;
}

}  // namespace

Value zero(const Type* type) {
  Value value{type};
  for (uint32_t i = 0; type->isComposite() && i < type->count; ++i) value.parts.push_back(zero(type->part(i)));
  return value;
}

Value scalar(const Type* type, uint64_t bits) {
  if (type->kind == Type::Float) return {type, bits};
  const uint32_t spare = 64 - type->count;
  bits <<= spare;
  return {type, type->isSigned ? static_cast<uint64_t>(static_cast<int64_t>(bits) >> spare) : bits >> spare};
}

std::vector<Value*> leaves(Value& whole) {
  if (whole.parts.empty()) return {&whole};
  std::vector<Value*> all;
  for (Value& part : whole.parts) {
    for (Value* leaf : leaves(part)) all.push_back(leaf);
  }
  return all;
}

std::vector<Value*> leavesInMemory(Value& whole) {
  if (whole.parts.empty()) return {&whole};
  std::vector<Value*> all;
  if (whole.type->kind == Type::Matrix) {
    for (uint32_t column = 0; column < whole.type->element->count; ++column) {
      for (Value& row : whole.parts) all.push_back(&row.parts[column]);
    }
    return all;
  }
  for (Value& part : whole.parts) {
    for (Value* leaf : leavesInMemory(part)) all.push_back(leaf);
  }
  return all;
}

void overwrite(Value& old, const Value& fresh) {
  if (old.parts.empty()) {
    old = fresh;
    return;
  }
  for (size_t i = 0; i < old.parts.size(); ++i) overwrite(old.parts[i], fresh.parts[i]);
}

Value convert(const Value& value, const Type* type) {
  if (value.type == type) return value;
  if (!type->isScalar()) {
    Value whole{type};
    for (uint32_t i = 0; i < type->count; ++i) {
      whole.parts.push_back(convert(value.parts.empty() ? value : value.parts[i], type->part(i)));
    }
    return whole;
  }
  if (!value.parts.empty()) return convert(value.parts[0], type);

  const bool fromFloat = value.type->kind == Type::Float;
  if (type->kind == Type::Bool) return {type, fromFloat ? real(value) != 0 : value.bits != 0};
  if (type->kind == Type::Integer) return scalar(type, fromFloat ? saturate(real(value), type) : value.bits);
  if (fromFloat) return type->count == 64 ? Value{type, value.bits} : exact(type, real(value));
  return exact(type, static_cast<double>(magnitude(value)) * (isNegative(value) ? -1 : 1));
}

Value operate(std::string_view operation, const Type* result, const std::vector<Value>& operands) {
  if (operation == ",") return operands[1];
  if (operation == "any") return fold("||", operands[0]);
  if (operation == "all") return fold("&&", operands[0]);
  if (operation == "dot" || operation == "mul") return product(result, operands[0], operands[1]);
  if (result->isScalar()) return operateOnScalars(operation, result, operands);

  Value whole{result};
  for (uint32_t i = 0; i < result->count; ++i) {
    const bool isColumn = operation == "transpose";
    std::vector<Value> across;
    for (const Value& operand : isColumn ? operands[0].parts : operands) across.push_back(operand.parts[i]);
    whole.parts.push_back(isColumn ? Value{result->element, 0, across} : operate(operation, result->element, across));
  }
  return whole;
}

}  // namespace shlc::test::differential
