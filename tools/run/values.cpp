#include "values.h"

#include <charconv>
#include <span>

#include "cli/failure.h"

namespace shlc::run {
namespace {

template <class Action>
auto withZeroOf(shlc_scalar scalar, const Action& action) {
  switch (scalar) {
    case SHLC_SCALAR_INT16: return action(int16_t());
    case SHLC_SCALAR_UINT16: return action(uint16_t());
    case SHLC_SCALAR_INT: return action(int32_t());
    case SHLC_SCALAR_BOOL:
    case SHLC_SCALAR_UINT: return action(uint32_t());
    case SHLC_SCALAR_INT64: return action(int64_t());
    case SHLC_SCALAR_UINT64: return action(uint64_t());
    case SHLC_SCALAR_FLOAT: return action(float());
    case SHLC_SCALAR_DOUBLE: return action(double());
    case SHLC_SCALAR_FLOAT16: break;
  }
  throw cli::Failure("16-bit floats cannot be set or printed");
}

void addSlots(const shlc_member& member, const shlc_type& type, size_t offset, uint32_t length,
              std::vector<Slot>& slots) {
  if (type.kind == SHLC_TYPE_STRUCT) {
    for (const shlc_member& inner : std::span(type.members, type.member_count)) {
      addSlots(inner, *inner.type, offset + inner.offset, length, slots);
    }
  } else if (type.kind == SHLC_TYPE_ARRAY) {
    for (size_t i = 0; i < (type.length != 0 ? type.length : length); ++i) {
      addSlots(member, *type.element, offset + i * type.stride, length, slots);
    }
  } else {
    size_t columnStep = withZeroOf(type.scalar, [](auto zero) { return sizeof zero; });
    size_t rowStep = member.matrix_stride;
    if (type.kind == SHLC_TYPE_MATRIX && !member.row_major) std::swap(columnStep, rowStep);
    for (size_t i = 0; i < type.rows * type.columns; ++i) {
      slots.push_back({type.scalar, offset + i / type.columns * rowStep + i % type.columns * columnStep});
    }
  }
}

}  // namespace

std::vector<Slot> slotsOf(const shlc_member& member, uint32_t length) {
  std::vector<Slot> slots;
  addSlots(member, *member.type, member.offset, length, slots);
  return slots;
}

void store(const std::string& text, Slot slot, test::Bytes& bytes) {
  const std::string_view digits = text == "true" ? "1" : text == "false" ? "0" : std::string_view(text);
  withZeroOf(slot.scalar, [&](auto value) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      throw cli::Failure("'{}' is not a number of the variable's type", text);
    }
    bytes.resize(std::max(bytes.size(), slot.offset + sizeof value));
    std::memcpy(&bytes[slot.offset], &value, sizeof value);
  });
}

std::string show(Slot slot, const test::Bytes& bytes) {
  return withZeroOf(slot.scalar, [&](auto value) {
    std::memcpy(&value, &bytes.at(slot.offset), sizeof value);
    return fmt::format("{}", value);
  });
}

}  // namespace shlc::run
