# The libraries for other projects: shlc::shlc, which is shared, and shlc::static.

include(GNUInstallDirs)

add_library(shlc_shared SHARED)
if(SHLC_SMALL_SHARED AND CMAKE_BUILD_TYPE STREQUAL "Release")
  # The stages that lose most speed for the bytes saved get -O2, and the rest -Os.
  get_target_property(sources_Os shlc SOURCES)
  set(sources_O2 ${sources_Os})
  list(FILTER sources_O2 INCLUDE REGEX "/src/(lexer|parser|sema|ir|spirv)/[^/]*$")
  list(REMOVE_ITEM sources_Os ${sources_O2})
  foreach(level O2 Os)
    add_library(shlc_${level} OBJECT ${sources_${level}})
    set_target_properties(shlc_${level} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${SHLC_UNITY}
                                                   UNITY_BUILD_MODE GROUP)
    # The target shlc gives this code's warnings; at these levels GCC adds false ones.
    target_compile_options(shlc_${level} PRIVATE -${level} -ffunction-sections -fdata-sections -w)
    target_link_libraries(shlc_${level} PRIVATE shlc_internals)
    target_sources(shlc_shared PRIVATE $<TARGET_OBJECTS:shlc_${level}>)
  endforeach()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # What -O2 spends bytes on for little speed.
    target_compile_options(shlc_O2 PRIVATE -fno-align-functions -fno-align-jumps -fno-align-labels -fno-align-loops
                                           -fno-inline-functions -fno-tree-slp-vectorize)
  endif()
else()
  target_sources(shlc_shared PRIVATE $<TARGET_OBJECTS:shlc>)
endif()
add_library(shlc::shlc ALIAS shlc_shared)
# Before version 1, each minor version may change the interface.
set_target_properties(shlc_shared PROPERTIES EXPORT_NAME shlc VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(shlc_shared PRIVATE -Wl,--gc-sections,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()

add_library(shlc_static STATIC $<TARGET_OBJECTS:shlc>)
add_library(shlc::static ALIAS shlc_static)
set_target_properties(shlc_static PROPERTIES EXPORT_NAME static)

set(archive_needs ${spirv_tools} ${fmt})
list(REMOVE_ITEM archive_needs fmt::fmt-header-only)
target_link_libraries(shlc_static PRIVATE ${archive_needs})

foreach(library shlc_shared shlc_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME shlc LINKER_LANGUAGE CXX)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:shlc_internals>)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
