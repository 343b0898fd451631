#include "cli/command_line.h"

#include <charconv>

#include "cli/failure.h"
#include "cli/flag_set.h"
#include "cli/stages.h"

namespace shlc::cli {
namespace {

using Value = const std::string&;

constexpr std::string_view kIntroduction = R"(shlc compiles Secure HLSL, and HLSL, to safe SPIR-V for Vulkan.

Usage: shlc [options] FILE... [-o OUT]

The files make one module, each seeing the declarations of those before it. A file named - is standard input.
The stage comes from -fshader-stage, #pragma shader_stage, or a name such as x.vert, x.frag or x.comp.hlsl.
With none of those, every entry point marked `vertex`, `pixel` or `compute` is compiled.
)";

// The value that `name` stands for.
template <class T>
T choose(std::string_view name, std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::string all;
  for (const auto& [known, value] : choices) {
    if (name == known) return value;
    all.append(all.empty() ? "" : ", ").append(known);
  }
  throw BadChoice(all);
}

uint32_t number(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) throw std::invalid_argument("not a number");
  return value;
}

// An empty one, as from a shell variable that is not set, would read as none given.
std::string fileName(Value path) {
  if (path.empty()) throw std::invalid_argument("not a file's name");
  return path;
}

shlc_stage stage(std::string_view name) {
  if (const std::optional<shlc_stage> known = stageNamed(name)) return *known;
  throw BadChoice("vert, frag, comp");
}

bool isDigits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

// How many values follow the flag that `arguments` starts with, if it is one that glslc gives several:
// `-fubo-binding-base [STAGE] N` and `-fresource-set-binding [STAGE] REGISTER SET BINDING...`.
size_t countValues(std::span<const std::string> arguments) {
  const std::string& flag = arguments[0];
  const bool isBase = flag.starts_with("-f") && flag.ends_with("-binding-base");
  if ((!isBase && flag != "-fresource-set-binding") || arguments.size() < 3) return 0;
  size_t count = stageNamed(arguments[1]) ? 1 : 0;
  if (isBase) return count + 1;
  while (count + 3 < arguments.size() && !arguments[count + 1].starts_with('-') && isDigits(arguments[count + 2])) {
    count += 3;
  }
  return count;
}

// Makes such values one, parted by spaces.
std::vector<std::string> joinValues(std::span<const std::string> arguments) {
  std::vector<std::string> joined;
  while (!arguments.empty()) {
    const size_t count = countValues(arguments);
    joined.push_back(arguments[0]);
    if (count != 0) joined.push_back(arguments[1]);
    for (size_t i = 2; i <= count; ++i) joined.back() += ' ' + arguments[i];
    arguments = arguments.subspan(count + 1);
  }
  return joined;
}

std::string takeWord(std::string& values) {
  std::string word = values.substr(0, values.find(' '));
  values.erase(0, word.size() + 1);
  return word;
}

shlc_stage takeStage(std::string& values) {
  return stageNamed(values.substr(0, values.find(' '))) ? stage(takeWord(values)) : SHLC_STAGE_ANY;
}

class Parser {
 public:
  Parser() : flags_([this](Value path) { command_.inputs.push_back({path, stage_, entryPoint_}); }) {
    addOutputFlags();
    addSourceFlags();
    addSafetyFlags();
    addBindingFlags();
    addDiagnosticFlags();
    addDependencyFlags();
    addOtherGlslcFlags();
  }

  Command parse(std::span<const std::string> arguments) && {
    flags_.parse(joinValues(arguments));
    if (command_.answer.empty()) finish();
    return std::move(command_);
  }

 private:
  void addSwitch(std::string_view usage, std::string_view help, shlc_flag flag, bool on = true) {
    flags_.add(usage, help, [=, this] { options().flag(flag, on); });
  }

