#include "lower/interface.h"

#include <algorithm>
#include <charconv>

#include "ir/checks.h"
#include "ir/spellings.h"
#include "lower/system_values.h"
#include "support/spelling.h"
#include "support/text.h"

namespace shlc::lower {
namespace {

using ir::BuiltIn;
using ir::GlobalFlag;
using sema::kUnset;

constexpr Limit kLocations{1024, "locations in an entry point's inputs or outputs"};
constexpr Modifiers kHandedDown{Modifier::NoInterpolation, Modifier::NoPerspective, Modifier::Centroid,
                                Modifier::Sample, Modifier::Precise};

bool isDistance(BuiltIn builtIn) { return builtIn == BuiltIn::ClipDistance || builtIn == BuiltIn::CullDistance; }

std::string_view withoutIndex(std::string_view semantic) {
  return semantic.substr(0, semantic.find_last_not_of("0123456789") + 1);
}

uint32_t indexIn(std::string_view semantic) {
  uint32_t index = 0;
  const auto [end, failure] =
      std::from_chars(semantic.data() + withoutIndex(semantic).size(), semantic.data() + semantic.size(), index);
  return failure == std::errc::result_out_of_range ? kLocations.most : std::min(index, kLocations.most);
}

Flags<GlobalFlag> interpolationOf(Modifiers modifiers, Scalar scalar) {
  if (modifiers.has(Modifier::NoInterpolation) || !isFloating(scalar) || scalar == Scalar::Double) {
    return GlobalFlag::Flat;
  }
  Flags<GlobalFlag> flags;
  if (modifiers.has(Modifier::NoPerspective)) flags |= GlobalFlag::NoPerspective;
  if (modifiers.has({Modifier::Sample, Modifier::Centroid})) {
    flags |= modifiers.has(Modifier::Sample) ? GlobalFlag::Sample : GlobalFlag::Centroid;
  }
  return flags;
}

}  // namespace

void Interface::declare(const Declared& declared) {
  if (m_.data.references(declared.type) != 0) {
    return m_.error(declared.at,
                    {"reference-in-interface",
                     "'{}' cannot be in an entry point's interface, because only thread memory may hold a reference"},
                    m_.program.describe(declared.type));
  }
  Inherited inherited;
  declarePart(declared, inherited);
}

void Interface::declarePart(const Declared& declared, Inherited& outer) {
  if (isEmpty(declared.type)) return;
  const sema::Attributes& attributes = m_.program.attributes[declared.attributes];
  Inherited own = outer;
  if (outer.semantic == SyntaxId::None && attributes.semantic != SyntaxId::None) {
    own.semantic = attributes.semantic;
    own.semanticIndex = indexIn(m_.program.syntax.text(attributes.semantic));
  }
  if (attributes.location != kUnset) own.location = attributes.location;

  if (!isFlattened(declared.type)) {
    declareLeaf(declared, own);
  } else if (m_.types.kind(declared.type) == TypeKind::Array) {
    for (uint32_t i = 0; i < m_.types.length(declared.type); ++i) {
      declarePart({m_.types[declared.type].first, declared.at, {}, declared.modifiers}, own);
    }
  } else {
    for (const sema::Field& field : m_.program.fieldsOf(declared.type)) {
      declarePart({field.type, field.syntax, field.attributes, field.modifiers | (declared.modifiers & kHandedDown)},
                  own);
    }
  }
  outer.semanticIndex = own.semanticIndex;
  if (outer.location != kUnset) outer.location = own.location;
}

uint32_t Interface::locationCount(TypeId type) const {
  type = m_.types.underlying(type);
  if (!sema::isNumeric(type) || sema::numericOf(type).isFullMatrix()) {
    return m_.types.elementCount(type) * locationCount(m_.types[type].first);
  }
  return m_.types[type].extent.bytes > 16 ? 2 : 1;
}

// A bool crosses as a uint.
ir::TypeId Interface::carrierOf(TypeId type) const {
  if (m_.types.kind(type) == TypeKind::Array) {
    return b_.types().array(carrierOf(m_.types[type].first), m_.types.length(type));
  }
  const bool isBool = sema::isNumeric(type) && sema::numericOf(type).scalar == Scalar::Bool;
  return m_.data.irType(isBool ? sema::numericOf(type).with(Scalar::Uint) : type);
}

void Interface::declareLeaf(const Declared& declared, Inherited& inherited) {
  const sema::Attributes& attributes = m_.program.attributes[declared.attributes];
  const auto orZero = [](uint32_t number) { return number == kUnset ? 0 : number; };
  Leaf leaf{declared.type,
            declared.at,
            declared.modifiers,
            {.storage = direction_,
             .type = carrierOf(declared.type),
             .name = m_.program.syntax.name(inherited.semantic != SyntaxId::None ? inherited.semantic : declared.at),
             .origin = declared.at,
             .location = inherited.location,
             .component = orZero(attributes.component),
             .blendIndex = orZero(attributes.blendIndex)},
            inherited.semanticIndex};
  classify(leaf, inherited.semantic, attributes.builtIn);
  if (inherited.semantic == SyntaxId::None && inherited.location == kUnset && attributes.builtIn == SyntaxId::None &&
      stage_ != Stage::Compute) {
    m_.diagnostics.warning(m_.program.syntax.range(leaf.at),
                           {"missing-semantic", "'{}' has no semantic, so it takes the next free location"},
                           m_.text(leaf.global.name));
  }

  const Port port = portOf(stage_, direction_);
  const sema::Numeric shape = sema::numericOf(m_.types.underlying(m_.types.innermostElement(leaf.type)));
  if (leaf.global.builtIn == BuiltIn::None && (port == Port::VertexOut || port == Port::PixelIn)) {
    leaf.global.flags = interpolationOf(leaf.modifiers, port == Port::PixelIn ? shape.scalar : Scalar::Float);
    if (port == Port::PixelIn && readsVertices_ && leaf.modifiers.has(Modifier::NoInterpolation)) {
      leaf.global.flags = GlobalFlag::PerVertex;
      leaf.global.type = b_.types().array(leaf.global.type, 3);
    }
  } else if (leaf.global.builtIn == BuiltIn::FragCoord || leaf.global.builtIn == BuiltIn::Barycentrics) {
    leaf.global.flags =
        interpolationOf(leaf.modifiers, Scalar::Float) & Flags(GlobalFlag::Centroid, GlobalFlag::Sample);
    if (leaf.global.builtIn == BuiltIn::Barycentrics && leaf.modifiers.has(Modifier::NoPerspective)) {
      leaf.global.builtIn = BuiltIn::BarycentricsNoPerspective;
    }
  }
  const uint32_t words = bitWidth(shape.scalar) == 64 ? 2 : 1;
  const bool fitsComponent =
      leaf.global.component == 0 || (!shape.isFullMatrix() && leaf.global.component % words == 0 &&
                                     leaf.global.component + shape.count() * words <= 4);
  if (!fitsComponent || leaf.global.blendIndex > (port == Port::PixelOut ? 1 : 0) ||
      (port == Port::PixelOut && words == 2)) {
    m_.error(leaf.at,
             {"bad-location", "Vulkan has no such location for '{}': check its width, vk::component and vk::index"},
             m_.program.describe(leaf.type));
  }

  const uint32_t locations = locationCount(leaf.type);
  inherited.semanticIndex += locations;
  if (inherited.location != kUnset && leaf.global.builtIn == BuiltIn::None) inherited.location += locations;
  leaves_.push(leaf);
  b_.enforce(kLocations, std::max<uint64_t>(leaves_.size(), locations));
}

void Interface::classify(Leaf& leaf, SyntaxId semantic, SyntaxId builtIn) {
  const Port port = portOf(stage_, direction_);
  const bool isVulkan = builtIn != SyntaxId::None;
  const std::string_view name = isVulkan                     ? m_.unquoted(builtIn)
                                : semantic == SyntaxId::None ? ""
                                                             : withoutIndex(m_.program.syntax.text(semantic));
  if (!isVulkan && !equalsIgnoringCase(name.substr(0, 3), "SV_") && stage_ != Stage::Compute) return;

  const auto table = isVulkan ? std::span<const SystemValue>(kVulkanBuiltIns) : kSystemValues;
  const auto row = std::ranges::find_if(table, [&](const SystemValue& each) {
    return each.ports.has(port) && equalsIgnoringCase(each.name.view(), name);
  });
  if (row == table.end()) {
    Suggester suggester(name);
    for (const SystemValue& each : table) {
      if (each.ports.has(port)) suggester.consider(each.name.view());
    }
    return m_.error(isVulkan                     ? builtIn
                    : semantic != SyntaxId::None ? semantic
                                                 : leaf.at,
                    {"bad-system-value", "'{}' is not a system value that a {} shader can {}{}"},
                    name.empty() ? m_.text(leaf.global.name) : name, ir::kStageSpellings[size_t(stage_)].view(),
                    direction_ == ir::Storage::Input ? "read" : "write", suggester.hint());
  }
  if (row->builtIn == BuiltIn::None) {
    if (port == Port::PixelOut && leaf.global.location == kUnset) leaf.global.location = leaf.semanticIndex;
    return;
  }
  if (row->mode) modes_ |= *row->mode;
  leaf.global.builtIn = row->builtIn;
  leaf.global.type = ir::vectorType(row->scalar, row->size);
  if (row->builtIn == BuiltIn::SampleMask) leaf.global.type = b_.types().array(ir::kUint, 1);

  const TypeId type = m_.types.underlying(leaf.type);
  const uint32_t count = m_.types[type].extent.scalars;
  const bool fits = sema::isNumeric(type) && !sema::numericOf(type).isFullMatrix() &&
                    (direction_ == ir::Storage::Input ? count <= row->size : count == row->size);
  if (!fits && !isDistance(row->builtIn)) {
    m_.error(leaf.at, {"bad-system-value-type", "'{}' is a '{}', and cannot be declared as '{}'"}, name,
             m_.program.describe(sema::scalarOrVector(row->scalar, row->size)), m_.program.describe(leaf.type));
  }
}

Flags<ir::Mode> Interface::finishDeclaring() {
  placeLocations();
  placeDistances(BuiltIn::ClipDistance);
  placeDistances(BuiltIn::CullDistance);
  uint64_t written = 0;
  for (Leaf& leaf : leaves_) {
    const BuiltIn builtIn = leaf.global.builtIn;
    leaf.variable = builtIn == BuiltIn::None ? b_.global(leaf.global) : m_.roots.ofBuiltIn(leaf.global, stage_);
    if (builtIn == BuiltIn::None || isDistance(builtIn) || direction_ == ir::Storage::Input) continue;
    const uint64_t bit = uint64_t(1) << uint32_t(builtIn);
    if ((written & bit) != 0) {
      m_.error(leaf.at, {"repeated-output", "another output is already '{}'"}, m_.text(leaf.global.name));
    }
    written |= bit;
  }
  return modes_;
}

// Those that were given come first, and the rest take the lowest that are free.
void Interface::placeLocations() {
  std::array<uint8_t, kLocations.most> taken{};  // A bit for each component, and four more for the second blend source.
  for (const bool isGiven : {true, false}) {
    for (Leaf& leaf : leaves_) {
      uint32_t& location = leaf.global.location;
      if (leaf.global.builtIn != BuiltIn::None || (location != kUnset) != isGiven) continue;
      const uint32_t count = locationCount(leaf.type);
      const sema::Numeric shape = sema::numericOf(m_.types.underlying(m_.types.innermostElement(leaf.type)));
      const uint32_t components = shape.isFullMatrix() || bitWidth(shape.scalar) == 64 || !isGiven ? 4 : shape.count();
      const auto mask =
          uint8_t((((1U << components) - 1) << leaf.global.component % 4 & 15) << leaf.global.blendIndex % 2 * 4);
      const auto isFree = [&] {
        b_.enforce(kLocations, uint64_t(location) + count);
        return std::ranges::none_of(std::span(taken).subspan(location, count),
                                    [&](uint8_t bits) { return (bits & mask) != 0; });
      };
      if (!isGiven) {
        for (location = 0; !isFree();) ++location;
      } else if (!isFree()) {
        m_.error(leaf.at, {"location-collision", "location {} is already taken"}, location);
      }
      for (uint8_t& bits : std::span(taken).subspan(location, count)) bits |= mask;
    }
  }
}

// All share one array, in the order of their semantics' indices.
void Interface::placeDistances(BuiltIn builtIn) {
  SmallVector<Leaf*> sharing;
  for (Leaf& leaf : leaves_) {
    if (leaf.global.builtIn == builtIn) sharing.push(&leaf);
  }
  std::ranges::sort(sharing, {}, [](const Leaf* leaf) { return std::pair(leaf->semanticIndex, leaf); });
  uint32_t count = 0;
  for (Leaf* leaf : sharing) leaf->firstDistance = std::exchange(count, count + m_.types[leaf->type].extent.scalars);
  for (Leaf* leaf : sharing) leaf->global.type = b_.types().array(ir::kFloat, count);
}

// Between types of one shape.
Value Interface::convertCarried(Value value, ir::TypeId to) {
  if (b_.typeOf(value) == to) return value;
  if (ir::isScalarOrVector(to)) return ir::convertScalars(b_, value, ir::scalarOf(to));
  ir::ValueList parts;
  for (uint32_t i = 0; i < b_.types()[to].count; ++i) {
    parts.push(convertCarried(b_.extract(value, i), b_.types()[to].element));
  }
  return b_.construct(to, parts);
}

Value Interface::read(TypeId type) {
  if (isEmpty(type)) return m_.data.zero(type).value;
  if (!isFlattened(type)) return readLeaf(leaves_[nextRead_++]);
  DatumList parts;
  for (uint32_t i = 0; i < m_.data.partCount(type); ++i) parts.push({read(m_.data.partType(type, i))});
  return m_.data.assemble(type, parts).value;
}

Value Interface::readLeaf(const Leaf& leaf) {
  b_.setOrigin(leaf.at);
  Value value = b_.load(leaf.variable);
  const ir::TypeId type = m_.data.irType(leaf.type);
  if (isDistance(leaf.global.builtIn)) {
    SmallVector<Data::Item> distances;
    for (uint32_t i = 0; i < m_.types[leaf.type].extent.scalars; ++i) {
      distances.push({{b_.extract(value, leaf.firstDistance + i)}, sema::kFloat});
    }
    return m_.data.construct(leaf.type, distances).value;
  }
  if (leaf.global.builtIn == BuiltIn::SampleMask || leaf.global.flags.has(GlobalFlag::PerVertex)) {
    value = b_.extract(value, 0);
  }
  return convertCarried(leaf.global.builtIn == BuiltIn::None ? value : b_.leading(value, ir::sizeOf(type)), type);
}

void Interface::flatten(Value value, TypeId type, ir::ValueList& leaves) {
  if (isEmpty(type)) return;
  if (!isFlattened(type)) return leaves.push(value);
  for (uint32_t i = 0; i < m_.data.partCount(type); ++i) {
    flatten(m_.data.part({value}, type, i).value, m_.data.partType(type, i), leaves);
  }
}

void Interface::write(std::span<const Data::Item> values, Value isKept, std::vector<Value>& precise) {
  ir::ValueList flat;
  for (const Data::Item& item : values) flatten(item.datum.value, item.type, flat);
  std::array<std::pair<Value, Value>, 2> distances{};  // Each array's variable and value.
  for (size_t i = 0; i < leaves_.size(); ++i) {
    const Leaf& leaf = leaves_[i];
    const BuiltIn builtIn = leaf.global.builtIn;
    Value value = flat[i];
    if (leaf.modifiers.has(Modifier::Precise)) precise.push_back(value);
    if (builtIn == BuiltIn::Position && m_.options.invertY) {
      value = convertCarried(value, leaf.global.type);
      value = b_.insert(value, b_.unary(Op::Negate, b_.extract(value, 1)), 1);
    }
    value = b_.orZero(isKept, value);

    if (isDistance(builtIn)) {
      auto& shared = distances[builtIn == BuiltIn::ClipDistance ? 0 : 1];
      Value& array = shared.second;
      if (std::exchange(shared.first, leaf.variable) == Value::None) array = b_.zero(leaf.global.type);
      uint32_t next = leaf.firstDistance;
      m_.data.forEachScalar(value, [&](Value scalar) {
        array = b_.insert(array, ir::convertScalars(b_, scalar, Scalar::Float), next++);
      });
    } else if (builtIn == BuiltIn::SampleMask) {
      b_.store(leaf.variable, b_.construct(leaf.global.type, {convertCarried(value, ir::kUint)}));
    } else {
      b_.store(leaf.variable, convertCarried(value, leaf.global.type));
    }
  }
  for (const auto& [variable, array] : distances) {
    if (variable != Value::None) b_.store(variable, array);
  }
}

}  // namespace shlc::lower
