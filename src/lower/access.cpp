// Accesses to a known target.
#include "lower/access.h"

#include "lower/bytes.h"
#include "lower/images.h"

namespace shlc::lower {

AtomicOperation atomicOperation(Intrinsic intrinsic, Value value, Value compared) {
  return {ir::AtomicOp(uint8_t(std::min(intrinsic, Intrinsic::AtomicCompareExchange)) - uint8_t(Intrinsic::AtomicAdd)),
          value, compared};
}

Value Accesses::isNotNull(const Reference& reference) {
  if (reference.flow.kind() <= Flow::Exact) return b_.boolean(reference.flow.kind() == Flow::Exact);
  const Value tag = reference[Reference::Tag];
  const bool isChoice = b_[tag].op == Op::Select && b_.constantOf(b_.operand(tag, 1)).value_or(0) != 0 &&
                        b_.constantOf(b_.operand(tag, 2)) == 0;
  return isChoice ? b_.operand(tag, 0) : b_.binary(Op::NotEqual, tag, 0);
}

Datum Accesses::access(const Reference& reference, const Request& request) {
  if (reference.flow.isOpen()) return defer(reference, request);
  if (reference.flow.kind() != Flow::Null) {
    return perform(reference.flow.id(), reference, isNotNull(reference), request);
  }
  return {missing(request), m_.data.zero(request.type).flows};
}

// The result of an access through null.
Value Accesses::missing(const Request& request) {
  if (request.action != Action::Length) m_.stops.require(b_.boolean(false));
  return request.result == ir::TypeId::Void ? Value::None : b_.zero(request.result);
}

Datum Accesses::perform(uint32_t tag, const Reference& reference, Value notNull, const Request& request) {
  const auto& operands = request.operands;
  const RootId root = m_.roots.ofTag(tag);
  if (request.action == Action::Length) {
    const bool isBuffer =
        m_.roots[root].storage == ir::Storage::Buffer && m_.roots.resourceOf(root).kind != ResourceClass::Block;
    return {isBuffer
                ? b_.orZero(notNull, m_.memory.bufferLength(m_.memory.whole(root, reference[Reference::Descriptor])))
                : b_.uint(0)};
  }

  const Location location = m_.memory.locate(tag, reference, notNull);
  if (m_.roots[root].storage > ir::Storage::Group && tag == m_.roots[root].firstTag) {
    if (m_.roots.resourceOf(root).kind != ResourceClass::Sampler) {
      return {request.action == Action::Method ? callMethod(location, request) : accessPosition(location, request)};
    }
    Request ofImage = request;
    ofImage.partner = reference;
    ofImage.partner.flow = Flow(b_.isTrue(notNull) ? Flow::Exact : Flow::Nullable, tag);
    ofImage.partner[Reference::Tag] = b_.orZero(notNull, b_.uint(tag));
    return access(request.partner, ofImage);
  }
  if (request.action == Action::Load) return m_.memory.load(location);
  if (request.action == Action::Atomic) {
    return {m_.memory.atomic(location, atomicOperation(request.intrinsic, operands[1], operands[2]))};
  }
  m_.memory.store(location, {operands[1], request.stored});
  return {};
}

Value Accesses::accessPosition(const Location& resource, const Request& request) {
  const bool isImage = m_.roots.resourceOf(resource.root).isImage();
  const Value position = request.operands[0];
  const Value operand = request.operands[1];
  if (request.action == Action::Load) {
    return isImage ? readTexel(m_, resource, position, operand) : loadBytes(m_, resource, position, request.type);
  }
  if (request.action == Action::Atomic) {
    return (isImage ? atomicOnTexel : atomicOnBytes)(m_, resource, position,
                                                     atomicOperation(request.intrinsic, operand, request.operands[2]));
  }
  isImage ? writeTexel(m_, resource, position, operand) : storeBytes(m_, resource, position, request.type, operand);
  return Value::None;
}

Value Accesses::callMethod(const Location& resource, const Request& request) {
  const Value argument = request.operands[0];
  Value exists = resource.notNull;
  Value result = Value::None;
  switch (request.intrinsic) {
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter: return count(resource, request.intrinsic == Intrinsic::IncrementCounter);
    case Intrinsic::Append:
      m_.memory.store(m_.memory.element(resource, count(resource, true)), {argument});
      return Value::None;
    case Intrinsic::Consume: return m_.memory.load(m_.memory.element(resource, count(resource, false))).value;
    case Intrinsic::Dimensions: result = dimensions(resource, argument); break;
    case Intrinsic::SamplePosition: result = samplePosition(m_, resource, argument); break;
    default: {
      const Location sampler = m_.memory.locate(request.partner.flow.id(), request.partner, isNotNull(request.partner));
      exists = b_.both(exists, sampler.notNull);
      result = sample(m_, request.intrinsic, resource, sampler, request.operands, request.result);
    }
  }
  m_.stops.require(exists);
  return b_.orZero(exists, result);
}

Value Accesses::dimensions(const Location& resource, Value level) {
  const ResourceInfo& info = m_.roots.resourceOf(resource.root);
  if (info.isImage()) return imageDimensions(m_, resource, level);
  const uint32_t stride = m_.roots.strideOf(resource.root);
  const Value length =
      b_.binary(Op::Multiply, m_.memory.bufferLength(resource), info.kind == ResourceClass::Bytes ? stride : 1);
  return b_.construct(ir::kUint4, {length, b_.uint(stride), b_.uint(0), b_.uint(0)});
}

// Gives the lower of the counter's values before and after.
Value Accesses::count(const Location& buffer, bool up) {
  m_.stops.require(buffer.notNull);
  const Value counter = m_.roots.counterOf(buffer.root);
  return b_.when(b_.both(buffer.notNull, m_.stops.mayWrite()), ir::kUint, [&] {
    ir::ValueList path{counter};
    if (buffer.descriptor != Value::None) path.push(buffer.descriptor);
    path.push(b_.uint(0));
    const Value address = b_.address(ir::kUint, path);
    const Value before = m_.memory.atomic(address, {ir::AtomicOp::Add, b_.uint(up ? 1 : UINT32_MAX)});
    return b_.binary(Op::Subtract, before, up ? 0 : 1);
  });
}

}  // namespace shlc::lower
