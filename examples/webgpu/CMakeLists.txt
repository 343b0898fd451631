find_package(PNG 1.6 REQUIRED)
find_package(Catch2 CONFIG REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h HINTS $ENV{WGPU_PREFIX}/include PATH_SUFFIXES webgpu REQUIRED)
find_library(WGPU_LIBRARY wgpu_native HINTS $ENV{WGPU_PREFIX}/lib REQUIRED)

add_library(shlc_webgpu STATIC demos.cpp device.cpp pipeline_layout.cpp)
target_compile_definitions(shlc_webgpu PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(shlc_webgpu SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
target_link_libraries(shlc_webgpu PRIVATE shlc::shlc ${WGPU_LIBRARY})

add_executable(shlc_webgpu_example main.cpp)
target_link_libraries(shlc_webgpu_example PRIVATE shlc_webgpu PNG::PNG)

add_executable(shlc_webgpu_test demos_test.cpp)
target_include_directories(shlc_webgpu_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_compile_definitions(shlc_webgpu_test PRIVATE SHLC_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(shlc_webgpu_test PRIVATE shlc_webgpu Catch2::Catch2WithMain)
