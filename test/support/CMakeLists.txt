find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)

add_library(clsort_test_support STATIC
  carry_out.cpp check.cpp input.cpp operands.cpp random_scenario.cpp reference.cpp scenario.cpp)
target_include_directories(clsort_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/tools/bench")
target_link_libraries(clsort_test_support PUBLIC clsort doctest::doctest fmt::fmt OpenCL::OpenCL)
