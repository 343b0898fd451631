# Installing, and packaging what is installed.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shlc)
install(DIRECTORY include/shlc TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS shlc_shared EXPORT shlcTargets)
install(TARGETS shlc_static EXPORT shlcStaticTargets)

if(SHLC_COMMAND)
  install(TARGETS shlc_command EXPORT shlcTargets)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT shlc.1
                       COMMAND ${CMAKE_COMMAND} -DSHLC=$<TARGET_FILE:shlc_command> -DVERSION=${PROJECT_VERSION}
                               -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
                       DEPENDS shlc_command ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake VERBATIM)
    add_custom_target(shlc_man ALL DEPENDS shlc.1)
    install(FILES ${PROJECT_BINARY_DIR}/shlc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

install(EXPORT shlcTargets NAMESPACE shlc:: DESTINATION ${package_folder})
install(EXPORT shlcStaticTargets NAMESPACE shlc:: DESTINATION ${package_folder})
configure_file(cmake/shlcConfig.cmake.in package/shlcConfig.cmake @ONLY)
write_basic_package_version_file(package/shlcConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/shlcConfig.cmake ${PROJECT_BINARY_DIR}/package/shlcConfigVersion.cmake
              cmake/AddShaders.cmake
        DESTINATION ${package_folder})

# Paths start at the .pc file, so that an installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE include_from_lib)
list(TRANSFORM archive_needs REPLACE "^fmt::|-static$" "" OUTPUT_VARIABLE archive_flags)
list(APPEND archive_flags stdc++ m)
list(JOIN archive_flags " -l" archive_flags)
configure_file(cmake/shlc.pc.in package/shlc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/shlc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# CPack's defaults are those of the outermost project, which may be another.
set(CPACK_PACKAGE_NAME shlc)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} shlc ALL /)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackSourceConfig.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The shlc project")
set(CPACK_PACKAGE_VENDOR "The shlc project")
set(CPACK_PACKAGE_DESCRIPTION "The shlc command, and the library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
