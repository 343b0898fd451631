#include "evaluator.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace shlc::test::differential {
namespace {

// Far below the 65,535 passes after which lavapipe leaves a loop.
constexpr size_t kMostPasses = 2000;

struct Trapped {};
enum class Flow : uint8_t { Next, Break, Continue, Return };

// A step that has no storage of its own: a swizzle, an accessor, or an index into either.
struct Link {
  const Node* node;
  std::vector<Value> indices;
};

struct Place {
  Value* cell;  // Null if there is nothing there.
  const Type* type;
  bool isShared = false;    // In group memory or a buffer.
  std::vector<Link> links;  // From the cell to the place.
};

struct Frame {
  const Type* typeArgument = nullptr;
  uint64_t count = 0;
  std::map<const Variable*, Place> byReference;
  Value result;
};

class Evaluator {
 public:
  Evaluator(Program& program, Bounds bounds) : program_(program), bounds_(bounds) {}

  std::vector<Value> run() {
    std::vector<Value> buffers;
    buffers.reserve(program_.buffers.size());
    for (const auto& [variable, scalars] : program_.buffers) {
      Value& contents = buffers.emplace_back(Value{variable->type});
      for (size_t next = 0; next < scalars.size();) {
        contents.parts.push_back(zero(variable->type->element));
        for (Value* leaf : leavesInMemory(contents.parts.back())) leaf->bits = scalars[next++];
      }
      storage(variable) = {variable->type, contents.parts.size(), {}, contents.parts.data(), true};
    }
    try {
      execute(program_.globalSection);
      execute(program_.main->body);
    } catch (const Trapped&) {
      return buffers;
    }
    return buffers;
  }

 private:
  const Type* typeOf(const Node* node) { return program_.substitute(node->type, frame_.typeArgument); }

  // One for each declaration in each instance of a generic.
  Value& storage(const Variable* variable) {
    const bool isGlobal = variable->isGlobal;
    Value& cell = storage_[{variable, isGlobal ? nullptr : frame_.typeArgument, isGlobal ? 0 : frame_.count}];
    if (cell.type == nullptr) cell = zero(program_.substitute(variable->type, frame_.typeArgument));
    return cell;
  }

  void outOfBounds() const {
    if (bounds_ == Bounds::Trap) throw Trapped{};
  }

  uint64_t clamped(uint64_t index, uint64_t length) const {
    if (index >= length) outOfBounds();
    return std::min(index, length - 1);
  }

  // An index into an array traps at once. Null, which lies past a buffer's end too, traps only when it is accessed.
  Place through(const Value& reference, uint64_t index) const {
    Place place{nullptr, reference.type->element, reference.type->space != Space::Thread};
    if (reference.type->kind == Type::Slice && !reference.isWholeBuffer) index = clamped(index, reference.bits);
    if (index < reference.bits) place.cell = reference.target + index;
    return place;
  }

  Place locate(const Node* node) {
    switch (node->kind) {
      case Node::Name: {
        const auto bound = frame_.byReference.find(node->variable);
        if (bound != frame_.byReference.end()) return bound->second;
        return {&storage(node->variable), typeOf(node), node->variable->space == Space::Group};
      }
      case Node::Dereference: return through(evaluate(node->operands[0]), 0);
      case Node::Index: return locateElement(node);
      case Node::Swizzle:
      case Node::Accessor: {
        Place place = locate(node->operands[0]);
        place.links.push_back({node, evaluateAll(std::span(node->operands).subspan(1))});
        return place;
      }
      default: {
        Value value = evaluate(node);
        return {&temporaries_.emplace_back(std::move(value)), typeOf(node)};
      }
    }
  }

