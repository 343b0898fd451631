// The recursive-descent parser. Its methods are defined in the files that the comments name, each under its rule.
//
// On a mistake the parser jumps to the End token, so every rule under way returns of its own accord and no second
// error is reported. A rule that can recover then goes back, skips the damage, and leaves an Error node.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "parser/lookahead.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc {

class Parser {
 public:
  Parser(SyntaxTree& tree, TokenId first, Diagnostics& diagnostics);
  SyntaxId parseModule();

 private:
  using enum TokenKind;
  using Items = ScratchList<SyntaxId>;
  static constexpr SyntaxId kNone = SyntaxId::None;

  // Where a declaration stands.
  enum class Place : uint8_t { File, Namespace, Struct, Protocol, Block };

  // What comes before a declaration's name.
  struct Specifiers {
    Place place = Place::Block;
    Modifiers modifiers{};
    SyntaxId attributes = kNone;
    SyntaxId generics = kNone;  // From `template<…>`.
    SyntaxId type = kNone;
    const Token* firstModifier = nullptr;
    const Token* afterModifiers = nullptr;
    bool hasSpace = false;
  };

  // Counts a level of recursion, which need not leave a node.
  class Nested {
   public:
    explicit Nested(Parser& parser) : parser_(parser) {
      if (++parser.depth_ > parser.mostDepth_) parser.tooDeep(parser.at_);
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // Tokens. Only a token that is known not to be End may be taken.
  bool at(TokenKind kind) const { return at_->kind == kind; }
  bool at(Word word) const { return at_->word == word; }
  const Token* take() { return at_++; }
  template <class KindOrWord>
  bool accept(KindOrWord wanted) {
    if (!at(wanted)) return false;
    ++at_;
    return true;
  }
  // These give the End token after a mistake.
  const Token* expect(TokenKind kind) { return at(kind) ? take() : expected(kind); }
  const Token* expectName() { return at(Identifier) ? take() : expected("a name"); }
  void expectSemicolon() {
    if (!accept(Semicolon)) missingSemicolon();
  }
  SourceRange range(const Token* token) const { return rangeOf(*token, tree_.names); }
  std::string_view text(const Token* token) const { return spelling(*token, tree_.names); }

  // Nodes.
  [[gnu::always_inline]] SyntaxId add(SyntaxKind kind, const Token* token, std::span<const SyntaxId> children,
                                      uint8_t detail = 0, Modifiers modifiers = {}) {
    uint32_t height = 0;
    for (const SyntaxId child : children) height = std::max<uint32_t>(height, tree_[child].height);
    if (height >= mostDepth_) tooDeep(token);
    return tree_.nodes.add(
        {kind, detail, uint16_t(height + 1), modifiers, TokenId(token - base_), tree_.lists.add(children)});
  }
  SyntaxId add(SyntaxKind kind, const Token* token, std::initializer_list<SyntaxId> children = {}, uint8_t detail = 0,
               Modifiers modifiers = {}) {
    return add(kind, token, std::span(children.begin(), children.size()), detail, modifiers);
  }
  SyntaxId addList(const Token* first, Items& items);

  // parser.cpp: mistakes.
  bool failed() const { return resume_ != nullptr; }
  SyntaxId orError(SyntaxId node) { return failed() ? errorNode() : node; }
  SyntaxId errorNode();
  template <class... Args>
  void fail(const Token* where, Message<sizeof...(Args)> message, const Args&... args) {
    if (startFailure()) diagnostics_.error(range(where), message, args...);
  }
  bool startFailure();
  const Token* expected(std::string_view what);
  const Token* expected(TokenKind kind);
  void unsupported(const Token* where, std::string_view feature);
  void missingSemicolon();
  bool startsLine(const Token* token) const;
  SourceRange rangeAfterPrevious(const Token* token) const;
  [[noreturn]] void tooDeep(const Token* where);
  void recover(const Token* start);
  bool recoverInParentheses(const Token* leftParen);
  const Token* expectClosingBrace(const Token* leftBrace);
  void skipBraces();

  // types.cpp
  SyntaxId parseType();
  void parseModifiers(Specifiers& specifiers);
  void parseTypeAfterModifiers(Specifiers& specifiers);
  void finishType(Specifiers& specifiers, SyntaxId base);
  SyntaxId wrapModifiers(Specifiers& specifiers, Modifiers moved);
  SyntaxId parseTypeName();
  SyntaxId parseArraySuffixes(SyntaxId element, bool emptyIsReference = false);
  SyntaxId parseReferenceSuffixes(Specifiers& specifiers, SyntaxId base);

  // generics.cpp
  SyntaxId parseApplied(SyntaxId name);
  const Token* parseGenericArguments(Items& arguments);
  SyntaxId parseGenericArgument();
  SyntaxId parseSpecializedArguments();
  SyntaxId parseGenericParameters(bool isTemplate);
  SyntaxId parseGenericParameter(bool isTemplate);
  void parseStructGenerics(const Token* name, StructSyntax& parts);
  bool startsGenericParameter();
  const Token* expectClosingAngle();

  // expressions.cpp
  SyntaxId parseExpression();
  SyntaxId parseAssignment();
  SyntaxId parseConditional(bool inAngles);
  SyntaxId parseBinary(SyntaxId left, int least, bool inAngles);
  SyntaxId parseUnary();
  SyntaxId parsePrefix();
  SyntaxId parseCast();
  SyntaxId parseSizeOf();
  SyntaxId parsePostfix(SyntaxId operand);
  SyntaxId parseCall(SyntaxId callee);
  const Token* parseArguments(Items& arguments);
  SyntaxId parseMember(SyntaxId object);
  SyntaxId parseOtherPrimary();
  SyntaxId parseName();
  SyntaxId parseInitializer();

  // statements.cpp
  SyntaxId parseBlock();
  void parseStatement(Items& statements);
  bool startsLocalDeclaration();
  SyntaxId parseNonDeclaration();
  SyntaxId parseBody();
  SyntaxId parseCondition();
  SyntaxId parseParenthesizedCondition();
  SyntaxId parseIf();
  SyntaxId parseFor();
  SyntaxId parseWhile();
  SyntaxId parseDoWhile();
  SyntaxId parseSwitch();
  SyntaxId parseCase();
  SyntaxId parseReturn();
  SyntaxId parseJump(SyntaxKind kind);

  // declarations.cpp
  void parseDeclarations(Items& declarations, Place place);
  SyntaxId parseBracedDeclarations(Place place);
  void parseDeclaration(Items& declarations, Place place, SyntaxId attributes);
  void parseTemplate(Items& declarations, Specifiers& specifiers);
  void parseAfterModifiers(Items& declarations, Specifiers& specifiers);
  bool parseWordDeclaration(Items& declarations, Specifiers& specifiers);
  void parseDeclarators(Items& declarations, const Specifiers& specifiers);
  void parseQualifiedDeclarators(Items& declarations, const Specifiers& specifiers, SyntaxId qualifier);
  SyntaxId parseQualifier();
  SyntaxId parseVariable(const Specifiers& specifiers, SyntaxId qualifier);
  SyntaxId parseVariableTemplate(const Specifiers& specifiers);
  void parseTypedef(Items& declarations, Specifiers& specifiers);
  SyntaxId parseAlias(const Specifiers& specifiers);
  SyntaxId parseUsing(const Specifiers& specifiers);
  SyntaxId parseNamespace();
  SyntaxId parseNamespaceBody(const Token* name, Modifiers modifiers);
  SyntaxId parseBuffer(const Specifiers& specifiers);
  SyntaxId parseStaticAssert();
  void declareType(const Token* name, const Specifiers& specifiers, bool generic);

  // structs.cpp
  bool parseDeclarationType(Items& declarations, Specifiers& specifiers, bool isTypedef);
  bool startsTypeDeclaration();
  bool startsDeclarator();
  SyntaxId parseStruct(const Specifiers& specifiers);
  SyntaxId parseEnum(const Specifiers& specifiers);
  SyntaxId parseProtocol();
  SyntaxId parseTypeNames(TokenKind separator);

  // functions.cpp
  bool startsFunction();
  SyntaxId parseFunction(const Specifiers& specifiers, SyntaxId qualifier);
  void parseLocalFunction(const Specifiers& specifiers);
  FunctionForm parseOperatorName(const Token*& name);
  SyntaxId parseParameters();
  SyntaxId parseParameter();

  // annotations.cpp
  SyntaxId parseAttributes(SyntaxId earlier);
  SyntaxId parseAttribute();
  SyntaxId parseAnnotations(SyntaxId attributes, SyntaxId* bitWidth = nullptr);
  SyntaxId parseRegister();
  SyntaxId parsePackOffset();
  bool startsAttribute() const { return at(LeftBracket) && at_[1].kind == LeftBracket; }
  void skipEffectAnnotations();
  void skipEffectState();

  SyntaxTree& tree_;
  Diagnostics& diagnostics_;
  Token* base_;  // The token whose id is zero.
  Token* at_;
  Token* end_;
  Token* resume_ = nullptr;  // Where the mistake was, until some rule recovers from it.
  const Token* lastMistake_ = nullptr;
  uint32_t depth_ = 0;
  uint32_t mostDepth_;
  PlainVector<SyntaxId> scratch_;
  Lookahead lookahead_;
};

}  // namespace shlc
