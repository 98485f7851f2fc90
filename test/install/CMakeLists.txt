if(NOT PROJECT_IS_TOP_LEVEL OR NOT TARGET cl-sort)
  return()
endif()

function(add_install_test way)
  clsort_add_test(install.${way} ${ARGN}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ways_in.sh" ${way} "${PROJECT_BINARY_DIR}"
    ENVIRONMENT "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "FC=${CMAKE_Fortran_COMPILER}"
                "PYTHON=${Python_EXECUTABLE}")
endfunction()

add_install_test(find_package)
add_install_test(pkg_config)
add_install_test(library)
add_install_test(deb)
if(CLSORT_BUILD_MPI)
  add_install_test(mpi)
endif()
# These build the library again, from the last commit.
add_install_test(fetch_content LABELS slow)
if(CLSORT_BUILD_PYTHON)
  add_install_test(pip LABELS slow)
endif()
