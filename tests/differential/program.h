// A generated program: a tree in which each node has both a meaning, for the evaluator, and a spelling.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shlc::test::differential {

// The language's four spaces, then two for what has no address: a place that can still be written, and a mere value.
enum class Space : uint8_t { Thread, Group, Device, Constant, Unaddressed, None };

struct Type {
  enum Kind : uint8_t { Void, Bool, Integer, Float, Vector, Matrix, Array, Struct, Generic, Pointer, Slice, Buffer };

  Kind kind;
  std::string name;
  const Type* element = nullptr;  // A matrix's row, a reference's target, or the argument of Pair<T>.
  uint32_t count = 0;             // Of elements or fields, or of a scalar's bits.
  Space space = Space::Thread;    // Of a reference's target.
  bool isSigned = false;
  std::vector<const Type*> fields;

  bool isScalar() const { return kind >= Bool && kind <= Float; }
  bool isNumeric() const { return kind >= Bool && kind <= Matrix; }
  bool isComposite() const { return kind >= Vector && kind <= Struct; }
  bool isReference() const { return kind >= Pointer; }
  bool holdsReference() const;
  const Type* part(uint32_t index) const { return kind == Struct ? fields[index] : element; }
  const Type* scalar() const { return isScalar() ? this : element->scalar(); }
};

struct Variable {
  enum Role : uint8_t { Local, Static, In, Out, InOut, This };

  std::string name;
  const Type* type;
  Space space = Space::Thread;
  Role role = Local;
  bool isGlobal = false;
};

struct Function;

struct Node {
  // The operands are in the comments.
  enum Kind : uint8_t {
    Literal,
    Zero,
    GenericCount,  // The constant parameter `n`.
    Name,
    Index,        // whole, index; a field is an index too
    Swizzle,      // vector, components...
    Accessor,     // whole, index if any
    Dereference,  // pointer
    Words,        // byte-address buffer, offset
    AddressOf,    // place
    SliceOf,      // place, pointer or buffer
    Length,       // array, array reference or buffer
    Construct,    // values, which are flattened
    Convert,      // value
    Operation,    // values
    Conditional,  // condition, two values
    Assign,       // place, value
    Update,       // place, value if any
    PostUpdate,   // place
    StoreWords,   // words, value
    Atomic,       // place, values..., place for the old value
    Call,         // arguments

    Inert,     // Text with no effect where it stands, such as a function or a barrier.
    Evaluate,  // value
    Declare,   // initializer if any
    Block,     // statements
    If,        // condition, block, block if any
    Loop,      // declaration, condition, step, block
    DoLoop,    // the same
    Switch,    // selector, block of cases
    Case,      // block
    Default,   // block
    Break,
    Continue,
    Return,  // value if any
    Trap,
  };

  Kind kind;
  const Type* type;     // Null for a statement.
  std::string pattern;  // $0 to $9 stand for one operand, $, for all with commas, and $; for all on their own lines.
  std::vector<Node*> operands;
  std::string_view operation;
  uint64_t bits = 0;  // Of a literal or a case, or a call's `n`.
  const Variable* variable = nullptr;
  const Function* function = nullptr;  // The callee, or the getter.
  const Function* setter = nullptr;
  const Type* typeArgument = nullptr;
};

struct Function {
  std::string name;
  const Type* result;
  std::vector<const Variable*> parameters;
  const Type* generic = nullptr;  // Its type parameter.
  bool hasCount = false;          // A constant parameter `n` after it.
  Node* body = nullptr;
  size_t size = 0;  // In nodes, with calls inlined.
};

// Bound at its place in the program's list.
struct Buffer {
  const Variable* variable;
  std::vector<uint64_t> scalars;
};

// Floats of either width are held as the bits of a double, and signed integers with their sign extended.
std::string spellScalar(const Type* type, uint64_t bits);
std::string spell(const Node* node);
std::string_view spell(Space space);

class Program {
 public:
  Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  Node* add(Node node) { return &nodes_.emplace_back(std::move(node)); }
  Variable* add(Variable variable) { return &variables_.emplace_back(std::move(variable)); }
  Function* add(Function function) { return &functions_.emplace_back(std::move(function)); }
  // Gives the earlier type, if there is one of that name.
  Type* add(const Type& type) { return &types_.try_emplace(type.name, type).first->second; }
  Node* addInert(std::string text) { return add({Node::Inert, nullptr, std::move(text)}); }
  Node* addBlock() { return add({Node::Block, nullptr, "{\n$;}"}); }
  Node* addZero(const Type* type);
  size_t nodeCount() const { return nodes_.size(); }

  const Type* vector(const Type* scalar, uint32_t count);
  const Type* matrix(const Type* row, uint32_t count);
  const Type* array(const Type* element, uint32_t count);
  const Type* pair(const Type* element);
  const Type* reference(Type::Kind kind, Space space, const Type* element);
  const Type* withScalar(const Type* shape, const Type* scalar);
  // Puts `argument` wherever the type parameter stands.
  const Type* substitute(const Type* type, const Type* argument);

  std::string source() const;

 private:
  std::string elementName(const Type* type);

  std::deque<Node> nodes_;
  std::deque<Variable> variables_;
  std::deque<Function> functions_;
  std::map<std::string, Type> types_;
  std::map<const Type*, std::string> aliases_;

 public:
  const Type* const voidType = add(Type{Type::Void, "void"});
  const Type* const boolType = add(Type{Type::Bool, "bool", nullptr, 1});
  const Type* const intType = add(Type{.kind = Type::Integer, .name = "int", .count = 32, .isSigned = true});
  const Type* const uintType = add(Type{Type::Integer, "uint", nullptr, 32});
  const Type* const int16Type = add(Type{.kind = Type::Integer, .name = "int16_t", .count = 16, .isSigned = true});
  const Type* const uint16Type = add(Type{Type::Integer, "uint16_t", nullptr, 16});
  const Type* const int64Type = add(Type{.kind = Type::Integer, .name = "int64_t", .count = 64, .isSigned = true});
  const Type* const uint64Type = add(Type{Type::Integer, "uint64_t", nullptr, 64});
  const Type* const floatType = add(Type{Type::Float, "float", nullptr, 32});
  const Type* const doubleType = add(Type{Type::Float, "double", nullptr, 64});

  // The source's three parts, in order. Each is a block without braces.
  Node* const globalSection = add({Node::Block, nullptr, "$;"});
  Node* const typeSection = add({Node::Block, nullptr, "$;"});
  Node* const functionSection = add({Node::Block, nullptr, "$;"});

  const Function* main = nullptr;
  std::vector<Buffer> buffers;
  std::map<std::pair<const Type*, std::string_view>, const Function*> operators;  // Of structs.
};

}  // namespace shlc::test::differential
