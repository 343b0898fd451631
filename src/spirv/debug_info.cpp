#include "spirv/debug_info.h"

#include <algorithm>
#include <string>

#include "support/utf8.h"

namespace shlc::spirv {
namespace {

constexpr uint32_t kShaderModel = 600;
// Leaves room for an instruction's other words, and for a last character of any size.
constexpr size_t kMostStringBytes = (kInstructionWords.most - 8) * sizeof(uint32_t);

// Removes as much as one instruction can hold from the front of `text`, as a valid SPIR-V string.
std::string takeString(std::string_view& text) {
  std::string taken;
  while (!text.empty() && taken.size() < kMostStringBytes) {
    const Utf8Character character = decodeUtf8(text);
    taken += character.valid && character.code != 0 ? text.substr(0, character.size) : "?";
    text.remove_prefix(character.size);
  }
  return taken;
}

std::vector<uint32_t> findLineStarts(const SourceText& source) {
  const std::string_view text = source.text();
  std::vector<uint32_t> starts = {uint32_t(source.start())};
  for (uint32_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) starts.push_back(i + 1);
  }
  return starts;
}

}  // namespace

// Tools open the first file, so that is the last one on the command line.
DebugInfo::DebugInfo(const SyntaxTree& syntax, Output& output) : syntax_(syntax), output_(output) {
  const std::vector<SourceFile>& files = syntax.sources.files();
  const auto isMain = [](const SourceFile& file) { return file.includedAt.begin == SourceLoc::None; };
  embed(*std::find_if(files.rbegin(), files.rend(), isMain)->source);
  for (const SourceFile& file : files) embed(*file.source);
}

void DebugInfo::embed(const SourceText& source) {
  if (files_.contains(&source)) return;
  const Id name = output_.newId();
  files_[&source] = {name, findLineStarts(source)};

  Words& words = output_[Section::Sources];
  const auto write = [&](spv::Op opcode, Operands operands, std::string_view& text) {
    words.open(opcode, operands);
    words.push(takeString(text));
    words.close();
  };
  std::string_view rest = source.name();
  write(spv::OpString, {name}, rest);
  rest = source.text().substr(source.start());
  write(spv::OpSource, {spv::SourceLanguageHLSL, kShaderModel, name}, rest);
  while (!rest.empty()) write(spv::OpSourceContinued, {}, rest);
}

void DebugInfo::markLine(SyntaxId origin) {
  if (origin == SyntaxId::None) return;
  const Token& token = syntax_.token(origin);
  const SourceLoc loc = syntax_.sources.outermost({token.loc, token.loc, token.loc, token.expansion}).begin;
  if (loc == SourceLoc::None) return;
  const SourceFile& source = syntax_.sources.fileAt(loc);
  const File& file = files_.at(source.source.get());
  const uint32_t offset = indexOf(loc) - indexOf(source.begin);
  const auto next = std::upper_bound(file.lineStarts.begin() + 1, file.lineStarts.end(), offset);
  const Line line{file.name, uint32_t(next - file.lineStarts.begin())};
  if (line == current_) return;
  current_ = line;
  output_[Section::Code].add(spv::OpLine, {line.file, line.number, offset - next[-1] + 1});
}

void DebugInfo::nameAfter(SyntaxId origin, Id id) {
  const Syntax& declaration = syntax_[origin];
  if (declaration.kind == SyntaxKind::Variable && !declaration.modifiers.has(Modifier::Unnamed)) {
    output_.name(id, syntax_.name(origin));
  }
}

}  // namespace shlc::spirv
