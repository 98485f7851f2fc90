if(NOT TARGET cl-sort)
  return()
endif()

clsort_test_executable(cl_sort_test SOURCES available_memory_test.cpp npy_test.cpp LIBRARIES clsort_tool)
clsort_add_test(cl-sort.parts COMMAND cl_sort_test)

add_library(cl_sort_faults MODULE faults.c)
target_link_libraries(cl_sort_faults PRIVATE ${CMAKE_DL_LIBS})
find_package(OpenCL REQUIRED)
add_library(cl_sort_bad_driver MODULE bad_driver.c)
target_compile_definitions(cl_sort_bad_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(cl_sort_bad_driver PRIVATE OpenCL::OpenCL)

find_package(Python QUIET COMPONENTS Interpreter)
execute_process(COMMAND "${Python_EXECUTABLE}" -c "import numpy, pytest"
  RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
if(missing)
  message(STATUS "NumPy or pytest was not found, so cl-sort is not compared with NumPy")
  return()
endif()

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file IN LISTS test_files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cl-sort.\\1" name "${test_file}")
  clsort_add_test(${name}
    COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -rs -p no:cacheprovider "${test_file}"
    ENVIRONMENT "CL_SORT=$<TARGET_FILE:cl-sort>" "CL_SORT_FAULTS=$<TARGET_FILE:cl_sort_faults>"
      "CL_SORT_BAD_DRIVER=$<TARGET_FILE:cl_sort_bad_driver>")
endforeach()
set_tests_properties(cl-sort.samples PROPERTIES SKIP_REGULAR_EXPRESSION "CLSORT_SAMPLE_DIR is not set")
