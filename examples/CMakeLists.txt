# The examples, built with the library or, given this folder alone, against an installed one.
cmake_minimum_required(VERSION 4.4)
project(clsort_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(clsort REQUIRED)
  set(CMAKE_C_STANDARD 23)
  set(CMAKE_CXX_STANDARD 23)
  enable_testing()
endif()

# Each example checks its result, and so is a test too.
function(run_as_test name)
  if(COMMAND clsort_add_test)
    clsort_add_test(example.${name} COMMAND ${ARGN})
  elseif(PROJECT_IS_TOP_LEVEL)
    add_test(NAME example.${name} COMMAND ${ARGN})
  endif()
endfunction()

function(add_example source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  run_as_test(${name} ${name})
endfunction()

add_example(sort_vector.cpp clsort::clsort)
add_example(sort_records.c clsort::clsort)

find_package(OpenCL REQUIRED)
add_example(particle_step.cpp clsort::clsort OpenCL::OpenCL)

if(TARGET clsort::fortran)
  enable_language(Fortran)
  add_example(sort_stars.f90 clsort::fortran)
endif()

if(TARGET clsort_python)
  run_as_test(sort_catalogue "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/sort_catalogue.py"
              ENVIRONMENT "PYTHONPATH=${clsort_BINARY_DIR}/src/python")
endif()
