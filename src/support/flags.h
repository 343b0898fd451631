#pragma once

#include <type_traits>

namespace shlc {

// A set of the enumerators of `E`, which count up from zero and number at most the bits of E's underlying type.
template <class E>
class Flags {
  using Bits = std::underlying_type_t<E>;

 public:
  constexpr Flags() = default;
  template <class... More>
  constexpr Flags(E first, More... more)  // NOLINT(google-explicit-constructor): one flag is a set of one.
      : bits_(Bits(((Bits(1) << Bits(first)) | ... | (Bits(1) << Bits(more))))) {}

  // Whether any of `flags` is in the set.
  constexpr bool has(Flags flags) const { return (bits_ & flags.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Bits bits() const { return bits_; }
  constexpr Flags operator|(Flags other) const { return fromBits(bits_ | other.bits_); }
  constexpr Flags operator&(Flags other) const { return fromBits(bits_ & other.bits_); }
  constexpr Flags without(Flags other) const { return fromBits(bits_ & ~other.bits_); }
  constexpr Flags& operator|=(Flags other) { return *this = *this | other; }
  constexpr bool operator==(const Flags&) const = default;

  static constexpr Flags fromBits(unsigned long long bits) {
    Flags flags;
    flags.bits_ = Bits(bits);
    return flags;
  }

 private:
  Bits bits_ = 0;
};

}  // namespace shlc
