#include "lower/bindings.h"

#include <algorithm>
#include <vector>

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

char letterOf(Resource resource) {
  if (descriptorOf(resource) == Descriptor::Sampler) return 's';
  if (descriptorOf(resource) == Descriptor::Uniform) return 'b';
  return infoOf(resource).is(ResourceTrait::Writable) ? 'u' : 't';
}

BindingClass classByLetter(Resource resource) {
  switch (letterOf(resource)) {
    case 's': return BindingClass::Sampler;
    case 'b': return BindingClass::UniformBuffer;
    case 'u': return BindingClass::Unordered;
    default: return BindingClass::Texture;
  }
}

BindingClass classByDescriptor(Resource resource) {
  if (descriptorOf(resource) == Descriptor::Storage) return BindingClass::StorageBuffer;
  return letterOf(resource) == 'u' ? BindingClass::Image : classByLetter(resource);
}

// A cbuffer with no data takes none.
bool takesBinding(const sema::Program& program, const sema::Global& global) {
  return global.kind == sema::GlobalKind::Bound && (program.syntax[global.syntax].kind != SyntaxKind::Buffer ||
                                                    !program.fieldsOf(program.types[global.type].first).empty());
}

// The order is that of the source, except that the resources in a cbuffer come just before it.
uint32_t turnOf(const sema::Program& program, const sema::Global& global) {
  const bool isInBuffer = global.buffer != GlobalId::None;
  const TokenId token = program.syntax[isInBuffer ? program.globals[global.buffer].syntax : global.syntax].token;
  return indexOf(token) * 2 + (isInBuffer ? 0 : 1);
}

bool alwaysCounts(Resource resource) {
  return resource == Resource::AppendStructuredBuffer || resource == Resource::ConsumeStructuredBuffer;
}

}  // namespace

// The path is empty where it is not wanted.
void Bindings::addSlots(GlobalId global, TypeId type, std::string_view path) {
  const sema::Types& types = context_.types;
  const TypeId element = types.innermostElement(type);
  if (types.kind(element) == TypeKind::Resource) {
    Pool<char>& paths = context_.b.module().paths;
    slots_.push({global, element, type == element ? 0 : types[type].extent.scalars, paths.add(path)});
    context_.b.enforce(kResourceCount, slots_.size());
    context_.b.enforce(context_.limits().reflectionSteps, paths.size());
    return;
  }
  if (path.empty() && context_.options.declareUnused) path = context_.text(program_.globals[global].name);
  if (types.kind(type) == TypeKind::Array) {
    for (uint32_t i = 0; i < types.length(type); ++i) {
      addSlots(global, types[type].first, path.empty() ? "" : fmt::format("{}[{}]", path, i));
    }
    return;
  }
  for (const sema::Field& field : program_.fieldsOf(type)) {
    if (!types[field.type].traits.has(sema::Trait::HoldsResource)) continue;
    const bool isNamed = !path.empty() && field.name != NameId::None;  // A base has no name.
    addSlots(global, field.type, isNamed ? fmt::format("{}.{}", path, context_.text(field.name)) : std::string(path));
  }
}

uint32_t Bindings::glslcBaseOf(const Slot& slot) const {
  const Resource resource = context_.types[slot.resource].resource();
  const CodeOptions& options = context_.options;
  return options.bindingBases[size_t(options.basesByLetter ? classByLetter(resource) : classByDescriptor(resource))];
}

// Unlike glslc, this heeds -fuav-binding-base without -fhlsl-iomap.
uint32_t Bindings::baseOf(const Slot& slot) const {
  if (const uint32_t base = glslcBaseOf(slot)) return base;
  return context_.options.bindingBases[size_t(classByLetter(context_.types[slot.resource].resource()))];
}

uint32_t TakenBindings::takeFree(uint32_t set, uint32_t base) {
  uint32_t binding = base;
  while (const uint32_t* later = later_.find(pairKey(set, binding))) binding = *later;
  later_.set(pairKey(set, base), binding + 1);
  take(set, binding);
  return binding;
}

// Takes the bindings that are stated. `position` counts the slots of one global.
void Bindings::place(Slot& slot, uint32_t position) {
  const sema::Attributes& given = attributesOf(slot);
  if (given.binding != kUnset) {
    slot.set = given.set == kUnset ? 0 : given.set;
    slot.binding = slot.stated = given.binding + position;
  } else {
    slot.set = given.registerSpace == kUnset ? 0 : given.registerSpace;
    if (given.registerIndex != kUnset) {
      slot.stated = given.registerIndex + position;
      const char letter = letterOf(context_.types[slot.resource].resource());
      for (const RegisterBinding& moved : context_.options.registerBindings) {
        if (moved.letter != letter || moved.index != given.registerIndex) continue;
        slot.set = moved.set;
        slot.stated = moved.binding + position;
      }
      slot.binding = baseOf(slot) + slot.stated;
    }
  }
  slot.counterBinding = given.counterBinding;
  for (const uint32_t binding : {slot.binding, slot.counterBinding}) {
    if (binding != kUnset) taken_.take(slot.set, binding);
  }
}

