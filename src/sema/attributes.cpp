// Attributes, semantics, `register` and `packoffset`.
#include <charconv>

#include "sema/checker.h"
#include "support/text.h"

namespace shlc::sema {
namespace {

struct NumberAttribute {
  InlineText<23> name;
  uint32_t Attributes::*field;
};
constexpr NumberAttribute kNumberAttributes[] = {
    {"location", &Attributes::location},
    {"component", &Attributes::component},
    {"index", &Attributes::blendIndex},
    {"binding", &Attributes::binding},
    {"counter_binding", &Attributes::counterBinding},
    {"input_attachment_index", &Attributes::attachment},
    {"constant_id", &Attributes::constantId},
    {"offset", &Attributes::offset},
};

// They belong to other stages or to Direct3D, or are hints that SPIR-V has no word for. An image and a sampler at one
// binding already serve a combined descriptor.
constexpr InlineText<23> kIgnoredAttributes[] = {
    "allow_uav_condition",
    "call",
    "clipplanes",
    "combinedImageSampler",
    "domain",
    "fastopt",
    "forcecase",
    "instance",
    "maxtessfactor",
    "maxvertexcount",
    "noinline",
    "outputcontrolpoints",
    "outputtopology",
    "partitioning",
    "patchconstantfunc",
    "raypayload",
    "rootsignature",
    "wavesize",
};

bool isIgnored(std::string_view name) {
  return name.starts_with("Node") || name.starts_with("MaxRecords") ||
         std::ranges::any_of(kIgnoredAttributes,
                             [name](const auto& each) { return equalsIgnoringCase(name, each.view()); });
}

// The number after a prefix such as the `t` of `t3`.
std::optional<uint32_t> numberAfter(std::string_view text, size_t prefix, uint32_t most) {
  uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data() + std::min(prefix, text.size()), end, number);
  return failure == std::errc() && stop == end && number <= most ? std::optional(number) : std::nullopt;
}

}  // namespace

AttributesId Checker::resolveAttributes(SyntaxId annotations) {
  if (annotations == SyntaxId::None) return AttributesId::None;
  Attributes attributes;
  for (const SyntaxId each : syntax_.children(annotations)) {
    switch (syntax_[each].kind) {
      case SyntaxKind::Semantic: attributes.semantic = each; break;
      case SyntaxKind::Attribute: applyAttribute(each, attributes); break;
      case SyntaxKind::Register:
      case SyntaxKind::PackOffset: applyRegister(each, attributes); break;
      default: break;
    }
  }
  spendOn<Attributes>(annotations);
  return program_.attributes.add(attributes);
}

void Checker::applyAttribute(SyntaxId attribute, Attributes& attributes) {
  spend(attribute, 4);
  const auto arguments = syntax_.children(attribute);
  const auto is = [&](std::string_view name) { return equalsIgnoringCase(syntax_.text(attribute), name); };
  const auto text = [&] {
    if (arguments.size() == 1 && syntax_[arguments[0]].kind == SyntaxKind::String) return arguments[0];
    error(attribute, {"attribute-needs-string", "'{}' takes one string"}, syntax_.name(attribute));
    return SyntaxId::None;
  };

  const bool isVulkan = AttributeSpace(syntax_[attribute].detail) == AttributeSpace::Vulkan;
  if (const auto* number = isVulkan ? StaticIndex<kNumberAttributes>::find(syntax_.text(attribute)) : nullptr) {
    attributes.*number->field = attributeNumber(attribute, 0);
    if (is("binding") && arguments.size() > 1) attributes.set = attributeNumber(attribute, 1);
  } else if (is("numthreads")) {
    for (size_t i = 0; i < attributes.groupSize.size(); ++i) attributes.groupSize[i] = attributeNumber(attribute, i);
  } else if (is("shader")) {
    const SyntaxId stage = text();
    const std::string_view name = stage == SyntaxId::None ? "" : syntax_.text(stage);
    if (name == "\"vertex\"") attributes.stage = Stage::Vertex;
    if (name == "\"pixel\"") attributes.stage = Stage::Pixel;
    if (name == "\"compute\"") attributes.stage = Stage::Compute;
  } else if (is("earlydepthstencil")) {
    attributes.earlyDepthStencil = true;
  } else if (is("post_depth_coverage")) {
    attributes.postDepthCoverage = true;
  } else if (is("push_constant")) {
    attributes.pushConstant = true;
  } else if (is("builtin")) {
    attributes.builtIn = text();
  } else if (is("image_format")) {
    attributes.imageFormat = text();
  } else if (isVulkan && syntax_.text(attribute).starts_with("shader_record_")) {
    deferUnsupported(attribute, "ray tracing shaders");
  } else if (isVulkan && syntax_.text(attribute).starts_with("ext_")) {
    deferUnsupported(attribute, "inline SPIR-V");
  } else if (!isIgnored(syntax_.text(attribute))) {
    if (isVulkan) {
      Suggester suggester(syntax_.text(attribute));
      for (const NumberAttribute& each : kNumberAttributes) suggester.consider(each.name.view());
      for (const char* each : {"push_constant", "builtin", "image_format"}) suggester.consider(each);
      error(attribute, {"unsupported-attribute", "'vk::{}' is not supported{}"}, syntax_.name(attribute),
            suggester.hint());
    } else {
      warnOfAttribute(attribute);
    }
  }
}

