// Paths from variables to their parts, and references to those.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "generator.h"

namespace shlc::test::differential {
namespace {

constexpr int kLongestPath = 3;

bool isWritable(Space space) { return space != Space::Constant && space != Space::None; }

bool mayBeConstant(const Node* node) {
  if (node->kind == Node::Name || node->kind == Node::Call) return false;
  if (node->operation == ",") return mayBeConstant(node->operands[1]);
  if (node->kind == Node::Conditional || node->operation == "&&" || node->operation == "||") {
    return mayBeConstant(node->operands[0]);
  }
  return std::all_of(node->operands.begin(), node->operands.end(), mayBeConstant);
}

}  // namespace

Node* Generator::name(const Variable* variable) {
  return program_.add({.kind = Node::Name, .type = variable->type, .pattern = variable->name, .variable = variable});
}

Node* Generator::part(Node* whole, uint32_t index) {
  Node* node = element(whole, literal(program_.uintType, index));
  node->type = whole->type->part(index);
  node->pattern = whole->type->kind == Type::Struct ? fmt::format("$0.f{}", index) : fmt::format("$0[{}]", index);
  return node;
}

Node* Generator::element(Node* whole, Node* index) {
  return make(Node::Index, whole->type->element, "$0[$1]", {whole, index});
}

// Some of these are in range by a hair, and some out of it by one, to try the compiler's proofs.
Node* Generator::index(uint32_t length, int depth) {
  const Type* type = chance(50) ? program_.intType : program_.uintType;
  Node* value = expression(type, depth);
  // A constant index past the end is an error.
  if (mayBeConstant(value)) return literal(type, below(length));
  const bool isWild = chance(wildness_);
  if (isWild && chance(50)) return value;
  const uint32_t last = isWild ? length : length - 1;
  if (!isWild && type->isSigned) {
    if (chance(50)) return operation("clamp", type, {value, literal(type, 0), literal(type, last)});
    return operation("&", type, {value, literal(type, last)});
  }
  const std::string_view limiter = pick({"%", "min", "&"});
  return operation(limiter, type, {value, literal(type, limiter == "%" ? last + 1 : last)});
}

// No component comes twice, so that it can be written.
Node* Generator::swizzle(Node* vector, uint32_t count) {
  const Type* scalar = vector->type->element;
  Node* node = make(Node::Swizzle, count == 1 ? scalar : program_.vector(scalar, count), "$0.", {vector});
  std::string unused = std::string("xyzw").substr(0, vector->type->count);
  while (count-- > 0) {
    const uint32_t at = below(unused.size());
    node->pattern += unused[at];
    node->operands.push_back(literal(program_.uintType, std::string_view("xyzw").find(unused[at])));
    unused.erase(at, 1);
  }
  return node;
}

std::vector<Generator::Step> Generator::steps(const Type* type, Space space) {
  switch (type->kind) {
    case Type::Vector:
    case Type::Matrix: return {{Step::Element, type->element, isWritable(space) ? Space::Unaddressed : Space::None}};
    case Type::Array: return {{Step::Element, type->element, space}};
    case Type::Slice:
    case Type::Buffer: return {{Step::Element, type->element, type->space}};
    case Type::Pointer: return {{Step::Dereference, type->element, type->space}};
    default: break;
  }
  std::vector<Step> found;
  for (uint32_t i = 0; i < type->fields.size(); ++i) found.push_back({Step::Field, type->fields[i], space, i});
  for (const auto& [owner, step] : accessors_) {
    if (owner == type && space == Space::Thread && !context_.isSealed) found.insert(found.end(), 2, step);
  }
  return found;
}

std::optional<std::vector<Generator::Step>> Generator::findPath(const Type* type, Space space, const Goal& goal,
                                                                int length) {
  const bool isThere = goal(type, space);
  if (length > 0 && (!isThere || chance(30))) {
    const std::vector<Step> choices = steps(type, space);
    const size_t first = random_();
    for (size_t i = 0; i < choices.size(); ++i) {
      const Step& step = choices[(first + i) % choices.size()];
      if (auto path = findPath(step.type, step.space, goal, length - 1)) {
        path->insert(path->begin(), step);
        return path;
      }
    }
  }
  return isThere ? std::optional(std::vector<Step>()) : std::nullopt;
}

Node* Generator::follow(Node* start, const std::vector<Step>& path, int depth) {
  const bool wasQuiet = context_.isQuiet;
  Node* node = start;
  for (const Step& step : path) {
    if (step.kind == Step::Field) {
      node = part(node, step.field);
    } else if (step.kind == Step::Dereference) {
      node = make(Node::Dereference, step.type, "(*$0)", {node});
    } else if (step.kind == Step::Element) {
      const uint32_t length = node->type->isReference() ? 2 : node->type->count;
      if (depth > 0 && chance(70)) {
        node = element(node, index(length, depth - 1));
      } else {
        node = part(node, below(length));
      }
    } else {
      context_.isQuiet = true;
      inlined_ += step.function->size;
      const bool isIndexed = step.function->parameters.size() == 2;
      const std::string suffix = step.function->name.substr(step.function->name.find_first_of(".["));
      node = make(Node::Accessor, step.type, isIndexed ? "$0[$1]" : "$0" + suffix, {node});
      if (isIndexed) {
        node->operands.push_back(depth > 0 ? expression(program_.uintType, depth - 1)
                                           : literal(program_.uintType, below(4)));
      }
      node->function = step.function;
      node->setter = step.setter;
      if (step.kind == Step::Ander) {
        node->kind = Node::Call;
        node->type = step.function->result;
        node->operands[0] = make(Node::AddressOf, step.function->parameters[0]->type, "$0", {node->operands[0]});
        node = make(Node::Dereference, step.type, "$0", {node});
      }
    }
  }
  context_.isQuiet = wasQuiet;
  return node;
}

// The later a variable comes, the likelier it is.
Node* Generator::findAmong(std::vector<const Variable*> variables, const Goal& goal, int depth) {
  while (!variables.empty()) {
    const size_t at = std::max({below(variables.size()), below(variables.size())});
    const Variable* variable = variables[at];
    if (const auto path = findPath(variable->type, variable->space, goal, kLongestPath)) {
      return follow(name(variable), *path, depth);
    }
    variables.erase(variables.begin() + static_cast<std::ptrdiff_t>(at));
  }
  return nullptr;
}

// Null if none is found. Buffers are seldom tried, since each access to one takes lavapipe long to compile.
Node* Generator::findPlace(const Goal& goal, int depth) {
  if (depth > 0 && hasRoom() && chance(15)) {
    const Type* type = anyType();
    const auto path = findPath(type, Space::None, goal, kLongestPath);
    if (path && !path->empty()) return follow(expression(type, depth - 1), *path, depth);
  }
  Node* found = !context_.isSealed && chance(10) ? findAmong(buffers_, goal, depth) : nullptr;
  if (context_.initializing != nullptr && chance(30)) found = findAmong({context_.initializing}, goal, depth);
  return found != nullptr ? found : findAmong(context_.scope, goal, depth);
}

// Unaddressed asks for any place that can be written. Declares one if there is none.
Node* Generator::place(const Type* type, Space space, int depth) {
  const auto fits = [&](const Type* found, Space in) {
    return found == type && (space == Space::Unaddressed ? isWritable(in) : in == space);
  };
  if (Node* found = findPlace(fits, depth)) return found;
  if (space == Space::Device || space == Space::Constant) return findAmong(buffers_, fits, depth);
  return name(declare(type, space == Space::Group ? space : Space::Thread, 0));
}

Node* Generator::target(const Type* type, int depth) {
  const uint32_t count = type->isScalar() ? 1 : type->count;
  const auto isWider = [&](const Type* found, Space space) {
    return found->kind == Type::Vector && found->element == type->scalar() && found->count >= count &&
           isWritable(space);
  };
  if (type->isNumeric() && type->kind != Type::Matrix && chance(count == 1 ? 10 : 40)) {
    if (Node* vector = findPlace(isWider, depth)) return swizzle(vector, count);
  }
  return place(type, Space::Unaddressed, depth);
}

Node* Generator::reference(const Type* type, int depth) {
  const Type* to = type->element;
  if (type->kind == Type::Pointer) return make(Node::AddressOf, type, "(&$0)", {place(to, type->space, depth)});

  const auto isSequence = [&](const Type* found, Space space) {
    if (found->element != to) return false;
    if (found->kind == Type::Array) return space == type->space;
    return (found->kind == Type::Buffer || found->kind == Type::Pointer) && found->space == type->space;
  };
  Node* operand = findPlace(isSequence, depth);
  // `@` of an array or a reference means something else than the place itself.
  const bool canBeSingle = to->kind != Type::Array && !to->isReference();
  if (canBeSingle && chance(wildness_)) operand = place(to, type->space, depth);
  if (operand == nullptr && (type->space == Space::Thread || type->space == Space::Group)) {
    operand = place(program_.array(to, 2 + below(2)), type->space, depth);
  }
  if (operand == nullptr) operand = findAmong(buffers_, isSequence, depth);
  if (operand == nullptr && canBeSingle) operand = place(to, type->space, depth);
  if (operand == nullptr) return program_.addZero(type);
  return make(Node::SliceOf, type, "(@$0)", {operand});
}

// Spelled as a load. A store or an atomic respells it as the offset alone.
Node* Generator::words(const Type* type, int depth) {
  const uint32_t count = type->isScalar() ? 1 : type->count;
  Node* offset = chance(wildness_) ? expression(program_.uintType, depth)
                                   : convert(index(4 * (7 - count), depth), program_.uintType);
  const std::string width = count == 1 ? "" : std::to_string(count);
  return make(Node::Words, type, "$0.Load" + width + "($1)", {name(bytes_), offset});
}

}  // namespace shlc::test::differential
