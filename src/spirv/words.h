// A growing run of SPIR-V instructions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace shlc::spirv {

using Id = uint32_t;
inline constexpr Id kNoId = 0;

// Operands come in braces because those are evaluated in order, so ids do not depend on the C++ compiler.
using Operands = std::initializer_list<uint32_t>;

class Words {
 public:
  Words() = default;
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;

  void add(spv::Op opcode, Operands operands) {
    uint32_t* word = extend(operands.size() + 1);
    *word++ = uint32_t(operands.size() + 1) << spv::WordCountShift | opcode;
    for (const uint32_t operand : operands) *word++ = operand;
  }

  // Starts an instruction whose other operands are pushed. No other may start here until close().
  void open(spv::Op opcode, Operands first) {
    opened_ = size();
    add(opcode, first);
  }
  void push(uint32_t operand) { *extend(1) = operand; }
  void push(std::string_view text) {
    const auto byte = [&](size_t index) { return uint32_t(uint8_t(text[index])) << index * 8; };
    uint32_t* word = extend(text.size() / 4 + 1);
    for (; text.size() >= 4; text.remove_prefix(4)) *word++ = byte(0) | byte(1) | byte(2) | byte(3);
    *word = 0;
    for (size_t i = 0; i < text.size(); ++i) *word |= byte(i);
  }
  void close() {
    const size_t count = size() - opened_;
    longest_ = std::max(longest_, count);
    storage_[opened_] = uint32_t(count) << spv::WordCountShift | (storage_[opened_] & spv::OpCodeMask);
  }

  void insert(size_t position, const Words& other) {
    uint32_t* const oldEnd = extend(other.size());
    std::copy_backward(storage_.data() + position, oldEnd, end_);
    std::ranges::copy(other.view(), storage_.data() + position);
  }

  std::span<const uint32_t> view() const { return {storage_.data(), size()}; }
  size_t size() const { return size_t(end_ - storage_.data()); }
  // The most words in an instruction that was closed, which may be more than its first word can say.
  size_t longest() const { return longest_; }
  void clear() {
    end_ = storage_.data();
    longest_ = 0;
  }

 private:
  uint32_t* extend(size_t count) {
    if (size_t(storage_.data() + storage_.size() - end_) < count) grow(count);
    end_ += count;
    return end_ - count;
  }

  [[gnu::noinline]] void grow(size_t count) {
    const size_t used = size();
    storage_.resize(std::max<size_t>(256, (used + count) * 2));
    end_ = storage_.data() + used;
  }

  std::vector<uint32_t> storage_;
  uint32_t* end_ = nullptr;
  size_t opened_ = 0;
  size_t longest_ = 0;
};

}  // namespace shlc::spirv
