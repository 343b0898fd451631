// Changes a shader by whole words, operands and statements, so that it often still compiles and reaches the back end.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t mostSize);

namespace {

using Text = std::string_view;

// Choices are parted by a backquote. In a pattern, a capital after a dollar sign is a hole: see Mutator::fill.
constexpr Text kNumbers =
    "0`1`2`3`4`7`16`31`32`64`255`65535`65536`-1`0u`1u`0x7fffffff`0x80000000`0xffffffff`(-2147483647-1)`1l`"
    "0xffffffffffffffff`0.0`1.0`0.5`-2.5`1e38`1e-40`4294967296.0`(0.0/0.0)`(1.0/0.0)`true`false`null";
constexpr Text kOperators = "+`-`*`/`%`&`|`^`<<`>>`<`<=`>`>=`==`!=`&&`||";
constexpr Text kAssignments = "=`+=`-=`*=`/=`%=`&=`|=`^=`<<=`>>=";
constexpr Text kTypes =
    "int`uint`float`bool`half`double`int16_t`uint16_t`int64_t`uint64_t`min16int`int1`int2`uint2`uint3`int4`uint4`bool2`"
    "bool4`float2`float3`float4`half3`double2`uint64_t3`float1x1`float1x3`float4x1`float2x2`float3x4`int2x2`bool2x3";
constexpr Text kModifiers =
    "in`out`inout`const`static`precise`groupshared`uniform`thread`device`constant`row_major`column_major`"
    "nointerpolation`sample`globallycoherent";
constexpr Text kTextures =
    "Texture1D`Texture1DArray`Texture2D`Texture2DArray`Texture2DMS`Texture3D`TextureCube`TextureCubeArray`RWTexture1D`"
    "RWTexture2D`RWTexture2DArray`RWTexture3D`RasterizerOrderedTexture2D";
constexpr Text kFamilies[] = {
    kOperators,
    kAssignments,
    kTypes,
    "x`y`w`xy`yx`xxx`xyz`wzyx`_m00`_m01_m10`length",
    "break`continue`return`discard`trap",
    kModifiers,
    "vertex`pixel`compute",
    "Buffer`RWBuffer`StructuredBuffer`RWStructuredBuffer`AppendStructuredBuffer`ConstantBuffer`TextureBuffer",
    kTextures,
};
constexpr Text kOperandPatterns =
    "$E`$E`$E`$N`$N`($S $O $E)`($E $O $S)`($S $O $N)`($N $O $S)`($E ? $S : $E)`($E ? $N : $S)`($E, $S)`(($T)$S)`"
    "(($T)$E)`$F($S)`$F($S)`$F($S, $E)`$F($N, $S)`$F($S, $E, $N)`$F($E, $N, $S)`(-$S)`(~$S)`(!$S)`$S++`(--$S)`"
    "($S $A $E)`$S.x`$S.xx`$S[$E]`(*&$S)`(@$S)[$E]";
constexpr Text kStatementPatterns =
    "```$S $C`$C $S`$C $S`$S $E $A $E;`$T v = $E; $S`if ($E) { $S }`if ($E $O $E) { $S } else { $C }`"
    "if ($E) break; $S`if ($E) continue; $S`if ($E) return; $S`if ($E) return $E; $S`if ($E) discard; $S`"
    "if ($E) trap; $S`{ $S return; }`{ $S break; }`GroupMemoryBarrierWithGroupSync(); $S`$F($E, $E); $S`"
    "while ($E) { $S }`do { $S } while ($E);`for (;;) { $S if ($E) break; }`"
    "for (int i = 0; i < $E; ++i) { $S }`for (uint i = $E; i > $N; i -= $N) { $S }`"
    "for ($T i = $N; i $O $N; i $A $N) { $S }`for ($T i = $E; i <= $E; i $A 2) { $S }`"
    "switch ($E) { case 0: $S case 1: $C break; default: $C }";

#define PRIMITIVE(id, name, ...) name,
#define COMPOUND(id, name, ...) name,
#define METHOD(id, name, ...) name,
constexpr Text kIntrinsics[] = {
#include "sema/intrinsics.def"
#include "sema/primitives.def"
};

std::vector<Text> choicesOf(Text list) {
  std::vector<Text> choices;
  for (size_t at = 0; at <= list.size(); at += choices.back().size() + 1) {
    choices.push_back(list.substr(at, list.find('`', at) - at));
  }
  return choices;
}

bool isOneOf(char c, Text set) { return set.find(c) != Text::npos; }
bool isInWord(char c) { return std::isalnum(uint8_t(c)) != 0 || c == '_'; }
Text spanning(Text first, Text last) { return {first.data(), last.data() + last.size()}; }

// Near enough to the lexer's tokens.
std::vector<Text> tokensOf(Text text) {
  std::vector<Text> tokens;
  for (size_t at = 0, end = 1; at < text.size(); at = end++) {
    const auto continues = [&](char c) {
      if (!isInWord(text[at])) return isOneOf(text[at], "+-*/%&|^<>=!") && isOneOf(c, "+-&|<>=");
      return isInWord(c) || (c == '.' && std::isdigit(uint8_t(text[at])) != 0);
    };
    while (end < text.size() && continues(text[end])) ++end;
    if (std::isspace(uint8_t(text[at])) == 0) tokens.push_back(text.substr(at, end - at));
  }
  return tokens;
}

class Mutator {
 public:
  Mutator(Text text, unsigned seed) : text_(text), random_(seed), tokens_(tokensOf(text)) {
    int depth = 0;
    for (size_t i = 1; i + 1 < tokens_.size(); ++i) {
      const Text before = tokens_[i - 1];
      depth += int(before == "{") - int(before == "}");
      if (isOneOf(before[0], ";{}") && tokens_[i] != "}" && (depth > 0 || below(8) == 0)) addStatement(i);
      if (depth > 0 && (isOneOf(before[0], "([,?=+-/%|^!~") || before == "return")) addOperand(i);
    }
  }

