# `cmake --install`, and the archive that CPack makes of the same files.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/lazuli)
configure_package_config_file(cmake/lazuli-config.cmake.in lazuli-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# A program written against one release works with every later one.
write_basic_package_version_file(lazuli-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)

install(DIRECTORY include/lazuli TYPE INCLUDE)
install(FILES cmake/compiled.cpp cmake/dlpack.cmake cmake/targets.cmake ${PROJECT_BINARY_DIR}/lazuli-config.cmake
              ${PROJECT_BINARY_DIR}/lazuli-config-version.cmake
        DESTINATION ${package_dir})
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME lazuli-${PROJECT_VERSION})
  include(CPack)
endif()
