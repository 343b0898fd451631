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

void fail(shlc_result& result, const Rejection& rejection, bool color) {
  Diagnostic diagnostic;
  diagnostic.name = rejection.name;
  diagnostic.message = rejection.message;
  result.finish(rejection.status, {diagnostic}, color);
}

template <class Work>
void attempt(shlc_compiler& compiler, const shlc_options& options, shlc_result& result, const Work& work) try {
  Pipeline& pipeline = compiler.pipeline ? *compiler.pipeline : compiler.pipeline.emplace();
  try {
    work(pipeline, options, result.output);
  } catch (const Abandoned&) {
    // The error that ended the compile has been reported.
  }
  const Diagnostics& diagnostics = pipeline.diagnostics();
  result.finish(diagnostics.failed() ? SHLC_ERROR_SOURCE : SHLC_OK, diagnostics.list(), options.color);
} catch (const std::bad_alloc&) {
  throw;
} catch (const Rejection& rejection) {
  fail(result, rejection, options.color);
} catch (const std::exception& fault) {
  compiler.pipeline.reset();
  const std::string message = fmt::format("internal error, a fault in shlc and not in the shader: {}", fault.what());
  fail(result, {SHLC_ERROR_INTERNAL, "internal-error", message}, options.color);
}

template <class Work>
shlc_result* call(shlc_compiler* compiler, const shlc_options* options, const Work& work) {
  auto* result = compiler != nullptr ? new (std::nothrow) shlc_result : nullptr;
  if (result == nullptr) return nullptr;
  const shlc_options defaults;
  try {
    attempt(*compiler, options != nullptr ? *options : defaults, *result, work);
  } catch (const std::bad_alloc&) {
    compiler->pipeline.reset();
    *result = {.status = SHLC_ERROR_MEMORY};
  }
  return result;
}

}  // namespace

const char* shlc_version() { return SHLC_VERSION; }

shlc_compiler* shlc_compiler_create() { return new (std::nothrow) shlc_compiler; }

void shlc_compiler_destroy(shlc_compiler* compiler) { delete compiler; }

shlc_result* shlc_compile(shlc_compiler* compiler, const shlc_source* sources, size_t count,
                          const shlc_options* options) {
  return shlc_compile_against(compiler, nullptr, sources, count, options);
}

shlc_result* shlc_compile_against(shlc_compiler* compiler, const shlc_module* base, const shlc_source* sources,
                                  size_t count, const shlc_options* options) {
  return call(compiler, options, [&](Pipeline& pipeline, const shlc_options& chosen, Output& output) {
    pipeline.compile(base, {sources, count}, chosen, output);
  });
}

shlc_result* shlc_check(shlc_compiler* compiler, const shlc_module* base, const shlc_source* sources, size_t count,
                        const shlc_options* options) {
  return call(compiler, options, [&](Pipeline& pipeline, const shlc_options& chosen, Output& output) {
    pipeline.makeModule(base, {sources, count}, chosen, output);
  });
}

shlc_result* shlc_link(shlc_compiler* compiler, const shlc_module* const* modules, size_t count,
                       const shlc_options* options) {
  return call(compiler, options, [&](Pipeline& pipeline, const shlc_options& chosen, Output& output) {
    pipeline.link({modules, count}, chosen, output);
  });
}

shlc_result* shlc_emit(shlc_compiler* compiler, const shlc_module* module, const shlc_options* options) {
  return call(compiler, options, [&](Pipeline& pipeline, const shlc_options& chosen, Output& output) {
    pipeline.emitModule(module, chosen, output);
  });
}

shlc_result* shlc_verify(shlc_compiler* compiler, const uint32_t* words, size_t count, const shlc_options* options) {
  return call(compiler, options, [&](Pipeline& pipeline, const shlc_options& chosen, Output& /*output*/) {
    pipeline.verify({words, count}, chosen);
  });
}
