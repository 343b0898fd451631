// `switch`: its labels, and the sections that they part its body into.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {

NodeId Checker::switchStatement(SyntaxId at, Hint hint) {
  const BlockScope scope(*this);
  NodeId value = controlValue(syntax_.child(at, 0));
  const TypeId type = typeOf(value);
  const bool isEnum = types_.kind(type) == TypeKind::Enum;
  if (!isEnum && !(isScalar(type) && isInteger(numericOf(type).scalar))) value = convert(value, kInt);

  Body& body = context_.body;
  const uint32_t firstWrite = program_.writes.size();
  Cases cases{.type = typeOf(value),
              .reached = std::exchange(body.reachable, false),
              .firstLeaked = leaked_.size(),
              .children = {value}};
  bool breaks = false;
  bool* const outerBreaks = std::exchange(body.breaks, &breaks);
  switchBody(syntax_.child(at, 1), cases);
  closeSection(cases, at);
  body.breaks = outerBreaks;

  const bool exhaustive = cases.hasDefault || failed(value) ||
                          (isEnum && cases.enumerators == program_.enums[EnumId(types_[type].id)].values.count);
  body.reachable = body.reachable || breaks || (cases.reached && !exhaustive);
  cases.hoisted.push(
      makeNode(NodeKind::Switch, TypeId::Void, at, cases.children, indexOf(closeRegion(firstWrite, hint))));
  return makeNode(NodeKind::Block, TypeId::Void, at, cases.hoisted);
}

void Checker::switchBody(SyntaxId block, Cases& cases) {
  const Nested nested(*this, block);
  const auto isLabel = [this](SyntaxId each) { return syntax_[each].kind == SyntaxKind::Case; };
  for (const SyntaxId each : syntax_.children(block)) {
    if (isLabel(each)) {
      if (!cases.statements.empty()) closeSection(cases, each);
      cases.labels.push(caseLabel(each, cases));
      context_.body.reachable = context_.body.reachable || cases.reached;
      leaked_.truncate(cases.firstLeaked);
    } else if (syntax_[each].kind == SyntaxKind::Block && std::ranges::any_of(syntax_.children(each), isLabel)) {
      const BlockScope scope(*this);
      switchBody(each, cases);
    } else if (const NodeId checked = statement(each); checked != NodeId::None) {
      hoist(checked, cases);
      cases.statements.push(checked);
    }
  }
}

// Statements before the first label never run.
void Checker::closeSection(Cases& cases, SyntaxId at) {
  NodeList section{makeNode(NodeKind::Block, TypeId::Void, at, cases.statements)};
  section.append(cases.labels);
  if (!cases.labels.empty()) cases.children.push(makeNode(NodeKind::Case, TypeId::Void, at, section));
  cases.labels.clear();
  cases.statements.clear();
}

// A later case sees a variable whose declaration it jumps past, so the variable is declared before the switch too.
void Checker::hoist(NodeId statement, Cases& cases) {
  const bool isPair =
      node(statement).kind == NodeKind::Block && syntax_[node(statement).syntax].kind == SyntaxKind::Variable;
  const Node declaration = node(isPair ? program_.child(statement, 0) : statement);
  if (declaration.kind != NodeKind::Declare) return;
  cases.hoisted.push(make(NodeKind::Declare, TypeId::Void, declaration.syntax, {NodeId::None}, declaration.payload));
  locals_[declaration.payload].flags |= LocalFlag::Written;
  program_.writes.add({LocalId(declaration.payload)});
}

// Gives None for `default`.
NodeId Checker::caseLabel(SyntaxId label, Cases& cases) {
  const SyntaxId written = syntax_.child(label, 0);
  if (written == SyntaxId::None) {
    return std::exchange(cases.hasDefault, true) ? reportRepeatedCase(label) : NodeId::None;
  }

  const TypeId type = cases.type;
  const bool isEnum = types_.kind(type) == TypeKind::Enum;
  const NodeId value = expression(written);
  const bool numberForEnum = isEnum && !isScopedEnum(type) && isScalar(typeOf(value));
  const auto constant = integerConstant(numberForEnum ? convertNumeric(value, type, written) : convert(value, type));
  if (!constant) return errorNode_;
  if (cases.seen.find(*constant) != nullptr) return reportRepeatedCase(label);
  cases.seen.set(*constant, true);
  if (isEnum &&
      std::ranges::binary_search(program_.constants[program_.enums[EnumId(types_[type].id)].values], *constant)) {
    ++cases.enumerators;
  }
  return makeScalar(type, written, *constant);
}

NodeId Checker::reportRepeatedCase(SyntaxId label) {
  return error(label, {"repeated-case", "the switch already has this label"});
}

}  // namespace shlc::sema
