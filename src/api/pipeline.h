// The stages in order, with the memory that they reuse from one compile to the next.
#pragma once

#include <shlc/shlc.h>

#include <span>
#include <string>

#include "api/module.h"
#include "api/result.h"
#include "api/settings.h"
#include "api/spirv_tools.h"
#include "ir/module.h"
#include "ir/sweep.h"
#include "ir/uniformity.h"
#include "lexer/preprocessor.h"
#include "sema/program.h"
#include "spirv/emit.h"
#include "support/diagnostics.h"

namespace shlc {

class Pipeline {
 public:
  // One for each call of the C API. Mistakes in the sources go to diagnostics(), and some then throw Abandoned. Any
  // other mistake throws Rejection, and a fault in the compiler itself std::logic_error.
  void compile(const shlc_module* base, std::span<const shlc_source> sources, const shlc_options& options,
               Output& output);
  void makeModule(const shlc_module* base, std::span<const shlc_source> sources, const shlc_options& options,
                  Output& output);
  void link(std::span<const shlc_module* const> modules, const shlc_options& options, Output& output);
  void emitModule(const shlc_module* module, const shlc_options& options, Output& output);
  void verify(std::span<const uint32_t> words, const shlc_options& options);

  const Diagnostics& diagnostics() const { return diagnostics_; }

  // The steps of compile(), for timing them apart. Each may throw Abandoned. `options` must outlast them.
  void begin(const shlc_options& options);
  Preprocessed preprocess(const shlc_source& source, Output& output);
  SyntaxId parse(const Preprocessed& tokens);
  void check(SyntaxId declarations);
  void lower(const sema::Program& program);
  void sweep();
  void checkUniformity(const sema::Program& program);
  void emit(const sema::Program& program, Output& output);
  void validateSpirv(const Output& output);
  void verifySafety(const Output& output) const;

  // The sources checked so far.
  const sema::Program& program() const { return work_.program; }

 private:
  void begin(const shlc_options& options, const shlc_module& subject);
  void startFrom(const shlc_module& base);
  PreprocessOptions preprocessOptions(Output& output) const;
  IncludeResult askHost(const IncludeRequest& request, std::vector<std::string>& included) const;
  Preprocessed preprocess(std::string_view name, std::string_view text, const PreprocessOptions& options);
  void keepModule(Output& output) const;

  void generate(const sema::Program& program, Output& output);
  CodeOptions codeOptions();
  void validateIr(const sema::Program& program) const;

  const shlc_options* options_ = nullptr;
  Limits limits_;
  shlc_module work_;                      // What is being checked.
  const shlc_module* subject_ = nullptr;  // What code is made from: that, or the host's module.
  Diagnostics diagnostics_{work_.program.syntax.sources, limits_};
  ir::Module module_;

  Preprocessor preprocessor_;
  ir::Sweeper sweeper_;
  ir::UniformityChecker uniformity_;
  spirv::Emitter emitter_;
  SpirvTools tools_;
};

}  // namespace shlc
