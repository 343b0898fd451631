#include "spirv/output.h"

namespace shlc::spirv {
namespace {

constexpr uint32_t kUnregisteredGenerator = 0;

}  // namespace

void Output::decorate(Id id, spv::Decoration decoration) {
  (*this)[Section::Decorations].add(spv::OpDecorate, {id, decoration});
}

void Output::decorate(Id id, spv::Decoration decoration, uint32_t operand) {
  (*this)[Section::Decorations].add(spv::OpDecorate, {id, decoration, operand});
}

void Output::name(Id id, NameId name) { addName(spv::OpName, {id}, name); }

void Output::nameMember(Id structure, uint32_t member, NameId name) {
  addName(spv::OpMemberName, {structure, member}, name);
}

void Output::addName(spv::Op opcode, Operands named, NameId name) {
  if (name == NameId::None) return;
  Words& names = (*this)[Section::Names];
  names.open(opcode, named);
  names.push(text(name));
  names.close();
}

void Output::finish(std::vector<uint32_t>& words) {
  Words& preamble = (*this)[Section::Preamble];
  features_.write(target_, preamble);
  if (glslInstructions_ != kNoId) {
    preamble.open(spv::OpExtInstImport, {glslInstructions_});
    preamble.push("GLSL.std.450");
    preamble.close();
  }
  preamble.add(spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});

  const uint32_t version = 1U << 16 | uint32_t(target_) << 8;
  const Operands header = {spv::MagicNumber, version, kUnregisteredGenerator, lastId_ + 1, 0};
  size_t size = header.size();
  enforce(kIds, lastId_);
  for (const Words& section : sections_) {
    enforce(kInstructionWords, section.longest());
    size += section.size();
  }
  words.clear();
  words.reserve(size);
  words.assign(header);
  for (const Words& section : sections_) words.insert(words.end(), section.view().begin(), section.view().end());
}

}  // namespace shlc::spirv
