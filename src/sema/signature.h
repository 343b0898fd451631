// The signatures of intrinsics.h, taken apart by the C++ compiler.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "sema/intrinsics.h"
#include "sema/tree.h"

namespace shlc::sema {

struct Slot {
  char letter = 0;
  uint8_t size = 0;  // The digit after the letter.
  bool isOut = false;
};

struct Signature {
  Slot result;
  std::array<Slot, 7> slots = {};
  uint8_t count = 0;
  uint8_t required = 0;

  constexpr bool hasOwnRule() const { return result.letter == '*'; }
  constexpr std::span<const Slot> parameters() const { return {slots.data(), count}; }
};

constexpr Signature parseSignature(std::string_view text) {
  Signature signature;
  Slot* slot = &signature.result;
  bool optional = false;
  bool isOut = false;
  for (const char c : text) {
    if (c >= '1' && c <= '4') {
      slot->size = uint8_t(c - '0');
    } else if (c == '|' || c == '&') {
      (c == '|' ? optional : isOut) = true;
    } else if (signature.result.letter == 0) {
      signature.result.letter = c;
    } else if (c != ':') {
      slot = &signature.slots.at(signature.count++);
      *slot = {c, 0, isOut};
      isOut = false;
      if (!optional) signature.required = signature.count;
    }
  }
  return signature;
}

inline constexpr auto kSignatures = [] {
  std::array<Signature, std::size(kIntrinsics)> signatures{};
  for (size_t i = 0; i < signatures.size(); ++i) signatures[i] = parseSignature(kIntrinsics[i].signature.view());
  return signatures;
}();

// A call of an intrinsic or a resource's method, while its signature is applied.
struct BuiltInCall {
  Intrinsic intrinsic;
  SyntaxId at;
  std::span<const NodeId> arguments;
  NodeId resource = NodeId::None;
  TypeId generic = TypeId::None;  // X
  Numeric common{Scalar::Float};  // T

  const Signature& signature() const { return kSignatures[size_t(intrinsic)]; }
};

}  // namespace shlc::sema
