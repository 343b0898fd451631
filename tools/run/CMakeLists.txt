find_package(PNG 1.6 REQUIRED)
find_package(Vulkan REQUIRED)

set(support ${PROJECT_SOURCE_DIR}/tests/support)
add_executable(shlc_run main.cpp inputs.cpp picture.cpp values.cpp ${support}/gpu.cpp ${support}/vulkan_device.cpp)
set_target_properties(shlc_run PROPERTIES OUTPUT_NAME shlc-run RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(shlc_run PRIVATE ${support})
# The device does the work.
target_compile_options(shlc_run PRIVATE -O0)
target_link_libraries(shlc_run PRIVATE shlc_cli CLI11::CLI11 PNG::PNG Vulkan::Vulkan)
if(SHLC_RUN AND SHLC_INSTALL)
  install(TARGETS shlc_run)
endif()
