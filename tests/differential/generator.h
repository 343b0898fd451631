// Makes random programs that are well typed, end, and write what they compute to buffers.
//
// A seed gives the same program whichever C++ compiler built the tests, so no call takes two random arguments unless
// they are in one pair of braces, which orders them.
#pragma once

#include <functional>
#include <optional>
#include <random>

#include "program.h"

namespace shlc::test::differential {

class Generator {
 public:
  Generator(Program& program, uint64_t seed) : program_(program), random_(seed) {}

  void generate();

 private:
  // Where the code being made will stand.
  struct Context {
    Node* block = nullptr;  // Takes the declarations that an expression finds it needs.
    std::vector<const Variable*> scope;
    const Function* function = nullptr;
    const Variable* initializing = nullptr;  // In scope, but not for those declarations.
    bool inLoop = false;
    bool canBreak = false;
    // The language leaves open how an accessor's effects are ordered among those of the indices around it.
    bool isSealed = false;  // Sees and changes only its own variables.
    bool isQuiet = false;   // Changes nothing.
  };

  // One way from a value to a part of it, or to its target.
  struct Step {
    enum Kind : uint8_t { Field, Element, Dereference, Accessor, Ander };

    Kind kind;
    const Type* type;
    Space space;
    uint32_t field = 0;
    const Function* function = nullptr;
    const Function* setter = nullptr;
  };
  using Goal = std::function<bool(const Type*, Space)>;

  uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
  bool chance(uint32_t percent) { return below(100) < percent; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Node* make(Node::Kind kind, const Type* type, std::string pattern, std::vector<Node*> operands = {},
             std::string_view operation = "") {
    return program_.add({kind, type, std::move(pattern), std::move(operands), operation});
  }
  std::string freshName(std::string_view prefix) { return std::string(prefix) + std::to_string(names_++); }
  // Drivers inline every call and take their time over the result, so calls count as their callees do.
  size_t size() const { return program_.nodeCount() + inlined_; }
  bool hasRoom() const { return size() < sizeLimit_; }

  // generator.cpp
  const Type* scalarType();
  const Type* anyType();
  const Type* variableType();
  const Type* addStruct();
  const Type* derivedType();
  const Variable* addBuffer(const std::string& name, const Type* type, std::vector<uint64_t> scalars);
  void addBuffers();
  void addOperators(const Type* type);
  void addAccessors(const Type* type);
  const Variable* parameter(const Type* type, Variable::Role role = Variable::In);
  const Function* define(Function signature, const std::string& typeParameters, bool isSealed);
  const Function* addFunction(const Type* result);
  bool conforms(const Type* type, const Type* generic) const;
  Node* call(const Type* result, int depth);
  Node* argument(const Variable* parameter, const Type* type, bool mayConvert, int depth);

  // places.cpp
  Node* name(const Variable* variable);
  Node* part(Node* whole, uint32_t index);
  Node* element(Node* whole, Node* index);
  Node* index(uint32_t length, int depth);
  Node* swizzle(Node* vector, uint32_t count);
  std::vector<Step> steps(const Type* type, Space space);
  std::optional<std::vector<Step>> findPath(const Type* type, Space space, const Goal& goal, int length);
  Node* follow(Node* start, const std::vector<Step>& path, int depth);
  Node* findAmong(std::vector<const Variable*> variables, const Goal& goal, int depth);
  Node* findPlace(const Goal& goal, int depth);
  Node* place(const Type* type, Space space, int depth);
  Node* target(const Type* type, int depth);
  Node* reference(const Type* type, int depth);
  Node* words(const Type* type, int depth);

  // expressions.cpp
  uint64_t randomBits(const Type* type);
  Node* literal(const Type* type, uint64_t bits);
  Node* operation(std::string_view name, const Type* type, std::vector<Node*> operands);
  Node* convert(Node* value, const Type* type);
  Node* convertImplicitly(Node* value, const Type* type);
  Node* expression(const Type* type, int depth);
  Node* converted(const Type* type, int depth);
  Node* leaf(const Type* type, int depth);
  Node* construct(const Type* type, std::string pattern, int depth);
  Node* conversion(const Type* type, int depth);
  Node* edgeConversion(const Type* type);
  Node* condition(const Type* type, int depth);
  Node* arithmetic(const Type* type, int depth);
  Node* linearAlgebra(const Type* type, int depth);
  std::string_view binaryOperator(const Type* type);
  Node* assignment(const Type* type, int depth);

  // statements.cpp
  void append(Node* statement) { context_.block->operands.push_back(statement); }
  void appendExpression(Node* value) { append(make(Node::Evaluate, nullptr, "$0;", {value})); }
  Node* declaration(const Variable* variable, Node* initializer);
  Node* initializer(const Type* type, int depth);
  Node* list(const Type* type, int depth);
  const Variable* declare(const Type* type, Space space, int depth);
  Node* digest(Node* value);
  void observe(Node* value);
  void report();
  Node* functionBody(int statements);
  Node* block(int depth, bool endsCase = false);
  void statement(int depth);
  Node* returnStatement();
  Node* jump();
  Node* loop(int depth);
  Node* switchStatement(int depth);
  Node* atomic();

  Program& program_;
  std::mt19937_64 random_;
  Context context_;
  uint32_t wildness_ = 0;  // How often in 100 an index is left to stray, or a reference is null.
  size_t names_ = 0;
  size_t inlined_ = 0;
  size_t sizeLimit_ = 0;
  uint32_t reports_ = 0;
  bool hasBarriers_ = false;
  bool favoursPointers_ = false;

  // A program keeps to a few types, so that its variables and functions fit one another.
  std::vector<const Type*> scalars_;
  std::vector<const Type*> types_;
  const Type* row_ = nullptr;  // The struct in buffers.
  const Type* anyGeneric_ = program_.add(Type{Type::Generic, "T"});
  const Type* mixableGeneric_ = program_.add(Type{Type::Generic, "M"});
  std::vector<const Variable*> globals_;
  std::vector<const Variable*> buffers_;  // Those that any place may be in.
  const Variable* inputs_ = nullptr;
  const Variable* edges_ = nullptr;  // Floats that are fit only to be converted.
  const Variable* bytes_ = nullptr;
  const Variable* trail_ = nullptr;  // A hash of all that has been observed.
  const Variable* log_ = nullptr;    // The trail at various points.
  std::vector<const Function*> functions_;
  std::map<const Type*, Node*> members_;  // The methods of each struct.
  std::multimap<const Type*, Step> accessors_;
};

}  // namespace shlc::test::differential
