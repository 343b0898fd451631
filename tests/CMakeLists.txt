find_package(Catch2 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp differential/*.cpp support/*.cpp unit/*_test.cpp unit/*.c)
add_executable(shlc_tests ${sources})
target_include_directories(shlc_tests PRIVATE support)
target_compile_definitions(shlc_tests PRIVATE SHLC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                              SHLC_COMMAND="$<TARGET_FILE:shlc_command>"
                                              SHLC_SMALL_FRAMES=$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${SHLC_SANITIZE}>>>
                                              SHLC_CATCH_VERSION=${Catch2_VERSION_MAJOR})
# The tests' own code takes far longer to optimize than to run.
target_compile_options(shlc_tests PRIVATE -O0)
target_link_libraries(shlc_tests PRIVATE shlc_cli shlc_internals Catch2::Catch2WithMain nlohmann_json::nlohmann_json
                                         Threads::Threads Vulkan::Vulkan)
add_dependencies(shlc_tests shlc_command shlc_run)

include(Catch)
catch_discover_tests(shlc_tests PROPERTIES TIMEOUT 300)
