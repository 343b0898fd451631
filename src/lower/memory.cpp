#include "lower/memory.h"

#include <algorithm>

#include "ir/checks.h"

namespace shlc::lower {
namespace {

constexpr uint32_t kMostUnrolled = 16;  // A longer array is copied to or from a buffer by a loop.

}  // namespace

Location Memory::whole(RootId id, Value descriptor) {
  const Root& root = roots_[id];
  ir::TypeId stored = b_.typeOf(root.variable);
  if (root.descriptors != 0) {
    stored = b_.types()[stored].element;
    descriptor = ir::clampIndex(b_, descriptor, root.descriptors);
  } else {
    descriptor = Value::None;
  }
  const Value yes = b_.boolean(true);
  return {id, root.type, stored, root.firstTag, root.contents, StepId::None, descriptor, yes, yes, root.rowMajor};
}

Location Memory::contents(Location location) {
  location.type = types_[location.type].first;
  ++location.tag;
  return location;
}

Location Memory::step(Location location, StepKind kind, Value index, uint32_t count) {
  location.path = steps_.add({location.path, kind, index, count});
  if (kind != StepKind::Unindexed) {
    location.stored = b_.types().part(location.stored, kind == StepKind::Member ? uint32_t(b_[index].immediate) : 0);
  }
  return location;
}

Location Memory::field(Location location, const sema::Field& field) {
  location.type = field.type;
  location.tag += field.before.parts;
  location.contents = location.contents + field.before.references;
  location.rowMajor = field.modifiers.has(Modifier::RowMajor);
  return step(location, StepKind::Member, b_.uint(field.slot), 1);
}

Value Memory::checkedIndex(Value index, uint32_t count) {
  if (stops_.checksTrap()) stops_.require(ir::isBelow(b_, index, count));
  return ir::clampIndex(b_, index, count);
}

Location Memory::element(Location location, Value index) {
  if (types_.kind(location.type) != TypeKind::Resource) {
    return elementAt(location, checkedIndex(index, types_.elementCount(location.type)));
  }
  // The host binds at least one element.
  if (b_.constantOf(index) != 0) location.inBuffer = b_.binary(Op::Less, index, bufferLength(location));
  location.type = roots_.elementOf(location.root);
  ++location.tag;
  return step(step(location, StepKind::Member, b_.uint(0), 1), StepKind::RunTime, index, 0);
}

// The index is in range.
Location Memory::elementAt(Location location, Value index) {
  const TypeId type = std::exchange(location.type, types_[location.type].first);
  ++location.tag;
  const bool isTransposed = sema::isNumeric(type) && b_.types()[location.stored].stride != 0 && !location.rowMajor &&
                            sema::numericOf(type).isFullMatrix();
  const StepKind kind = isTransposed ? StepKind::Row : data_.hasIrLevel(type) ? StepKind::Element : StepKind::Unindexed;
  return step(location, kind, index, types_.elementCount(type));
}

Reference Memory::referenceTo(const Location& location) {
  SmallVector<Step> elements;
  for (StepId id = location.path; id != StepId::None; id = steps_[id].previous) {
    if (steps_[id].kind != StepKind::Member) elements.push(steps_[id]);
  }
  Value index = b_.uint(0);
  for (size_t i = elements.size(); i > 0; --i) {
    index = b_.binary(Op::Add, b_.binary(Op::Multiply, index, elements[i - 1].count), elements[i - 1].index);
  }
  const Value exists = b_.both(location.notNull, location.inBuffer);
  const Value descriptor = location.descriptor != Value::None ? location.descriptor : b_.uint(0);
  return {Flow(b_.isTrue(exists) ? Flow::Exact : Flow::Nullable, location.tag),
          {b_.orZero(exists, b_.uint(location.tag)), descriptor, index, b_.uint(0)}};
}

// Visits each step from the root of a tag down to it.
template <class Field, class Element>
void Memory::descend(uint32_t tag, const Field& field, const Element& element) const {
  const Root& root = roots_[roots_.ofTag(tag)];
  TypeId type = root.type;
  for (uint32_t rest = tag - root.firstTag; rest != 0;) {
    if (types_.kind(type) != TypeKind::Struct) {
      element(type);
      type = types_[type].first;
      --rest;
      continue;
    }
    const auto fields = context_.program.fieldsOf(type);
    const sema::Field& each =
        *(std::ranges::upper_bound(fields, rest, {}, [](const sema::Field& f) { return f.before.parts; }) - 1);
    field(each);
    type = each.type;
    rest -= each.before.parts;
  }
}

FlowList Memory::contentsOf(uint32_t tag) const {
  FlowList list = roots_[roots_.ofTag(tag)].contents;
  descend(
      tag, [&](const sema::Field& field) { list = list + field.before.references; }, [](TypeId) {});
  return list;
}

// Undoes one step of referenceTo(): the outer index, and the one that is less than `count`.
std::pair<Value, Value> Memory::splitIndex(Value linear, uint32_t count) {
  if (count == 1) return {linear, b_.uint(0)};
  if (b_.upperBound(linear) < count) return {b_.uint(0), linear};
  const bool isSum = b_[linear].op == Op::Add && b_.upperBound(b_.operand(linear, 1)) < count;
  const Value scaled = isSum ? b_.operand(linear, 0) : linear;
  if (b_[scaled].op == Op::Multiply && b_.constantOf(b_.operand(scaled, 1)) == count) {
    return {b_.operand(scaled, 0), isSum ? b_.operand(linear, 1) : b_.uint(0)};
  }
  const Value outer = b_.binary(Op::Divide, linear, count);
  return {outer, b_.binary(Op::Remainder, linear, count)};
}

Location Memory::locate(uint32_t tag, const Reference& reference, Value notNull) {
  Location location = whole(roots_.ofTag(tag), reference[Reference::Descriptor]);
  location.notNull = notNull;
  if (location.tag == tag) return location;

  const auto isBlock = [this](TypeId type) {
    return types_.kind(type) == TypeKind::Resource && infoOf(types_[type].resource()).kind == ResourceClass::Block;
  };
  SmallVector<uint32_t> counts;
  descend(
      tag, [](const sema::Field&) {},
      [&](TypeId type) {
        if (!isBlock(type)) counts.push(types_.elementCount(type));
      });
  ir::ValueList indices(counts.size(), reference[Reference::Index]);
  for (size_t i = counts.size(); i > 1; --i) {
    std::tie(indices[i - 2], indices[i - 1]) = splitIndex(indices[i - 1], counts[i - 1]);
  }

  size_t next = 0;
  descend(
      tag, [&](const sema::Field& each) { location = field(location, each); },
      [&](TypeId type) {
        if (isBlock(type)) {
          location = contents(location);
          return;
        }
        // An index was checked when the reference was made. This clamp is for a verifier that looks at one function.
        const uint32_t count = counts[next];
        const Value index = indices[next++];
        location = count == 0 ? element(location, index) : elementAt(location, ir::clampIndex(b_, index, count));
      });
  return location;
}

Value Memory::addressOfResource(const Location& resource, Value variable) {
  if (resource.descriptor == Value::None) return variable;
  return b_.address(b_.types()[b_.typeOf(variable)].element, {variable, b_.withoutCast(resource.descriptor)});
}

Value Memory::bufferLength(const Location& location) {
  const Value variable = roots_[location.root].variable;
  if (location.descriptor == Value::None) return b_.computeAtStart(Op::ArrayLength, ir::kUint, variable);
  return b_.compute(Op::ArrayLength, ir::kUint, {addressOfResource(location, variable)});
}

// Where the location does not exist, this leads into the buffer's first element.
ir::Operands Memory::pathTo(const Location& location, Value exists) {
  indices_.clear();
  for (StepId id = location.path; id != StepId::None; id = steps_[id].previous) {
    const Step each = steps_[id];
    if (each.kind == StepKind::Unindexed) continue;
    indices_.push(b_.withoutCast(each.kind == StepKind::RunTime ? b_.orZero(exists, each.index) : each.index));
    if (each.kind == StepKind::Row) std::swap(indices_.back(), indices_.end()[-2]);
  }
  if (location.descriptor != Value::None) indices_.push(b_.withoutCast(location.descriptor));
  indices_.push(roots_[location.root].variable);
  std::ranges::reverse(indices_);
  return indices_;
}

// The condition that a load or store must heed.
Value Memory::existence(const Location& location) {
  const Value exists = stops_.leavesChecksToDevice() ? location.notNull : b_.both(location.notNull, location.inBuffer);
  stops_.require(exists);
  return exists;
}

bool Memory::isAccessedWhole(const Location& location) const {
  if (!isLaidOut(location)) return true;
  const bool isComposite = b_.types()[location.stored].kind > ir::TypeKind::Matrix;
  return !isComposite && steps_[location.path].kind != StepKind::Row;
}

Datum Memory::load(const Location& location) { return {loadParts(location, existence(location)), location.contents}; }

Value Memory::loadParts(const Location& location, Value exists) {
  const ir::TypeId type = data_.irType(location.type);
  if (isAccessedWhole(location)) {
    const Value loaded = b_.load(addressOf(location, exists));
    if (stops_.setting().isBetweenBarriers && roots_[location.root].storage == ir::Storage::Group) {
      b_.flagged(loaded, ir::InstFlag::Uniform);
    }
    const Value value = b_.orZero(exists, loaded);
    return type == location.stored ? value : ir::convertScalars(b_, value, Scalar::Bool);
  }
  ir::ValueList parts;
  if (types_.kind(location.type) == TypeKind::Struct) {
    for (const sema::Field& each : context_.program.fieldsOf(location.type)) {
      if (each.slot == parts.size()) parts.push(loadParts(field(location, each), exists));
    }
  } else if (const uint32_t count = types_.elementCount(location.type); count <= kMostUnrolled) {
    for (uint32_t i = 0; i < count; ++i) parts.push(loadParts(elementAt(location, b_.uint(i)), exists));
  } else {
    const Location copy = whole(roots_.makeLocal(b_.zero(type), location.type));
    b_.forEach(b_.uint(0), b_.uint(count), 1,
               [&](Value i) { storeParts(elementAt(copy, i), loadParts(elementAt(location, i), exists)); });
    return loadParts(copy, b_.boolean(true));
  }
  return b_.construct(type, parts);
}

void Memory::store(const Location& location, Datum datum) {
  const Value exists = existence(location);
  context_.flows.connect(datum.flows, location.contents, data_.references(location.type));
  const bool isShared = roots_[location.root].storage != ir::Storage::Private;
  b_.when(isShared ? b_.both(exists, stops_.mayWrite()) : exists, [&] { storeParts(location, datum.value); });
}

void Memory::storeParts(const Location& location, Value value) {
  if (isAccessedWhole(location)) {
    const bool isBool = b_.typeOf(value) != location.stored;
    const Value held = isBool ? ir::convertScalars(b_, value, Scalar::Uint) : value;
    b_.store(addressOf(location, b_.boolean(true)), held);
  } else if (types_.kind(location.type) == TypeKind::Struct) {
    for (const sema::Field& each : context_.program.fieldsOf(location.type)) {
      if (each.firstBit == 0) storeParts(field(location, each), b_.extract(value, each.slot));
    }
  } else if (const uint32_t count = types_.elementCount(location.type); count <= kMostUnrolled) {
    for (uint32_t i = 0; i < count; ++i) storeParts(elementAt(location, b_.uint(i)), b_.extract(value, i));
  } else {
    const Location copy = whole(roots_.makeLocal(value, location.type));
    b_.forEach(b_.uint(0), b_.uint(count), 1,
               [&](Value i) { storeParts(elementAt(location, i), loadParts(elementAt(copy, i), b_.boolean(true))); });
  }
}

Value Memory::atomic(const Location& location, AtomicOperation operation) {
  const Value exists = b_.both(location.notNull, location.inBuffer);
  stops_.require(exists);
  return b_.when(b_.both(exists, stops_.mayWrite()), b_.typeOf(operation.value), [&] {
    // An equal address from before the check may have been left to the device.
    const ir::Operands path = pathTo(location, b_.boolean(true));
    return atomic(path.size() == 1 ? path[0] : b_.emit(Op::Address, location.stored, path), operation);
  });
}

// The operands may be of another type than the memory, and are then taken for their bits.
Value Memory::atomic(Value address, AtomicOperation operation) {
  const ir::TypeId type = b_.typeOf(operation.value);
  const ir::TypeId held = b_.typeOf(address);
  if (type != held && operation.op == ir::AtomicOp::Min) operation.op = ir::AtomicOp::SignedMin;
  if (type != held && operation.op == ir::AtomicOp::Max) operation.op = ir::AtomicOp::SignedMax;
  ir::ValueList operands{address, b_.bitcast(operation.value, held)};
  if (operation.compared != Value::None) operands.push(b_.bitcast(operation.compared, held));
  return b_.bitcast(b_.emit(Op::Atomic, held, operands, uint64_t(operation.op)), type);
}

}  // namespace shlc::lower