  Place locateElement(const Node* node) {
    const Node* whole = node->operands[0];
    if (whole->type->isReference()) {
      const Value reference = evaluate(whole);
      return through(reference, evaluate(node->operands[1]).bits);
    }
    Place place = locate(whole);
    const uint64_t index = clamped(evaluate(node->operands[1]).bits, whole->type->count);
    if (!place.links.empty()) {
      place.links.push_back({node, {{program_.uintType, index}}});
      return place;
    }
    return {place.cell == nullptr ? nullptr : &place.cell->parts[index], typeOf(node), place.isShared};
  }

  std::vector<Place> words(const Node* node) {
    const Value buffer = evaluate(node->operands[0]);
    const uint64_t first = evaluate(node->operands[1]).bits / 4;
    std::vector<Place> places(node->type->isScalar() ? 1 : node->type->count);
    for (size_t i = 0; i < places.size(); ++i) places[i] = through(buffer, first + i);
    return places;
  }

  Value get(const Link& link, const Value& whole) {
    if (link.node->kind == Node::Accessor) {
      std::vector<Value> arguments{whole};
      arguments.insert(arguments.end(), link.indices.begin(), link.indices.end());
      return invoke(link.node->function, arguments);
    }
    if (link.indices.size() == 1) return whole.parts[link.indices[0].bits];
    Value picked{link.node->type};
    for (const Value& index : link.indices) picked.parts.push_back(whole.parts[index.bits]);
    return picked;
  }

  Value set(const Link& link, Value whole, const Value& part) {
    if (link.node->kind == Node::Accessor) {
      std::vector<Value> arguments{whole};
      arguments.insert(arguments.end(), link.indices.begin(), link.indices.end());
      arguments.push_back(part);
      return invoke(link.node->setter, arguments);
    }
    for (size_t i = 0; i < link.indices.size(); ++i) {
      whole.parts[link.indices[i].bits] = link.indices.size() == 1 ? part : part.parts[i];
    }
    return whole;
  }

  Value load(const Place& place) {
    if (place.cell == nullptr) outOfBounds();
    Value value = place.cell == nullptr ? zero(place.type) : *place.cell;
    for (const Link& link : place.links) value = get(link, value);
    return value;
  }

  void store(Place place, Value value) {
    while (!place.links.empty()) {
      const Link last = place.links.back();
      place.links.pop_back();
      value = set(last, load(place), value);
    }
    if (place.cell == nullptr) return outOfBounds();
    overwrite(*place.cell, value);
  }

  Value apply(std::string_view operation, const Type* result, const std::vector<Value>& operands) {
    if (operands[0].type->kind != Type::Struct || operation == ",") return operate(operation, result, operands);
    if (operation == "!=") return operate("!", result, {apply("==", result, operands)});
    return invoke(program_.operators.at({operands[0].type, operation}), operands);
  }

  std::vector<Value> evaluateAll(std::span<Node* const> nodes) {
    std::vector<Value> values;
    for (const Node* node : nodes) values.push_back(evaluate(node));
    return values;
  }

  Value evaluate(const Node* node) {
    const std::vector<Node*>& operands = node->operands;
    const Type* type = typeOf(node);
    switch (node->kind) {
      case Node::Literal: return {type, node->bits};
      case Node::Zero: return zero(type);
      case Node::GenericCount: return {type, frame_.count};
      case Node::Name:
      case Node::Index:
      case Node::Swizzle:
      case Node::Accessor:
      case Node::Dereference: return load(locate(node));
      case Node::Words: {
        Value loaded{type};
        for (const Place& word : words(node)) loaded.parts.push_back(load(word));
        return convert(type->isScalar() ? loaded.parts[0] : loaded, type);
      }
      case Node::AddressOf: {
        Value* cell = locate(operands[0]).cell;
        return {type, cell != nullptr, {}, cell};
      }
      case Node::SliceOf: return sliceOf(operands[0], type);
      case Node::Length: return {type, evaluate(operands[0]).bits};
      case Node::Construct: {
        Value given{type, 0, evaluateAll(operands)};
        Value built = zero(type);
        const std::vector<Value*> sources = leaves(given);
        for (size_t next = 0; Value * leaf : leaves(built)) *leaf = *sources.at(next++);
        return built;
      }
      case Node::Convert: return convert(evaluate(operands[0]), type);
      case Node::Operation:
        if (type->isScalar() && (node->operation == "&&" || node->operation == "||")) {
          const Value first = evaluate(operands[0]);
          return (first.bits != 0) == (node->operation == "||") ? first : evaluate(operands[1]);
        }
        return apply(node->operation, type, evaluateAll(operands));
      case Node::Conditional: return evaluate(operands[evaluate(operands[0]).bits != 0 ? 1 : 2]);
      case Node::Assign: {
        Value value = evaluate(operands[1]);
        store(locate(operands[0]), value);
        return value;
      }
      case Node::StoreWords: return storeWords(node);
      case Node::Update:
      case Node::PostUpdate: return update(node);
      case Node::Atomic: return atomic(node);
      case Node::Call: return call(node);
      default: throw std::logic_error("not an expression: " + spell(node));
    }
  }

