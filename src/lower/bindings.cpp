#include "lower/bindings.h"

#include <algorithm>

namespace shlc::lower {
namespace {

using sema::GlobalId;
using sema::kUnset;

constexpr Limit kResourceCount{65535, "resources"};

enum class Descriptor : uint8_t { Sampler, Image, StorageImage, Texels, StorageTexels, Attachment, Uniform, Storage };

Descriptor descriptorOf(Resource resource) {
  const ResourceInfo& info = infoOf(resource);
  const bool writable = info.is(ResourceTrait::Writable);
  switch (info.kind) {
    case ResourceClass::Sampler: return Descriptor::Sampler;
    case ResourceClass::Texture: return writable ? Descriptor::StorageImage : Descriptor::Image;
    case ResourceClass::TexelBuffer: return writable ? Descriptor::StorageTexels : Descriptor::Texels;
    case ResourceClass::Subpass: return Descriptor::Attachment;
    default: return resource == Resource::ConstantBuffer ? Descriptor::Uniform : Descriptor::Storage;
  }
}

bool alwaysCounts(Resource resource) {
  return resource == Resource::AppendStructuredBuffer || resource == Resource::ConsumeStructuredBuffer;
}

}  // namespace

void Bindings::addSlots(GlobalId global, TypeId type) {
  const sema::Types& types = context_.types;
  const TypeId element = types.innermostElement(type);
  if (types.kind(element) == TypeKind::Resource) {
    slots_.push_back({global, element, type == element ? 0 : types[type].extent.scalars});
    context_.b.enforce(kResourceCount, slots_.size());
  } else if (!types[type].traits.has(sema::Trait::HoldsResource)) {
    return;
  } else if (types.kind(type) == TypeKind::Array) {
    for (uint32_t i = 0; i < types.length(type); ++i) addSlots(global, types[type].first);
  } else {
    for (const sema::Field& field : program_.fieldsOf(type)) addSlots(global, field.type);
  }
}

uint32_t Bindings::baseOf(const Slot& slot) const {
  const Resource resource = context_.types[slot.resource].resource();
  BindingClass kind = infoOf(resource).is(ResourceTrait::Writable) ? BindingClass::Unordered : BindingClass::Texture;
  const auto& bases = context_.options.bindingBases;
  switch (descriptorOf(resource)) {
    case Descriptor::Sampler: kind = BindingClass::Sampler; break;
    case Descriptor::Uniform: kind = BindingClass::UniformBuffer; break;
    // These have a flag of their own, besides the one for their register's letter.
    case Descriptor::StorageImage: return std::max(bases[size_t(kind)], bases[size_t(BindingClass::Image)]);
    case Descriptor::Storage: return std::max(bases[size_t(kind)], bases[size_t(BindingClass::StorageBuffer)]);
    default: break;
  }
  return bases[size_t(kind)];
}

uint32_t Bindings::takeFree(uint32_t set, uint32_t base) {
  uint32_t binding = base;
  while (const uint32_t* later = taken_.find(pairKey(set, binding))) binding = *later;
  taken_.set(pairKey(set, base), binding + 1);
  taken_.set(pairKey(set, binding), binding + 1);
  return binding;
}

void Bindings::assign(std::span<const Entry> entries) {
  std::vector<GlobalId> bound;
  for (uint32_t id = 1; id < program_.globals.size(); ++id) {
    const sema::Global& global = program_.globals[GlobalId(id)];
    if (global.kind == sema::GlobalKind::Bound) bound.push_back(GlobalId(id));
  }
  if (bound.empty()) return;
  std::ranges::sort(bound, {}, [this](GlobalId id) { return program_.syntax[program_.globals[id].syntax].token; });
  ranges_.resize(program_.globals.size());
  slots_.reserve(bound.size());

  for (const GlobalId id : bound) {
    const uint32_t first = size();
    addSlots(id, program_.globals[id].type);
    ranges_[indexOf(id)] = {first, size() - first};
    for (uint32_t i = first; i < size(); ++i) {
      Slot& slot = slots_[i];
      const sema::Attributes& given = attributesOf(slot);
      if (given.pushConstant) continue;
      if (given.binding != kUnset) {
        slot.set = given.set == kUnset ? 0 : given.set;
        slot.binding = given.binding + (i - first);
      } else {
        slot.set = given.registerSpace == kUnset ? 0 : given.registerSpace;
        if (given.registerIndex != kUnset) slot.binding = baseOf(slot) + given.registerIndex + (i - first);
      }
      slot.counterBinding = given.counterBinding;
      for (const uint32_t binding : {slot.binding, slot.counterBinding}) {
        if (binding != kUnset) taken_.set(pairKey(slot.set, binding), binding + 1);
      }
    }
  }
  for (uint32_t i = 0; i < size(); ++i) {
    Slot& slot = slots_[i];
    if (slot.binding == kUnset && !attributesOf(slot).pushConstant) slot.binding = takeFree(slot.set, baseOf(slot));
    if (alwaysCounts(context_.types[slot.resource].resource())) counterBindingOf(i);
  }
  for (const Entry& entry : entries) checkSharing(entry);
}

uint32_t Bindings::counterBindingOf(uint32_t index) {
  Slot& slot = slots_[index];
  if (slot.counterBinding == kUnset) slot.counterBinding = takeFree(slot.set, baseOf(slot));
  return slot.counterBinding;
}

void Bindings::checkSharing(const Entry& entry) {
  SmallVector<Slot*, 16> used;
  for (const GlobalId global : entry.globals) {
    const Range<Slot> range = ranges_[indexOf(global)];
    for (uint32_t i = 0; i < range.count; ++i) used.push(&slots_[range.first + i]);
  }
  const auto address = [](const Slot* slot) { return pairKey(slot->set, slot->binding); };
  std::ranges::sort(used, {}, [&](const Slot* slot) { return std::pair(address(slot), slot); });
  for (size_t first = 0, i = 1; i < used.size(); ++i) {
    if (address(used[i]) != address(used[first])) {
      first = i;
    } else {
      resolveSharing(*used[first], *used[i]);
    }
  }
}

void Bindings::resolveSharing(Slot& earlier, Slot& later) {
  const sema::Global& first = program_.globals[earlier.global];
  const sema::Global& second = program_.globals[later.global];
  if (later.binding == kUnset) {
    context_.error(second.syntax,
                   {"several-push-constants",
                    "an entry point may use one block of push constants, but this one uses '{}' and '{}'"},
                   context_.text(first.name), context_.text(second.name));
    return;
  }
  const Resource a = context_.types[earlier.resource].resource();
  const Resource b = context_.types[later.resource].resource();
  const auto [low, high] = std::minmax({descriptorOf(a), descriptorOf(b)});
  if (low == Descriptor::Sampler && high == Descriptor::Image) return;

  // `t0` and `u0` are two buffers in Direct3D, though one descriptor could serve both.
  const bool differInDirect3D = infoOf(a).is(ResourceTrait::Writable) != infoOf(b).is(ResourceTrait::Writable) &&
                                attributesOf(earlier).binding == kUnset && attributesOf(later).binding == kUnset;
  if (context_.options.autoBind && (low != high || differInDirect3D)) {
    later.binding = takeFree(later.set, baseOf(later));
    return;
  }
  if (low != high) {
    context_.error(
        second.syntax,
        {"binding-collision", "'{}' and '{}' are both at set {}, binding {}, and no one descriptor can serve both"},
        context_.text(first.name), context_.text(second.name), later.set, later.binding);
  } else if (earlier.isAliased = later.isAliased = true; differInDirect3D) {
    context_.diagnostics.warning(
        program_.syntax.range(second.syntax),
        {"shared-binding", "'{}' and '{}' are both at set {}, binding {}, and so are one buffer"},
        context_.text(first.name), context_.text(second.name), later.set, later.binding);
  } else {
    return;
  }
  context_.note(first.syntax,
                "to part them, use [[vk::binding]], -fauto-bind-uniforms, or a base such as -fubo-binding-base, "
                "-ftexture-binding-base or -fuav-binding-base");
}

}  // namespace shlc::lower
