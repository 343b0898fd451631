# A project of someone else's. It fetches shlc from SHLC_URL if that is set, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(SHLC_URL)
  include(FetchContent)
  FetchContent_Declare(shlc GIT_REPOSITORY "${SHLC_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(shlc)
else()
  find_package(shlc 0.1 REQUIRED COMPONENTS static)
endif()

add_executable(with_shared main.c)
target_link_libraries(with_shared PRIVATE shlc::shlc)
shlc_add_shaders(with_shared SOURCES shaders/fill.comp.hlsl INCLUDE_DIRECTORIES shaders/include FLAGS -DVALUE=7)

add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE shlc::static)
