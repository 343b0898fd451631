// Accesses to a target that is chosen at run time.
#include <algorithm>

#include "ir/queries.h"
#include "lower/access.h"

namespace shlc::lower {
namespace {

constexpr size_t kMostUnbranched = 8;  // Textures that are all sampled, so that derivatives stay right.

bool samples(const Request& request) {
  return request.action == Action::Method && request.intrinsic <= Intrinsic::UnclampedLevelOfDetail;
}

}  // namespace

// Visits each value of a deferred access, and says whether it is passed to the dispatcher rather than built into it.
template <class Visit>
void Accesses::forEachParameter(Deferred& deferred, const Visit& visit) const {
  for (Reference* reference : {&deferred.reference, &deferred.request.partner}) {
    for (Value& lane : std::span(reference->lanes).first(Reference::Length)) {
      visit(lane, lane != Value::None && b_.constantOf(lane) != 0);
    }
  }
  for (Value& operand : deferred.request.operands) {
    const bool isOffset = samples(deferred.request) && operand != Value::None && ir::isLiteral(b_[operand].op) &&
                          isInteger(ir::scalarOf(b_.typeOf(operand)));
    visit(operand, operand != Value::None && !isOffset);
  }
}

Datum Accesses::defer(const Reference& reference, const Request& request) {
  Deferred deferred{reference, request, m_.stops.setting(), Value::None};
  ir::ValueList arguments;
  forEachParameter(deferred, [&](Value value, bool isPassed) {
    if (isPassed) arguments.push(value);
  });
  deferred.call = b_.emit(Op::Call, request.result, arguments);
  deferred_.push_back(deferred);

  const uint32_t references = m_.data.references(request.type);
  if (request.action == Action::Load) {
    return {deferred.call,
            m_.flows.makeList(references, [&](uint32_t i) { return m_.flows.loaded(reference.flow, i); })};
  }
  for (uint32_t i = 0; i < references; ++i) m_.flows.store(reference.flow, i, m_.flows[request.stored + i]);
  return {request.result == ir::TypeId::Void ? Value::None : deferred.call};
}

void Accesses::finish() {
  if (deferred_.empty()) return;
  m_.flows.solve([this](uint32_t tag) { return m_.memory.contentsOf(tag); });
  // A dispatcher over samplers defers to one over images, so the list grows under this loop.
  for (size_t next = 0; next < deferred_.size();) {
    const Deferred deferred = deferred_[next++];
    const ir::FunctionId dispatcher = dispatcherFor(deferred);
    b_.module().insts[deferred.call].immediate = indexOf(dispatcher);
  }
}

void Accesses::describe(Flow flow, std::vector<uint32_t>& key) {
  if (!flow.isOpen()) return key.push_back(flow.bits());
  const uint32_t flowClass = m_.flows.classOf(flow);
  const auto targets = m_.flows.targetsOf(flowClass);
  key.push_back(Flow(Flow::Open, uint32_t(targets.size())).bits());
  if (targets.size() > Flows::kMostTargetsCopied) return key.push_back(flowClass);
  const auto first = key.insert(key.end(), targets.begin(), targets.end());
  std::sort(first, key.end());
}

ir::FunctionId Accesses::dispatcherFor(Deferred deferred) {
  Request& request = deferred.request;
  std::vector<uint32_t> key{deferred.setting.bits(), uint32_t(request.action), uint32_t(request.intrinsic),
                            indexOf(request.type), indexOf(request.result)};
  describe(deferred.reference.flow, key);
  describe(request.partner.flow, key);
  forEachParameter(deferred, [&](Value value, bool isPassed) {
    key.push_back(isPassed ? ~indexOf(b_.typeOf(value)) : indexOf(value));
  });
  if (const auto known = keys_.find(key)) return dispatchers_[*known];
  keys_.add(key);
  const ir::FunctionId function = dispatchers_.emplace_back(b_.module().functions.add({NameId::None, request.result}));

  m_.stops.setSetting(deferred.setting);
  b_.setOrigin(b_.module().origins[deferred.call]);
  const auto outer = b_.beginFunction();
  forEachParameter(deferred, [&](Value& value, bool isPassed) {
    if (isPassed) value = b_.emit(Op::Parameter, b_.typeOf(value), {});
  });
  b_.begin(b_.newLabel());
  request.stored = m_.data.zero(request.type).flows;  // The solver has passed the real ones on.
  b_.leave(dispatch(deferred.reference, request));
  b_.endFunction(function, outer);
  return function;
}

Value Accesses::dispatch(const Reference& reference, const Request& request) {
  const auto found = m_.flows.targetsOf(m_.flows.classOf(reference.flow));
  std::vector<uint32_t> tags(found.begin(), found.end());
  std::ranges::sort(tags);
  if (tags.empty()) return missing(request);
  const Value tag = reference[Reference::Tag];
  if (tags.size() == 1) return perform(tags[0], reference, b_.binary(Op::NotEqual, tag, 0), request).value;

  const bool takesDerivative = samples(request) && infoOf(request.intrinsic).effect == Effect::Derivative;
  if (!takesDerivative || tags.size() > kMostUnbranched) return switchOver(tags, reference, request);
  if (m_.stops.checksTrap()) m_.stops.require(isNotNull(reference));
  Value result = b_.zero(request.result);
  for (const uint32_t each : tags) {
    const Value sampled = perform(each, reference, b_.boolean(true), request).value;
    result = b_.select(b_.binary(Op::Equal, tag, each), sampled, result);
  }
  return result;
}

// Each case returns, and what follows the switch is for null.
Value Accesses::switchOver(std::span<const uint32_t> tags, const Reference& reference, const Request& request) {
  const Value merge = b_.newLabel();
  ir::ValueList operands{reference[Reference::Tag], merge, merge};
  for (const uint32_t tag : tags) operands.append({{b_.uint(tag), b_.newLabel()}});
  b_.end(Op::Switch, operands);
  for (size_t i = 0; i < tags.size(); ++i) {
    const auto scope = b_.openScope();
    b_.begin(operands[4 + 2 * i]);
    b_.leave(perform(tags[i], reference, b_.boolean(true), request).value);
    b_.closeScope(scope);
  }
  b_.begin(merge);
  return missing(request);
}

}  // namespace shlc::lower
