// shlc compiles Secure HLSL to SPIR-V for Vulkan.
//
// The library has no global state, takes no lock, opens no file, and never prints, exits or lets an exception out.
// A function that returns a new object returns NULL if there is no memory for it. Destroying NULL does nothing.
// Strings are UTF-8, and end with a zero byte unless a size comes with them. The library copies those that it keeps.
#ifndef SHLC_SHLC_H
#define SHLC_SHLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define SHLC_API __attribute__((visibility("default")))
#else
#define SHLC_API
#endif

// A fixed type lets an enum in C++ hold, and so refuse, any value that C may pass.
#ifdef __cplusplus
#define SHLC_FIXED : unsigned
extern "C" {
#else
#define SHLC_FIXED
#endif

// As in "1.2.3".
SHLC_API const char* shlc_version(void);

typedef enum shlc_status SHLC_FIXED {
  SHLC_OK,
  SHLC_ERROR_SOURCE,    // The shader has errors or passes a limit; the diagnostics say which.
  SHLC_ERROR_ARGUMENT,  // The call was given something that it cannot use, and changed nothing.
  SHLC_ERROR_MEMORY,
  SHLC_ERROR_INTERNAL,  // A fault in shlc, such as output that spirv-val refuses. A diagnostic describes it.
} shlc_status;

typedef struct shlc_source {
  const char* name;  // Shown in diagnostics, and passed to the include callback.
  const char* text;
  size_t size;
} shlc_source;

// ---- Options. Any number of threads may compile with one object, while none changes it.

typedef struct shlc_options shlc_options;

typedef enum shlc_output SHLC_FIXED {
  SHLC_OUTPUT_SPIRV,  // The default, and the only one that is words rather than text.
  SHLC_OUTPUT_ASSEMBLY,
  SHLC_OUTPUT_PREPROCESSED,
  SHLC_OUTPUT_IR,
} shlc_output;

typedef enum shlc_stage SHLC_FIXED {
  SHLC_STAGE_ANY,
  SHLC_STAGE_VERTEX,
  SHLC_STAGE_PIXEL,
  SHLC_STAGE_COMPUTE,
} shlc_stage;

typedef enum shlc_target SHLC_FIXED {
  SHLC_TARGET_VULKAN_1_0,  // The default. A target is raised when the shader needs a later one.
  SHLC_TARGET_VULKAN_1_1,
  SHLC_TARGET_VULKAN_1_2,
  SHLC_TARGET_VULKAN_1_3,
  SHLC_TARGET_WEBGPU,  // SPIR-V as for Vulkan 1.1. Anything beyond core WebGPU is an error.
} shlc_target;

typedef enum shlc_layout SHLC_FIXED {
  SHLC_LAYOUT_DEFAULT,  // As DXC lays buffers out for Vulkan.
  SHLC_LAYOUT_DIRECTX,
  SHLC_LAYOUT_SCALAR,
  SHLC_LAYOUT_OPENGL,
  SHLC_LAYOUT_GLSLC,
} shlc_layout;

typedef enum shlc_bounds SHLC_FIXED {
  SHLC_BOUNDS_CLAMP,  // The default.
  SHLC_BOUNDS_TRAP,
} shlc_bounds;

// All start off, except where said.
typedef enum shlc_flag SHLC_FIXED {
  SHLC_FLAG_16BIT_TYPES,       // `half` and the minimum-precision types have 16 bits.
  SHLC_FLAG_ROW_MAJOR,         // The default order of matrices in buffers.
  SHLC_FLAG_LOGICAL,           // Enforce Logical Mode.
  SHLC_FLAG_ROBUST_RESOURCES,  // The host promises that robustBufferAccess2 and robustImageAccess2 are on.
  SHLC_FLAG_STRICT_FLOAT,      // Flush denormals, and pass NaN through intrinsics.
  SHLC_FLAG_AUTO_BIND,         // Move a resource whose binding is taken to a free one.
  SHLC_FLAG_INVERT_Y,          // Negate the y of a vertex shader's position.
  SHLC_FLAG_VALIDATE,          // Run spirv-val, if the library has it, and the safety verifier. Starts on.
  SHLC_FLAG_VALIDATE_IR,       // Check the compiler's own IR. Starts on in a build with assertions.
  SHLC_FLAG_COLOR,             // Put ANSI colours in the rendered diagnostics.
  SHLC_FLAG_REFLECT,           // Describe each entry point; see reflection.h.
  SHLC_FLAG_DEBUG_INFO,        // Embed the source, and the line of each instruction.
  SHLC_FLAG_BASES_BY_LETTER,   // Choose a binding base by the register's letter alone, as glslc's -fhlsl-iomap does.
  SHLC_FLAG_WARN_OF_GLSLC,     // Warn wherever glslc would differ in layout, binding or a side effect.
} shlc_flag;

typedef enum shlc_binding_class SHLC_FIXED {
  SHLC_BINDING_SAMPLER,
  SHLC_BINDING_TEXTURE,
  SHLC_BINDING_IMAGE,
  SHLC_BINDING_UNIFORM_BUFFER,
  SHLC_BINDING_STORAGE_BUFFER,
  SHLC_BINDING_UNORDERED_ACCESS,
} shlc_binding_class;

typedef struct shlc_include {
  const char* name;      // As written in the directive.
  const char* includer;  // The name of the source that holds the directive.
  bool angled;           // <name> rather than "name".
} shlc_include;

// Fills `found` and returns true, or returns false if there is no such file. What `found` points to must last until
// the next call or the end of the compile. Its name identifies the file for `#pragma once`. One compile asks each
// question once.
typedef bool (*shlc_include_callback)(void* user, const shlc_include* include, shlc_source* found);

SHLC_API shlc_options* shlc_options_create(void);
SHLC_API shlc_options* shlc_options_clone(const shlc_options* options);
SHLC_API void shlc_options_destroy(shlc_options* options);

SHLC_API shlc_status shlc_options_set_output(shlc_options* options, shlc_output output);
// By default, or given "": every entry point that the source marks, or `main` if it marks none.
SHLC_API shlc_status shlc_options_set_entry_point(shlc_options* options, const char* name);
// An entry point that the source does not mark needs a stage: this, or `#pragma shader_stage`, or else the fallback.
SHLC_API shlc_status shlc_options_set_stage(shlc_options* options, shlc_stage stage);
SHLC_API shlc_status shlc_options_set_fallback_stage(shlc_options* options, shlc_stage stage);
SHLC_API shlc_status shlc_options_set_target(shlc_options* options, shlc_target target);
// In place of a target: SPIR-V 1.0 to 1.6, likewise raised when the shader needs more.
SHLC_API shlc_status shlc_options_set_spirv_version(shlc_options* options, uint32_t major, uint32_t minor);
SHLC_API shlc_status shlc_options_set_layout(shlc_options* options, shlc_layout layout);
SHLC_API shlc_status shlc_options_set_bounds(shlc_options* options, shlc_bounds bounds);
SHLC_API shlc_status shlc_options_set_flag(shlc_options* options, shlc_flag flag, bool on);
// Leaves any loop after this many passes. Zero, the default, sets no limit.
SHLC_API shlc_status shlc_options_set_loop_limit(shlc_options* options, uint32_t passes);
// The size of each resource array that states none. Zero, the default, makes such an array an error.
SHLC_API shlc_status shlc_options_set_unbounded_array_size(shlc_options* options, uint32_t size);
// Added to the register numbers of one class of resource, in compiles for `stage`, or in all for SHLC_STAGE_ANY.
SHLC_API shlc_status shlc_options_set_binding_base(shlc_options* options, shlc_stage stage, shlc_binding_class kind,
                                                   uint32_t base);
// Gives a register, such as "t4" in any space, another set and number. `stage` is as above.
SHLC_API shlc_status shlc_options_move_register(shlc_options* options, shlc_stage stage, const char* name, uint32_t set,
                                                uint32_t binding);
// As `#define name value` and `#undef name` at the start of each source, in the order of the calls.
SHLC_API shlc_status shlc_options_define(shlc_options* options, const char* name, const char* value);
SHLC_API shlc_status shlc_options_undefine(shlc_options* options, const char* name);
// As the command spells it: -w, -Werror, -Wno-error, -WNAME, -Wno-NAME, -Werror=NAME or -Wno-error=NAME.
SHLC_API shlc_status shlc_options_set_warning(shlc_options* options, const char* flag);
// Lowers a limit, such as "sourceBytes". None can be raised above its default.
SHLC_API shlc_status shlc_options_set_limit(shlc_options* options, const char* name, uint32_t most);
// Without a callback, `#include` is an error. It is called on the thread that compiles.
SHLC_API void shlc_options_set_include_callback(shlc_options* options, shlc_include_callback callback, void* user);

// ---- Results. One is immutable, outlives its compiler, and owns all that these functions return.
// A NULL compiler gives a NULL result, whose status reads as SHLC_ERROR_MEMORY and whose log as empty.

typedef struct shlc_result shlc_result;

typedef enum shlc_severity SHLC_FIXED {
  SHLC_SEVERITY_NOTE,  // Adds to the error or warning before it.
  SHLC_SEVERITY_WARNING,
  SHLC_SEVERITY_ERROR,
} shlc_severity;

// All zero for a diagnostic about no place in the source.
typedef struct shlc_position {
  uint32_t line;    // From 1, following #line directives.
  uint32_t column;  // From 1, in characters.
  uint32_t offset;  // From 0, in bytes of the text that holds it.
  // The same in UTF-16 code units, as WebGPU and language servers count.
  uint32_t utf16_column;
  uint32_t utf16_offset;
} shlc_position;

// Only the library makes these, so later versions may add fields at the end.
typedef struct shlc_diagnostic {
  shlc_severity severity;
  const char* name;  // Stable, as in "not-a-pointer". Empty for a note.
  const char* message;
  const char* file;
  shlc_position caret;  // The place that the message names.
  shlc_position begin;  // The range around it, which stops before `end`.
  shlc_position end;
} shlc_diagnostic;

SHLC_API void shlc_result_destroy(shlc_result* result);
SHLC_API shlc_status shlc_result_status(const shlc_result* result);

// The output is empty unless the status is SHLC_OK.
SHLC_API const uint32_t* shlc_result_words(const shlc_result* result, size_t* count);
SHLC_API const char* shlc_result_text(const shlc_result* result, size_t* size);
// The version of Vulkan that the module needs, which may be later than the options asked for.
SHLC_API shlc_target shlc_result_target(const shlc_result* result);

// The diagnostics rendered for people, each with its source line.
SHLC_API const char* shlc_result_log(const shlc_result* result, size_t* size);
// These two return NULL past the last.
SHLC_API const shlc_diagnostic* shlc_result_diagnostic(const shlc_result* result, size_t index);
// The names that the include callback gave, each once, in order.
SHLC_API const char* shlc_result_included_file(const shlc_result* result, size_t index);

// ---- Compilers. One keeps its memory for the next compile, and serves one thread at a time.

typedef struct shlc_compiler shlc_compiler;

SHLC_API shlc_compiler* shlc_compiler_create(void);
SHLC_API void shlc_compiler_destroy(shlc_compiler* compiler);

// Compiles the sources into one SPIR-V module. Each sees the declarations, but not the macros, of those before it.
// `options` may be NULL for the defaults.
SHLC_API shlc_result* shlc_compile(shlc_compiler* compiler, const shlc_source* sources, size_t count,
                                   const shlc_options* options);

// Proves any compiler's SPIR-V safe, or gives SHLC_ERROR_SOURCE and names the instruction that it cannot prove. It
// honours SHLC_FLAG_ROBUST_RESOURCES. The proof holds only for valid SPIR-V, so spirv-val runs first; turn
// SHLC_FLAG_VALIDATE off only if the host has run it.
SHLC_API shlc_result* shlc_verify(shlc_compiler* compiler, const uint32_t* words, size_t count,
                                  const shlc_options* options);

// ---- Modules: source that has been checked. One is immutable, so any number of threads may use it at once. Nothing
// made from it refers to it afterwards.
//
// Checking reads the options for macros, includes and the language (16-bit types, matrix order, Logical Mode and the
// size of unbounded arrays). Modules that are used together must agree on the language. Emitting reads the rest.

typedef struct shlc_module shlc_module;

// The module that shlc_check or shlc_link made, which the result owns. NULL unless the status is SHLC_OK.
SHLC_API const shlc_module* shlc_result_module(const shlc_result* result);

// Makes a module of `base`, which may be NULL, and the sources, which see its declarations. A function declared
// without a body may get one from a later source or module.
SHLC_API shlc_result* shlc_check(shlc_compiler* compiler, const shlc_module* base, const shlc_source* sources,
                                 size_t count, const shlc_options* options);
// Makes the module that the modules' sources would in this order, with those that they share taken once. The first
// module is only copied, so put the largest there. The host is not asked for any file again.
SHLC_API shlc_result* shlc_link(shlc_compiler* compiler, const shlc_module* const* modules, size_t count,
                                const shlc_options* options);
// Generates code for the entry points that the options choose, without checking anything again.
SHLC_API shlc_result* shlc_emit(shlc_compiler* compiler, const shlc_module* module, const shlc_options* options);
// As shlc_check and then shlc_emit, but faster, since no module is kept.
SHLC_API shlc_result* shlc_compile_against(shlc_compiler* compiler, const shlc_module* base, const shlc_source* sources,
                                           size_t count, const shlc_options* options);

#ifdef __cplusplus
}
#endif

#endif
