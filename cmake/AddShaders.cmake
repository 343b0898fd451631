# shlc_add_shaders(TARGET SOURCES file... [FLAGS flag...] [INCLUDE_DIRECTORIES folder...] [OUTPUT_DIRECTORY folder])
#
# Compiles each source to NAME.spv, as in blur.comp.spv, whenever it or a file that it includes has changed. Building
# TARGET builds them; if there is no such target, this makes one. The default folder is the current binary one.
cmake_policy(VERSION 3.21)

function(shlc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "OUTPUT_DIRECTORY" "SOURCES;FLAGS;INCLUDE_DIRECTORIES")
  if(DEFINED given_UNPARSED_ARGUMENTS OR NOT given_SOURCES)
    message(FATAL_ERROR "shlc_add_shaders needs a target, then SOURCES and the files")
  endif()
  set(folder "${given_OUTPUT_DIRECTORY}")
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  foreach(included IN LISTS given_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH included)
    list(APPEND given_FLAGS "-I${included}")
  endforeach()

  set(modules "")
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(REGEX REPLACE "\\.s?hlsl$" "" stem "${name}")
    cmake_path(APPEND folder "${stem}.spv" OUTPUT_VARIABLE module)
    add_custom_command(OUTPUT "${module}"
                       COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
                       COMMAND shlc::command ${given_FLAGS} -MD "${source}" -o "${module}"
                       DEPENDS "${source}" shlc::command
                       DEPFILE "${module}.d"
                       COMMENT "Compiling ${name}"
                       COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND modules "${module}")
  endforeach()

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  target_sources(${target} PRIVATE ${modules})
endfunction()
