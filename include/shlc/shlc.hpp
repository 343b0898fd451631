// A thin C++20 wrapper over shlc.h, which says what each call does. Errors in a shader come back in the Result. Only a
// refused option or a null base (std::invalid_argument), a lack of memory and what the includer throws are exceptions.
#pragma once

#include <shlc/reflection.h>
#include <shlc/shlc.h>

#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace shlc {
inline namespace v1 {
namespace detail {

// In C, a null base means none. Here it could only be the module of a check that failed.
inline const shlc_module* required(const shlc_module* base) {
  if (base == nullptr) throw std::invalid_argument("the base module is null; its check may have failed");
  return base;
}

template <class T, void (*Destroy)(T*)>
class Handle {
 public:
  explicit Handle(T* created) : object_(created) {
    if (created == nullptr) throw std::bad_alloc();
  }
  T* get() const { return object_.get(); }

 private:
  struct Deleter {
    void operator()(T* object) const { Destroy(object); }
  };
  std::unique_ptr<T, Deleter> object_;
};

}  // namespace detail

struct Source {
  std::string name;
  std::string text;
};

class Options {
 public:
  Options() : handle_(shlc_options_create()) {}
  Options(const Options& other) : handle_(shlc_options_clone(other.get())) {}
  Options(Options&&) = default;
  Options& operator=(Options other) {
    handle_ = std::move(other.handle_);
    return *this;
  }

  Options& output(shlc_output kind) { return set(shlc_options_set_output, kind); }
  Options& entryPoint(const std::string& name) { return set(shlc_options_set_entry_point, name.c_str()); }
  Options& stage(shlc_stage kind) { return set(shlc_options_set_stage, kind); }
  Options& fallbackStage(shlc_stage kind) { return set(shlc_options_set_fallback_stage, kind); }
  Options& target(shlc_target version) { return set(shlc_options_set_target, version); }
  Options& spirvVersion(uint32_t major, uint32_t minor) { return set(shlc_options_set_spirv_version, major, minor); }
  Options& layout(shlc_layout rules) { return set(shlc_options_set_layout, rules); }
  Options& bounds(shlc_bounds mode) { return set(shlc_options_set_bounds, mode); }
  Options& flag(shlc_flag which, bool on = true) { return set(shlc_options_set_flag, which, on); }
  Options& loopLimit(uint32_t passes) { return set(shlc_options_set_loop_limit, passes); }
  Options& unboundedArraySize(uint32_t size) { return set(shlc_options_set_unbounded_array_size, size); }
  Options& bindingBase(shlc_binding_class kind, uint32_t base, shlc_stage only = SHLC_STAGE_ANY) {
    return set(shlc_options_set_binding_base, only, kind, base);
  }
  Options& moveRegister(const std::string& name, uint32_t toSet, uint32_t binding, shlc_stage only = SHLC_STAGE_ANY) {
    return set(shlc_options_move_register, only, name.c_str(), toSet, binding);
  }
  Options& define(const std::string& name, const std::string& value = "1") {
    return set(shlc_options_define, name.c_str(), value.c_str());
  }
  Options& undefine(const std::string& name) { return set(shlc_options_undefine, name.c_str()); }
  Options& warning(const std::string& setting) { return set(shlc_options_set_warning, setting.c_str()); }
  Options& limit(const std::string& name, uint32_t most) { return set(shlc_options_set_limit, name.c_str(), most); }

  shlc_options* get() const { return handle_.get(); }

 private:
  template <class Setter, class... Args>
  Options& set(Setter setter, Args... args) {
    const shlc_status status = setter(get(), args...);
    if (status == SHLC_ERROR_MEMORY) throw std::bad_alloc();
    if (status != SHLC_OK) throw std::invalid_argument("shlc does not know this option's name or value");
    return *this;
  }

  detail::Handle<shlc_options, shlc_options_destroy> handle_;
};

// The spans, views, diagnostics and module that it gives last as long as it does.
class Result {
 public:
  explicit Result(shlc_result* result) : handle_(result) {}

  shlc_status status() const { return shlc_result_status(get()); }
  explicit operator bool() const { return status() == SHLC_OK; }
  std::span<const uint32_t> words() const { return view<std::span<const uint32_t>>(shlc_result_words); }
  std::string_view text() const { return view<std::string_view>(shlc_result_text); }
  shlc_target target() const { return shlc_result_target(get()); }
  std::string_view log() const { return view<std::string_view>(shlc_result_log); }

  std::vector<shlc_diagnostic> diagnostics() const {
    std::vector<shlc_diagnostic> all;
    while (const shlc_diagnostic* next = shlc_result_diagnostic(get(), all.size())) all.push_back(*next);
    return all;
  }
  std::vector<std::string_view> includedFiles() const {
    std::vector<std::string_view> all;
    while (const char* next = shlc_result_included_file(get(), all.size())) all.emplace_back(next);
    return all;
  }

  std::span<const shlc_entry_point> entryPoints() const {
    return view<std::span<const shlc_entry_point>>(shlc_result_entry_points);
  }
  const shlc_module* module() const { return shlc_result_module(get()); }

  const shlc_result* get() const { return handle_.get(); }

 private:
  template <class View, class Getter>
  View view(Getter getter) const {
    size_t size = 0;
    const auto* data = getter(get(), &size);
    return {data, size};
  }

  detail::Handle<shlc_result, shlc_result_destroy> handle_;
};

// Returns nothing if there is no such file.
using IncludeFinder = std::function<std::optional<Source>(const shlc_include&)>;

class Compiler {
 public:
  Compiler() : handle_(shlc_compiler_create()) {}

  Result compile(const Source& source, const Options& options = {}, const IncludeFinder& finder = {}) {
    return compileAll({&source, 1}, options, finder);
  }

  Result compileAll(std::span<const Source> sources, const Options& options = {}, const IncludeFinder& finder = {}) {
    return read(shlc_compile_against, nullptr, sources, options, finder);
  }
  Result compileAgainst(const shlc_module* base, const Source& source, const Options& options = {},
                        const IncludeFinder& finder = {}) {
    return read(shlc_compile_against, detail::required(base), {&source, 1}, options, finder);
  }

  Result check(const Source& source, const Options& options = {}, const IncludeFinder& finder = {}) {
    return read(shlc_check, nullptr, {&source, 1}, options, finder);
  }
  Result checkAgainst(const shlc_module* base, const Source& source, const Options& options = {},
                      const IncludeFinder& finder = {}) {
    return read(shlc_check, detail::required(base), {&source, 1}, options, finder);
  }
  Result link(const std::vector<const shlc_module*>& modules, const Options& options = {}) {
    return Result(shlc_link(get(), modules.data(), modules.size(), options.get()));
  }
  Result emit(const shlc_module* module, const Options& options = {}) {
    return Result(shlc_emit(get(), module, options.get()));
  }

  Result verify(std::span<const uint32_t> words, const Options& options = {}) {
    return Result(shlc_verify(get(), words.data(), words.size(), options.get()));
  }

  shlc_compiler* get() const { return handle_.get(); }

 private:
  struct Including {
    const IncludeFinder& finder;
    std::optional<Source> latest;
    std::exception_ptr thrown;  // Held back, since it may not cross the C interface.
  };

  Result read(decltype(&shlc_check) call, const shlc_module* base, std::span<const Source> sources,
              const Options& options, const IncludeFinder& finder) {
    std::vector<shlc_source> views;
    views.reserve(sources.size());
    for (const Source& source : sources) views.push_back(view(source));
    if (!finder) return Result(call(get(), base, views.data(), views.size(), options.get()));

    Including including{finder, {}, {}};
    const Options withCallback = options;  // NOLINT(performance-unnecessary-copy-initialization): changed in C.
    shlc_options_set_include_callback(withCallback.get(), include, &including);
    Result result(call(get(), base, views.data(), views.size(), withCallback.get()));
    if (including.thrown) std::rethrow_exception(including.thrown);
    return result;
  }

  static shlc_source view(const Source& source) {
    return {source.name.c_str(), source.text.data(), source.text.size()};
  }

  static bool include(void* user, const shlc_include* request, shlc_source* found) {
    Including& including = *static_cast<Including*>(user);
    try {
      including.latest = including.finder(*request);
      if (including.latest) *found = view(*including.latest);
      return including.latest.has_value();
    } catch (...) {
      including.thrown = std::current_exception();
      return false;
    }
  }

  detail::Handle<shlc_compiler, shlc_compiler_destroy> handle_;
};

}  // namespace v1
}  // namespace shlc