void Bindings::assign(std::span<const Entry> entries) {
  SmallVector<uint64_t, 32> bound;  // The turn of each, and its id.
  for (uint32_t id = 1; id < program_.globals.size(); ++id) {
    const sema::Global& global = program_.globals[GlobalId(id)];
    if (takesBinding(program_, global)) bound.push(pairKey(turnOf(program_, global), id));
  }
  if (bound.empty()) return;
  std::ranges::sort(bound);
  ranges_.resize(program_.globals.size(), {});

  for (const uint64_t key : bound) {
    const auto id = GlobalId(uint32_t(key));
    const uint32_t first = size();
    addSlots(id, program_.globals[id].type, "");
    ranges_[indexOf(id)] = {first, size() - first};
    for (uint32_t i = first; i < size(); ++i) {
      if (!attributesOf(slots_[i]).pushConstant) place(slots_[i], i - first);
    }
  }
  for (Slot& slot : slots_) {
    if (attributesOf(slot).pushConstant) continue;
    if (slot.binding == kUnset) slot.binding = taken_.takeFree(slot.set, baseOf(slot));
    if (alwaysCounts(context_.types[slot.resource].resource())) placeCounter(slot);
  }
  for (const Entry& entry : entries) checkSharing(entry);
  if (context_.options.warnOfGlslc) compareWithGlslc(entries);
}

void Bindings::placeCounter(Slot& slot) {
  if (slot.counterBinding == kUnset) slot.counterBinding = taken_.takeFree(slot.set, baseOf(slot));
}

bool Bindings::holdsOrderedView(sema::GlobalId global) const {
  if (program_.globals[global].kind != sema::GlobalKind::Bound) return false;
  const Range<Slot> range = ranges_[indexOf(global)];
  return std::ranges::any_of(std::span(slots_).subspan(range.first, range.count),
                             [this](const Slot& slot) { return context_.types[slot.resource].isOrdered(); });
}

uint32_t Bindings::counterBindingOf(uint32_t index) {
  Slot& slot = slots_[index];
  placeCounter(slot);
  if (context_.options.warnOfGlslc) {
    compareWithGlslc(slot, "the counter of ", slot.counterBinding, glslcChoiceFor(slot));
  }
  return slot.counterBinding;
}

uint32_t Bindings::glslcChoiceFor(const Slot& slot) {
  return context_.options.autoBind ? takenInGlslc_.takeFree(slot.set, glslcBaseOf(slot)) : 0;
}

// glslc adds a base to any binding that is stated, and chooses one only for a resource that is used.
void Bindings::compareWithGlslc(std::span<const Entry> entries) {
  for (const Slot& slot : slots_) {
    if (slot.stated != kUnset) takenInGlslc_.take(slot.set, glslcBaseOf(slot) + slot.stated);
  }
  std::vector<bool> used(program_.globals.size());
  for (const Entry& entry : entries) {
    for (const GlobalId global : entry.globals) used[indexOf(global)] = true;
  }
  for (const Slot& slot : slots_) {
    if (!used[indexOf(slot.global)] || slot.binding == kUnset) continue;
    const uint32_t theirs = slot.stated != kUnset ? glslcBaseOf(slot) + slot.stated : glslcChoiceFor(slot);
    compareWithGlslc(slot, "", slot.binding, theirs);
  }
}

void Bindings::compareWithGlslc(const Slot& slot, std::string_view part, uint32_t ours, uint32_t theirs) const {
  if (ours == theirs) return;
  const sema::Global& global = program_.globals[slot.global];
  context_.diagnostics.warning(program_.syntax.range(global.syntax),
                               {"glslc-binding", "{}'{}' has binding {}, but glslc gives it {}"}, part,
                               context_.text(global.name), ours, theirs);
  const std::string attribute =
      part.empty() ? fmt::format("binding({}, {})", theirs, slot.set) : fmt::format("counter_binding({})", theirs);
  context_.note(global.syntax, "[[vk::{}]] keeps glslc's", attribute);
}

void Bindings::checkSharing(const Entry& entry) {
  SmallVector<Slot*, 16> used;
  for (const GlobalId global : entry.globals) {
    const Range<Slot> range = ranges_[indexOf(global)];
    for (uint32_t i = 0; i < range.count; ++i) used.push(&slots_[range.first + i]);
  }
  checkCounters(used);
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

// A counter is a storage buffer too, and may be at a binding that the source states.
void Bindings::checkCounters(std::span<Slot* const> used) {
  const auto isStorage = [this](const Slot* slot) {
    return descriptorOf(context_.types[slot->resource].resource()) == Descriptor::Storage;
  };
  FlatMap<GlobalId> counted;  // By set and binding.
  for (const Slot* slot : used) {
    if (attributesOf(*slot).counterBinding != kUnset && isStorage(slot)) {
      counted.set(pairKey(slot->set, slot->counterBinding), slot->global);
    }
  }
  for (Slot* slot : used) {
    const GlobalId* buffer = counted.find(pairKey(slot->set, slot->binding));
    if (buffer == nullptr || isStorage(slot)) continue;
    if (context_.options.autoBind) {
      slot->binding = taken_.takeFree(slot->set, baseOf(*slot));
      continue;
    }
    const sema::Global& owner = program_.globals[*buffer];
    context_.error(
        owner.syntax,
        {"binding-collision",
         "'{}' and the counter of '{}' are both at set {}, binding {}, and no one descriptor can serve both"},
        context_.text(program_.globals[slot->global].name), context_.text(owner.name), slot->set, slot->binding);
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
    later.binding = taken_.takeFree(later.set, baseOf(later));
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
