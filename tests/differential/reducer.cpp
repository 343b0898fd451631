#include "reducer.h"

#include <algorithm>
#include <utility>

namespace shlc::test::differential {
namespace {

// What is spelled as its operand alone, or as a list, leans on the text around it, and means something else elsewhere.
bool standsAlone(const Node* node) {
  return node->pattern != "$0" && node->pattern != "$1" && node->pattern != "{$,}" && node->pattern != "null";
}

class Reducer {
 public:
  Reducer(Program& program, const std::function<bool()>& stillFails) : program_(program), stillFails_(stillFails) {}

  // Returns whether anything changed.
  bool dropStatements(Node* node) {
    bool changed = false;
    std::vector<Node*>& operands = node->operands;
    for (size_t i = operands.size(); i-- > 0;) {
      if (node->kind == Node::Block) {
        std::vector<Node*> fewer = operands;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
        if (tryChange(operands, fewer)) {
          changed = true;
          continue;
        }
      }
      changed |= dropStatements(operands[i]);
    }
    return changed;
  }

  bool simplifyOperands(Node* node) {
    bool changed = false;
    for (size_t i = 0; i < node->operands.size(); ++i) {
      // One that is not spelled is a part of the node itself, as a field's number is.
      const auto has = [&](const std::string& mark) { return node->pattern.find(mark) != std::string::npos; };
      if (!has("$" + std::to_string(i)) && !has("$,") && !has("$;")) continue;
      while (simplify(node->operands[i])) changed = true;
      changed |= simplifyOperands(node->operands[i]);
    }
    return changed;
  }

 private:
  template <class T>
  bool tryChange(T& slot, T other) {
    std::swap(slot, other);
    if (stillFails_()) return true;
    slot = other;
    return false;
  }

  bool simplify(Node*& slot) {
    const Node* node = slot;
    const bool isValue = node->type != nullptr && node->type != program_.voidType;
    const bool isControl = node->kind == Node::If || node->kind == Node::Loop || node->kind == Node::DoLoop;
    if (!isValue && !isControl) return false;
    if (isValue && node->kind != Node::Literal && node->kind != Node::Zero && node->type->kind != Type::Buffer &&
        tryChange(slot, program_.addZero(node->type))) {
      return true;
    }
    return std::any_of(node->operands.begin(), node->operands.end(), [&](Node* operand) {
      return operand->type == node->type && standsAlone(operand) && tryChange(slot, operand);
    });
  }

  Program& program_;
  const std::function<bool()>& stillFails_;
};

}  // namespace

void reduce(Program& program, const std::function<bool()>& stillFails) {
  Node whole{Node::Inert, nullptr, "$;", {program.globalSection, program.typeSection, program.functionSection}};
  Reducer reducer(program, stillFails);
  while (reducer.dropStatements(&whole) || reducer.simplifyOperands(&whole)) {
  }
}

}  // namespace shlc::test::differential
