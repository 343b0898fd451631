find_package(benchmark CONFIG REQUIRED)

find_package(Vulkan REQUIRED)

add_executable(shlc_bench kernels.cpp main.cpp report.cpp scaling.cpp shader.cpp shaderc.cpp stages.cpp workloads.cpp
                          ../tests/support/gpu.cpp ../tests/support/vulkan_device.cpp)
target_include_directories(shlc_bench PRIVATE ../tests/support)
target_compile_definitions(shlc_bench PRIVATE SHLC_EXAMPLES_DIR="${PROJECT_SOURCE_DIR}/examples"
                                              SHLC_KERNELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels"
                                              SHLC_COMMAND="$<TARGET_FILE:shlc_command>")
# What it times is in the libraries, and its own code takes long to optimize.
target_compile_options(shlc_bench PRIVATE -O0)
target_link_libraries(shlc_bench PRIVATE shlc_cli shlc_internals CLI11::CLI11 benchmark::benchmark Vulkan::Vulkan)
add_dependencies(shlc_bench shlc_command)

# shaderc has no CMake package. Debian's links only as an archive, with glslang's archives after it.
find_path(SHADERC_INCLUDE_DIR shaderc/shaderc.hpp REQUIRED)
find_library(SHADERC_LIBRARY NAMES shaderc_combined shaderc NAMES_PER_DIR REQUIRED)
target_include_directories(shlc_bench SYSTEM PRIVATE ${SHADERC_INCLUDE_DIR})
target_link_libraries(shlc_bench PRIVATE ${SHADERC_LIBRARY})
if(SHADERC_LIBRARY MATCHES "combined")
  foreach(name SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent SPIRV-Tools-opt SPIRV-Tools)
    find_library(${name}_LIBRARY ${name})
    if(${name}_LIBRARY)
      target_link_libraries(shlc_bench PRIVATE ${${name}_LIBRARY})
    endif()
  endforeach()
endif()

# naga is timed if wgpu-native is found. It is a target of its own, so that other headers in that prefix stay unseen.
find_path(WGPU_INCLUDE_DIR webgpu.h HINTS $ENV{WGPU_PREFIX}/include PATH_SUFFIXES webgpu)
find_library(WGPU_LIBRARY wgpu_native HINTS $ENV{WGPU_PREFIX}/lib)
if(WGPU_INCLUDE_DIR AND WGPU_LIBRARY)
  add_library(shlc_bench_naga STATIC naga.cpp)
  target_include_directories(shlc_bench_naga SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
  target_link_libraries(shlc_bench_naga PRIVATE ${WGPU_LIBRARY})
  target_link_libraries(shlc_bench PRIVATE shlc_bench_naga)
  target_compile_definitions(shlc_bench PRIVATE SHLC_BENCH_NAGA)
endif()
