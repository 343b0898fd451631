#include "lexer/names.h"

namespace shlc {
namespace {

constexpr uint32_t kFirstSlotCount = 1024;

}  // namespace

NameId Names::intern(std::string_view text) {
  Head head{};
  text.copy(reinterpret_cast<char*>(head.data()), kHeadBytes);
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

NameId Names::add(std::string_view text, uint64_t low, uint64_t high, uint32_t hash) {
  const Entry entry{{low, high}, uint32_t(text.size()), uint32_t(longText_.size()), hash, findWord(text)};
  if (text.size() > kHeadBytes) longText_ += text;
  const auto name = NameId(entries_.size());
  entries_.push_back(entry);
  place(name);
  // A sparse table seldom needs a second probe, which the processor would not predict.
  if (entries_.size() * 4 > slots_.size()) resizeSlots(uint32_t(slots_.size()) * 4);
  return name;
}

void Names::resizeSlots(uint32_t count) {
  slots_.assign(count, NameId::None);
  slotMask_ = count - 1;
  for (uint32_t name = 1; name < size(); ++name) place(NameId(name));
}

void Names::place(NameId name) {
  uint32_t slot = entries_[uint32_t(name)].hash;
  while (slots_[slot & slotMask_] != NameId::None) ++slot;
  slots_[slot & slotMask_] = name;
}

void Names::clear() {
  entries_.assign(1, Entry{});
  longText_.clear();
  resizeSlots(kFirstSlotCount);
}

}  // namespace shlc
