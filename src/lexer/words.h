// The words that the preprocessor and the parser know. Each distinct name is looked up once, when it is interned.
#pragma once

#include <cstdint>
#include <string_view>

namespace shlc {

// Words of one meaning share an enumerator. words.cpp has the spellings.
enum class Word : uint8_t {
  None,

  // Reserved: these are Keyword tokens, and the rest are Identifiers.
  Break,
  Case,
  Cbuffer,
  Class,
  Continue,
  Default,
  Discard,
  Do,
  Else,
  Enum,
  False,
  For,
  If,
  Namespace,
  Operator,
  Return,
  SizeOf,
  Struct,
  Switch,
  Tbuffer,
  Template,
  This,
  True,
  Typedef,
  Typename,
  Using,
  While,
  Unsupported,  // `goto`, `union` and the rest of C++ that HLSL lacks.

  // Reserved modifiers.
  ColumnMajor,
  Const,
  GroupShared,
  In,
  InOut,
  NoInterpolation,
  Out,
  RowMajor,
  Static,
  Uniform,
  Unsigned,
  IgnoredKeyword,  // `inline`, `extern` and others that change nothing.

  // Modifiers where a type follows, and names anywhere else.
  Centroid,
  Compute,
  GloballyCoherent,
  NoPerspective,
  Pixel,
  Precise,
  Sample,
  Snorm,
  Unorm,
  Vertex,
  OtherStage,       // `triangle`, `vertices` and the like.
  IgnoredModifier,  // `linear`, `shared` and others that change nothing.

  // Other words that mean something only in their place.
  Constant,
  Device,
  Thread,
  Auto,
  Interface,
  PackOffset,
  Protocol,
  Register,
  SamplerState,
  StaticAssert,
  Technique,
  Vk,
  GenericMethod,  // `Load` and `Store`.
  GenericType,    // `vector` and `matrix`.

  // In directives.
  Define,
  Defined,
  Elif,
  Endif,
  Error,
  Ifdef,
  Ifndef,
  Include,
  Line,
  Pragma,
  Undef,
  VaArgs,
  VaOpt,
  Version,
  Warning,

  // Predefined macros.
  CounterMacro,
  FileMacro,
  HasIncludeMacro,
  LineMacro,
  PragmaMacro,
  SixteenBitMacro,
  QueryMacro,  // Clang's `__has_feature(x)` and the like, which all give 0.
  SpirvMinorMacro,
  StageMacro,
  ConstantMacro,  // See constantMacroValue.
};

constexpr bool isReserved(Word word) { return word >= Word::Break && word <= Word::IgnoredKeyword; }
constexpr bool isReservedModifier(Word word) { return word >= Word::ColumnMajor && word <= Word::IgnoredKeyword; }
constexpr bool isSoftModifier(Word word) {
  return (word >= Word::Centroid && word <= Word::IgnoredModifier) || word == Word::Line;
}
constexpr bool isSpace(Word word) { return word >= Word::Constant && word <= Word::Thread; }  // But for `groupshared`.
constexpr bool isPredefinedMacro(Word word) { return word >= Word::CounterMacro; }

Word findWord(std::string_view name);

// The value of a name whose word is ConstantMacro.
uint32_t constantMacroValue(std::string_view name);

}  // namespace shlc
