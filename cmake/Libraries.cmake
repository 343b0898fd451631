# The libraries for other projects: shlc::shlc, which is shared, and shlc::static.

include(GNUInstallDirs)

add_library(shlc_shared SHARED $<TARGET_OBJECTS:shlc>)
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
