find_package(doctest QUIET)
if(NOT doctest_FOUND)
  message(STATUS "doctest was not found, so the tests are left out")
  return()
endif()

add_library(clsort_test_main STATIC support/main.cpp)
target_link_libraries(clsort_test_main PUBLIC doctest::doctest)
target_include_directories(clsort_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(clsort_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# clsort_test_executable(TARGET SOURCES file... [LIBRARIES library...])
function(clsort_test_executable target)
  cmake_parse_arguments(PARSE_ARGN arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE clsort_test_main ${arg_LIBRARIES})
endfunction()

# clsort_add_test(NAME COMMAND word... [LABELS label...] [ENVIRONMENT NAME=value...])
# Compiled programs stay inside the build tree. Exit status 77 means skipped.
function(clsort_add_test name)
  cmake_parse_arguments(PARSE_ARGN arg "" "" "COMMAND;LABELS;ENVIRONMENT")
  set(cache "${PROJECT_BINARY_DIR}/test/cache")
  list(PREPEND arg_ENVIRONMENT "CLSORT_CACHE_DIR=${cache}/clsort" "POCL_CACHE_DIR=${cache}/pocl")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${arg_ENVIRONMENT}" LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
