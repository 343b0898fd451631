#include "parser/grammar.h"

namespace shlc {

// expression: assignment (',' assignment)*
SyntaxId Parser::parseExpression() {
  SyntaxId left = parseAssignment();
  while (at(Comma)) {
    const Token* comma = take();
    left = add(SyntaxKind::Binary, comma, {left, parseAssignment()}, uint8_t(Comma));
  }
  return left;
}

// assignment: conditional (assignment-operator assignment)?
SyntaxId Parser::parseAssignment() {
  const Nested nested(*this);
  const SyntaxId place = parseConditional(false);
  if (at_->kind < Equal) return place;
  const Token* op = take();
  return add(SyntaxKind::Assign, op, {place, parseAssignment()}, uint8_t(op->kind));
}

// conditional: binary ('?' expression ':' assignment)?
// With `inAngles`, a `>` ends the expression.
SyntaxId Parser::parseConditional(bool inAngles) {
  SyntaxId condition = parseUnary();
  if (precedence(at_->kind) != 0) condition = parseBinary(condition, 1, inAngles);
  if (!at(Question)) return condition;
  const Nested nested(*this);
  const Token* question = take();
  const SyntaxId then = parseExpression();
  expect(Colon);
  return add(SyntaxKind::Conditional, question,
             {condition, then, inAngles ? parseConditional(true) : parseAssignment()});
}

// binary: unary (operator unary)*, for the operators whose precedence is at least `least`.
SyntaxId Parser::parseBinary(SyntaxId left, int least, bool inAngles) {
  const Nested nested(*this);
  for (int level = precedence(at_->kind); level >= least; level = precedence(at_->kind)) {
    if (inAngles && (at(Greater) || at(ShiftRight))) break;
    const Token* op = take();
    SyntaxId right = parseUnary();
    if (precedence(at_->kind) > level) right = parseBinary(right, level + 1, inAngles);
    left = add(SyntaxKind::Binary, op, {left, right}, uint8_t(op->kind));
  }
  return left;
}

// unary: prefix-operator unary | '(' type ')' unary | primary postfix*
SyntaxId Parser::parseUnary() {
  SyntaxId operand = kNone;
  switch (at_->kind) {
    case Identifier:
      operand = at_[1].kind == Less || at_[1].kind == ColonColon ? parseName() : add(SyntaxKind::Name, take());
      break;
    case Number:
    case Character: operand = add(SyntaxKind::Number, take()); break;
    case Plus:
    case Minus:
    case Bang:
    case Tilde:
    case PlusPlus:
    case MinusMinus:
    case Star:
    case Amp:
    case At: return parsePrefix();
    case LeftParen:
      if (lookahead_.isParenthesizedType(at_)) return parseCast();
      take();
      operand = parseExpression();
      expect(RightParen);
      break;
    default: operand = parseOtherPrimary(); break;
  }
  return parsePostfix(operand);
}

SyntaxId Parser::parsePrefix() {
  const Nested nested(*this);
  const Token* op = take();
  return add(SyntaxKind::Prefix, op, {parseUnary()}, uint8_t(op->kind));
}

SyntaxId Parser::parseCast() {
  const Nested nested(*this);
  const Token* leftParen = take();
  const SyntaxId type = parseType();
  expect(RightParen);
  return add(SyntaxKind::Cast, leftParen, {type, parseUnary()});
}

// postfix: '(' arguments ')' | '[' expression ']' | ('.' | '->') member | '++' | '--'
SyntaxId Parser::parsePostfix(SyntaxId operand) {
  while (true) {
    if (at(LeftParen)) {
      operand = parseCall(operand);
    } else if (at(Dot) || at(Arrow)) {
      operand = parseMember(operand);
    } else if (accept(LeftBracket)) {
      const SyntaxId index = parseExpression();
      operand = add(SyntaxKind::Index, expect(RightBracket), {operand, index});
    } else if (at(PlusPlus) || at(MinusMinus)) {
      const Token* op = take();
      operand = add(SyntaxKind::Postfix, op, {operand}, uint8_t(op->kind));
    } else {
      return operand;
    }
  }
}

SyntaxId Parser::parseCall(SyntaxId callee) {
  Items parts(scratch_);
  parts.push(callee);
  const Token* close = parseArguments(parts);
  return add(SyntaxKind::Call, close, parts.items());
}

// '(' (assignment (',' assignment)*)? ')'
const Token* Parser::parseArguments(Items& arguments) {
  take();
  if (!at(RightParen)) {
    do {
      arguments.push(parseAssignment());
    } while (accept(Comma));
  }
  return expect(RightParen);
}

// member: qualifier? 'template'? name generic-arguments?
SyntaxId Parser::parseMember(SyntaxId object) {
  const SyntaxKind kind = take()->kind == Dot ? SyntaxKind::Member : SyntaxKind::Arrow;
  const bool qualified = kind == SyntaxKind::Member && at(Identifier) && at_[1].kind == ColonColon;
  const SyntaxId qualifier = qualified ? parseQualifier() : kNone;
  accept(Word::Template);
  if (at(Word::Operator)) unsupported(at_, "calling an operator by its name");
  const Token* name = expectName();
  const SyntaxId member = add(kind, name, {object, qualifier});
  return at(Less) && lookahead_.takesArguments(name, true) ? parseApplied(member) : member;
}

// As a type-name, but that a `<` may be a comparison.
SyntaxId Parser::parseName() {
  SyntaxId name = at(Identifier) ? add(SyntaxKind::Name, take()) : kNone;
  while (true) {
    if (const Token* last = at_ - 1; at(Less) && lookahead_.takesArguments(last, false)) {
      name = parseApplied(name);
      if (lookahead_.seenAs(*last, NameUse::VariableTemplate)) return add(SyntaxKind::Qualified, last, {name});
    }
    if (!accept(ColonColon)) return name;
    accept(Word::Template);
    name = add(SyntaxKind::Qualified, expectName(), {name});
  }
}

SyntaxId Parser::parseOtherPrimary() {
  if (at(ColonColon)) return parseName();
  if (at(String)) {
    const Token* first = at_;
    while (accept(String)) {
    }
    return add(SyntaxKind::String, first);
  }
  switch (at_->word) {
    case Word::True: return add(SyntaxKind::True, take());
    case Word::False: return add(SyntaxKind::False, take());
    case Word::This: return add(SyntaxKind::This, take());
    case Word::SizeOf: return parseSizeOf();
    case Word::Typename: return parseTypeName();
    case Word::Unsigned: {
      const Token* modifier = take();
      return add(SyntaxKind::ModifiedType, modifier, {parseTypeName()}, 0, Modifier::Unsigned);
    }
    case Word::Operator: unsupported(at_, "calling an operator by its name"); break;
    default: expected("an expression"); break;
  }
  return errorNode();
}

// 'sizeof' ('(' type ')' | unary)
SyntaxId Parser::parseSizeOf() {
  const Nested nested(*this);
  const Token* keyword = take();
  if (!at(LeftParen) || !lookahead_.isParenthesizedType(at_)) return add(SyntaxKind::SizeOf, keyword, {parseUnary()});
  take();
  const SyntaxId type = parseType();
  expect(RightParen);
  return add(SyntaxKind::SizeOf, keyword, {type});
}

// initializer: assignment | '{' (initializer (',' initializer)* ','?)? '}'
SyntaxId Parser::parseInitializer() {
  if (!at(LeftBrace)) return parseAssignment();
  const Nested nested(*this);
  const Token* leftBrace = take();
  Items items(scratch_);
  while (!at(RightBrace)) {
    items.push(parseInitializer());
    if (!accept(Comma)) break;
  }
  expect(RightBrace);
  return add(SyntaxKind::Braces, leftBrace, items.items());
}

}  // namespace shlc
