// What lies behind the handle shlc_options.
#pragma once

#include <shlc/shlc.h>

#include <optional>
#include <vector>

#include "lexer/preprocessor.h"
#include "support/diagnostics.h"
#include "support/limits.h"
#include "support/options.h"

struct shlc_options {
  struct BindingBase {
    std::optional<shlc::Stage> stage;  // Unset: any.
    shlc::BindingClass kind;
    uint32_t base;
  };

  struct MovedRegister {
    std::optional<shlc::Stage> stage;
    shlc::RegisterBinding binding;
  };

  shlc_output output = SHLC_OUTPUT_SPIRV;
  shlc::LanguageOptions language;
  shlc::CodeOptions code;  // All but its binding bases and moved registers, which wait until the stage is known.
  std::optional<shlc::Stage> fallbackStage;
  std::vector<BindingBase> bindingBases;
  std::vector<MovedRegister> movedRegisters;
  std::vector<shlc::MacroOption> macros;
  shlc::WarningOptions warnings;
  shlc::Limits limits;
  shlc_include_callback include = nullptr;
  void* includeUser = nullptr;
  bool webGpu = false;
  bool reflect = false;
  bool color = false;
  bool validate = true;
#ifdef NDEBUG
  bool validateIr = false;
#else
  bool validateIr = true;
#endif
};
