#include "api/result.h"

#include "support/render.h"

using namespace shlc;

namespace {

static_assert(SHLC_SEVERITY_ERROR == unsigned(Severity::Error));

shlc_position view(const Position& at) { return {at.line, at.column, at.offset, at.utf16Column, at.utf16Offset}; }

shlc_diagnostic view(const Remark& remark, Severity severity, const char* name) {
  return {shlc_severity(severity), name,
          remark.message.c_str(),  remark.file.c_str(),
          view(remark.caret),      view(remark.begin),
          view(remark.end)};
}

template <class Container>
auto* contents(const Container& container, size_t* size) {
  if (size != nullptr) *size = container.size();
  return container.data();
}

}  // namespace

void shlc_result::finish(shlc_status outcome, std::vector<Diagnostic> reported, bool color) {
  diagnostics = std::move(reported);
  for (const Diagnostic& diagnostic : diagnostics) {
    render(log, diagnostic, color);
    views.push_back(view(diagnostic, diagnostic.severity, diagnostic.name.data()));
    for (const Remark& note : diagnostic.notes) views.push_back(view(note, Severity::Note, ""));
  }
  status = outcome;
  if (status != SHLC_OK) output = {.includedFiles = std::move(output.includedFiles)};
}

void shlc_result_destroy(shlc_result* result) { delete result; }

shlc_status shlc_result_status(const shlc_result* result) {
  return result != nullptr ? result->status : SHLC_ERROR_MEMORY;
}

const uint32_t* shlc_result_words(const shlc_result* result, size_t* count) {
  return contents(result->output.words, count);
}

const char* shlc_result_text(const shlc_result* result, size_t* size) { return contents(result->output.text, size); }

shlc_target shlc_result_target(const shlc_result* result) {
  const Target target = result->output.target;
  if (target == Target::Vulkan10) return SHLC_TARGET_VULKAN_1_0;
  if (target <= Target::Vulkan11) return SHLC_TARGET_VULKAN_1_1;
  return target <= Target::Vulkan12 ? SHLC_TARGET_VULKAN_1_2 : SHLC_TARGET_VULKAN_1_3;
}

const char* shlc_result_log(const shlc_result* result, size_t* size) {
  return contents(result != nullptr ? result->log : std::string_view(""), size);
}

const shlc_diagnostic* shlc_result_diagnostic(const shlc_result* result, size_t index) {
  return index < result->views.size() ? &result->views[index] : nullptr;
}

const char* shlc_result_included_file(const shlc_result* result, size_t index) {
  const std::vector<std::string>& files = result->output.includedFiles;
  return index < files.size() ? files[index].c_str() : nullptr;
}

const shlc_entry_point* shlc_result_entry_points(const shlc_result* result, size_t* count) {
  const reflect::Reflection* reflection = result->output.reflection.get();
  return contents(reflection != nullptr ? reflection->entryPoints : std::span<const shlc_entry_point>(), count);
}

const shlc_module* shlc_result_module(const shlc_result* result) { return result->output.module.get(); }