  Value sliceOf(const Node* operand, const Type* type) {
    if (operand->type->isReference()) {
      Value reference = evaluate(operand);
      reference.type = type;
      return reference;
    }
    Value* cell = locate(operand).cell;
    if (cell == nullptr) return zero(type);
    if (operand->type->kind == Type::Array) return {type, cell->parts.size(), {}, cell->parts.data()};
    return {type, 1, {}, cell};
  }

  Value storeWords(const Node* node) {
    const std::vector<Place> places = words(node->operands[0]);
    Value value = evaluate(node->operands[1]);
    for (size_t next = 0; const Value* word : leaves(value)) store(places[next++], *word);
    return {};
  }

  Value update(const Node* node) {
    std::vector<Value> operands = evaluateAll(std::span(node->operands).subspan(1));
    const Place place = locate(node->operands[0]);
    operands.insert(operands.begin(), load(place));
    const Value fresh = apply(node->operation, typeOf(node), operands);
    store(place, fresh);
    return node->kind == Node::PostUpdate ? operands[0] : fresh;
  }

  Value atomic(const Node* node) {
    const Node* shared = node->operands.front();
    const Place place = shared->kind == Node::Words ? words(shared)[0] : locate(shared);
    const std::vector<Value> given = evaluateAll(std::span(node->operands).subspan(1, node->operands.size() - 2));
    const Place original = locate(node->operands.back());
    const Value old = load(place);
    if (node->operation != "=") {
      store(place, operate(node->operation, old.type, {old, given[0]}));
    } else if (given.size() == 1 || old.bits == given[0].bits) {
      store(place, given.back());
    }
    store(original, old);
    return {};
  }

  // Leaves the parameters' last values in `arguments`.
  Value enter(const Function* function, Frame frame, std::vector<Value>& arguments) {
    std::swap(frame, frame_);
    for (size_t i = 0; i < arguments.size(); ++i) overwrite(storage(function->parameters[i]), arguments[i]);
    execute(function->body);
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = storage(function->parameters[i]);
    std::swap(frame, frame_);
    return frame.result;
  }

  Value invoke(const Function* function, std::vector<Value> arguments) { return enter(function, {}, arguments); }

