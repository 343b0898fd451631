#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "generator.h"
#include "value.h"

namespace shlc::test::differential {

uint64_t Generator::randomBits(const Type* type) {
  if (type->kind == Type::Float) return std::bit_cast<uint64_t>((below(17) - 8.0) / 2);
  if (chance(65)) return scalar(type, below(6)).bits;
  const uint64_t sign = uint64_t{1} << (type->count - 1);
  const uint64_t edge = pick<uint64_t>({0, 0, sign, type->count, uint64_t{1} << below(type->count), random_()});
  return scalar(type, edge + below(3) - 1).bits;
}

Node* Generator::literal(const Type* type, uint64_t bits) {
  const std::string digits = spellScalar(type, bits);
  std::string text = fmt::format("{}({})", type->name, digits);
  if (type == program_.boolType) text = bits != 0 ? "true" : "false";
  if (type == program_.uintType) text = digits + "u";
  if (type == program_.uint64Type) text = digits + "ull";
  return program_.add({.kind = Node::Literal, .type = type, .pattern = text, .bits = bits});
}

Node* Generator::operation(std::string_view name, const Type* type, std::vector<Node*> operands) {
  std::string pattern = fmt::format("($0 {} $1)", name);
  if (operands.size() == 1) pattern = fmt::format("({}$0)", name);
  if (name[0] >= 'a' && name[0] <= 'z') pattern = fmt::format("{}($,)", name);
  if (name == "negate") pattern = "(-$0)";
  if (name == "select" && chance(50)) pattern = "($0 ? $1 : $2)";
  return make(Node::Operation, type, pattern, std::move(operands), name);
}

Node* Generator::convert(Node* value, const Type* type) {
  return value->type == type ? value : make(Node::Convert, type, "((" + type->name + ")$0)", {value});
}

Node* Generator::convertImplicitly(Node* value, const Type* type) { return make(Node::Convert, type, "$0", {value}); }

Node* Generator::expression(const Type* type, int depth) {
  if (depth <= 0 || !hasRoom() || chance(20)) return leaf(type, depth);
  const bool mayAct = !context_.isQuiet && type->kind != Type::Buffer;
  if (mayAct && !context_.isSealed && chance(type->isScalar() ? 8 : 20)) return call(type, depth);
  if (mayAct && chance(6)) return assignment(type, depth - 1);
  if (mayAct && chance(2)) return operation(",", type, {assignment(anyType(), depth - 1), expression(type, depth - 1)});
  if (chance(type->isNumeric() ? 7 : 35)) {
    return make(Node::Conditional, type, "($0 ? $1 : $2)",
                {expression(program_.boolType, depth - 1), expression(type, depth - 1), expression(type, depth - 1)});
  }
  if (!type->isNumeric()) {
    if (!conforms(type, mixableGeneric_) || context_.isSealed) return leaf(type, depth);
    inlined_ += 20;
    return operation("+", type, {expression(type, depth - 1), expression(type, depth - 1)});
  }

  if (chance(12)) return conversion(type, depth - 1);
  if (!type->isScalar() && chance(20)) return construct(type, type->name + "($,)", depth - 1);
  if (type->kind != Type::Matrix && chance(type->isScalar() ? 2 : 15)) {
    return swizzle(expression(program_.vector(type->scalar(), 4), depth - 1), type->isScalar() ? 1 : type->count);
  }
  return type->scalar() == program_.boolType ? condition(type, depth - 1) : arithmetic(type, depth - 1);
}

// For where the type is known from outside: an initializer, an argument, a result or the right of an assignment.
Node* Generator::converted(const Type* type, int depth) {
  if (type->isReference() && type->kind != Type::Buffer && chance(wildness_)) return make(Node::Zero, type, "null");
  Node* value = expression(type, depth);
  if (value->kind == Node::Convert && value->operands[0]->type->isNumeric()) value->pattern = "$0";
  return value;
}

Node* Generator::leaf(const Type* type, int depth) {
  if (type->isReference() && type->kind != Type::Buffer && chance(60)) return reference(type, depth);
  if (type->isScalar() && chance(20)) return literal(type, randomBits(type));
  if (type == program_.uintType && !context_.isSealed) {
    if (context_.function != nullptr && context_.function->hasCount && chance(15)) {
      return make(Node::GenericCount, type, "n");
    }
    const auto isSlice = [](const Type* found, Space) { return found->kind == Type::Slice; };
    if (Node* slice = chance(20) ? findPlace(isSlice, depth) : nullptr) {
      return make(Node::Length, type, "$0.length", {slice});
    }
    if (chance(2)) return make(Node::Length, type, "$0.length", {name(inputs_)});
  }
  if (type->kind != Type::Matrix && type->isNumeric() && type->scalar() == program_.uintType && !context_.isSealed &&
      chance(3)) {
    return words(type, depth - 1);
  }
  const auto fits = [&](const Type* other, Space) { return other == type; };
  if (Node* found = findPlace(fits, depth)) return found;
  if (type->kind == Type::Buffer) return findAmong(buffers_, fits, depth);

  if (type->isScalar()) return literal(type, randomBits(type));
  if (type->isNumeric()) return construct(type, type->name + "($,)", 0);
  if (type->isReference()) return reference(type, depth);
  if (type->kind == Type::Generic || type->holdsReference() || chance(10)) return program_.addZero(type);
  return name(declare(type, Space::Thread, 0));
}

Node* Generator::construct(const Type* type, std::string pattern, int depth) {
  Node* node = make(Node::Construct, type, std::move(pattern));
  for (uint32_t i = 0; i < type->count; ++i) {
    const bool takesTwo = type->kind == Type::Vector && depth > 0 && i + 1 < type->count && chance(20);
    node->operands.push_back(expression(takesTwo ? program_.vector(type->element, 2) : type->part(i), depth));
    if (takesTwo) ++i;
  }
  return node;
}

Node* Generator::conversion(const Type* type, int depth) {
  if (type->kind == Type::Integer && !context_.isSealed && chance(20)) return edgeConversion(type);
  const Type* from = scalarType();
  if (!type->isScalar() && chance(70)) from = program_.withScalar(type, from);
  if (from->kind == Type::Matrix && from->scalar() == program_.boolType) from = from->scalar();
  if (type->kind == Type::Vector && !from->isScalar() && chance(30)) from = program_.vector(from->element, 4);
  Node* value = expression(from, depth);
  // Only small integers make floats that stay exact.
  if (type->scalar()->kind == Type::Float && from->scalar()->kind == Type::Integer) {
    value = operation("%", from, {value, convert(literal(from->scalar(), 9), from)});
  }
  return convert(value, type);
}

Node* Generator::edgeConversion(const Type* type) {
  const std::vector<uint64_t>& edges = program_.buffers.back().scalars;
  const auto edge = [&] {
    const uint32_t at = below(edges.size());
    const bool hasLiteral = std::isfinite(std::bit_cast<double>(edges[at]));
    return hasLiteral && chance(30) ? literal(program_.floatType, edges[at]) : part(name(edges_), at);
  };
  Node* value = edge();
  if (chance(30)) {
    Node* other = edge();
    value = operation(pick({"min", "max"}), value->type, {value, other});
  }
  return convert(chance(20) ? convert(value, program_.doubleType) : value, type);
}

Node* Generator::condition(const Type* type, int depth) {
  if (chance(10)) return operation("!", type, {expression(type, depth)});
  if (chance(25)) {
    const std::string_view symbol = pick({"&&", "||"});
    return operation(symbol, type, {expression(type, depth), expression(type, depth)});
  }
  const Type* other = type->isScalar() ? anyType() : type;
  if (other->kind == Type::Pointer) {
    Node* pointer = expression(other, depth);
    if (chance(50)) return make(Node::Convert, type, "($0 != null)", {pointer});
    return make(Node::Operation, type, pick({"(!$0)", "($0 == null)"}), {convertImplicitly(pointer, type)}, "!");
  }
  if (type->isScalar() && other->kind == Type::Vector) {
    const std::string_view quantifier = pick({"any", "all"});
    return operation(quantifier, type, {expression(program_.withScalar(other, type), depth)});
  }
  const bool onlyEquates = !other->isNumeric() && conforms(other, mixableGeneric_) && !context_.isSealed;
  if (!onlyEquates) other = program_.withScalar(type, scalarType());
  const std::string_view symbol = onlyEquates ? pick({"==", "!="}) : pick({"<", ">", "<=", ">=", "==", "!="});
  return operation(symbol, type, {expression(other, depth), expression(other, depth)});
}

std::string_view Generator::binaryOperator(const Type* type) {
  if (!type->isNumeric()) return "+";
  if (type->scalar()->kind == Type::Float) return pick({"+", "+", "-", "-", "*"});
  return pick({"+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"});
}

Node* Generator::arithmetic(const Type* type, int depth) {
  const Type* scalar = type->scalar();
  const auto next = [&] { return expression(type, depth); };
  if (chance(type->isScalar() ? 2 : 15)) return linearAlgebra(type, depth);
  if (chance(15)) {
    std::string_view name = pick({"negate", "~", "abs"});
    if (scalar->kind == Type::Float) name = pick({"negate", "abs", "floor", "ceil", "trunc"});
    if (scalar == program_.uintType && type->kind != Type::Matrix) {
      name = pick({"negate", "~", "countbits", "firstbitlow", "firstbithigh"});
    }
    return operation(name, type, {next()});
  }
  if (chance(4)) return operation("clamp", type, {next(), next(), next()});
  if (type->kind == Type::Vector && chance(10)) {
    return operation("select", type, {expression(program_.withScalar(type, program_.boolType), depth), next(), next()});
  }
  if (chance(10)) {
    const std::string_view name = pick({"min", "max"});
    return operation(name, type, {next(), next()});
  }

  const std::string_view symbol = binaryOperator(type);
  std::vector<Node*> operands{next(), next()};
  // An operand of lower rank takes the other's type, but for a shift's left one.
  if (symbol != "<<" && symbol != ">>" && scalar->count > 16 && chance(15)) {
    const Type* lower = chance(30) ? program_.boolType : scalar->kind == Type::Float ? scalar : program_.intType;
    Node* promoted = convertImplicitly(expression(lower, depth), type);
    operands[below(2)] = promoted;
  }
  return operation(symbol, type, operands);
}

Node* Generator::linearAlgebra(const Type* type, int depth) {
  const Type* inner = program_.vector(type->scalar(), 2 + below(2));
  const auto combine = [&](std::string_view name, const Type* left, const Type* right) {
    return operation(name, type, {expression(left, depth), expression(right, depth)});
  };
  if (type->isScalar()) return combine("dot", inner, inner);
  if (type->kind == Type::Vector) {
    return chance(50) ? combine("mul", inner, program_.matrix(type, inner->count))
                      : combine("mul", program_.matrix(inner, type->count), inner);
  }
  if (chance(50)) {
    return combine("mul", program_.matrix(inner, type->count), program_.matrix(type->element, inner->count));
  }
  const Type* flipped = program_.matrix(program_.vector(type->scalar(), type->count), type->element->count);
  return operation("transpose", type, {expression(flipped, depth)});
}

Node* Generator::assignment(const Type* type, int depth) {
  Node* place = target(type, depth);
  const bool adds =
      type->isNumeric() ? type->scalar() != program_.boolType : conforms(type, mixableGeneric_) && !context_.isSealed;
  if (!adds || chance(45)) return make(Node::Assign, type, "($0 = $1)", {place, converted(type, depth)});
  if (type->kind != Type::Generic && chance(25)) {
    const std::string_view step = type->isNumeric() && chance(40) ? "--" : "++";
    return chance(50) ? make(Node::Update, type, fmt::format("({}$0)", step), {place}, step)
                      : make(Node::PostUpdate, type, fmt::format("($0{})", step), {place}, step);
  }
  const std::string_view symbol = binaryOperator(type);
  return make(Node::Update, type, fmt::format("($0 {}= $1)", symbol), {place, expression(type, depth)}, symbol);
}

}  // namespace shlc::test::differential
