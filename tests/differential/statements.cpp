#include <fmt/core.h>

#include <bit>
#include <set>
#include <utility>

#include "generator.h"
#include "value.h"

namespace shlc::test::differential {
namespace {

constexpr int kExpressionDepth = 2;

}  // namespace

Node* Generator::declaration(const Variable* variable, Node* initializer) {
  const char* storage = variable->role == Variable::Static ? "static " : "";
  if (variable->space == Space::Group) storage = "groupshared ";
  Node* node =
      make(Node::Declare, nullptr,
           fmt::format("{}{} {}{};", storage, variable->type->name, variable->name, initializer ? " = $0" : ""));
  if (initializer != nullptr) node->operands = {initializer};
  node->variable = variable;
  return node;
}

Node* Generator::initializer(const Type* type, int depth) {
  return !type->isComposite() || (depth > 0 && chance(30)) ? converted(type, depth) : list(type, depth);
}

Node* Generator::list(const Type* type, int depth) {
  if (type->count > 8) return program_.addZero(type);
  Node* node = make(Node::Construct, type, "{$,}");
  for (uint32_t i = 0; i < type->count; ++i) {
    const Type* part = type->part(i);
    // A struct that points to its own type would need another of them without end.
    const bool staysNull = part->kind == Type::Pointer && part->element == type && depth <= 0;
    node->operands.push_back(staysNull                                           ? program_.addZero(part)
                             : part->isComposite() && (depth <= 0 || chance(70)) ? list(part, depth - 1)
                                                                                 : expression(part, depth - 1));
  }
  return node;
}

const Variable* Generator::declare(const Type* type, Space space, int depth) {
  const bool isGlobal = context_.function == nullptr;
  const bool isStatic = isGlobal || space == Space::Group || (!context_.isSealed && chance(8));
  const Variable* variable =
      program_.add(Variable{freshName("v"), type, space, isStatic ? Variable::Static : Variable::Local, isGlobal});
  const bool hasValue =
      space != Space::Group && (type->kind == Type::Buffer || !chance(type->holdsReference() ? wildness_ : 15));
  const bool seesItself = !isStatic && type->kind != Type::Buffer && chance(10);
  const Variable* outer = std::exchange(context_.initializing, seesItself ? variable : nullptr);
  append(declaration(variable, hasValue ? initializer(type, depth) : nullptr));
  context_.initializing = outer;
  return context_.scope.emplace_back(variable);
}

// A uint that depends on much of a value. Only a variable's parts are asked for, so nothing is evaluated twice.
Node* Generator::digest(Node* value) {
  const Type* type = value->type;
  const Type* word = program_.uintType;
  if (type->kind == Type::Generic) return literal(word, 0);
  if (type->kind == Type::Pointer) {
    Node* isSet = make(Node::Convert, program_.boolType, "$0", {value});
    Node* pointee = make(Node::Dereference, type->element, "(*$0)", {value});
    Node* inside = type->element->holdsReference() ? literal(word, 1) : digest(pointee);
    return make(Node::Conditional, word, "($0 ? $1 : $2)", {isSet, inside, literal(word, 77)});
  }
  if (type->isReference()) return make(Node::Length, word, "$0.length", {value});
  if (type->kind == Type::Float) {
    Node* scaled = operation("*", type, {value, literal(type, std::bit_cast<uint64_t>(4.0))});
    return convert(convert(scaled, program_.intType), word);
  }
  if (type->isScalar()) {
    return convert(
        type->count == 64 ? operation("^", type, {value, operation(">>", type, {value, literal(type, 31)})}) : value,
        word);
  }
  Node* total = digest(part(value, 0));
  for (uint32_t i = 1; i < type->count; i += 1 + type->count / 8) {
    total = operation("+", word, {operation("*", word, {total, literal(word, 31)}), digest(part(value, i))});
  }
  return total;
}

// Does not count towards the size.
void Generator::observe(Node* value) {
  const Type* word = program_.uintType;
  const size_t start = size();
  Node* shifted = operation("*", word, {name(trail_), literal(word, 33)});
  Node* mixed = operation("+", word, {operation("^", word, {digest(value), shifted}), literal(word, 1)});
  appendExpression(make(Node::Assign, word, "$0 = $1", {name(trail_), mixed}));
  if (chance(20)) report();
  sizeLimit_ += size() - start;
}

void Generator::report() {
  appendExpression(make(Node::Assign, program_.uintType, "$0 = $1", {part(name(log_), reports_++), name(trail_)}));
}

Node* Generator::functionBody(int statements) {
  Node* body = context_.block = program_.addBlock();
  const size_t globals = context_.isSealed ? context_.scope.size() : globals_.size();
  // An input keeps the compiler from working everything out beforehand.
  if (!context_.isSealed && (context_.function->name == "main" || chance(30))) {
    const Type* type = chance(50) ? program_.intType : program_.uintType;
    const Variable* input = context_.scope.emplace_back(program_.add(Variable{freshName("v"), type}));
    append(declaration(input, convert(part(name(inputs_), below(8)), type)));
  }
  for (; statements > 0 && hasRoom(); --statements) statement(context_.isSealed ? 1 : 3);
  for (size_t i = globals; !context_.isSealed && i < context_.scope.size(); ++i) {
    if (chance(context_.function->name == "main" ? 80 : 30)) observe(name(context_.scope[i]));
  }
  sizeLimit_ = std::max(sizeLimit_, size() + 5);
  if (context_.function->result != program_.voidType) append(returnStatement());
  return body;
}

Node* Generator::block(int depth, bool endsCase) {
  const Context outer = context_;
  Node* node = context_.block = program_.addBlock();
  for (uint32_t n = 1 + below(3); n > 0 && hasRoom(); --n) statement(depth);
  if (!context_.isSealed && !context_.scope.empty() && chance(50)) observe(name(context_.scope.back()));
  if (endsCase) {
    append(make(Node::Break, nullptr, "break;"));
  } else if (chance(context_.canBreak ? 30 : context_.function->name == "main" ? 5 : 20)) {
    append(jump());
  }
  context_ = outer;
  return node;
}

void Generator::statement(int depth) {
  const bool isOpen = !context_.isSealed;
  if (depth > 0 && chance(30)) {
    if (chance(35)) return append(loop(depth - 1));
    if (chance(25)) return append(switchStatement(depth - 1));
    Node* node = make(Node::If, nullptr, "if ($0) $1", {expression(program_.boolType, 2), block(depth - 1)});
    if (chance(45)) {
      node->pattern += " else $2";
      node->operands.push_back(block(depth - 1));
    }
    return append(node);
  }
  if (chance(30)) {
    declare(variableType(), Space::Thread, kExpressionDepth);
    return;
  }
  if (isOpen && hasBarriers_ && chance(20)) return append(program_.addInert("GroupMemoryBarrierWithGroupSync();"));
  if (isOpen && chance(15)) return appendExpression(call(chance(70) ? program_.voidType : anyType(), kExpressionDepth));
  if (isOpen && chance(7)) return appendExpression(atomic());
  if (isOpen && chance(4)) {
    const uint32_t count = 1 + below(4);
    const Type* type = count == 1 ? program_.uintType : program_.vector(program_.uintType, count);
    Node* place = words(type, 2);
    place->pattern = "$1";
    const std::string width = count == 1 ? "" : std::to_string(count);
    return appendExpression(
        make(Node::StoreWords, program_.voidType, "Bytes.Store" + width + "($,)", {place, expression(type, 2)}));
  }
  if (isOpen && chance(15)) {
    return observe(expression(chance(50) ? program_.intType : program_.uintType, kExpressionDepth));
  }
  const Type* type = anyType();
  appendExpression(assignment(type, chance(50) ? kExpressionDepth : kExpressionDepth + 1));
}

Node* Generator::returnStatement() {
  const Type* type = context_.function->result;
  if (type == program_.voidType) return make(Node::Return, nullptr, "return;");
  return make(Node::Return, nullptr, "return $0;", {converted(type, 2)});
}

Node* Generator::jump() {
  if (context_.inLoop && chance(40)) return make(Node::Continue, nullptr, "continue;");
  if (context_.canBreak && chance(60)) return make(Node::Break, nullptr, "break;");
  const bool traps = !context_.isSealed && chance(10);
  if (traps || context_.function->name == "main") report();
  return traps ? make(Node::Trap, nullptr, "trap;") : returnStatement();
}

// The counter is out of the body's reach, so the loop ends; it may wrap on the way.
Node* Generator::loop(int depth) {
  const Type* type = chance(50) ? program_.intType : program_.uintType;
  const Type* truth = program_.boolType;
  const Variable* counter = program_.add(Variable{freshName("i"), type, Space::None});
  const bool rises = chance(75);
  const uint64_t passes = below(5);
  const uint64_t stride = chance(80) ? 1 : 2 + below(2);
  uint64_t first = rises ? 0 : passes * stride;
  if (chance(15)) first = randomBits(type);
  Node* limit = literal(type, scalar(type, rises ? first + passes * stride : first - passes * stride).bits);
  std::string_view relation = chance(25) ? "!=" : rises ? "<" : ">";
  if (rises && first == 0 && chance(50)) {
    limit = operation("&", type, {expression(type, 2), literal(type, 3)});
    relation = pick({"<", "<="});
  }

  Node* start = declaration(counter, literal(type, first));
  Node* test = operation(relation, truth, {name(counter), limit});
  if (chance(15)) test = operation("&&", truth, {test, expression(truth, 2)});
  Node* step = make(Node::Update, type, rises ? "($0 += $1)" : "($0 -= $1)", {name(counter), literal(type, stride)},
                    rises ? "+" : "-");
  if (chance(20)) step = operation(",", type, {assignment(anyType(), 1), step});
  const Context outer = context_;
  context_.scope.push_back(counter);
  context_.inLoop = context_.canBreak = true;
  Node* body = block(depth);
  context_ = outer;
  if (chance(60)) return make(Node::Loop, nullptr, "for ($0 $1; $2) $3", {start, test, step, body});

  Node* none = literal(truth, 0);
  body->operands.insert(body->operands.begin(), make(Node::Evaluate, nullptr, "$0;", {step}));
  if (chance(35)) return make(Node::Loop, nullptr, "{\n$0\nwhile ($1) $3\n}", {start, test, none, body});
  if (passes > 0 && chance(60)) {
    return make(Node::DoLoop, nullptr, "{\n$0\ndo $3 while ($1);\n}", {start, test, none, body});
  }
  Node* leave =
      make(Node::If, nullptr, "if ($0) $1", {operation("!", truth, {test}), make(Node::Break, nullptr, "break;")});
  body->operands.insert(body->operands.begin(), leave);
  return make(Node::Loop, nullptr, "for ($0;) $3", {start, literal(truth, 1), none, body});
}

Node* Generator::switchStatement(int depth) {
  const Type* type = chance(50) ? program_.intType : program_.uintType;
  Node* selector = expression(type, 2);
  if (chance(70)) selector = operation("&", type, {selector, literal(type, 3)});
  const bool couldBreak = std::exchange(context_.canBreak, true);
  Node* cases = program_.addBlock();
  std::set<std::string> labels;
  for (uint32_t n = 1 + below(5); n > 0; --n) {
    const uint64_t bits = chance(80) ? below(4) : randomBits(type);
    const bool isDefault = chance(25);
    const std::string label = isDefault ? "default" : "case " + spellScalar(type, bits);
    if (!labels.insert(label).second) continue;
    Node* node = make(isDefault ? Node::Default : Node::Case, nullptr, label + ": $;");
    if (n == 1 || chance(85)) node->operands = {block(depth, chance(50))};
    node->pattern = label + (node->operands.empty() ? ":" : ": $0");
    node->bits = bits;
    cases->operands.push_back(node);
  }
  cases->pattern = "{\n$;break;\n}";
  context_.canBreak = couldBreak;
  return make(Node::Switch, nullptr, "switch ($0) $1", {selector, cases});
}

Node* Generator::atomic() {
  using Atomic = std::pair<std::string_view, std::string_view>;
  const auto [method, symbol] = pick<Atomic>({{"Add", "+"},
                                              {"And", "&"},
                                              {"Or", "|"},
                                              {"Xor", "^"},
                                              {"Min", "min"},
                                              {"Max", "max"},
                                              {"Exchange", "="},
                                              {"CompareExchange", "="}});
  const bool isInBytes = chance(20);
  const Type* type = isInBytes || chance(40) ? program_.uintType : program_.intType;
  Node* shared = isInBytes ? words(type, 2) : place(type, chance(60) ? Space::Device : Space::Group, 2);
  if (isInBytes) shared->pattern = "$1";
  Node* node =
      make(Node::Atomic, program_.voidType, fmt::format("{}Interlocked{}($,)", isInBytes ? "Bytes." : "", method),
           {shared, expression(type, 2)}, symbol);
  if (method == "CompareExchange") node->operands.push_back(expression(type, 1));
  node->operands.push_back(place(type, Space::Thread, 1));
  return node;
}

}  // namespace shlc::test::differential
