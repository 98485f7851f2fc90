find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(clsort_spy OBJECT spy.cpp)
target_link_libraries(clsort_spy PUBLIC clsort OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

add_executable(sort_once sort_once.cpp)
target_link_libraries(sort_once PRIVATE clsort_spy)

set(topics cache context device_arguments faults host_arguments interface overhead queues
           side_by_side tuning)
list(TRANSFORM topics APPEND _test.cpp OUTPUT_VARIABLE sources)
clsort_test_executable(runtime_test SOURCES fixtures.cpp ${sources} LIBRARIES clsort_spy)
add_dependencies(runtime_test sort_once)
foreach(topic IN LISTS topics)
  clsort_add_test(runtime.${topic} COMMAND runtime_test --source-file=*/${topic}_test.cpp)
endforeach()

# PoCL runs no more kernels at once than it has threads.
set_property(TEST runtime.side_by_side APPEND PROPERTY ENVIRONMENT POCL_MAX_PTHREAD_COUNT=8)

clsort_add_test(runtime.symbols
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh" $<TARGET_FILE:clsort>
          "${PROJECT_SOURCE_DIR}/include/clsort/clsort.h" $<TARGET_FILE:runtime_test>)
