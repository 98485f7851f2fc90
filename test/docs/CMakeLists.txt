# The samples are in every language, so they need all the optional parts.
if(NOT (TARGET cl-sort AND CLSORT_BUILD_PYTHON AND CLSORT_BUILD_FORTRAN AND CLSORT_BUILD_MPI))
  return()
endif()

find_package(MPI REQUIRED COMPONENTS C Fortran)
clsort_add_test(docs COMMAND "${Python_EXECUTABLE}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}"
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/src/python" "BUILD=${PROJECT_BINARY_DIR}"
              "MPICC=${MPI_C_COMPILER}" "MPIFC=${MPI_Fortran_COMPILER}")
