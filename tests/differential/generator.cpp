// Types, buffers, functions and calls.
#include "generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "value.h"

namespace shlc::test::differential {

void Generator::generate() {
  wildness_ = pick({0, 0, 3, 10, 30});
  hasBarriers_ = chance(10);
  scalars_ = {program_.intType, program_.intType, program_.uintType, program_.boolType};
  if (chance(40)) scalars_.push_back(program_.floatType);
  if (chance(35)) {
    scalars_.push_back(
        pick({program_.int16Type, program_.uint16Type, program_.int64Type, program_.uint64Type, program_.doubleType}));
  }
  types_ = scalars_;
  program_.typeSection->operands.push_back(program_.addInert(
      "protocol Mixable { Mixable operator+(Mixable, Mixable); bool operator==(Mixable, Mixable); }"));
  addBuffers();
  favoursPointers_ = chance(50);
  for (uint32_t n = 1 + below(5); n > 0; --n) {
    const Type* type = chance(25) ? addStruct() : derivedType();
    types_.insert(types_.end(), 2, type);
  }

  // Functions that an initializer calls see the statics after it too.
  context_ = {program_.globalSection};
  trail_ = program_.add(Variable{"trail", program_.uintType, Space::Thread, Variable::Static, true});
  append(declaration(trail_, nullptr));
  std::vector<const Variable*> statics(below(4));
  for (const Variable*& variable : statics) {
    const Type* type = anyType();
    const Space space = !type->holdsReference() && chance(30) ? Space::Group : Space::Thread;
    variable = globals_.emplace_back(program_.add(Variable{freshName("g"), type, space, Variable::Static, true}));
  }
  sizeLimit_ = size() + 60;
  for (const Variable* variable : statics) {
    const bool hasValue = variable->space == Space::Thread && chance(80);
    append(declaration(variable, hasValue ? initializer(variable->type, 2) : nullptr));
    context_.scope.push_back(variable);
  }

  Function* main = program_.add(Function{"main", program_.voidType});
  context_ = {nullptr, globals_, main};
  sizeLimit_ = size() + 150 + below(300);
  context_.block = main->body = functionBody(20);
  for (const Variable* variable : statics) observe(name(variable));
  report();
  program_.functionSection->operands.push_back(
      make(Node::Inert, nullptr, "[numthreads(1, 1, 1)] void main() {\nif (isLive()) $0\n}", {main->body}));
  program_.main = main;
  program_.buffers.front().scalars.resize(reports_);
}

const Type* Generator::scalarType() { return pick(scalars_); }

const Type* Generator::anyType() {
  const Type* generic = context_.function == nullptr ? nullptr : context_.function->generic;
  if (generic != nullptr && chance(40)) return generic;
  const Type* type = pick(types_);
  return context_.isSealed && type->holdsReference() ? program_.intType : type;
}

// Adds the types that can be no part of another: buffers, and those made from a type parameter.
const Type* Generator::variableType() {
  if (!context_.isSealed && chance(3)) return program_.reference(Type::Buffer, Space::Device, program_.intType);
  const Type* type = anyType();
  if (type->kind != Type::Generic || chance(50)) return type;
  return pick({program_.array(type, 2), program_.pair(type), program_.reference(Type::Pointer, Space::Thread, type),
               program_.reference(Type::Slice, Space::Thread, type)});
}

const Type* Generator::addStruct() {
  Type* type = program_.add(Type{Type::Struct, freshName("S"), nullptr, 1 + below(3)});
  std::string fields;
  for (uint32_t i = 0; i < type->count; ++i) {
    type->fields.push_back(chance(12) ? program_.reference(Type::Pointer, Space::Thread, type) : anyType());
    fields += fmt::format("{} f{}; ", type->fields.back()->name, i);
  }
  members_[type] = make(Node::Block, nullptr, fmt::format("struct {} {{\n{}\n$;}};", type->name, fields));
  program_.typeSection->operands.push_back(members_[type]);
  if (!type->holdsReference() && chance(40)) addOperators(type);
  if (!type->holdsReference() && chance(50)) addAccessors(type);
  return type;
}

const Type* Generator::derivedType() {
  const Type* base = chance(50) ? types_.back() : anyType();
  const Type::Kind kind = chance(60) ? Type::Pointer : Type::Slice;
  const Type* vector = scalarType();
  vector = program_.vector(vector, 2 + below(3));
  Value sample = zero(base);
  const bool isSmall = leaves(sample).size() <= 6;
  switch (favoursPointers_ && chance(50) ? 6 + below(5) : below(10)) {
    case 0:
    case 1: return vector;
    case 2: return vector->element->kind == Type::Bool ? vector : program_.matrix(vector, 2 + below(2));
    case 3: return program_.array(vector->element, chance(50) ? 4 : 20);
    case 4: return isSmall ? program_.array(base, 1 + below(4)) : vector;
    case 5: return isSmall ? program_.pair(base) : vector;
    case 6: {
      const Space space = chance(70) ? Space::Device : Space::Constant;
      return program_.reference(kind, space, pick({program_.intType, row_, pick(row_->fields)}));
    }
    case 7: return program_.reference(kind, base->holdsReference() ? Space::Thread : Space::Group, base);
    default: return program_.reference(kind, Space::Thread, base);
  }
}

const Variable* Generator::addBuffer(const std::string& name, const Type* type, std::vector<uint64_t> scalars) {
  const Variable* variable = program_.add(Variable{name, type, Space::None, Variable::Static, true});
  program_.globalSection->operands.push_back(
      program_.addInert(fmt::format("[[vk::binding({})]] {} {};", program_.buffers.size(), type->name, name)));
  program_.buffers.push_back({variable, std::move(scalars)});
  return variable;
}

void Generator::addBuffers() {
  const Type* const integer = program_.intType;
  const Type* const word = program_.uintType;
  // No layout pads it.
  Type* row = program_.add(Type{Type::Struct, "Row", nullptr, 5});
  row->fields = {program_.vector(integer, 2), program_.array(integer, 2), program_.floatType, program_.array(word, 3),
                 program_.matrix(program_.vector(program_.floatType, 2), 2)};
  program_.typeSection->operands.push_back(
      program_.addInert("struct Row { int2 f0; int f1[2]; float f2; uint f3[3]; float2x2 f4; };"));
  row_ = row;

  const auto bufferOf = [&](Space space, const Type* type) { return program_.reference(Type::Buffer, space, type); };
  const auto addRandom = [&](const std::string& name, const Type* type, uint32_t length) {
    Value sample{type, 0, std::vector(length, zero(type->element))};
    std::vector<uint64_t> scalars;
    for (const Value* leaf : leavesInMemory(sample)) scalars.push_back(randomBits(leaf->type));
    return addBuffer(name, type, scalars);
  };
  log_ = addBuffer("Log", bufferOf(Space::Device, word), {});
  inputs_ = addRandom("Inputs", bufferOf(Space::Constant, integer), 8);
  bytes_ = addRandom("Bytes", program_.add(Type{Type::Buffer, "RWByteAddressBuffer", word, 0, Space::Device}), 6);
  buffers_ = {inputs_, addRandom("Table", bufferOf(Space::Constant, row), 2),
              addRandom("Rows", bufferOf(Space::Device, row), 2),
              addRandom("Short", bufferOf(Space::Device, integer), 2),
              addRandom("Long", bufferOf(Space::Device, integer), 5)};

  std::vector<uint64_t> edges;
  for (const double edge : {double{NAN}, double{INFINITY}, 0.75, 0x1p31, 0x1p31 - 128, 0x1p31 + 256, 0x1p32,
                            0x1p32 - 256, 0x1p63, 0x1p63 - 0x1p39, 0x1p64, 0x1p64 - 0x1p40}) {
    edges.push_back(std::bit_cast<uint64_t>(edge));
    if (!std::isnan(edge)) edges.push_back(std::bit_cast<uint64_t>(-edge));
  }
  edges_ = addBuffer("Edges", bufferOf(Space::Constant, program_.floatType), edges);
  // Lavapipe 22 runs a loop on for the lanes that hold no invocation, and loses what the others had loaded in it. Those
  // lanes load only zeros, so this keeps them out of the program.
  program_.functionSection->operands.push_back(program_.addInert("bool isLive() { return Edges[1] > 0; }"));
}

void Generator::addOperators(const Type* type) {
  for (const std::string_view symbol : {"+", "==", "++"}) {
    Function signature{"operator" + std::string(symbol), symbol == "==" ? program_.boolType : type, {parameter(type)}};
    if (symbol != "++") signature.parameters.push_back(parameter(type));
    const Function* function = define(signature, "", true);
    program_.operators[{type, symbol}] = function;
  }
}

void Generator::addAccessors(const Type* type) {
  context_.isSealed = true;
  const Type* part = anyType();
  context_.isSealed = false;
  const bool isIndexed = chance(40);
  const std::string name = isIndexed ? "[]" : freshName(".a");
  const auto parameters = [&](const Type* whole) {
    return isIndexed ? std::vector{parameter(whole), parameter(program_.uintType)} : std::vector{parameter(whole)};
  };
  if (chance(30)) {
    const auto pointerTo = [&](const Type* to) { return program_.reference(Type::Pointer, Space::Thread, to); };
    part = pick(type->fields);
    const Function* ander = define({"operator&" + name, pointerTo(part), parameters(pointerTo(type))}, "", true);
    accessors_.insert({type, {Step::Ander, part, Space::Thread, 0, ander}});
    return;
  }
  const Function* getter = define({"operator" + name, part, parameters(type)}, "", true);
  Function setter{"operator" + name + "=", type, parameters(type)};
  setter.parameters.push_back(parameter(part));
  accessors_.insert({type, {Step::Accessor, part, Space::Unaddressed, 0, getter, define(setter, "", true)}});
}

// One that may stand for a place in another space has no address in `thread`.
const Variable* Generator::parameter(const Type* type, Variable::Role role) {
  const Space space = role != Variable::In && chance(60) ? Space::Unaddressed : Space::Thread;
  return program_.add(Variable{freshName("p"), type, space, role});
}

const Function* Generator::define(Function signature, const std::string& typeParameters, bool isSealed) {
  Function* function = program_.add(std::move(signature));
  const Context outer = std::exchange(context_, {.function = function, .isSealed = isSealed});
  if (!isSealed) context_.scope = globals_;
  Node* section = program_.functionSection;
  std::string parameters;
  for (const Variable* variable : function->parameters) {
    context_.scope.push_back(variable);
    if (variable->role == Variable::This) {
      section = members_.at(variable->type);
      continue;
    }
    const char* role = variable->role == Variable::In ? "" : variable->role == Variable::Out ? "out " : "inout ";
    parameters += fmt::format("{}{}{} {}", parameters.empty() ? "" : ", ", role, variable->type->name, variable->name);
  }

  const size_t start = size();
  const size_t outerLimit = std::exchange(sizeLimit_, start + (isSealed ? 20 : 30 + below(60)));
  if (!isSealed) sizeLimit_ = std::min(sizeLimit_, outerLimit);
  function->body = functionBody(isSealed ? 1 : 5);
  function->size = size() - start;
  sizeLimit_ = outerLimit;
  context_ = outer;
  section->operands.push_back(
      make(Node::Inert, nullptr,
           fmt::format("{} {}{}({}) $0", function->result->name, function->name, typeParameters, parameters),
           {function->body}));
  return function;
}

const Function* Generator::addFunction(const Type* result) {
  Function signature{freshName("fn"), result};
  const Type* core = result->element != nullptr && result->element->kind == Type::Generic ? result->element : result;
  if (core->kind == Type::Generic) {
    signature.generic = core;
  } else if (result->kind != Type::Buffer && chance(30)) {
    signature.generic = chance(50) ? anyGeneric_ : mixableGeneric_;
    if (conforms(result, signature.generic) && chance(70)) signature.result = signature.generic;
  }

  if (const Type* owner = pick(types_); signature.generic == nullptr && members_.contains(owner)) {
    signature.parameters.push_back(program_.add(Variable{"this", owner, Space::Unaddressed, Variable::This}));
  }
  const Function* outer = std::exchange(context_.function, &signature);
  for (uint32_t n = below(4); n > 0; --n) {
    const bool isLikeResult = signature.result != program_.voidType && chance(35);
    const Type* type = isLikeResult ? signature.result : variableType();
    signature.parameters.push_back(parameter(type, pick({Variable::In, Variable::In, Variable::Out, Variable::InOut})));
  }
  context_.function = outer;
  signature.hasCount = signature.generic != nullptr && chance(50);
  const std::string typeParameters = fmt::format("<{}{}>", signature.generic == mixableGeneric_ ? "M : Mixable" : "T",
                                                 signature.hasCount ? ", uint n" : "");
  const Function* function = define(signature, signature.generic == nullptr ? "" : typeParameters, false);
  return functions_.emplace_back(function);
}

bool Generator::conforms(const Type* type, const Type* generic) const {
  if (type->kind == Type::Void || type->kind == Type::Buffer) return false;
  if (type->element != nullptr && type->element->kind == Type::Generic) return false;
  return generic == anyGeneric_ || type == generic || type->kind == Type::Integer || type->kind == Type::Float ||
         program_.operators.contains({type, "+"});
}

Node* Generator::call(const Type* result, int depth) {
  std::vector<const Function*> fitting;
  for (const Function* function : functions_) {
    const bool isGeneric = function->result->kind == Type::Generic;
    if (isGeneric ? conforms(result, function->result) : function->result == result) fitting.push_back(function);
  }
  const bool reuses = !fitting.empty() && chance(70);
  const Function* function = reuses ? pick(fitting) : addFunction(result);
  if (reuses) inlined_ += function->size;

  Node* node = make(Node::Call, result, function->name + "($,)");
  node->function = function;
  if (function->generic != nullptr) {
    node->typeArgument = function->result == function->generic ? result : anyType();
    if (!conforms(node->typeArgument, function->generic)) node->typeArgument = program_.intType;
    if (function->result->element == function->generic) node->typeArgument = function->generic;
    const bool isDeduced =
        std::any_of(function->parameters.begin(), function->parameters.end(), [&](const Variable* variable) {
          return variable->type == function->generic || variable->type->element == function->generic;
        });
    if (function->hasCount) {
      node->bits = below(2);
      node->pattern = fmt::format("{}<{}, {}>($,)", function->name, node->typeArgument->name, node->bits);
    } else if (!isDeduced) {
      node->pattern = fmt::format("{}<{}>($,)", function->name, node->typeArgument->name);
    }
  }
  for (const Variable* variable : function->parameters) {
    const Type* type = program_.substitute(variable->type, node->typeArgument);
    node->operands.push_back(argument(variable, type, function->generic == nullptr, depth - 1));
  }
  if (!function->parameters.empty() && function->parameters[0]->role == Variable::This) {
    node->pattern = "$0." + function->name + "(";
    for (size_t i = 1; i < node->operands.size(); ++i) node->pattern += fmt::format("{}${}", i == 1 ? "" : ", ", i);
    node->pattern += ")";
  }
  if (context_.function == nullptr) {
    node->pattern = fmt::format("(isLive() ? {} : {})", node->pattern, program_.addZero(result)->pattern);
  }
  return node;
}

Node* Generator::argument(const Variable* parameter, const Type* type, bool mayConvert, int depth) {
  if (parameter->role == Variable::In) return mayConvert ? converted(type, depth) : expression(type, depth);
  if (parameter->role == Variable::This) {
    return place(type, type->holdsReference() || chance(80) ? Space::Thread : Space::Group, depth);
  }
  if (mayConvert && type == program_.intType && chance(15)) {
    return convertImplicitly(place(program_.uintType, Space::Unaddressed, depth), type);
  }
  return place(type, parameter->space, depth);
}

}  // namespace shlc::test::differential
