if(NOT CLSORT_BUILD_PYTHON)
  return()
endif()

set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/src/python" PYOPENCL_NO_CACHE=1)
# The interpreter lacks the sanitizer and the C++ library that it wraps, and never frees all it has.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so
    OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment "LD_PRELOAD=${sanitizer}:libstdc++.so.6" LSAN_OPTIONS=detect_leaks=0
    PYTHONMALLOC=malloc)
endif()

clsort_add_test(python COMMAND "${Python_EXECUTABLE}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}"
  ENVIRONMENT ${environment})
