// What a host must know to make a pipeline from an entry point. SHLC_FLAG_REFLECT asks for it, and the result owns it.
// Sizes, offsets and strides are in bytes. No string is NULL; one that does not apply is empty.
#ifndef SHLC_REFLECTION_H
#define SHLC_REFLECTION_H

#include <shlc/shlc.h>

#ifdef __cplusplus
extern "C" {
#endif

// A buffer holds a bool as a uint.
typedef enum shlc_scalar SHLC_FIXED {
  SHLC_SCALAR_BOOL,
  SHLC_SCALAR_INT16,
  SHLC_SCALAR_UINT16,
  SHLC_SCALAR_INT,
  SHLC_SCALAR_UINT,
  SHLC_SCALAR_INT64,
  SHLC_SCALAR_UINT64,
  SHLC_SCALAR_FLOAT16,
  SHLC_SCALAR_FLOAT,
  SHLC_SCALAR_DOUBLE,
} shlc_scalar;

typedef enum shlc_type_kind SHLC_FIXED {
  SHLC_TYPE_SCALAR,
  SHLC_TYPE_VECTOR,
  SHLC_TYPE_MATRIX,
  SHLC_TYPE_ARRAY,
  SHLC_TYPE_STRUCT,
} shlc_type_kind;

typedef struct shlc_type shlc_type;

typedef struct shlc_member {
  const char* name;
  const shlc_type* type;
  uint32_t offset;
  uint32_t size;  // A run-time array counts as one element.
  // Of a matrix, or an array of them: the step from row to row if it is row_major, else from column to column.
  uint32_t matrix_stride;
  bool row_major;  // As HLSL means it.
} shlc_member;

struct shlc_type {
  shlc_type_kind kind;
  const char* name;  // As in "float3x4" or "Light". An array has its element's.

  // Of a scalar, vector or matrix. A vector is one row.
  shlc_scalar scalar;
  uint32_t rows;
  uint32_t columns;

  // Of an array.
  const shlc_type* element;
  uint32_t length;  // Zero if the buffer's size decides it.
  uint32_t stride;

  // Of a struct.
  const shlc_member* members;
  size_t member_count;
};

typedef enum shlc_resource_kind SHLC_FIXED {
  SHLC_RESOURCE_UNIFORM_BUFFER,
  SHLC_RESOURCE_STORAGE_BUFFER,
  SHLC_RESOURCE_SAMPLER,
  SHLC_RESOURCE_COMPARISON_SAMPLER,
  SHLC_RESOURCE_TEXTURE,
  SHLC_RESOURCE_STORAGE_TEXTURE,
  SHLC_RESOURCE_TEXEL_BUFFER,
  SHLC_RESOURCE_STORAGE_TEXEL_BUFFER,
  SHLC_RESOURCE_SUBPASS_INPUT,
} shlc_resource_kind;

typedef enum shlc_access SHLC_FIXED {
  SHLC_ACCESS_READ,
  SHLC_ACCESS_WRITE,
  SHLC_ACCESS_READ_WRITE,
} shlc_access;

typedef enum shlc_dimension SHLC_FIXED {
  SHLC_DIMENSION_NONE,
  SHLC_DIMENSION_1D,
  SHLC_DIMENSION_1D_ARRAY,
  SHLC_DIMENSION_2D,
  SHLC_DIMENSION_2D_ARRAY,
  SHLC_DIMENSION_3D,
  SHLC_DIMENSION_CUBE,
  SHLC_DIMENSION_CUBE_ARRAY,
} shlc_dimension;

// As WebGPU means them.
typedef enum shlc_sample_type SHLC_FIXED {
  SHLC_SAMPLE_NONE,
  SHLC_SAMPLE_FLOAT,               // The entry point reads it through a sampler.
  SHLC_SAMPLE_UNFILTERABLE_FLOAT,  // It does not.
  SHLC_SAMPLE_DEPTH,               // Some entry point of the module reads it through a comparison.
  SHLC_SAMPLE_INT,
  SHLC_SAMPLE_UINT,
} shlc_sample_type;

// A texture and a sampler that are used at one binding need a combined descriptor.
typedef struct shlc_binding {
  const char* name;  // Like "lights[1].shadow" in a struct. The counter of a buffer "items" is "items.counter".
  uint32_t set;
  uint32_t binding;
  uint32_t array_size;  // Zero unless it is an array of resources.
  shlc_resource_kind kind;
  shlc_access access;  // What the SPIR-V declares, which a layout must allow.
  bool used;           // If not, the host need not bind it.

  // Of a uniform or storage buffer. The safety guarantees hold only if at least `minimum_size` bytes are bound.
  const shlc_type* type;  // A struct. That of a structured or byte-address buffer has one member, an unnamed array.
  uint64_t minimum_size;

  // Of a texture, texel buffer or subpass input.
  shlc_dimension dimension;
  shlc_sample_type sample_type;
  bool multisampled;
  const char* format;   // As [[vk::image_format]] spells it.
  uint32_t attachment;  // Of a subpass input.
} shlc_binding;

typedef enum shlc_interpolation SHLC_FIXED {
  SHLC_INTERPOLATION_PERSPECTIVE,
  SHLC_INTERPOLATION_LINEAR,
  SHLC_INTERPOLATION_FLAT,
} shlc_interpolation;

typedef enum shlc_sampling SHLC_FIXED {
  SHLC_SAMPLING_CENTER,
  SHLC_SAMPLING_CENTROID,
  SHLC_SAMPLING_SAMPLE,
} shlc_sampling;

typedef struct shlc_stage_variable {
  const char* semantic;
  const shlc_type* type;
  const char* built_in;  // As in "Position". It then has no location.
  uint32_t location;
  uint32_t component;
  uint32_t blend_index;
  shlc_interpolation interpolation;
  shlc_sampling sampling;
} shlc_stage_variable;

typedef struct shlc_spec_constant {
  const char* name;
  uint32_t id;
  shlc_scalar scalar;
  uint64_t default_bits;  // As memory would hold it.
} shlc_spec_constant;

typedef struct shlc_entry_point {
  const char* name;
  shlc_stage stage;

  const shlc_binding* bindings;  // Every one that the source declares, by set and binding.
  size_t binding_count;

  // These have only what the entry point uses. Variables are by location, and built-in ones come last.
  const shlc_stage_variable* inputs;
  size_t input_count;
  const shlc_stage_variable* outputs;
  size_t output_count;
  const shlc_spec_constant* spec_constants;
  size_t spec_constant_count;
  const shlc_type* push_constants;  // A struct, or NULL.
  uint32_t push_constant_size;

  // Zero unless it is a compute shader. Memory is counted as WebGPU counts it, which is no less than Vulkan does.
  uint32_t group_size[3];
  uint32_t group_memory;

  // What the device must have, by Vulkan's names, as in "shaderInt64". That takes in what the SPIR-V module declares
  // for its other entry points.
  const char* const* features;
  size_t feature_count;
} shlc_entry_point;

SHLC_API const shlc_entry_point* shlc_result_entry_points(const shlc_result* result, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