  // Empty if the change is better left to libFuzzer.
  std::string mutate() {
    const size_t kind = below(10);
    if (kind < 4 && !operands_.empty()) return rewrite(pick(operands_), kOperandPatterns);
    if (kind < 7 && !statements_.empty()) return rewrite(pick(statements_), kStatementPatterns);
    return kind < 9 && !tokens_.empty() ? replaceWord() : "";
  }

 private:
  size_t below(size_t count) { return random_() % count; }
  Text pick(std::span<const Text> choices) { return choices[below(choices.size())]; }

  // The token that closes the bracket at `i`, or else `i`.
  size_t closing(size_t i) const {
    for (int depth = 0; i + 1 < tokens_.size(); ++i) {
      depth += int(isOneOf(tokens_[i][0], "([{")) - int(isOneOf(tokens_[i][0], ")]}"));
      if (depth <= 0) break;
    }
    return i;
  }

  void addStatement(size_t first) {
    size_t last = closing(first);
    while (last + 1 < tokens_.size() && !isOneOf(tokens_[last][0], ";}")) last = closing(last + 1);
    statements_.push_back(spanning(tokens_[first], tokens_[last]));
  }

  // Adds `a`, `a.b` and `a.b[i]`, but not the `f` of a call or the type of a declaration.
  void addOperand(size_t first) {
    if (!isInWord(tokens_[first][0]) && tokens_[first] != "(") return;
    for (size_t last = closing(first); last + 2 < tokens_.size();) {
      const char next = tokens_[last + 1][0];
      if (next != '(' && !isInWord(next)) operands_.push_back(spanning(tokens_[first], tokens_[last]));
      if (!isOneOf(next, "([.")) break;
      last = next == '.' ? last + 2 : closing(last + 1);
    }
  }

  // One of the pieces that come just before `place`, whose names are likely to be in scope there.
  Text nearby(const std::vector<Text>& pieces, Text place) {
    const auto before = size_t(std::ranges::upper_bound(pieces, place.data(), {}, &Text::data) - pieces.begin());
    return before == 0 ? place : pieces[before - 1 - below(std::min<size_t>(before, size_t(2) << below(4)))];
  }

  Text fill(char hole, Text place) {
    switch (hole) {
      case 'S': return place;
      case 'E': return nearby(operands_, place);
      case 'C': return nearby(statements_, place);
      case 'N': return pick(choicesOf(kNumbers));
      case 'O': return pick(choicesOf(kOperators));
      case 'A': return pick(choicesOf(kAssignments));
      case 'T': return pick(choicesOf(kTypes));
      default: return pick(kIntrinsics);
    }
  }

  std::string rewrite(Text place, Text patterns) {
    const Text pattern = pick(choicesOf(patterns));
    std::string result(text_.data(), place.data());
    for (size_t i = 0; i < pattern.size(); ++i) {
      result += pattern[i] == '$' ? fill(pattern[++i], place) : pattern.substr(i, 1);
    }
    return result.append(place.data() + place.size(), text_.data() + text_.size());
  }

  // Words that could stand where `word` does.
  std::vector<Text> relativesOf(Text word) const {
    if (std::isdigit(uint8_t(word[0])) != 0) return choicesOf(kNumbers);
    for (const Text family : kFamilies) {
      if (auto members = choicesOf(family); std::ranges::count(members, word) != 0) return members;
    }
    // The tables keep intrinsics of one kind together.
    const Text* row = std::ranges::find(kIntrinsics, word);
    if (row == std::end(kIntrinsics)) return {};
    return {row - std::min<ptrdiff_t>(row - std::begin(kIntrinsics), 6),
            row + std::min<ptrdiff_t>(std::end(kIntrinsics) - row, 6)};
  }

  // In one place, or in all.
  std::string replaceWord() {
    Text word;
    std::vector<Text> relatives;
    for (int tries = 0; tries < 8 && relatives.empty(); ++tries) relatives = relativesOf(word = pick(tokens_));
    const Text replacement = pick(relatives.empty() ? tokens_ : relatives);
    const bool everywhere = below(3) == 0;
    std::string result;
    const char* copied = text_.data();
    for (const Text token : tokens_) {
      if (everywhere ? token != word : token.data() != word.data()) continue;
      result.append(copied, token.data()).append(replacement);
      copied = token.data() + token.size();
    }
    return result.append(copied, text_.data() + text_.size());
  }

  Text text_;
  std::minstd_rand random_;
  std::vector<Text> tokens_;
  std::vector<Text> operands_;  // These two are in order of where they start.
  std::vector<Text> statements_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t mostSize, unsigned seed) {
  const std::string changed = Mutator({reinterpret_cast<const char*>(data), size}, seed).mutate();
  if (changed.empty() || changed.size() > mostSize) return LLVMFuzzerMutate(data, size, mostSize);
  std::ranges::copy(changed, data);
  return changed.size();
}
