#include "lower/layout.h"

#include <algorithm>
#include <bit>

#include "support/align.h"

namespace shlc::lower {
namespace {

constexpr uint32_t kRegister = 16;
constexpr Limit kBufferBytes{1U << 30, "bytes in a buffer's type"};

// For a whole that holds the part at this offset.
uint16_t straddlesAt(uint16_t straddles, uint64_t offset) { return std::rotr(straddles, int(offset % kRegister)); }

struct Span {
  uint64_t begin, end;
  const sema::Field* field;
};

void checkOverlaps(const Context& context, std::span<Span> spans) {
  std::ranges::stable_sort(spans, {}, &Span::begin);
  for (size_t i = 1; i < spans.size(); ++i) {
    if (spans[i].begin >= spans[i - 1].end) continue;
    context.error(spans[i].field->syntax, {"overlapping-members", "'{}' overlaps '{}', which ends at byte {}"},
                  context.text(spans[i].field->name), context.text(spans[i - 1].field->name), spans[i - 1].end);
  }
}

SyntaxId declarationOf(const Context& context, TypeId structure) {
  return context.program.structs[sema::StructId(context.types[structure].id)].syntax;
}

void warnOfLayout(const Context& context, SyntaxId at, std::string_view what, uint32_t ours, uint32_t theirs) {
  context.diagnostics.warning(context.program.syntax.range(at),
                              {"glslc-layout", "'{}' has {} of {} bytes, as in DXC, but glslc gives it {}"},
                              context.program.syntax.text(at), what, ours, theirs);
  context.note(at, "-flayout=glslc keeps glslc's offsets and strides");
}

}  // namespace

// Has types of its own, so that comparing leaves no trace in the module.
struct Layouts::Rival {
  explicit Rival(Context& context) : layouts(context, types, Layout::Glslc) {}
  ir::Types types;
  Layouts layouts;
};

Layouts::Layouts(Context& context, ir::Types& types, Layout layout)
    : context_(context), types_(types), layout_(layout) {}

Layouts::Layouts(Context& context) : Layouts(context, context.b.types(), context.options.layout) {
  if (context.options.warnOfGlslc && layout_ == Layout::Default) glslc_ = std::make_unique<Rival>(context);
}

Layouts::~Layouts() = default;

Layouts::Rules Layouts::rulesFor(Use use) const {
  const bool isUniform = use == Use::Uniform;
  switch (layout_) {
    case Layout::Glslc: return {isUniform, true, false, false, true};
    case Layout::OpenGl: return {isUniform, false, false, false};
    case Layout::DirectX: return {isUniform, isUniform, true, isUniform};
    case Layout::Scalar: return {false, false, true, false};
    default: return {isUniform, true, false, false};
  }
}

ir::TypeId Layouts::block(TypeId structure, Use use, NameId name) {
  return layStruct(structure, use, ir::TypeKind::Block, name).type;
}

ir::TypeId Layouts::runTimeBlock(TypeId element, bool rowMajor) {
  const Shape array = layArray(lay(element, Use::Storage, rowMajor), 0, Use::Storage);
  if (glslc_ && context_.types.kind(element) == TypeKind::Struct) {
    Layouts& theirs = glslc_->layouts;
    compareStrides(declarationOf(context_, element), array.type,
                   theirs.layArray(theirs.lay(element, Use::Storage, rowMajor), 0, Use::Storage).type);
  }
  const ir::Member member{array.type, NameId::None, 0, array.matrixStride, rowMajor};
  return types_.structure(ir::TypeKind::Block, NameId::None, {&member, 1});
}

uint32_t Layouts::stride(TypeId element, bool rowMajor) {
  return types_[layArray(lay(element, Use::Storage, rowMajor), 0, Use::Storage).type].stride;
}

Layouts::Shape Layouts::lay(TypeId type, Use use, bool rowMajor) {
  type = context_.types.underlying(type);
  if (sema::isNumeric(type)) {
    const sema::Numeric numeric = sema::numericOf(type);
    // Direct3D gives each column of a matrix, or each row, a register, even if it is one scalar.
    const bool isSpread =
        rulesFor(use).packsTails && numeric.isMatrix() && (rowMajor ? numeric.rows : numeric.columns) > 1;
    return numeric.isFullMatrix() || isSpread ? layMatrix(numeric, use, rowMajor)
                                              : layLine(numeric.scalar, numeric.count(), use);
  }
  if (context_.types.kind(type) == TypeKind::Array) {
    return layArray(lay(context_.types[type].first, use, rowMajor), context_.types.length(type), use);
  }
  if (const Shape* known = structs_.find(pairKey(type, use))) return *known;
  const Shape shape = layStruct(type, use, ir::TypeKind::Struct, context_.nameOf(type));
  structs_.set(pairKey(type, use), shape);
  return shape;
}

Layouts::Shape Layouts::layLine(Scalar scalar, uint32_t count, Use use) const {
  const uint32_t bytes = bitWidth(scalar) / 8;
  const Rules rules = rulesFor(use);
  const uint32_t size = bytes * count;
  const auto straddles = uint16_t(rules.relaxesVectors ? ~0U << (kRegister + 1 - std::min(size, kRegister)) : 0);
  return {ir::vectorType(scalar == Scalar::Bool ? Scalar::Uint : representation(scalar), count), size,
          bytes * (rules.packsVectors ? 1 : std::bit_ceil(count)), 0, straddles};
}

Layouts::Shape Layouts::layMatrix(sema::Numeric matrix, Use use, bool rowMajor) {
  const Shape line = layLine(matrix.scalar, rowMajor ? matrix.columns : matrix.rows, use);
  Shape shape = layArray(line, rowMajor ? matrix.rows : matrix.columns, use);
  // Nothing may lie in the padding after the last row of a matrix, but it may after an array's last element.
  const bool hasTail = rowMajor && (shape.size % shape.alignment != 0 || shape.spareBytes != 0);
  if (!isFloating(matrix.scalar) || !matrix.isFullMatrix() || hasTail) return shape;
  shape.matrixStride = types_[shape.type].stride;
  shape.type = types_.matrix(ir::vectorType(representation(matrix.scalar), matrix.columns), matrix.rows);
  return shape;
}

Layouts::Shape Layouts::layArray(Shape element, uint32_t count, Use use) {
  const Rules rules = rulesFor(use);
  const uint32_t alignment = std::max(element.alignment, rules.padsToRegisters ? kRegister : 1);
  uint64_t stride = roundUp(std::max<uint64_t>(element.size, 1), alignment);
  uint16_t straddles = 0;
  for (uint32_t i = 0; i < std::min(count, kRegister); ++i) straddles |= straddlesAt(element.straddles, stride * i);
  if ((straddles & 1) != 0) {
    stride = roundUp(stride, kRegister);
    straddles = element.straddles;
  }
  const uint64_t size = rules.packsTails ? stride * (count - 1) + element.size : stride * count;
  context_.b.enforce(kBufferBytes, size);
  if (rules.packsSomeTails && rules.padsToRegisters && ir::isScalarOrVector(element.type)) {
    const uint32_t components = ir::sizeOf(element.type);
    element.spareBytes = uint32_t(std::min(element.size / components * (4 - components), stride - element.size));
  }
  const ir::TypeId array = types_.array(element.type, count, uint32_t(stride));
  return {array, size, alignment, element.matrixStride, straddles, element.spareBytes};
}

uint64_t Layouts::nextOffset(const Shape& member, uint64_t end, const Rules& rules) {
  const bool isRelaxed = ir::isVector(member.type) && rules.relaxesVectors && bitWidth(ir::scalarOf(member.type)) <= 32;
  const uint64_t offset = roundUp(end, isRelaxed ? bitWidth(ir::scalarOf(member.type)) / 8 : member.alignment);
  return (straddlesAt(member.straddles, offset) & 1) != 0 ? roundUp(offset, kRegister) : offset;
}

Layouts::Shape Layouts::layStruct(TypeId type, Use use, ir::TypeKind kind, NameId name) {
  Rules rules = rulesFor(use);
  const bool isGlobals = kind == ir::TypeKind::Block && context_.text(name) == "$Globals";
  if (isGlobals && rules.packsSomeTails) rules.relaxesVectors = rules.packsSomeTails = false;  // So it is in glslc.
  const bool reports = layout_ == context_.options.layout;
  uint64_t end = 0;
  Shape whole{ir::TypeId::Void, 0, rules.padsToRegisters ? kRegister : 1};
  SmallVector<ir::Member, 16> members;
  SmallVector<Span, 16> spans;
  bool isPlaced = false;
  const auto fields = context_.program.fieldsOf(type);
  // Loose uniforms without a register follow all those with one.
  if (isGlobals) {
    for (const sema::Field& field : fields) {
      const uint32_t offset = context_.program.attributes[field.attributes].offset;
      if (offset != sema::kUnset) {
        end = std::max(end, offset + lay(field.type, use, field.modifiers.has(Modifier::RowMajor)).size);
      }
    }
  }
  for (const sema::Field& field : fields) {
    if (field.slot != members.size()) continue;
    const bool rowMajor = field.modifiers.has(Modifier::RowMajor);
    const Shape member = lay(field.type, use, rowMajor);
    uint64_t offset = context_.program.attributes[field.attributes].offset;
    if (offset == sema::kUnset) {
      offset = nextOffset(member, end, rules);
    } else if (isPlaced = true; reports && nextOffset(member, offset, rules) != offset) {
      context_.error(field.syntax, {"misaligned-member", "'{}' cannot start at byte {}; the next that suits it is {}"},
                     context_.text(field.name), offset, nextOffset(member, offset, rules));
    }
    members.push({member.type, field.name, uint32_t(offset), member.matrixStride, rowMajor});
    spans.push({offset, offset + member.size - (rules.packsSomeTails ? member.spareBytes : 0), &field});
    end = std::max(end, spans.back().end);
    if (rules.packsSomeTails) whole.size = roundUp(whole.size, member.alignment) + member.size;
    whole.size = std::max(whole.size, end);
    whole.alignment = std::max(whole.alignment, member.alignment);
    whole.straddles |= straddlesAt(member.straddles, offset);
    context_.b.enforce(kBufferBytes, whole.size);
  }
  if (isPlaced && reports) checkOverlaps(context_, spans);
  if (!rules.packsTails) whole.size = roundUp(whole.size, whole.alignment);
  whole.type = types_.structure(kind, name, members);
  if (glslc_) compareMembers(type, whole.type, glslc_->layouts.layStruct(type, use, kind, name).type);
  return whole;
}

// Says whether they differ.
bool Layouts::compareStrides(SyntaxId at, ir::TypeId ours, ir::TypeId theirs) const {
  const ir::Type& our = types_[ours];
  const ir::Type& their = glslc_->types[theirs];
  if (our.kind != ir::TypeKind::Array || our.stride == their.stride) return false;
  warnOfLayout(context_, at, "a stride", our.stride, their.stride);
  return true;
}

// Reports only the first difference, since it moves all that follows.
void Layouts::compareMembers(TypeId type, ir::TypeId ours, ir::TypeId theirs) const {
  for (const sema::Field& field : context_.program.fieldsOf(type)) {
    if (field.slot >= types_[ours].count) return;
    const ir::Member& our = types_.members(ours)[field.slot];
    const ir::Member& their = glslc_->types.members(theirs)[field.slot];
    if (our.offset != their.offset) return warnOfLayout(context_, field.syntax, "an offset", our.offset, their.offset);
    if (compareStrides(field.syntax, our.type, their.type)) return;
  }
}

}  // namespace shlc::lower
