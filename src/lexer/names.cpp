#include "lexer/names.h"

namespace shlc {
namespace {

constexpr uint32_t kFirstSlotCount = 4096;

}  // namespace

[[gnu::noinline]] NameId Names::intern(std::string_view text) {
  Head head{};
  if (text.size() >= kHeadBytes) {
    std::memcpy(head.data(), text.data(), kHeadBytes);  // A constant size needs no call.
  } else {
    text.copy(reinterpret_cast<char*>(head.data()), kHeadBytes);
  }
  return intern(text, head[0], head[1]);
}

uint64_t Names::hashTail(uint64_t hash, std::string_view text) {
  for (size_t i = kHeadBytes; i < text.size(); i += sizeof(uint64_t)) {
    uint64_t block = 0;
    std::memcpy(&block, &text[std::min(i, text.size() - sizeof block)], sizeof block);
    hash = mix(hash, block);
  }
  return mix(hash, text.size());
}

NameId Names::add(std::string_view text, uint64_t low, uint64_t high, uint32_t hash, uint32_t slot) {
  const Entry entry{{low, high}, uint32_t(text.size()), uint32_t(longText_.size()), hash, findWord(text)};
  if (text.size() > kHeadBytes) longText_ += text;
  const auto name = NameId(entries_.size());
  entries_.push(entry);
  slots_[slot & slotMask_] = name;
  // A sparse table seldom needs a second probe, which the processor would not predict.
  if (entries_.size() * 4 > slots_.size()) resizeSlots(uint32_t(slots_.size()) * 4);
  return name;
}

void Names::resizeSlots(uint32_t count) {
  slots_.clear();
  slots_.resize(count, NameId::None);
  slotMask_ = count - 1;
  for (uint32_t name = 1; name < size(); ++name) {
    uint32_t slot = entries_[name].hash;
    while (slots_[slot & slotMask_] != NameId::None) ++slot;
    slots_[slot & slotMask_] = NameId(name);
  }
}

void Names::clear() {
  entries_.clear();
  entries_.push({});
  longText_.clear();
  resizeSlots(kFirstSlotCount);
}

}  // namespace shlc
