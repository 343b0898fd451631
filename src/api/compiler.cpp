// Where C meets the pipeline: whatever is thrown inside becomes a status here.
#include <shlc/shlc.h>

#include <new>
#include <optional>

#include "api/pipeline.h"

struct shlc_compiler {
  // Dropped after an exception, which may have left a stage halfway through its work.
  std::optional<shlc::Pipeline> pipeline;
};

using namespace shlc;

namespace {

void compile(shlc_compiler& compiler, std::span<const shlc_source> sources, const shlc_options& options,
             shlc_result& result) try {
  Pipeline& pipeline = compiler.pipeline ? *compiler.pipeline : compiler.pipeline.emplace();
  pipeline.run(sources, options, result.output);
  const Diagnostics& diagnostics = pipeline.diagnostics();
  result.finish(diagnostics.failed() ? SHLC_ERROR_SOURCE : SHLC_OK, diagnostics.list(), options.color);
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& fault) {
  compiler.pipeline.reset();
  Diagnostic diagnostic;
  diagnostic.name = "internal-error";
  diagnostic.file = !sources.empty() && sources.back().name != nullptr ? sources.back().name : "";
  diagnostic.message = fmt::format("internal error, a fault in shlc and not in the shader: {}", fault.what());
  result.finish(SHLC_ERROR_INTERNAL, {diagnostic}, options.color);
}

}  // namespace

const char* shlc_version() { return SHLC_VERSION; }

shlc_compiler* shlc_compiler_create() { return new (std::nothrow) shlc_compiler; }

void shlc_compiler_destroy(shlc_compiler* compiler) { delete compiler; }

shlc_result* shlc_compile(shlc_compiler* compiler, const shlc_source* sources, size_t count,
                          const shlc_options* options) {
  auto* result = new (std::nothrow) shlc_result;
  if (result == nullptr) return nullptr;
  const shlc_options defaults;
  try {
    compile(*compiler, {sources, count}, options != nullptr ? *options : defaults, *result);
  } catch (const std::bad_alloc&) {
    compiler->pipeline.reset();
    *result = {.status = SHLC_ERROR_MEMORY};
  }
  return result;
}
