#include "api/pipeline.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "ir/print.h"
#include "ir/validate.h"
#include "lower/lower.h"
#include "parser/parser.h"
#include "sema/check.h"

namespace shlc {
namespace {

std::string_view nameOf(const shlc_source& source) { return source.name != nullptr ? source.name : ""; }

}  // namespace

void Pipeline::run(std::span<const shlc_source> sources, const shlc_options& options, Output& output) try {
  begin(options);
  for (const shlc_source& source : sources) read(source, output);
  if (!diagnostics_.failed() && options.output != SHLC_OUTPUT_PREPROCESSED) generate(program_, output);
} catch (const Abandoned&) {
  // The error that ended the compile has been reported.
}

// Adds a source to the program. Each stage goes on after the mistakes of the one before.
void Pipeline::read(const shlc_source& source, Output& output) {
  const Preprocessed tokens = preprocess(source, output);
  if (options_->output == SHLC_OUTPUT_PREPROCESSED) {
    const SyntaxTree& syntax = program_.syntax;
    output.text += printPreprocessed(tokens, syntax.sources, syntax.names, syntax.tokens);
  } else {
    check(parse(tokens));
  }
}

// Makes a module from a program that has no errors, which it only reads.
void Pipeline::generate(const sema::Program& program, Output& output) {
  lower(program);
  if (diagnostics_.failed()) return;
  validateIr(program);
  sweep();
  checkUniformity(program);
  if (diagnostics_.failed()) return;
  validateIr(program);
  if (options_->output == SHLC_OUTPUT_IR) {
    output.text = ir::print(module_, program.syntax.names);
    return;
  }
  emit(program, output);
  if (diagnostics_.failed()) return;
  if (options_->validate) validateSpirv(output);
  if (options_->output == SHLC_OUTPUT_ASSEMBLY) {
    output.text = tools_.disassemble(std::exchange(output.words, {}), output.target);
  }
}

void Pipeline::begin(const shlc_options& options) {
  options_ = &options;
  pragmaStage_.reset();
  limits_ = options.limits;
  diagnostics_.reset(program_.syntax.sources, limits_);
  diagnostics_.setWarningOptions(options.warnings);
  program_.clear();
}

Preprocessed Pipeline::preprocess(const shlc_source& source, Output& output) {
  PreprocessOptions options{.macros = options_->macros,
                            .stage = options_->code.stage ? options_->code.stage : options_->fallbackStage,
                            .target = options_->code.target,
                            .native16BitTypes = options_->language.native16BitTypes};
  if (options_->include != nullptr) {
    options.include = [&](const IncludeRequest& request) { return askHost(request, output.includedFiles); };
  }
  SyntaxTree& syntax = program_.syntax;
  Preprocessed tokens = preprocessor_.run(nameOf(source), {source.text, source.size}, options, syntax.sources,
                                          syntax.names, syntax.tokens, diagnostics_);
  if (tokens.stage) pragmaStage_ = tokens.stage;
  return tokens;
}

// Lists each file as it is found, so that a host learns what to watch even from a compile that is abandoned.
IncludeResult Pipeline::askHost(const IncludeRequest& request, std::vector<std::string>& included) const {
  const std::string name(request.name);
  const std::string includer(request.includer);
  const shlc_include include{name.c_str(), includer.c_str(), request.angled};
  shlc_source found{include.name};
  if (!options_->include(options_->includeUser, &include, &found)) return {};
  if (std::find(included.begin(), included.end(), nameOf(found)) == included.end())
    included.emplace_back(nameOf(found));
  return {std::make_shared<const SourceText>(nameOf(found), std::string_view(found.text, found.size))};
}

SyntaxId Pipeline::parse(const Preprocessed& tokens) {
  return shlc::parse(program_.syntax, tokens.first, diagnostics_);
}

void Pipeline::check(SyntaxId declarations) { sema::check(program_, declarations, options_->language, diagnostics_); }

void Pipeline::lower(const sema::Program& program) {
  module_.clear();
  lower::lower(program, codeOptions(), diagnostics_, module_);
}

// The host's options, with what depends on the stage settled.
CodeOptions Pipeline::codeOptions() {
  CodeOptions code = options_->code;
  if (!code.stage) code.stage = pragmaStage_ ? pragmaStage_ : options_->fallbackStage;
  for (const auto& [stage, kind, base] : options_->bindingBases) {
    if (!stage || stage == code.stage) {
      code.bindingBases[size_t(kind)] = base;
    } else if (!code.stage) {
      diagnostics_.error({}, {"binding-base-needs-stage", "a binding base for one stage needs the stage to be given"});
    }
  }
  return code;
}

void Pipeline::sweep() { sweeper_.sweep(module_); }

void Pipeline::checkUniformity(const sema::Program& program) {
  uniformity_.check(module_, program.syntax, options_->language.logical, diagnostics_);
}

void Pipeline::emit(const sema::Program& program, Output& output) {
  output.target = emitter_.emit(module_, program.syntax, options_->code.target, diagnostics_, output.words);
}

void Pipeline::validateIr(const sema::Program& program) const {
  if (!options_->validateIr) return;
  if (const auto breach = ir::validate(module_, program.syntax.names)) throw std::logic_error("invalid IR: " + *breach);
}

void Pipeline::validateSpirv(const Output& output) {
  if (const auto objection = tools_.validate(output.words, output.target, options_->code.layout)) {
    throw std::logic_error("spirv-val refuses the output: " + *objection);
  }
}

}  // namespace shlc
