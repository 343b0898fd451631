# The command, and how it is linked.

find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# All of the command but main(), which the tests use too.
file(GLOB sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(shlc_cli STATIC ${sources})
target_include_directories(shlc_cli PUBLIC src)
target_link_libraries(shlc_cli PUBLIC shlc ${fmt} PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

add_executable(shlc_command src/cli/main.cpp)
add_executable(shlc::command ALIAS shlc_command)
set_target_properties(shlc_command PROPERTIES OUTPUT_NAME shlc EXPORT_NAME command)
target_link_libraries(shlc_command PRIVATE shlc_cli)

set(command_runtime ${static_runtime})
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND static_runtime)
  # This code runs once, so loading it costs more than running it.
  target_compile_options(shlc_cli PRIVATE -Os)

  # The shared C library is a fifth of a small compile's time and memory. Not every system can do without it.
  if(SHLC_STATIC_COMMAND AND NOT CMAKE_CROSSCOMPILING)
    include(CheckCXXSourceRuns)
    include(CMakePushCheckState)
    set(all_static -static-pie -Wl,--gc-sections,-z,pack-relative-relocs)
    cmake_push_check_state(RESET)
    set(CMAKE_REQUIRED_FLAGS -fPIE)
    set(CMAKE_REQUIRED_LINK_OPTIONS ${all_static})
    set(CMAKE_REQUIRED_LIBRARIES ${spirv_tools} Threads::Threads)
    check_cxx_source_runs("#include <future>
                           int main() { return std::async(std::launch::async, [] { return 0; }).get(); }"
                          SHLC_STATIC_PIE_RUNS)
    cmake_pop_check_state()
    if(SHLC_STATIC_PIE_RUNS)
      set(command_runtime ${all_static})
      # A static program that has a search path for libraries does not start.
      set_target_properties(shlc_command PROPERTIES SKIP_BUILD_RPATH ON INSTALL_RPATH "")
      set_target_properties(shlc_cli shlc_command PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endif()
endif()
target_link_options(shlc_command PRIVATE ${command_runtime})
