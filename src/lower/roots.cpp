#include "lower/roots.h"

#include <algorithm>

#include "ir/queries.h"
#include "ir/spellings.h"

namespace shlc::lower {
namespace {

using ir::GlobalFlag;
using ir::ImageFormat;
using ir::Storage;

// DXC's guess from the element type.
ImageFormat defaultFormat(sema::Numeric texel) {
  using enum ImageFormat;
  const auto pick = [&](ImageFormat one, ImageFormat two, ImageFormat four) {
    return texel.count() == 1 ? one : texel.count() == 2 ? two : texel.count() == 4 ? four : Unknown;
  };
  switch (texel.scalar) {
    case Scalar::Float: return pick(R32f, Rg32f, Rgba32f);
    case Scalar::Int: return pick(R32i, Rg32i, Rgba32i);
    case Scalar::Bool:
    case Scalar::Uint: return pick(R32ui, Rg32ui, Rgba32ui);
    case Scalar::Int64: return pick(R64i, Unknown, Unknown);
    case Scalar::Uint64: return pick(R64ui, Unknown, Unknown);
    default:
      return isFloating(texel.scalar) ? pick(R16f, Rg16f, Rgba16f)
             : isSigned(texel.scalar) ? pick(R16i, Rg16i, Rgba16i)
                                      : pick(R16ui, Rg16ui, Rgba16ui);
  }
}

// What Vulkan reads and writes an image of these as.
Scalar componentFor(Scalar scalar) {
  if (isFloating(scalar)) return Scalar::Float;
  return bitWidth(scalar) == 64 ? scalar : isSigned(scalar) ? Scalar::Int : Scalar::Uint;
}

Scalar componentFor(ImageFormat format) {
  if (format >= ImageFormat::R64ui) return format == ImageFormat::R64ui ? Scalar::Uint64 : Scalar::Int64;
  return format >= ImageFormat::Rgba32ui ? Scalar::Uint : format >= ImageFormat::Rgba32i ? Scalar::Int : Scalar::Float;
}

ir::Dimension dimensionOf(const ResourceInfo& info) {
  if (info.kind != ResourceClass::Texture) {
    return info.kind == ResourceClass::Subpass ? ir::Dimension::Subpass : ir::Dimension::Buffer;
  }
  return info.is(ResourceTrait::Cube) ? ir::Dimension::Cube : ir::Dimension(info.dimensions - 1);
}

}  // namespace

void Roots::bind(std::span<const Entry> entries) {
  bindings_.assign(entries);
  variables_.resize(context_.program.globals.size(), RootId::None);
  slots_.resize(bindings_.size(), RootId::None);
}

void Roots::declareUnused() {
  for (uint32_t slot = 0; slot < bindings_.size(); ++slot) ofSlot(slot);
}

RootId Roots::add(Root root) {
  const sema::Type& type = context_.types[root.type];
  const bool isResource = root.storage > Storage::Group;
  root.firstTag = uint32_t(nextTag_);
  nextTag_ += isResource ? 1 + context_.types[type.first].extent.parts : type.extent.parts;
  b_.enforce({Flow::kMostTags, "parts of variables"}, nextTag_);
  if (!isResource) root.contents = context_.flows.openList(type.extent.references);
  return roots_.add(root);
}

RootId Roots::ofTag(uint32_t tag) const {
  return RootId(std::ranges::upper_bound(roots_, tag, {}, &Root::firstTag) - roots_.begin() - 1);
}

void Roots::reserve(Storage storage, TypeId type) {
  if (storage == Storage::Group) return;
  // References have no size in the language, but take up to four words.
  const sema::Extent extent = context_.types[type].extent;
  invocationBytes_ += extent.references == 0 ? extent.bytes : extent.scalars * uint64_t(16);
  b_.enforce(context_.limits().invocationBytes, invocationBytes_);
}

RootId Roots::addPrivate(TypeId type, NameId name, Value initial) {
  reserve(Storage::Private, type);
  const ir::TypeId held = data_.irType(type);
  return add({b_.global({.type = held,
                         .name = name,
                         .origin = b_.origin(),
                         .initializer = initial != Value::None ? initial : b_.zero(held)}),
              type, Storage::Private});
}

RootId Roots::ofVariable(sema::GlobalId id, Value initial) {
  RootId& known = variables_[indexOf(id)];
  if (known != RootId::None) return known;
  const sema::Global& global = context_.program.globals[id];
  if (global.kind != sema::GlobalKind::Group) return known = addPrivate(global.type, global.name, initial);
  const ir::Global variable{
      .storage = Storage::Group, .type = data_.irType(global.type), .name = global.name, .origin = global.syntax};
  return known = add({b_.global(variable), global.type, Storage::Group});
}

RootId Roots::ofEscaping(sema::FunctionId function, sema::LocalId id) {
  if (const RootId* known = escaping_.find(pairKey(function, id))) return *known;
  const sema::Local local = context_.program.locals.at(context_.program.functions[function].locals, indexOf(id));
  const RootId root = addPrivate(local.type, local.name, Value::None);
  escaping_.set(pairKey(function, id), root);
  return root;
}

RootId Roots::ofTable(Value constant, TypeId type) {
  if (const RootId* known = tables_.find(pairKey(constant, type))) return *known;
  const RootId root = addPrivate(type, NameId::None, constant);
  tables_.set(pairKey(constant, type), root);
  return root;
}

RootId Roots::makeLocal(Value initial, TypeId type) {
  reserve(Storage::Private, type);
  return add({b_.local(initial), type, Storage::Private});
}

Value Roots::makeFlag() { return b_.global({.type = ir::kBool, .initializer = b_.boolean(false)}); }

Value Roots::ofBuiltIn(ir::Global variable, Stage stage) {
  for (const BuiltIn& each : builtIns_) {
    const ir::Global& known = *ir::globalOf(b_.module(), each.variable);
    if (each.stage == stage && known.builtIn == variable.builtIn && known.storage == variable.storage &&
        known.type == variable.type) {
      return each.variable;
    }
  }
  const ir::TypeId type = ir::isScalarOrVector(variable.type) ? variable.type : b_.types()[variable.type].element;
  if (stage == Stage::Pixel && variable.storage == Storage::Input && isInteger(ir::scalarOf(type))) {
    variable.flags |= GlobalFlag::Flat;
  }
  variable.location = 0;
  builtIns_.push({b_.global(variable), stage});
  return builtIns_.back().variable;
}

RootId Roots::ofSlot(uint32_t index) {
  RootId& known = slots_[index];
  if (known != RootId::None) return known;
  const Slot& slot = bindings_[index];
  ir::Global resource = describeResource(slot);
  if (slot.descriptors != 0) resource.type = b_.types().array(resource.type, slot.descriptors);
  const bool rowMajor = context_.program.globals[slot.global].modifiers.has(Modifier::RowMajor);
  return known = add({b_.global(resource), slot.resource, resource.storage, 0, {}, slot.descriptors, index, rowMajor});
}

ir::Global Roots::describeResource(const Slot& slot) {
  const sema::Global& global = context_.program.globals[slot.global];
  const sema::Attributes& attributes = context_.program.attributes[global.attributes];
  const Resource kind = context_.types[slot.resource].resource();
  const TypeId element = context_.types[slot.resource].first;
  const ResourceInfo& info = infoOf(kind);
  ir::Global result{.storage = Storage::Handle,
                    .name = global.name,
                    .origin = global.syntax,
                    .path = slot.path,
                    .set = slot.set,
                    .binding = slot.binding};
  if (!info.is(ResourceTrait::Writable)) result.flags |= GlobalFlag::ReadOnly;
  if (global.modifiers.has(Modifier::GloballyCoherent) || context_.types[slot.resource].isOrdered()) {
    result.flags |= GlobalFlag::Coherent;
  }
  if (slot.isAliased) result.flags |= GlobalFlag::Aliased;
  if (kind == Resource::SamplerComparisonState) result.flags |= GlobalFlag::Comparison;
  if (attributes.pushConstant &&
      (kind != Resource::ConstantBuffer || slot.descriptors != 0 || slot.resource != global.type)) {
    context_.error(global.syntax, {"bad-push-constant", "push constants must be one struct, or one ConstantBuffer"});
  }

  if (info.kind == ResourceClass::Sampler) {
    result.type = b_.types().sampler();
  } else if (info.isImage()) {
    result.type = imageType(info, element, global);
    if (info.kind == ResourceClass::Subpass) result.attachment = attributes.attachment;
    if (result.attachment == sema::kUnset) {
      context_.error(global.syntax, {"no-attachment-index", "'{}' needs [[vk::input_attachment_index(N)]]"},
                     context_.text(global.name));
    }
  } else if (info.kind == ResourceClass::Block) {
    result.storage = attributes.pushConstant            ? Storage::PushConstant
                     : kind == Resource::ConstantBuffer ? Storage::Uniform
                                                        : Storage::Buffer;
    const NameId name = context_.nameOf(element);
    result.type =
        layouts_.block(element, result.storage == Storage::Uniform ? Layouts::Use::Uniform : Layouts::Use::Storage,
                       name != NameId::None ? name : global.name);
  } else {
    result.storage = Storage::Buffer;
    result.type = layouts_.runTimeBlock(element == TypeId::None ? sema::kUint : element,
                                        global.modifiers.has(Modifier::RowMajor));
  }
  return result;
}

ir::TypeId Roots::imageType(const ResourceInfo& info, TypeId element, const sema::Global& global) {
  const sema::Numeric texel = sema::numericOf(element);
  const Scalar component = componentFor(texel.scalar);
  ir::Image image{dimensionOf(info), info.is(ResourceTrait::Arrayed), info.is(ResourceTrait::Multisampled),
                  info.is(ResourceTrait::Writable)};
  if (image.writable || info.kind == ResourceClass::TexelBuffer) image.format = defaultFormat(texel);

  if (const SyntaxId written = context_.program.attributes[global.attributes].imageFormat; written != SyntaxId::None) {
    const auto* found = std::ranges::find(ir::kFormatSpellings, context_.unquoted(written), &ir::Spelling::view);
    const auto format = ImageFormat(found - ir::kFormatSpellings);
    if (found != std::end(ir::kFormatSpellings) &&
        (format == ImageFormat::Unknown || componentFor(format) == component)) {
      image.format = format;
    } else {
      context_.error(written, {"bad-image-format", "'{}' is not a format for texels of type '{}'"},
                     context_.unquoted(written), context_.program.describe(element));
    }
  }
  return b_.types().image(image, component);
}

TypeId Roots::elementOf(RootId buffer) const {
  const Root& root = roots_[buffer];
  if (const TypeId element = context_.types[root.type].first; element != TypeId::None) return element;
  return sema::scalarType(root.wideView == buffer ? Scalar::Uint64 : Scalar::Uint);
}

// A variable like the buffer's, of another block.
ir::Global Roots::companionOf(RootId buffer, ir::TypeId block) {
  const Root& root = roots_[buffer];
  ir::Global global = b_.module().globals[ir::GlobalId(b_[root.variable].immediate)];
  global.type = root.descriptors == 0 ? block : b_.types().array(block, root.descriptors);
  return global;
}

Value Roots::counterOf(RootId buffer) {
  Root& root = roots_[buffer];
  if (root.counter != Value::None) return root.counter;
  const ir::Member count{ir::kUint, NameId::None, 0};
  ir::Global counter = companionOf(buffer, b_.types().structure(ir::TypeKind::Block, NameId::None, {&count, 1}));
  counter.binding = bindings_.counterBindingOf(root.slot);
  counter.flags = GlobalFlag::Counter;
  return root.counter = b_.global(counter);
}

RootId Roots::wideViewOf(RootId buffer) {
  Root view = roots_[buffer];
  if (view.wideView != RootId::None) return view.wideView;
  b_.module().globals[ir::GlobalId(b_[view.variable].immediate)].flags |= GlobalFlag::Aliased;
  view.variable = b_.global(companionOf(buffer, layouts_.runTimeBlock(sema::scalarType(Scalar::Uint64), false)));
  roots_[buffer].wideView = view.wideView = roots_.nextId();
  return add(view);
}

}  // namespace shlc::lower
