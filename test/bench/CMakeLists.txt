if(NOT CLSORT_BUILD_BENCH)
  return()
endif()

clsort_test_executable(bench_test SOURCES check_test.cpp LIBRARIES bench_inputs)
clsort_add_test(bench.check COMMAND bench_test)

if(CLSORT_BUILD_PYTHON)
  clsort_add_test(bench.reports
    COMMAND "${Python_EXECUTABLE}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}"
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/src/python" "BENCH=$<TARGET_FILE:cl-sort-bench>")
endif()
