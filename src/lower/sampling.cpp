// Sampling and gathering. The sampler says what lies outside the texture, so coordinates need no check.
#include "ir/checks.h"
#include "lower/images.h"
#include "sema/fold.h"

namespace shlc::lower {
namespace {

using ir::SampleExtra;

// The operands that follow the coordinates, in the order of both the method and the instruction.
Flags<SampleExtra> extrasOf(Intrinsic method) {
  using enum SampleExtra;
  switch (method) {
    case Intrinsic::Sample: return {Offset, MinLevel};
    case Intrinsic::SampleBias: return {Bias, Offset, MinLevel};
    case Intrinsic::SampleLevel: return {Level, Offset};
    case Intrinsic::SampleGrad: return {Gradients, Offset, MinLevel};
    case Intrinsic::SampleCmp: return {Compare, Offset, MinLevel};
    case Intrinsic::SampleCmpBias: return {Compare, Bias, Offset, MinLevel};
    case Intrinsic::SampleCmpGrad: return {Compare, Gradients, Offset, MinLevel};
    default: return {Compare, Level, Offset};
  }
}

class Sampling {
 public:
  Sampling(Machine& m, const Location& image, const Location& sampler, Value coordinates)
      : m_(m),
        b_(m.b),
        info_(m.roots.resourceOf(image.root)),
        texel_(ir::vectorType(ir::scalarOf(b_.types()[image.stored].element), 4)),
        operands_{loadHandle(m, image), loadHandle(m, sampler), coordinates} {}

  Value queryLevel() {
    m_.stops.requireQuads();
    return b_.emit(Op::QueryLevel, ir::vectorType(Scalar::Float, 2),
                   {operands_[0], operands_[1], b_.leading(operands_[2], info_.dimensions)});
  }

  Value sample(Intrinsic method, std::span<const Value> arguments) {
    const Flags<SampleExtra> possible = extrasOf(method);
    if (!possible.has({SampleExtra::Level, SampleExtra::Gradients})) m_.stops.requireQuads();
    if (possible.has(SampleExtra::Compare)) requireFloating();
    Flags<SampleExtra> given;
    size_t next = 0;
    for (auto extra = SampleExtra::Compare; extra <= SampleExtra::MinLevel; extra = SampleExtra(uint8_t(extra) + 1)) {
      if (!possible.has(extra)) continue;
      const bool isImplied = extra == SampleExtra::Level && method == Intrinsic::SampleCmpLevelZero;
      const Value operand = isImplied ? b_.zero(ir::kFloat) : arguments[next++];
      if (operand == Value::None || (extra == SampleExtra::Offset && !keepOffset(operand, given))) continue;
      given |= extra;
      operands_.push(operand);
      if (extra == SampleExtra::Gradients) operands_.push(arguments[next++]);
    }
    return b_.emit(Op::Sample, given.has(SampleExtra::Compare) ? ir::kFloat : texel_, operands_, given.bits());
  }

  Value gather(Intrinsic method, std::span<const Value> arguments) {
    const bool compares = method >= Intrinsic::GatherCmp;
    if (compares) requireFloating();
    operands_.push(compares ? arguments[0] : b_.uint(std::max(int(method) - int(Intrinsic::GatherRed), 0)));
    const auto offsets = arguments.subspan(compares ? 1 : 0);
    const auto gatherAt = [&](Value offset) {
      ir::ValueList operands = operands_;
      Flags<SampleExtra> extras = compares ? SampleExtra::Compare : Flags<SampleExtra>();
      if (offset != Value::None && b_.constantOf(offset) != 0) {
        // As in Direct3D, only the low six bits count.
        constexpr uint32_t kIgnoredBits = 26;
        operands.push(b_.binary(Op::ShiftRight, b_.binary(Op::ShiftLeft, offset, kIgnoredBits), kIgnoredBits));
        extras |= SampleExtra::Offset;
      }
      return b_.emit(Op::Gather, texel_, operands, extras.bits());
    };
    if (offsets[1] == Value::None) return gatherAt(offsets[0]);
    ir::ValueList components;
    for (uint32_t i = 0; i < 4; ++i) components.push(b_.extract(gatherAt(offsets[i]), i));
    return b_.construct(texel_, components);
  }

 private:
  void requireFloating() const {
    if (!isFloating(ir::scalarOf(texel_))) {
      m_.error(b_.origin(), {"compare-integers", "only a floating texture can be compared"});
    }
  }

  // The instruction takes a small constant. Any other offset moves the coordinates instead.
  bool keepOffset(Value offset, Flags<SampleExtra> given) {
    bool fits = true;
    for (uint32_t i = 0; i < info_.dimensions; ++i) fits = fits && b_.constantOf(offset, i).value_or(8) + 8 < 16;
    if (fits) return b_.constantOf(offset) != 0;

    Value level = given.has(SampleExtra::Level)       ? operands_.back()
                  : given.has(SampleExtra::Gradients) ? b_.zero(ir::kFloat)
                                                      : b_.extract(queryLevel(), 0);
    level = ir::convertScalars(b_, level, Scalar::Uint);
    const Value whole = b_.leading(levelSize(m_, operands_[0], b_.uint(0)), info_.dimensions);
    const Value size = b_.binary(Op::Max, b_.binary(Op::ShiftRight, whole, b_.binary(Op::Min, level, 31)), 1);
    const Value texels = b_.convert(offset, Scalar::Float);
    ir::ValueList shift{b_.binary(Op::Divide, texels, b_.convert(size, Scalar::Float))};
    if (info_.is(ResourceTrait::Arrayed)) shift.push(b_.zero(ir::kFloat));
    operands_[2] = b_.binary(Op::Add, operands_[2], b_.construct(b_.typeOf(operands_[2]), shift));
    return false;
  }

  Machine& m_;
  ir::Builder& b_;
  const ResourceInfo& info_;
  ir::TypeId texel_;
  ir::ValueList operands_;
};

}  // namespace

Value sample(Machine& m, Intrinsic method, const Location& image, const Location& sampler,
             std::span<const Value> arguments, ir::TypeId result) {
  Sampling sampling(m, image, sampler, arguments[0]);
  if (method >= Intrinsic::LevelOfDetail) {
    return m.b.extract(sampling.queryLevel(), method == Intrinsic::LevelOfDetail ? 0 : 1);
  }
  const Value texel = method >= Intrinsic::Gather ? sampling.gather(method, arguments.subspan(1))
                                                  : sampling.sample(method, arguments.subspan(1));
  return ir::convertScalars(m.b, m.b.leading(texel, ir::sizeOf(result)), ir::scalarOf(result));
}

}  // namespace shlc::lower