  void addOutputFlags() {
    flags_.section("Output");
    flags_.add("-o FILE", "Write here (default: a.spv); - is standard output",
               [this](Value path) { command_.outputPath = fileName(path); });
    flags_.add("-c", "Compile each file to its own module, NAME.spv", [this] { command_.separately = true; });
    flags_.add("-j N", "Compile N files at once (default: one for each processor)",
               [this](Value count) { command_.jobs = number(count); });
    flags_.add("-S", "Write SPIR-V assembly, NAME.spvasm", [this] { stopAt(SHLC_OUTPUT_ASSEMBLY); });
    flags_.add("-E", "Print the preprocessed source", [this] { stopAt(SHLC_OUTPUT_PREPROCESSED); });
    flags_.add("--emit-ir", "Print the compiler's IR", [this] { stopAt(SHLC_OUTPUT_IR); });
    flags_.add("-mfmt=bin|c|num", "Write words as binary, a C initializer or a list of numbers", [this](Value name) {
      command_.wordFormat = choose<WordFormat>(
          name, {{"bin", WordFormat::Binary}, {"c", WordFormat::Initializer}, {"num", WordFormat::Numbers}});
    });
    flags_.add("--reflect FILE", "Describe the entry points and their bindings, in JSON", [this](Value path) {
      command_.reflectionPath = fileName(path);
      options().flag(SHLC_FLAG_REFLECT);
    });
    flags_.add("--target-env=vulkan1.N|webgpu",
               "1.0 (the default) to 1.4, raised if the shader needs more; or core WebGPU", [this](Value name) {
                 options().target(target_ = choose<shlc_target>(name, {{"vulkan", SHLC_TARGET_VULKAN_1_0},
                                                                       {"vulkan1.0", SHLC_TARGET_VULKAN_1_0},
                                                                       {"vulkan1.1", SHLC_TARGET_VULKAN_1_1},
                                                                       {"vulkan1.2", SHLC_TARGET_VULKAN_1_2},
                                                                       {"vulkan1.3", SHLC_TARGET_VULKAN_1_3},
                                                                       {"vulkan1.4", SHLC_TARGET_VULKAN_1_3},
                                                                       {"webgpu", SHLC_TARGET_WEBGPU}}));
               });
    flags_.add("--target-spv=spv1.N", "A version of SPIR-V other than the target's", [this](Value name) {
      if (!name.starts_with("spv1.")) throw std::invalid_argument("not a version");
      options().spirvVersion(1, spirvMinor_.emplace(number(name.substr(name.find('.') + 1))));
    });
    addSwitch("-g", "Embed the source and its lines, for RenderDoc and the like", SHLC_FLAG_DEBUG_INFO);
    addSwitch("-finvert-y", "Negate the y of a vertex shader's position", SHLC_FLAG_INVERT_Y);
    addSwitch("--no-validate", "Run neither spirv-val nor the safety verifier", SHLC_FLAG_VALIDATE, false);
  }

  void addSourceFlags() {
    flags_.section("Source");
    flags_.add("-fshader-stage=vert|frag|comp", "The stage of the files that follow",
               [this](Value name) { stage_ = stage(name); });
    flags_.add("-fentry-point=NAME", "Their entry point (default: those marked, or main)",
               [this](Value name) { entryPoint_ = name; });
    flags_.add("-D NAME[=VALUE]", "Define a macro (default value: 1)", [this](Value macro) {
      const size_t equals = macro.find('=');
      options().define(macro.substr(0, equals), equals == std::string::npos ? "1" : macro.substr(equals + 1));
    });
    flags_.add("-U NAME", "Undefine a macro", [this](Value name) { options().undefine(name); });
    flags_.add("-I FOLDER", "Look here for included files",
               [this](Value folder) { command_.includeFolders.push_back(folder); });
    flags_.add("-x hlsl", "Warn wherever glslc would differ in layout, binding or a side effect",
               [this](Value language) {
                 if (language != "hlsl") throw Failure("-x {} is not supported: shlc compiles only HLSL", language);
                 options().flag(SHLC_FLAG_WARN_OF_GLSLC);
               });
    addSwitch("-fhlsl-16bit-types", "Give half and the minimum-precision types 16 bits", SHLC_FLAG_16BIT_TYPES);
    addSwitch("-flogical", "Enforce Logical Mode's limits on pointers", SHLC_FLAG_LOGICAL);
  }

  void addSafetyFlags() {
    flags_.section("Safety");
    flags_.add("--verify", "Compile nothing, and prove that the files, which are SPIR-V, are safe",
               [this] { command_.verify = command_.separately = true; });
    flags_.add("-fbounds=clamp|trap", "What an access out of range does (default: clamp)", [this](Value name) {
      options().bounds(choose<shlc_bounds>(name, {{"clamp", SHLC_BOUNDS_CLAMP}, {"trap", SHLC_BOUNDS_TRAP}}));
    });
    flags_.add("-floop-limit=N", "Leave any loop after N passes",
               [this](Value passes) { options().loopLimit(number(passes)); });
    addSwitch("-frobust-resources", "Rely on robustBufferAccess2 and robustImageAccess2", SHLC_FLAG_ROBUST_RESOURCES);
    addSwitch("-fstrict-float", "Flush denormals, and pass NaN through intrinsics", SHLC_FLAG_STRICT_FLOAT);
    flags_.add("--limit NAME=N", "Lower one of the compiler's limits, such as sourceBytes", [this](Value limit) {
      const size_t equals = limit.find('=');
      try {
        options().limit(limit.substr(0, equals), number(limit.substr(equals + 1)));
      } catch (const std::invalid_argument&) {
        throw BadChoice("a limit's name, with a number no higher than its default");
      }
    });
  }