  Value call(const Node* node) {
    Frame frame{.count = node->bits};
    if (node->typeArgument != nullptr) {
      frame.typeArgument = program_.substitute(node->typeArgument, frame_.typeArgument);
    }
    std::vector<Value> arguments;
    std::vector<std::function<void()>> copiesBack;
    for (size_t i = 0; i < node->operands.size(); ++i) {
      const Node* argument = node->operands[i];
      const Variable* parameter = node->function->parameters[i];
      if (parameter->role == Variable::In) {
        arguments.push_back(evaluate(argument));
        continue;
      }
      const bool converts = argument->kind == Node::Convert;
      const Node* target = converts ? argument->operands[0] : argument;
      const Place place = locate(target);
      // Whether calling a method through null is itself an access is left open.
      if (parameter->role == Variable::This && place.cell == nullptr && bounds_ == Bounds::Trap) throw Unspecified{};
      const bool byReference = parameter->role == Variable::This || (place.isShared && !converts);
      const bool startsAsZero = byReference || (converts && parameter->role == Variable::Out);
      arguments.push_back(startsAsZero ? zero(typeOf(argument)) : convert(load(place), typeOf(argument)));
      if (byReference) {
        frame.byReference[parameter] = place;
      } else {
        copiesBack.emplace_back([=, this, &arguments] { store(place, convert(arguments[i], typeOf(target))); });
      }
    }
    Value result = enter(node->function, frame, arguments);
    for (const auto& copyBack : copiesBack) copyBack();
    return result;
  }

  Flow execute(const Node* node) {
    const std::vector<Node*>& operands = node->operands;
    switch (node->kind) {
      case Node::Inert: return Flow::Next;
      case Node::Evaluate: evaluate(operands[0]); return Flow::Next;
      case Node::Declare: declare(node); return Flow::Next;
      case Node::Block:
      case Node::Case:
      case Node::Default: return executeAll(operands);
      case Node::If:
        if (evaluate(operands[0]).bits != 0) return execute(operands[1]);
        return executeAll(std::span(operands).subspan(2));
      case Node::Loop:
      case Node::DoLoop: return loop(node);
      case Node::Switch: return choose(evaluate(operands[0]).bits, operands[1]->operands);
      case Node::Break: return Flow::Break;
      case Node::Continue: return Flow::Continue;
      case Node::Return:
        if (!operands.empty()) frame_.result = evaluate(operands[0]);
        return Flow::Return;
      case Node::Trap: throw Trapped{};
      default: throw std::logic_error("not a statement: " + spell(node));
    }
  }

  Flow executeAll(std::span<Node* const> statements) {
    for (const Node* statement : statements) {
      if (const Flow flow = execute(statement); flow != Flow::Next) return flow;
    }
    return Flow::Next;
  }

  void declare(const Node* node) {
    Value& cell = storage(node->variable);
    if (node->variable->role == Variable::Local) {
      overwrite(cell, zero(cell.type));
    } else if (!initializedStatics_.insert(&cell).second) {
      return;
    }
    if (!node->operands.empty()) overwrite(cell, evaluate(node->operands[0]));
  }

  Flow loop(const Node* node) {
    execute(node->operands[0]);
    for (bool skipsTest = node->kind == Node::DoLoop; skipsTest || evaluate(node->operands[1]).bits != 0;) {
      if (++passes_ > kMostPasses) throw Unspecified{};
      const Flow flow = execute(node->operands[3]);
      if (flow == Flow::Return) return flow;
      if (flow == Flow::Break) break;
      evaluate(node->operands[2]);
      skipsTest = false;
    }
    return Flow::Next;
  }

  Flow choose(uint64_t selector, const std::vector<Node*>& cases) {
    auto first = std::find_if(cases.begin(), cases.end(),
                              [&](const Node* label) { return label->kind == Node::Case && label->bits == selector; });
    if (first == cases.end()) {
      first = std::find_if(cases.begin(), cases.end(), [](const Node* label) { return label->kind == Node::Default; });
    }
    const Flow flow = executeAll(std::span(cases).subspan(first - cases.begin()));
    return flow == Flow::Break ? Flow::Next : flow;
  }

  Program& program_;
  Bounds bounds_;
  Frame frame_;
  std::map<std::tuple<const Variable*, const Type*, uint64_t>, Value> storage_;
  std::set<const Value*> initializedStatics_;
  std::deque<Value> temporaries_;
  size_t passes_ = 0;
};

}  // namespace

std::vector<Value> evaluate(Program& program, Bounds bounds) { return Evaluator(program, bounds).run(); }

}  // namespace shlc::test::differential
