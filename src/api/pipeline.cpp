#include "api/pipeline.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "ir/print.h"
#include "ir/validate.h"
#include "lower/lower.h"
#include "parser/parser.h"
#include "reflect/webgpu.h"
#include "sema/check.h"
#include "spirv/effort.h"
#include "verify/verify.h"

namespace shlc {
namespace {

std::string_view nameOf(const shlc_source& source) { return source.name != nullptr ? source.name : ""; }
std::string_view textOf(const shlc_source& source) { return {source.text, source.size}; }

const shlc_module& required(const shlc_module* module) {
  if (module == nullptr) throw misuse("the module is null");
  return *module;
}

void requireSameLanguage(const LanguageOptions& first, const LanguageOptions& second) {
  if (first == second) return;
  throw misuse(
      "modules that are used together must agree on 16-bit types, matrix order, Logical Mode and the size of unbounded "
      "arrays");
}

// By the version in the module's header.
Target targetOf(std::span<const uint32_t> words) {
  return std::min(Target(words.size() > 1 ? uint8_t(words[1] >> 8) : 0), Target::Vulkan13);
}

}  // namespace

// Each stage of the front end goes on after the mistakes of the one before.
void Pipeline::compile(const shlc_module* base, std::span<const shlc_source> sources, const shlc_options& options,
                       Output& output) {
  begin(options);
  if (base != nullptr) startFrom(*base);
  const SyntaxTree& syntax = work_.program.syntax;
  for (const shlc_source& source : sources) {
    const Preprocessed tokens = preprocess(source, output);
    if (options.output == SHLC_OUTPUT_PREPROCESSED) {
      output.text += printPreprocessed(tokens, syntax.sources, syntax.names, syntax.tokens);
    } else {
      check(parse(tokens));
    }
  }
  if (!diagnostics_.failed() && options.output != SHLC_OUTPUT_PREPROCESSED) generate(work_.program, output);
}

// Makes code from a program that has no errors, which it only reads.
void Pipeline::generate(const sema::Program& program, Output& output) {
  lower(program);
  if (diagnostics_.failed()) return;
  validateIr(program);
  sweep();
  checkUniformity(program);
  if (options_->webGpu) reflect::fitToWebGpu(module_, program.syntax, diagnostics_);
  if (diagnostics_.failed()) return;
  validateIr(program);
  if (options_->output == SHLC_OUTPUT_IR) {
    output.text = ir::print(module_, program.syntax.names);
    return;
  }
  if (SHLC_SPIRV_TOOLS && options_->validate) spirv::limitValidation(module_, program.syntax, diagnostics_);
  emit(program, output);
  if (diagnostics_.failed()) return;
  if (options_->validate) {
    validateSpirv(output);
    verifySafety(output);
  }
  if (options_->reflect) {
    const reflect::Emitted emitted{output.words, output.target, options_->code, options_->webGpu};
    output.reflection = reflect::reflect(module_, program.syntax.names, emitted, diagnostics_);
  }
  if (options_->output == SHLC_OUTPUT_ASSEMBLY) {
    output.text = tools_.disassemble(std::exchange(output.words, {}), output.target);
  }
}

void Pipeline::makeModule(const shlc_module* base, std::span<const shlc_source> sources, const shlc_options& options,
                          Output& output) {
  begin(options);
  if (base != nullptr) startFrom(*base);
  for (const shlc_source& source : sources) {
    const auto unit = std::make_shared<Unit>(nameOf(source), textOf(source), preprocessOptions(output));
    check(parse(preprocess(unit->name(), unit->text(), unit->recording())));
    work_.units.push_back(unit);
  }
  keepModule(output);
}

void Pipeline::link(std::span<const shlc_module* const> modules, const shlc_options& options, Output& output) {
  if (modules.empty()) throw misuse("there are no modules to link");
  begin(options);
  work_ = required(modules.front());
  for (const shlc_module* module : modules.subspan(1)) {
    requireSameLanguage(required(module).language, work_.language);
    for (const std::shared_ptr<const Unit>& unit : module->units) {
      if (std::find(work_.units.begin(), work_.units.end(), unit) != work_.units.end()) continue;
      check(parse(preprocess(unit->name(), unit->text(), unit->replaying())));
      work_.units.push_back(unit);
    }
  }
  keepModule(output);
}

void Pipeline::emitModule(const shlc_module* module, const shlc_options& options, Output& output) {
  if (options.output == SHLC_OUTPUT_PREPROCESSED) throw misuse("a module cannot be emitted as preprocessed source");
  begin(options, required(module));
  generate(module->program, output);
}

void Pipeline::begin(const shlc_options& options) {
  begin(options, work_);
  work_.program.clear();
  work_.language = options.language;
  work_.pragmaStage.reset();
  work_.units.clear();
}

void Pipeline::begin(const shlc_options& options, const shlc_module& subject) {
  options_ = &options;
  subject_ = &subject;
  limits_ = options.limits;
  diagnostics_.reset(subject.program.syntax.sources, limits_);
  diagnostics_.setWarningOptions(options.warnings);
}

void Pipeline::startFrom(const shlc_module& base) {
  requireSameLanguage(base.language, work_.language);
  work_ = base;
}

// A copy has no spare capacity, and leaves this one's for the next compile.
void Pipeline::keepModule(Output& output) const {
  if (!diagnostics_.failed()) output.module = std::make_unique<const shlc_module>(work_);
}

Preprocessed Pipeline::preprocess(const shlc_source& source, Output& output) {
  return preprocess(nameOf(source), textOf(source), preprocessOptions(output));
}

Preprocessed Pipeline::preprocess(std::string_view name, std::string_view text, const PreprocessOptions& options) {
  SyntaxTree& syntax = work_.program.syntax;
  Preprocessed tokens =
      preprocessor_.run(name, text, options, syntax.sources, syntax.names, syntax.tokens, diagnostics_);
  if (tokens.stage) work_.pragmaStage = tokens.stage;
  return tokens;
}

PreprocessOptions Pipeline::preprocessOptions(Output& output) const {
  PreprocessOptions options{.macros = options_->macros,
                            .stage = options_->code.stage ? options_->code.stage : options_->fallbackStage,
                            .target = options_->code.target,
                            .native16BitTypes = options_->language.native16BitTypes};
  if (options_->include != nullptr) {
    options.include = [this, &output](const IncludeRequest& request) { return askHost(request, output.includedFiles); };
  }
  return options;
}

// Lists each file as it is found, so that a host learns what to watch even from a compile that is abandoned.
IncludeResult Pipeline::askHost(const IncludeRequest& request, std::vector<std::string>& included) const {
  const std::string name(request.name);
  const std::string includer(request.includer);
  const shlc_include include{name.c_str(), includer.c_str(), request.angled};
  shlc_source found{include.name};
  if (!options_->include(options_->includeUser, &include, &found)) return {};
  if (std::find(included.begin(), included.end(), nameOf(found)) == included.end()) {
    included.emplace_back(nameOf(found));
  }
  return {std::make_shared<const SourceText>(nameOf(found), textOf(found))};
}

SyntaxId Pipeline::parse(const Preprocessed& tokens) {
  return shlc::parse(work_.program.syntax, tokens.first, diagnostics_);
}

void Pipeline::check(SyntaxId declarations) { sema::check(work_.program, declarations, work_.language, diagnostics_); }

void Pipeline::lower(const sema::Program& program) {
  module_.clear();
  lower::lower(program, codeOptions(), diagnostics_, module_);
}

// The host's options, with what depends on the stage settled.
CodeOptions Pipeline::codeOptions() {
  CodeOptions code = options_->code;
  code.declareUnused = options_->reflect;
  if (!code.stage) code.stage = subject_->pragmaStage ? subject_->pragmaStage : options_->fallbackStage;
  const auto applies = [&](std::optional<Stage> only) {
    if (only && !code.stage) {
      diagnostics_.error({}, {"binding-base-needs-stage", "a binding for one stage needs the stage to be given"});
      throw Abandoned{};
    }
    return !only || only == code.stage;
  };
  for (const auto& [stage, kind, base] : options_->bindingBases) {
    if (applies(stage)) code.bindingBases[size_t(kind)] = base;
  }
  for (const auto& [stage, binding] : options_->movedRegisters) {
    if (applies(stage)) code.registerBindings.push_back(binding);
  }
  return code;
}

void Pipeline::sweep() { sweeper_.sweep(module_); }

void Pipeline::checkUniformity(const sema::Program& program) {
  uniformity_.check(module_, program.syntax, subject_->language.logical, diagnostics_);
}

void Pipeline::emit(const sema::Program& program, Output& output) {
  output.target = emitter_.emit(module_, program.syntax, options_->code.target, options_->code.debugInfo, diagnostics_,
                                output.words);
}

void Pipeline::validateIr(const sema::Program& program) const {
  if (!options_->validateIr) return;
  if (const auto breach = ir::validate(module_, program.syntax.names)) throw std::logic_error("invalid IR: " + *breach);
}

void Pipeline::validateSpirv(const Output& output) {
  if (!SHLC_SPIRV_TOOLS) return;
  if (const auto objection = tools_.validate(output.words, output.target, options_->code.layout)) {
    throw std::logic_error("spirv-val refuses the output: " + *objection);
  }
}

void Pipeline::verifySafety(const Output& output) const {
  if (const auto refusal = verify::verify(output.words, {.robustResources = options_->code.robustResources})) {
    throw std::logic_error("the safety verifier refuses the output: " + refusal->message);
  }
}

void Pipeline::verify(std::span<const uint32_t> words, const shlc_options& options) {
  begin(options);
  if (options.validate) {
    if (const auto objection = tools_.validate(words, targetOf(words), Layout::Scalar)) {
      throw Rejection{SHLC_ERROR_SOURCE, "invalid-spirv", "invalid SPIR-V: " + *objection};
    }
  }
  if (auto refusal = verify::verify(words, {.robustResources = options.code.robustResources})) {
    throw Rejection{SHLC_ERROR_SOURCE, "not-proven-safe", std::move(refusal->message)};
  }
}

}  // namespace shlc
