foreach(target compiler verifier)
  add_executable(shlc_fuzz_${target} ${target}.cpp)
  target_link_libraries(shlc_fuzz_${target} PRIVATE shlc shlc_internals)
  target_link_options(shlc_fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
target_sources(shlc_fuzz_compiler PRIVATE mutator.cpp)
target_compile_definitions(shlc_fuzz_compiler PRIVATE SHLC_PUT_HEADER="${PROJECT_SOURCE_DIR}/tests/run/put.hlsli")
# A mutator's own branches are no guide to the fuzzer.
set_property(SOURCE mutator.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