void Checker::warnOfAttribute(SyntaxId attribute) {
  warning(attribute, {"unknown-attribute", "the attribute '{}' is ignored here"}, syntax_.name(attribute));
}

void Checker::forbidModifiers(SyntaxId declaration, Modifiers forbidden, const char* what) {
  const Modifiers found = syntax_[declaration].modifiers & forbidden;
  if (found.empty()) return;
  const char* modifier = found.has(Modifier::Static)                        ? "static"
                         : found.has(Modifier::GroupShared)                 ? "groupshared"
                         : syntax_[declaration].modifiers.has(Modifier::In) ? "inout"
                                                                            : "out";
  error(declaration, {"misplaced-modifier", "{} cannot be '{}'"}, what, modifier);
}

void Checker::applyRegister(SyntaxId annotation, Attributes& attributes) {
  constexpr uint32_t kRegisterBytes = 16;
  constexpr uint32_t kLastRegister = (1U << 24) - 1;
  for (const SyntaxId item : syntax_.children(annotation)) {
    if (item == SyntaxId::None || syntax_[item].kind == SyntaxKind::Error) continue;
    const std::string_view text = syntax_.text(item);
    const bool isSpace = equalsIgnoringCase(text.substr(0, 5), "space");
    const auto number = isSpace ? numberAfter(text, 5, INT32_MAX) : numberAfter(text, 1, kLastRegister);
    const size_t component = text.size() == 1 ? std::string_view("xyzwrgba").find(text[0]) : std::string_view::npos;
    if (component != std::string_view::npos && attributes.offset != kUnset) {
      attributes.offset += uint32_t(component % 4 * 4);
    } else if (!number) {
      error(item, {"bad-register", "'{}' is not a register, such as 't0', 'c4' or 'space1'"}, syntax_.name(item));
    } else if (isSpace) {
      attributes.registerSpace = *number;
    } else if (equalsIgnoringCase(text.substr(0, 1), "c")) {
      attributes.offset = *number * kRegisterBytes;
    } else {
      attributes.registerIndex = *number;
    }
  }
}

uint32_t Checker::attributeNumber(SyntaxId attribute, size_t position) {
  const auto arguments = syntax_.children(attribute);
  const uint64_t number =
      position < arguments.size() ? integerConstant(expression(arguments[position])).value_or(1) : kUnset;
  if (number <= INT32_MAX) return uint32_t(number);
  error(attribute, {"attribute-needs-number", "argument {} of '{}' must be a non-negative int"}, position + 1,
        syntax_.name(attribute));
  return 1;
}

Hint Checker::resolveHint(SyntaxId attributes) {
  Hint hint = Hint::None;
  for (const SyntaxId attribute : syntax_.children(attributes)) {
    if (syntax_[attribute].kind != SyntaxKind::Attribute) continue;
    const auto is = [&](std::string_view name) { return equalsIgnoringCase(syntax_.text(attribute), name); };
    if (is("unroll")) {
      hint = Hint::Unroll;
    } else if (is("loop") || is("fastopt")) {
      hint = Hint::Loop;
    } else if (is("flatten")) {
      hint = Hint::Flatten;
    } else if (is("branch")) {
      hint = Hint::Branch;
    } else if (!isIgnored(syntax_.text(attribute))) {
      warnOfAttribute(attribute);
    }
  }
  return hint;
}

}  // namespace shlc::sema
