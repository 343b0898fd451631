// Tells apart what the grammar cannot, such as a cast from a subtraction, without sema and without parsing twice. It
// looks ahead in the tokens, and remembers roughly what each name has been declared as.
#pragma once

#include <cstdint>

#include "lexer/token.h"
#include "parser/syntax.h"
#include "support/diagnostics.h"

namespace shlc {

class Lookahead {
 public:
  // The module's tokens run from `first` to the End at `end`.
  Lookahead(SyntaxTree& tree, const Token* first, const Token* end, Diagnostics& diagnostics);

  // What is declared with declareScoped() while one of these lives is forgotten after it.
  class Scope {
   public:
    explicit Scope(Lookahead& owner) : owner_(owner), size_(owner.shadowed_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      for (auto& shadowed = owner_.shadowed_; shadowed.size() > size_; shadowed.pop()) {
        Flags<NameUse>& uses = owner_.tree_.nameUses[shadowed.back().name];
        uses = uses.without(shadowed.back().changed) | (shadowed.back().uses & shadowed.back().changed);
      }
    }

   private:
    Lookahead& owner_;
    size_t size_;
  };

  // `use` is Type or Variable.
  void declareScoped(const Token& name, NameUse use) {
    Flags<NameUse>& uses = tree_.nameUses[name.text];
    shadowed_.push({name.text, uses, {use, NameUse::Variable}});
    uses = uses.without(NameUse::Variable) | use;
  }
  void declare(const Token& name, Flags<NameUse> uses) { tree_.nameUses[name.text] |= uses; }
  // Whether the name has had any of these uses so far.
  bool seenAs(const Token& name, Flags<NameUse> uses) const { return tree_.nameUses[name.text].has(uses); }
  bool namesType(const Token& name);

  // Each of these takes the first token of what it asks about.

  // A modifier or a memory space, rather than a name that is spelt like one.
  bool isModifier(const Token* word) {
    return isReservedModifier(word->word) ||
           ((isSoftModifier(word->word) || isSpace(word->word)) && modifiesType(word));
  }
  // In a block: a declaration of variables, rather than an expression. Gives their first name, or for one that starts
  // with a modifier or keyword, `first` itself.
  const Token* findDeclarator(const Token* first);
  bool isParenthesizedType(const Token* leftParen);
  bool isTypeArgument(const Token* first);
  // In an expression: a name whose `<` starts generic arguments, rather than a comparison.
  bool takesArguments(const Token* name, bool isMember);
  // The token after the `>` that closes this `<`, or null. If `>>` closes it and an outer one too, that token.
  const Token* skipAngles(const Token* less) { return skipAngles(less, false); }
  // The token after any number of `[…]`, or null if one is not closed.
  const Token* skipBrackets(const Token* token);

 private:
  struct Shadowed {
    NameId name;
    Flags<NameUse> uses, changed;
  };
  struct TypeName {
    const Token* after = nullptr;  // Null if the tokens do not have the shape of a type.
    const Token* name = nullptr;   // The last one, as in `a::name<b>[4]`.
  };

  bool modifiesType(const Token* word);
  bool startsWithTypeWord(const Token* first);
  TypeName skipTypeName(const Token* first);
  const Token* skipAngles(const Token* less, bool simpleArguments);
  bool isDeclaredAs(const Token& name, NameUse use);
  void findLaterDeclarations();
  void findDeclarationAt(const Token* keyword);
  void step(const Token* token);

  SyntaxTree& tree_;
  Diagnostics& diagnostics_;
  const Token* first_;
  const Token* end_;
  SmallVector<Shadowed, 64> shadowed_;
  size_t stepsLeft_;
  bool foundLaterDeclarations_ = false;
};

}  // namespace shlc