  void addBindingFlags() {
    flags_.section("Layout and bindings");
    flags_.add("-flayout=dx|scalar|gl|glslc", "The layout of buffers (default: DXC's for Vulkan)", [this](Value name) {
      options().layout(choose<shlc_layout>(name, {{"dx", SHLC_LAYOUT_DIRECTX},
                                                  {"scalar", SHLC_LAYOUT_SCALAR},
                                                  {"gl", SHLC_LAYOUT_OPENGL},
                                                  {"glslc", SHLC_LAYOUT_GLSLC}}));
    });
    addSwitch("-frow-major", "Store matrices in buffers by rows", SHLC_FLAG_ROW_MAJOR);
    addSwitch("-fauto-bind-uniforms", "Move a resource whose binding is taken to a free one", SHLC_FLAG_AUTO_BIND);
    flags_.add("-funbounded-array-size=N", "The size of resource arrays that state none",
               [this](Value size) { options().unboundedArraySize(number(size)); });
    addBindingBase("sampler", "Add N to the bindings of samplers", SHLC_BINDING_SAMPLER);
    addBindingBase("texture", "... of textures", SHLC_BINDING_TEXTURE);
    addBindingBase("image", "... of storage images", SHLC_BINDING_IMAGE);
    addBindingBase("ubo", "... of constant buffers", SHLC_BINDING_UNIFORM_BUFFER);
    addBindingBase("cbuffer", "The same", SHLC_BINDING_UNIFORM_BUFFER);
    addBindingBase("ssbo", "... of storage buffers", SHLC_BINDING_STORAGE_BUFFER);
    addBindingBase("uav", "... of unordered access views", SHLC_BINDING_UNORDERED_ACCESS);
    addSwitch("-fhlsl-iomap", "Choose the base by the register's letter alone", SHLC_FLAG_BASES_BY_LETTER);
    flags_.add("-fresource-set-binding [STAGE] REGISTER SET N...", "Move registers, such as t4, to a set and number",
               [this](Value values) { moveRegisters(values); });
  }

  void addBindingBase(std::string_view name, std::string_view help, shlc_binding_class kind) {
    flags_.add(fmt::format("-f{}-binding-base [STAGE] N", name), help, [=, this](std::string values) {
      const shlc_stage only = takeStage(values);
      options().bindingBase(kind, number(values), only);
    });
  }

  void moveRegisters(std::string values) {
    const shlc_stage only = takeStage(values);
    do {
      const std::string name = takeWord(values);
      const uint32_t set = number(takeWord(values));
      options().moveRegister(name, set, number(takeWord(values)), only);
    } while (!values.empty());
  }

  void addDiagnosticFlags() {
    flags_.section("Diagnostics");
    flags_.add("-w", "Print no warnings", [this] { options().warning("-w"); });
    flags_.add(
        "-W [no-][error=]NAME", "Turn a warning on or off, or make it an error or not; -Werror: all",
        [this](Value setting) { options().warning(setting == "X" ? "-Werror" : "-W" + setting); });  // -WX is DXC's.
    flags_.add("-fcolor-diagnostics", "Use colour, even off a terminal", [this] { command_.color = true; });
    flags_.add("-fno-color-diagnostics", "Use no colour", [this] { command_.color = false; });
    flags_.add("-fdiagnostics-format=text|json", "Print diagnostics for people, or as one JSON array",
               [this](Value name) {
                 command_.jsonDiagnostics = choose<bool>(name, {{"text", false}, {"json", true}});
               });
    const auto help = [this] { command_.answer = std::string(kIntroduction) + flags_.help(); };
    flags_.add("-h", "", help);
    flags_.add("--help", "Print this", help);
    flags_.add("--version", "Print the version",
               [this] { command_.answer = fmt::format("shlc {}\n", shlc_version()); });
  }

  void addDependencyFlags() {
    flags_.section("Dependencies, for make and ninja");
    flags_.add("-M", "Print the files that each input includes", [this] { listDependencies(Dependencies::Only); });
    flags_.add("-MM", "", [this] { listDependencies(Dependencies::Only); });
    flags_.add("-MD", "Compile, and list them in OUT.d", [this] { listDependencies(Dependencies::Beside); });
    flags_.add("-MF FILE", "List them here", [this](Value path) { command_.dependencyPath = fileName(path); });
    flags_.add("-MT TARGET", "Name the rule's target", [this](Value target) { command_.dependencyTarget = target; });
  }

