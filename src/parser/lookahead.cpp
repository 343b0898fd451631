#include "parser/lookahead.h"

namespace shlc {
namespace {

using enum TokenKind;

// Real code looks at a token again a few times at most. Only absurd nesting could make that quadratic.
constexpr size_t kStepsPerToken = 32;
constexpr size_t kSpareSteps = 1U << 22;

bool isTypeKeyword(Word word) {
  return word == Word::Typename || word == Word::Struct || word == Word::Class || word == Word::Enum;
}

bool endsScan(TokenKind kind) { return kind == End || kind == Semicolon || kind == LeftBrace || kind == RightBrace; }

// Whether the token can start an operand, but cannot follow one.
bool onlyStartsOperand(const Token& token) {
  switch (token.kind) {
    case Identifier:
    case Number:
    case Character:
    case String:
    case Bang:
    case Tilde:
    case At: return true;
    default:
      return token.word == Word::True || token.word == Word::False || token.word == Word::This ||
             token.word == Word::SizeOf;
  }
}

}  // namespace

Lookahead::Lookahead(SyntaxTree& tree, const Token* first, const Token* end, Diagnostics& diagnostics)
    : tree_(tree),
      diagnostics_(diagnostics),
      first_(first),
      end_(end),
      stepsLeft_(size_t(end - first) * kStepsPerToken + kSpareSteps) {
  tree.nameUses.resize(tree.names.size());
}

void Lookahead::step(const Token* token) {
  if (--stepsLeft_ == 0) diagnostics_.exceed(rangeOf(*token, tree_.names), diagnostics_.limits().nesting);
}

bool Lookahead::namesType(const Token& name) {
  if (seenAs(name, NameUse::Variable)) return false;
  if (seenAs(name, NameUse::Type)) return true;
  const std::string_view text = tree_.names[name.text];
  if (name.word == Word::GenericType || text == "void" || readNumericName(text)) declare(name, NameUse::Type);
  return isDeclaredAs(name, NameUse::Type);
}

// Above this point or below it.
bool Lookahead::isDeclaredAs(const Token& name, NameUse use) {
  if (!seenAs(name, use) && !foundLaterDeclarations_) findLaterDeclarations();
  return seenAs(name, use);
}

// Types and functions may be used above their declarations. Most modules never raise the question.
void Lookahead::findLaterDeclarations() {
  foundLaterDeclarations_ = true;
  for (const Token* token = first_; token != end_; ++token) {
    if (token->kind == Keyword) {
      findDeclarationAt(token);
    } else if (token->kind == Less && token - first_ >= 2 && token[-1].kind == Identifier &&
               token[-2].kind == Identifier) {
      declare(token[-1], NameUse::Generic);  // T f<T>(T x)
    }
  }
}

void Lookahead::findDeclarationAt(const Token* keyword) {
  const Token* token = keyword + 1;
  switch (keyword->word) {
    case Word::Struct:
    case Word::Class:
    case Word::Enum:
      if (token->kind != Identifier || (keyword != first_ && (keyword[-1].kind == Less || keyword[-1].kind == Comma))) {
        return;
      }
      declare(*token, token[1].kind == Less ? Flags(NameUse::Type, NameUse::Generic) : NameUse::Type);
      return;
    case Word::Typedef:
    case Word::Using: {
      if (token->kind != Identifier) return;
      const Token* last = token;
      const auto atEqual = [&] { return last[1].kind == Equal || last[1].kind == GreaterEqual; };
      for (; !endsScan(last[1].kind) && !atEqual(); ++last) step(last);
      if (atEqual()) {
        declare(*token, last != token ? Flags(NameUse::Type, NameUse::Generic) : NameUse::Type);
      } else if (keyword->word == Word::Typedef && last->kind == Identifier) {
        declare(*last, NameUse::Type);
      }
      return;
    }
    case Word::Template:
      token = token->kind == Less ? skipAngles(token) : nullptr;
      for (; token && !endsScan(token->kind); ++token) {
        step(token);
        if (token->kind == Identifier && (token[1].kind == LeftParen || isTypeKeyword(token[-1].word))) {
          return declare(*token, NameUse::Generic);
        }
      }
      return;
    default: return;
  }
}

bool Lookahead::modifiesType(const Token* word) {
  const Token& next = word[1];
  if (next.kind != Identifier) return isReservedModifier(next.word) || isTypeKeyword(next.word);
  // `point p;` declares a variable if there is a struct of that name.
  return word[2].kind == Identifier || word[2].kind == Star || !namesType(*word);
}

bool Lookahead::startsWithTypeWord(const Token* first) { return isTypeKeyword(first->word) || isModifier(first); }

const Token* Lookahead::findDeclarator(const Token* first) {
  if (first->word != Word::None && startsWithTypeWord(first)) return first;
  if (first->kind == Identifier) {
    if (first[1].kind == Identifier) return first + 1;
    if (seenAs(*first, NameUse::Variable) && first[1].kind != ColonColon) return nullptr;
  }
  const Token* after = skipTypeName(first).after;
  if (!after) return nullptr;
  // `T* p` lacks its memory space, which the parser will say.
  if (after == first + 1 && after->kind == Star && namesType(*first)) return after;
  return after->kind == Identifier || isReservedModifier(after->word) ? after : nullptr;
}

bool Lookahead::isParenthesizedType(const Token* leftParen) {
  const Token* first = leftParen + 1;
  if (first->word != Word::None && first->word != Word::Typename && startsWithTypeWord(first)) return true;
  if (first->word == Word::Typename) ++first;
  if (seenAs(*first, NameUse::Variable) && first[1].kind != RightParen && first[1].kind != ColonColon) return false;
  const auto [after, name] = skipTypeName(first);
  if (!after) return false;
  if (after->kind != RightParen) return after->word == Word::Const;
  if (leftParen[1].word == Word::Typename || onlyStartsOperand(after[1]) || name[1].kind == Less) return true;
  if (name == first) return namesType(*name);
  return !seenAs(*name, NameUse::Member) && isDeclaredAs(*name, NameUse::Type);
}

bool Lookahead::isTypeArgument(const Token* first) {
  if (startsWithTypeWord(first)) return true;
  if (seenAs(*first, NameUse::Variable)) return false;
  const auto [after, name] = skipTypeName(first);
  if (!after || (name[1].kind == LeftBracket && seenAs(*name, NameUse::Member) && !namesType(*name))) return false;
  return after->kind == Comma || after->kind == Greater || after->kind == ShiftRight || after->word == Word::Const;
}

bool Lookahead::takesArguments(const Token* name, bool isMember) {
  if (name[-1].word == Word::Template) return true;
  if (!isMember && name[-1].kind != ColonColon && seenAs(*name, NameUse::Variable)) return false;
  const bool generic =
      name->word == (isMember ? Word::GenericMethod : Word::GenericType) || isDeclaredAs(*name, NameUse::Generic);
  // Any other name that is not a variable may be a built-in generic.
  if (!generic && (isMember || seenAs(*name, NameUse::Member))) return false;
  const bool doubtful = !generic || seenAs(*name, NameUse::Member);
  const Token* after = skipAngles(name + 1, doubtful);
  if (!after) return false;
  return doubtful || isMember ? after->kind == LeftParen || after->kind == ColonColon : !onlyStartsOperand(*after);
}

Lookahead::TypeName Lookahead::skipTypeName(const Token* first) {
  for (const Token* name = first->kind == ColonColon ? first + 1 : first; name->kind == Identifier;) {
    if (name[1].kind == Less && seenAs(*name, NameUse::VariableTemplate)) break;
    const Token* after = name[1].kind == Less ? skipAngles(name + 1) : name + 1;
    if (!after) break;
    if (after->kind != ColonColon) return {skipBrackets(after), name};
    name = after[1].word == Word::Template ? after + 2 : after + 1;
  }
  return {};
}

// With `simpleArguments`, an operator that is likelier to join two comparisons ends the scan.
const Token* Lookahead::skipAngles(const Token* less, bool simpleArguments) {
  int angles = 0;
  int brackets = 0;
  for (const Token* token = less; !endsScan(token->kind); ++token) {
    step(token);
    const TokenKind kind = token->kind;
    if (kind == LeftParen || kind == LeftBracket) ++brackets;
    if ((kind == RightParen || kind == RightBracket) && --brackets < 0) break;
    if (brackets > 0) continue;
    if (simpleArguments && (kind == AmpAmp || kind == PipePipe || kind == Question || kind == Colon)) break;
    if (kind == Less) ++angles;
    if (kind == Greater || kind == ShiftRight) {
      angles -= kind == Greater ? 1 : 2;
      if (angles <= 0) return angles == 0 ? token + 1 : token;
    }
  }
  return nullptr;
}

const Token* Lookahead::skipBrackets(const Token* token) {
  for (int depth = 0; depth > 0 || token->kind == LeftBracket; ++token) {
    step(token);
    if (endsScan(token->kind)) return nullptr;
    if (token->kind == LeftBracket) ++depth;
    if (token->kind == RightBracket) --depth;
  }
  return token;
}

}  // namespace shlc
