// The expressions of #if and #elif.
#include "lexer/number.h"
#include "lexer/preprocessing.h"

namespace shlc {

class ConditionReader {
 public:
  explicit ConditionReader(Preprocessing& source) : source_(source), diagnostics_(source.diagnostics_) {}

  bool read() {
    advance();
    const Value value = expression(true);
    if (token_.kind != End) expected("an operator");
    return !failed_ && value.bits != 0;
  }

 private:
  using enum TokenKind;

  struct Value {
    uint64_t bits = 0;
    bool isUnsigned = false;
  };
  static Value truth(bool holds) { return {holds ? 1U : 0U, false}; }

  void advance() {
    if (!failed_) token_ = source_.next();
  }

  bool accept(TokenKind kind) {
    if (token_.kind != kind) return false;
    advance();
    return true;
  }

  // After the first mistake, the expression seems to end.
  Value expected(std::string_view what) {
    if (!failed_) {
      diagnostics_.error(source_.range(token_), {"invalid-condition", "expected {} in the condition"}, what);
    }
    failed_ = true;
    token_.kind = End;
    return {};
  }

  void descend() {
    const Limit& limit = diagnostics_.limits().nesting;
    if (++depth_ > limit.most) diagnostics_.exceed(source_.range(token_), limit);
  }

  // Here and below, `live` is false for an operand that is not evaluated, and so may divide by zero.
  Value expression(bool live) {
    Value value = conditional(live);
    while (accept(Comma)) value = conditional(live);
    return value;
  }

  Value conditional(bool live) {
    const Value condition = binary(1, live);
    if (!accept(Question)) return condition;
    descend();
    const Value then = expression(live && condition.bits != 0);
    if (!accept(Colon)) expected("':'");
    const Value otherwise = conditional(live && condition.bits == 0);
    --depth_;
    return {condition.bits != 0 ? then.bits : otherwise.bits, then.isUnsigned || otherwise.isUnsigned};
  }

  Value binary(int least, bool live) {
    descend();
    Value left = unary(live);
    while (precedence(token_.kind) >= least) {
      const Token op = token_;
      advance();
      const bool decided = (op.kind == AmpAmp && left.bits == 0) || (op.kind == PipePipe && left.bits != 0);
      const Value right = binary(precedence(op.kind) + 1, live && !decided);
      if ((op.kind == Slash || op.kind == Percent) && right.bits == 0 && live && !failed_) {
        diagnostics_.error(source_.range(op), {"condition-divides-by-zero", "division by zero in the condition"});
      }
      left = apply(op.kind, left, right);
    }
    --depth_;
    return left;
  }

  static Value apply(TokenKind op, Value left, Value right) {
    const bool isUnsigned = left.isUnsigned || right.isUnsigned;
    const uint64_t a = left.bits;
    const uint64_t b = right.bits;
    const bool less = isUnsigned ? a < b : int64_t(a) < int64_t(b);
    switch (op) {
      case Plus: return {a + b, isUnsigned};
      case Minus: return {a - b, isUnsigned};
      case Star: return {a * b, isUnsigned};
      case Slash: return {quotient(a, b, isUnsigned), isUnsigned};
      case Percent: return {a - quotient(a, b, isUnsigned) * b, isUnsigned};
      case ShiftLeft: return {b < 64 ? a << b : 0, left.isUnsigned};
      case ShiftRight: {
        const uint64_t count = std::min<uint64_t>(b, 63);
        return {left.isUnsigned ? a >> count : uint64_t(int64_t(a) >> count), left.isUnsigned};
      }
      case Amp: return {a & b, isUnsigned};
      case Pipe: return {a | b, isUnsigned};
      case Caret: return {a ^ b, isUnsigned};
      case EqualEqual: return truth(a == b);
      case NotEqual: return truth(a != b);
      case Less: return truth(less);
      case LessEqual: return truth(less || a == b);
      case Greater: return truth(!less && a != b);
      case GreaterEqual: return truth(!less);
      case AmpAmp: return truth(a != 0 && b != 0);
      default: return truth(a != 0 || b != 0);
    }
  }

  static uint64_t quotient(uint64_t a, uint64_t b, bool isUnsigned) {
    if (b == 0) return 0;
    if (isUnsigned) return a / b;
    return int64_t(b) == -1 ? 0 - a : uint64_t(int64_t(a) / int64_t(b));
  }

  Value unary(bool live) {
    const TokenKind op = token_.kind;
    if (op != Plus && op != Minus && op != Tilde && op != Bang) return primary(live);
    advance();
    descend();
    const Value value = unary(live);
    --depth_;
    if (op == Bang) return truth(value.bits == 0);
    return {op == Minus ? 0 - value.bits : op == Tilde ? ~value.bits : value.bits, value.isUnsigned};
  }

  Value primary(bool live) {
    if (accept(LeftParen)) {
      const Value value = expression(live);
      return accept(RightParen) ? value : expected("')'");
    }
    Value value;
    if (token_.kind == Number || token_.kind == Character) {
      value = integer();
    } else if (token_.isName()) {
      value = token_.word == Word::Defined ? defined() : truth(token_.word == Word::True);
    } else {
      return expected("a value");
    }
    advance();
    return value;
  }

  Value integer() {
    using Suffix = shlc::Number::Suffix;
    const auto number = readNumber(source_.names_[token_.text]);
    if (!number || number->floating) return expected("an integer");
    const bool suffixed = number->suffix == Suffix::Unsigned || number->suffix == Suffix::UnsignedLong;
    return {number->bits, suffixed || int64_t(number->bits) < 0};
  }

  // `defined X` or `defined(X)`. Leaves its last token current.
  Value defined() {
    token_ = source_.nextUnexpanded();
    const bool parenthesized = token_.kind == LeftParen;
    if (parenthesized) token_ = source_.nextUnexpanded();
    if (!token_.isName()) return expected("a macro's name");
    const Value value = truth(source_.findMacro(token_) != MacroId::None);
    if (!parenthesized) return value;
    token_ = source_.nextUnexpanded();
    return token_.kind == RightParen ? value : expected("')'");
  }

  Preprocessing& source_;
  Diagnostics& diagnostics_;
  Token token_{};
  uint32_t depth_ = 0;
  bool failed_ = false;
};

bool Preprocessing::readCondition() {
  const bool holds = ConditionReader(*this).read();
  skipDirective();
  return holds;
}

}  // namespace shlc
