#include "parser/grammar.h"

namespace shlc {

// block: '{' statement* '}'
SyntaxId Parser::parseBlock() {
  const Lookahead::Scope scope(lookahead_);
  const Token* leftBrace = expect(LeftBrace);
  Items statements(scratch_);
  while (!at(RightBrace) && !at(End)) parseStatement(statements);
  return add(SyntaxKind::Block, expectClosingBrace(leftBrace), statements.items());
}

// statement: attribute* (declaration | non-declaration)
void Parser::parseStatement(Items& statements) {
  const Nested nested(*this);
  const Token* start = at_;
  const SyntaxId attributes = at(LeftBracket) ? parseAttributes(kNone) : kNone;
  if (startsLocalDeclaration()) {
    parseDeclaration(statements, Place::Block, attributes);
  } else {
    SyntaxId statement = parseNonDeclaration();
    if (attributes != kNone) statement = add(SyntaxKind::Attributed, &tree_.token(statement), {attributes, statement});
    statements.push(orError(statement));
  }
  if (failed()) recover(start);
}

bool Parser::startsLocalDeclaration() {
  if (at(Word::StaticAssert)) return at_[1].kind == LeftParen;
  return at(Word::Typedef) || at(Word::Using) || lookahead_.findDeclarator(at_);
}

SyntaxId Parser::parseNonDeclaration() {
  if (at(LeftBrace)) return parseBlock();
  if (at(Semicolon)) return add(SyntaxKind::Block, take());
  if (at(Keyword)) {
    switch (at_->word) {
      case Word::If: return parseIf();
      case Word::For: return parseFor();
      case Word::While: return parseWhile();
      case Word::Do: return parseDoWhile();
      case Word::Switch: return parseSwitch();
      case Word::Case:
      case Word::Default: return parseCase();
      case Word::Return: return parseReturn();
      case Word::Break: return parseJump(SyntaxKind::Break);
      case Word::Continue: return parseJump(SyntaxKind::Continue);
      case Word::Discard: return parseJump(SyntaxKind::Discard);
      default: break;
    }
  }
  const SyntaxId expression = parseExpression();
  expectSemicolon();
  return expression;
}

// The statement that an `if` or a loop controls.
SyntaxId Parser::parseBody() {
  if (failed()) return kNone;
  const Lookahead::Scope scope(lookahead_);
  Items statements(scratch_);
  parseStatement(statements);
  if (statements.size() == 1 && tree_[statements[0]].kind < SyntaxKind::Variable) return statements[0];
  return add(SyntaxKind::Block, at_ - 1, statements.items());
}

// condition: expression | type name '=' initializer
SyntaxId Parser::parseCondition() {
  const Token* declarator = lookahead_.findDeclarator(at_);
  if (!declarator || (declarator != at_ && declarator[1].kind != Equal)) return parseExpression();
  Specifiers specifiers;
  parseModifiers(specifiers);
  parseTypeAfterModifiers(specifiers);
  if (at(Identifier) && at_[1].kind != Equal) {
    take();
    expected(Equal);
  }
  return parseVariable(specifiers, kNone);
}

SyntaxId Parser::parseParenthesizedCondition() {
  const Token* leftParen = expect(LeftParen);
  SyntaxId condition = parseCondition();
  expect(RightParen);
  if (failed()) {
    condition = errorNode();
    recoverInParentheses(leftParen);
  }
  return condition;
}

// 'if' '(' condition ')' statement ('else' statement)?
SyntaxId Parser::parseIf() {
  const Lookahead::Scope scope(lookahead_);
  const Token* keyword = take();
  const SyntaxId condition = parseParenthesizedCondition();
  const SyntaxId then = parseBody();
  return add(SyntaxKind::If, keyword, {condition, then, accept(Word::Else) ? parseBody() : kNone});
}

// 'for' '(' (declaration | expression? ';') condition? ';' expression? ')' statement
SyntaxId Parser::parseFor() {
  const Lookahead::Scope scope(lookahead_);
  const Token* keyword = take();
  const Token* leftParen = expect(LeftParen);
  SyntaxId start = kNone;
  if (!accept(Semicolon)) {
    const Token* first = at_;
    Items statements(scratch_);
    if (startsLocalDeclaration()) {
      parseDeclaration(statements, Place::Block, kNone);
    } else {
      statements.push(orError(parseExpression()));
      expectSemicolon();
    }
    start = addList(first, statements);
  }
  SyntaxId condition = at(Semicolon) ? kNone : parseCondition();
  expect(Semicolon);
  SyntaxId step = at(RightParen) ? kNone : parseExpression();
  expect(RightParen);
  if (failed()) {
    condition = errorNode();
    step = kNone;
    recoverInParentheses(leftParen);
  }
  return add(SyntaxKind::For, keyword, {start, condition, step, parseBody()});
}

// 'while' '(' condition ')' statement
SyntaxId Parser::parseWhile() {
  const Lookahead::Scope scope(lookahead_);
  const Token* keyword = take();
  const SyntaxId condition = parseParenthesizedCondition();
  return add(SyntaxKind::For, keyword, {kNone, condition, kNone, parseBody()});
}

// 'do' statement 'while' '(' expression ')' ';'
SyntaxId Parser::parseDoWhile() {
  const Token* keyword = take();
  const SyntaxId body = parseBody();
  if (!accept(Word::While)) expected("'while'");
  expect(LeftParen);
  const SyntaxId condition = parseExpression();
  expect(RightParen);
  expectSemicolon();
  return add(SyntaxKind::DoWhile, keyword, {body, condition});
}

// 'switch' '(' condition ')' block
SyntaxId Parser::parseSwitch() {
  const Lookahead::Scope scope(lookahead_);
  const Token* keyword = take();
  const SyntaxId value = parseParenthesizedCondition();
  return add(SyntaxKind::Switch, keyword, {value, parseBlock()});
}

// ('case' conditional | 'default') ':'
SyntaxId Parser::parseCase() {
  const Token* keyword = take();
  const SyntaxId value = keyword->word == Word::Case ? parseConditional(false) : kNone;
  expect(Colon);
  return add(SyntaxKind::Case, keyword, {value});
}

// 'return' expression? ';'
SyntaxId Parser::parseReturn() {
  const Token* keyword = take();
  const SyntaxId value = at(Semicolon) ? kNone : parseExpression();
  expectSemicolon();
  return add(SyntaxKind::Return, keyword, {value});
}

SyntaxId Parser::parseJump(SyntaxKind kind) {
  const Token* keyword = take();
  expectSemicolon();
  return add(kind, keyword);
}

}  // namespace shlc
