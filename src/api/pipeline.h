// The stages in order, with the memory that they reuse from one compile to the next.
#pragma once

#include <shlc/shlc.h>

#include <span>

#include "api/result.h"
#include "api/settings.h"
#include "ir/module.h"
#include "ir/sweep.h"
#include "ir/uniformity.h"
#include "lexer/preprocessor.h"
#include "sema/program.h"
#include "spirv/emit.h"
#include "spirv/tools.h"
#include "support/diagnostics.h"

namespace shlc {

class Pipeline {
 public:
  // Mistakes in the sources go to diagnostics(). Throws std::logic_error on finding a fault in the compiler itself.
  void run(std::span<const shlc_source> sources, const shlc_options& options, Output& output);

  const Diagnostics& diagnostics() const { return diagnostics_; }

  // The steps of run(), for timing them apart. Each may throw Abandoned. `options` must outlast them.
  void begin(const shlc_options& options);
  Preprocessed preprocess(const shlc_source& source, Output& output);
  SyntaxId parse(const Preprocessed& tokens);
  void check(SyntaxId declarations);
  void lower(const sema::Program& program);
  void sweep();
  void checkUniformity(const sema::Program& program);
  void emit(const sema::Program& program, Output& output);
  void validateSpirv(const Output& output);

  // The sources checked so far.
  const sema::Program& program() const { return program_; }

 private:
  void read(const shlc_source& source, Output& output);
  void generate(const sema::Program& program, Output& output);
  void validateIr(const sema::Program& program) const;
  IncludeResult askHost(const IncludeRequest& request, std::vector<std::string>& included) const;
  CodeOptions codeOptions();

  const shlc_options* options_ = nullptr;
  std::optional<Stage> pragmaStage_;
  Limits limits_;
  sema::Program program_;
  Diagnostics diagnostics_{program_.syntax.sources, limits_};
  ir::Module module_;

  Preprocessor preprocessor_;
  ir::Sweeper sweeper_;
  ir::UniformityChecker uniformity_;
  spirv::Emitter emitter_;
  spirv::Tools tools_;
};

}  // namespace shlc
