if(NOT CLSORT_BUILD_PYTHON)
  return()
endif()

clsort_add_test(python COMMAND "${Python_EXECUTABLE}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}"
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/src/python" PYOPENCL_NO_CACHE=1)
