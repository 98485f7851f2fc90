if(NOT CLSORT_BUILD_FORTRAN)
  return()
endif()

add_executable(fortran_test fortran_test.f90)
target_link_libraries(fortran_test PRIVATE clsort::fortran)
clsort_add_test(fortran COMMAND fortran_test)

clsort_add_test(fortran.stops_without_stat COMMAND fortran_test stop)
set_tests_properties(fortran.stops_without_stat PROPERTIES
  PASS_REGULAR_EXPRESSION "ERROR STOP clsort: context: call its create first")