  void addOtherGlslcFlags() {
    // shlc always does what these ask for, or they concern only GLSL.
    for (const char* usage : {"-O", "-O0", "-Os", "-fauto-map-locations", "-fhlsl-offsets", "-fnan-clamp",
                              "-std=VERSION", "-flimit=SETTINGS", "-flimit-file FILE"}) {
      flags_.add(usage, "", [] {});
    }
    for (const char* name : {"-fauto-combined-image-sampler", "-fhlsl_functionality1", "-fhlsl-functionality1",
                             "-fpreserve-bindings", "--show-limits"}) {
      flags_.add(name, "", [name] { throw Failure("glslc's {} is not supported", name); });
    }
  }

  // Of several outputs the earliest in the pipeline wins, whatever the order of the flags.
  void stopAt(shlc_output output) {
    if (command_.output == SHLC_OUTPUT_PREPROCESSED) return;
    if (command_.output != SHLC_OUTPUT_IR || output != SHLC_OUTPUT_ASSEMBLY) command_.output = output;
  }

  void listDependencies(Dependencies mode) {
    if (command_.dependencies != Dependencies::None && command_.dependencies != mode) {
      throw Failure("-M and -MD cannot be used together");
    }
    command_.dependencies = mode;
  }

  void finish() {
    if (command_.inputs.empty()) throw Failure("no input files; --help lists the options");
    applyTrailingFlags();
    if (command_.dependencies == Dependencies::Only) {
      stopAt(SHLC_OUTPUT_PREPROCESSED);
      options().warning("-w");
    }
    command_.separately |= command_.output == SHLC_OUTPUT_PREPROCESSED ||
                           (command_.output == SHLC_OUTPUT_ASSEMBLY && command_.outputPath.empty());
    if (spirvMinor_) options().spirvVersion(1, *spirvMinor_);  // It overrides a later --target-env too.
    options().output(command_.output);
    refuseConflicts();
  }

  // In `shlc x.hlsl -fentry-point=f`, no file follows the flag, so it can only be meant for those before it.
  void applyTrailingFlags() {
    const Input last = command_.inputs.back();
    for (Input& input : command_.inputs) {
      if (last.stage == SHLC_STAGE_ANY) input.stage = stage_;
      if (last.entryPoint.empty()) input.entryPoint = entryPoint_;
    }
  }

  void refuseConflicts() const {
    const bool several = command_.separately && command_.inputs.size() > 1;
    const bool asksForOutput = !command_.outputPath.empty() || !command_.reflectionPath.empty() ||
                               command_.output != SHLC_OUTPUT_SPIRV || command_.dependencies != Dependencies::None;
    if (command_.verify && asksForOutput) throw Failure("--verify has no output");
    if (several && !command_.outputPath.empty()) {
      const bool preprocesses =
          command_.output == SHLC_OUTPUT_PREPROCESSED && command_.dependencies == Dependencies::None;
      throw Failure("-o cannot name the outputs of several files{}",
                    preprocesses ? "; DXC's -E NAME is -fentry-point=NAME here" : "");
    }
    if (!command_.dependencyPath.empty() || !command_.dependencyTarget.empty()) {
      if (command_.dependencies == Dependencies::None) throw Failure("-MF and -MT need -M or -MD");
      if (several) throw Failure("-MF and -MT cannot serve several files");
    }
    if (!command_.reflectionPath.empty()) {
      if (several) throw Failure("--reflect cannot serve several files");
      if (command_.output > SHLC_OUTPUT_ASSEMBLY) throw Failure("--reflect applies only to SPIR-V");
    }
    if (command_.wordFormat != WordFormat::Binary && command_.output != SHLC_OUTPUT_SPIRV) {
      throw Failure("-mfmt applies only to binary SPIR-V");
    }
    if (spirvMinor_ && target_ == SHLC_TARGET_WEBGPU) throw Failure("--target-spv does not apply to WebGPU");
  }

  Options& options() { return command_.options; }

  Command command_;
  FlagSet flags_;
  shlc_stage stage_ = SHLC_STAGE_ANY;
  std::string entryPoint_;
  shlc_target target_ = SHLC_TARGET_VULKAN_1_0;
  std::optional<uint32_t> spirvMinor_;
};

}  // namespace

Command parseCommandLine(std::span<const std::string> arguments) { return Parser().parse(arguments); }

}  // namespace shlc::cli
