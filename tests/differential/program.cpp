#include "program.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "text.h"

namespace shlc::test::differential {

bool Type::holdsReference() const {
  if (kind == Array) return element->holdsReference();
  return isReference() || kind == Generic ||
         std::any_of(fields.begin(), fields.end(), [](const Type* field) { return field->holdsReference(); });
}

std::string spellScalar(const Type* type, uint64_t bits) {
  if (type->kind == Type::Float) return fmt::format("{:#}", std::bit_cast<double>(bits));
  return type->isSigned ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
}

std::string spell(const Node* node) {
  std::string text;
  for (size_t at = 0; at < node->pattern.size(); ++at) {
    if (node->pattern[at] != '$') {
      text += node->pattern[at];
      continue;
    }
    const char which = node->pattern[++at];
    for (size_t i = 0; i < node->operands.size(); ++i) {
      if (which == ';') text += spell(node->operands[i]) + "\n";
      if (which == ',') text += (i == 0 ? "" : ", ") + spell(node->operands[i]);
      if (which >= '0' && which <= '9' && i == static_cast<size_t>(which - '0')) text += spell(node->operands[i]);
    }
  }
  return text;
}

std::string_view spell(Space space) {
  constexpr std::string_view kNames[] = {"thread", "groupshared", "device", "constant"};
  return kNames[static_cast<size_t>(space)];
}

Program::Program() {
  typeSection->operands = {addInert("struct Pair<T> { T f0; T f1; };"), addInert("T zero<T>() { return T(); }")};
}

Node* Program::addZero(const Type* type) {
  const bool hasSuffix = type->kind == Type::Array || type->isReference();
  return add({Node::Zero, type, hasSuffix ? "zero<" + type->name + ">()" : type->name + "()"});
}

const Type* Program::vector(const Type* scalar, uint32_t count) {
  return add(Type{Type::Vector, fmt::format("{}{}", scalar->name, count), scalar, count});
}

const Type* Program::matrix(const Type* row, uint32_t count) {
  return add(Type{Type::Matrix, fmt::format("{}{}x{}", row->element->name, count, row->count), row, count});
}

const Type* Program::array(const Type* element, uint32_t count) {
  return add(Type{Type::Array, fmt::format("{}[{}]", elementName(element), count), element, count});
}

const Type* Program::pair(const Type* element) {
  return add(Type{Type::Struct, "Pair<" + elementName(element) + ">", element, 2, {}, false, {element, element}});
}

const Type* Program::reference(Type::Kind kind, Space space, const Type* element) {
  const std::string name =
      kind == Type::Buffer
          ? fmt::format("{}StructuredBuffer<{}>", space == Space::Device ? "RW" : "", element->name)
          : fmt::format("{} {}{}", spell(space), elementName(element), kind == Type::Pointer ? "*" : "[]");
  return add(Type{kind, name, element, 0, space});
}

const Type* Program::withScalar(const Type* shape, const Type* scalar) {
  if (shape->isScalar()) return scalar;
  const Type* element = withScalar(shape->element, scalar);
  return shape->kind == Type::Vector ? vector(element, shape->count) : matrix(element, shape->count);
}

const Type* Program::substitute(const Type* type, const Type* argument) {
  if (argument == nullptr) return type;
  if (type->kind == Type::Generic) return argument;
  if (type->element == nullptr || type->element->kind != Type::Generic) return type;
  if (type->kind == Type::Array) return array(argument, type->count);
  return type->kind == Type::Struct ? pair(argument) : reference(type->kind, type->space, argument);
}

// A type that ends in a suffix gets a typedef before it takes another, so that their order is never in question.
std::string Program::elementName(const Type* type) {
  if (type->kind != Type::Array && !type->isReference()) return type->name;
  const auto [alias, isNew] = aliases_.try_emplace(type, fmt::format("A{}", aliases_.size()));
  if (isNew) typeSection->operands.push_back(addInert(fmt::format("typedef {} = {};", alias->second, type->name)));
  return alias->second;
}

std::string Program::source() const {
  const std::string flat = spell(globalSection) + spell(typeSection) + spell(functionSection);
  std::string indented;
  size_t depth = 0;
  for (const std::string_view line : lines(flat)) {
    if (line.starts_with('}')) --depth;
    indented += fmt::format("{:{}}{}\n", "", 2 * depth, line);
    if (line.ends_with('{')) ++depth;
  }
  return indented;
}

}  // namespace shlc::test::differential
