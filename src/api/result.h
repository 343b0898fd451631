// What lies behind the handle shlc_result.
#pragma once

#include <shlc/shlc.h>

#include <memory>
#include <string>
#include <vector>

#include "api/module.h"
#include "reflect/reflect.h"
#include "support/diagnostics.h"
#include "support/options.h"

namespace shlc {

// An error that is not about any source text.
struct Rejection {
  shlc_status status;
  std::string_view name;
  std::string message;
};

inline Rejection misuse(std::string message) { return {SHLC_ERROR_ARGUMENT, "invalid-argument", std::move(message)}; }

// What the stages produce, but for diagnostics.
struct Output {
  std::vector<uint32_t> words;
  std::string text;
  Target target = Target::Vulkan10;
  std::vector<std::string> includedFiles;
  std::unique_ptr<const reflect::Reflection> reflection;
  std::unique_ptr<const shlc_module> module;
};

}  // namespace shlc

struct shlc_result {
  // Keeps the diagnostics, and drops all output but the included files unless the status is SHLC_OK.
  void finish(shlc_status outcome, std::vector<shlc::Diagnostic> reported, bool color);

  shlc_status status = SHLC_ERROR_MEMORY;
  shlc::Output output;
  std::string log;
  std::vector<shlc::Diagnostic> diagnostics;
  std::vector<shlc_diagnostic> views;  // Of `diagnostics`, each followed by its notes.
};
