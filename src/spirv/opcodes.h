// The instruction for each primitive: the last column of primitives.def as a table.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <cstdint>

#include "sema/scalar.h"
#include "spirv/words.h"

namespace shlc::spirv {

// What comes between an instruction's result and the primitive's operands.
enum class Form : uint8_t {
  Core,    // Nothing.
  Glsl,    // The instruction set and the opcode.
  Wave,    // The scope.
  Reduce,  // The scope and the group operation.
  Scan,    // The same.
};

struct Opcodes {
  Form form;
  std::array<uint16_t, 4> byClass;

  constexpr uint16_t of(Scalar scalar) const {
    return byClass[isFloating(scalar) ? 0 : isSigned(scalar) ? 1 : isUnsigned(scalar) ? 2 : 3];
  }
};

// clang-format off
#define SHLC_ROW(form, prefix, f, s, u, b, ...) {Form::form, {prefix##f, prefix##s, prefix##u, prefix##b}}
#define core(...) SHLC_ROW(Core, spv::Op, __VA_ARGS__, Nop, Nop, Nop, Nop)
#define glsl(...) SHLC_ROW(Glsl, GLSLstd450, __VA_ARGS__, Bad, Bad, Bad, Bad)
#define wave(any) SHLC_ROW(Wave, spv::OpGroupNonUniform, any, any, any, any, any)
#define reduce(f, s, u) SHLC_ROW(Reduce, spv::OpGroupNonUniform, f, s, u, u, u)
#define scan(f, s, u) SHLC_ROW(Scan, spv::OpGroupNonUniform, f, s, u, u, u)
// clang-format on

// Indexed by ir::Op.
inline constexpr Opcodes kOpcodes[] = {
#define PRIMITIVE(id, name, signature, domain, effect, opcodes) opcodes,
#include "sema/primitives.def"
};

#undef scan
#undef reduce
#undef wave
#undef glsl
#undef core
#undef SHLC_ROW

constexpr spv::Capability waveCapability(spv::Op opcode) {
  switch (opcode) {
    case spv::OpGroupNonUniformElect: return spv::CapabilityGroupNonUniform;
    case spv::OpGroupNonUniformAny:
    case spv::OpGroupNonUniformAll:
    case spv::OpGroupNonUniformAllEqual: return spv::CapabilityGroupNonUniformVote;
    case spv::OpGroupNonUniformBallot:
    case spv::OpGroupNonUniformBallotBitCount:
    case spv::OpGroupNonUniformBroadcastFirst: return spv::CapabilityGroupNonUniformBallot;
    case spv::OpGroupNonUniformShuffle: return spv::CapabilityGroupNonUniformShuffle;
    case spv::OpGroupNonUniformQuadSwap:
    case spv::OpGroupNonUniformQuadBroadcast: return spv::CapabilityGroupNonUniformQuad;
    default: return spv::CapabilityGroupNonUniformArithmetic;
  }
}

}  // namespace shlc::spirv
