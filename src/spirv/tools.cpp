#include "spirv/tools.h"

#include <spirv-tools/libspirv.h>

namespace shlc::spirv {
namespace {

constexpr spv_target_env kEnvironments[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,           SPV_ENV_VULKAN_1_1,
                                            SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2,
                                            SPV_ENV_VULKAN_1_3};

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::optional<std::string> runValidator(spv_const_context context, spv_const_validator_options options,
                                        std::span<const uint32_t> words) {
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  const spv_result_t result = spvValidateWithOptions(context, options, &binary, &diagnostic);
  const Owned<spv_diagnostic_t> owner(diagnostic, spvDiagnosticDestroy);
  if (result == SPV_SUCCESS) return std::nullopt;
  return diagnostic ? diagnostic->error : "spirv-val gave no reason";
}

}  // namespace

void Tools::DestroyContext::operator()(spv_context_t* context) const { spvContextDestroy(context); }

spv_context_t* Tools::contextFor(Target target) {
  auto& context = contexts_[size_t(target)];
  if (!context) context.reset(spvContextCreate(kEnvironments[size_t(target)]));
  return context.get();
}

std::optional<std::string> Tools::validate(std::span<const uint32_t> words, Target target, Layout layout) {
  const Owned<spv_validator_options_t> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  spvValidatorOptionsSetRelaxBlockLayout(options.get(), true);
  spvValidatorOptionsSetScalarBlockLayout(options.get(), needsScalarRules(layout));

  // Naming the ids can take far longer than validating, so it is done only to word a failure.
  spvValidatorOptionsSetFriendlyNames(options.get(), false);
  if (!runValidator(contextFor(target), options.get(), words)) return std::nullopt;
  spvValidatorOptionsSetFriendlyNames(options.get(), true);
  return runValidator(contextFor(target), options.get(), words);
}

std::string Tools::disassemble(std::span<const uint32_t> words, Target target) {
  constexpr uint32_t kOptions = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  spv_text text = nullptr;
  spvBinaryToText(contextFor(target), words.data(), words.size(), kOptions, &text, nullptr);
  const Owned<spv_text_t> owner(text, spvTextDestroy);
  return text ? std::string(text->str, text->length) : std::string();
}

}  // namespace shlc::spirv
