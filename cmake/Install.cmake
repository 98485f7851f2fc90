# Installs the library, its headers, the CMake and pkg-config packages, and sets up CPack. Optional
# parts install their own targets, into the export set `clsort`.
include(CMakePackageConfigHelpers)

# The headers ask less than the sources, so that CUDA and older codes can include them.
target_compile_features(clsort INTERFACE cxx_std_17)
install(TARGETS clsort EXPORT clsort)
if(NOT CLSORT_BUILD_MPI)
  set(without_mpi PATTERN "*mpi*" EXCLUDE)
endif()
install(DIRECTORY include/clsort TYPE INCLUDE ${without_mpi})
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clsort")
install(EXPORT clsort NAMESPACE clsort:: FILE clsort-targets.cmake DESTINATION "${package_dir}")
configure_package_config_file(cmake/clsort-config.cmake.in clsort-config.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(clsort-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/clsort-config.cmake"
              "${PROJECT_BINARY_DIR}/clsort-config-version.cmake" DESTINATION "${package_dir}")

# Paths are relative to the .pc file, so that the prefix may be chosen at install time, or moved.
function(install_pkg_config library include_dir requires)
  file(RELATIVE_PATH include_dir "${CMAKE_INSTALL_FULL_LIBDIR}" "${include_dir}")
  configure_file(cmake/clsort.pc.in ${library}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${library}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
install_pkg_config(clsort "${CMAKE_INSTALL_FULL_INCLUDEDIR}" "")
if(CLSORT_BUILD_FORTRAN)
  install_pkg_config(clsort_fortran "${CMAKE_INSTALL_FULL_INCLUDEDIR}/clsort/fortran" clsort)
endif()
if(CLSORT_BUILD_MPI)
  install_pkg_config(clsort_mpi "${CMAKE_INSTALL_FULL_INCLUDEDIR}" clsort)
endif()
if(CLSORT_BUILD_MPI AND CLSORT_BUILD_FORTRAN)
  install_pkg_config(clsort_mpi_fortran "${CMAKE_INSTALL_FULL_INCLUDEDIR}/clsort/fortran"
                     "clsort_fortran clsort_mpi")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The clsort developers")
  set(CPACK_PACKAGE_DESCRIPTION "The clsort library, its headers and the cl-sort command.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  include(CPack)
endif()
