// The module being written, which all of the back end shares.
#pragma once

#include <array>

#include "ir/module.h"
#include "parser/syntax.h"
#include "spirv/features.h"
#include "spirv/words.h"
#include "support/diagnostics.h"

namespace shlc::spirv {

// The universal limits of SPIR-V that a program within the compiler's own limits could pass.
inline constexpr Limit kInstructionWords{65535, "words in one SPIR-V instruction"};
inline constexpr Limit kCompositeParts{kInstructionWords.most - 3, "elements listed in one value"};
inline constexpr Limit kIds{4194302, "SPIR-V ids"};
inline constexpr Limit kStructMembers{16383, "members of a struct"};
inline constexpr Limit kSwitchCases{16383, "cases in a switch"};
inline constexpr Limit kParameters{255, "parameters of a generated function"};

inline constexpr Limit kGlobalVariables{65535, "global variables"};
inline constexpr Limit kLocalVariables{524287, "local variables in a function"};

// In the order that SPIR-V lays them out.
enum class Section : uint8_t { Preamble, EntryPoints, Modes, Sources, Names, Decorations, Declarations, Code, Count };
using Sections = std::array<Words, size_t(Section::Count)>;

class Output {
 public:
  Output(Sections& sections, Target target, const SyntaxTree& syntax, Diagnostics& diagnostics)
      : sections_(sections), target_(target), syntax_(syntax), diagnostics_(diagnostics) {
    for (Words& section : sections_) section.clear();
  }

  Words& operator[](Section section) { return sections_[size_t(section)]; }
  Target target() const { return target_; }
  std::string_view text(NameId name) const { return syntax_.names[name]; }

  Id newId() { return ++lastId_; }
  Id glslInstructions() { return glslInstructions_ != kNoId ? glslInstructions_ : glslInstructions_ = newId(); }

  void require(spv::Capability capability) { features_.require(capability); }
  Target earliestTarget() const { return features_.earliestTarget(); }

  void decorate(Id id, spv::Decoration decoration);
  void decorate(Id id, spv::Decoration decoration, uint32_t operand);
  void name(Id id, NameId name);
  void nameMember(Id structure, uint32_t member, NameId name);

  const Limits& limits() const { return diagnostics_.limits(); }
  void enforce(const Limit& limit, size_t count, SyntaxId origin = SyntaxId::None) {
    if (count > limit.most) diagnostics_.exceed(syntax_.range(origin), limit);
  }

  // Writes the preamble, which depends on all the rest, and joins the sections.
  void finish(std::vector<uint32_t>& words);

 private:
  void addName(spv::Op opcode, Operands named, NameId name);

  Sections& sections_;
  const Target target_;
  const SyntaxTree& syntax_;
  Diagnostics& diagnostics_;
  Features features_;
  Id lastId_ = kNoId;
  Id glslInstructions_ = kNoId;
};

}  // namespace shlc::spirv
