if(NOT TARGET cl-sort)
  return()
endif()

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
    ENVIRONMENT "CL_SORT=$<TARGET_FILE:cl-sort>")
endforeach()
set_tests_properties(cl-sort.samples PROPERTIES SKIP_REGULAR_EXPRESSION "CLSORT_SAMPLE_DIR is not set")
