// Every bound on recursion and growth. A host may lower them; past one, the compile ends with an error.
#pragma once

#include <cstdint>

// X(field, default, what it counts)
#define SHLC_LIMITS(X)                                                            \
  X(sourceBytes, 32U << 20, "bytes of source text")                               \
  X(includeDepth, 64, "nested includes")                                          \
  X(macroDepth, 200, "nested macro expansions")                                   \
  X(tokens, 4U << 20, "tokens after macro expansion")                             \
  X(nesting, 400, "levels of nesting")                                            \
  X(typeDepth, 64, "levels in a type")                                            \
  X(typeScalars, 1U << 22, "scalars in a type")                                   \
  X(parameters, 255, "parameters of a function")                                  \
  X(instances, 1U << 15, "instances of generics and templates")                   \
  X(checkedNodes, 3U << 20, "expressions and statements after instantiation")     \
  X(checkingSteps, 12U << 20, "steps to resolve calls, generics and constants")   \
  X(instructions, 2U << 20, "generated instructions")                             \
  X(blocks, 8192, "blocks in a function")                                         \
  X(controlDepth, 256, "levels of nested control flow, a loop counting as four")  \
  X(invocationBytes, 4U << 20, "bytes of arrays and statics for each invocation") \
  X(groupBytes, 256U << 10, "bytes of group memory")                              \
  X(reflectionSteps, 32U << 20, "steps to describe the entry points")             \
  X(validationSteps, 3U << 27, "estimated steps for spirv-val")                   \
  X(errors, 100, "errors")

namespace shlc {

struct Limit {
  uint32_t most;
  const char* counts;
};

struct Limits {
#define SHLC_FIELD(field, most, counts) Limit field{most, counts};
  SHLC_LIMITS(SHLC_FIELD)
#undef SHLC_FIELD
};

}  // namespace shlc
