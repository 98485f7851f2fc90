clsort_test_executable(sort_test
  SOURCES device_test.cpp edges_test.cpp layouts_test.cpp limits_test.cpp network_test.cpp
          operations_test.cpp order_test.cpp random_test.cpp records_test.cpp segments_test.cpp
  LIBRARIES clsort_test_support)

# A suite is a set of cases that need the same programs, since compiling them is most of the time.
foreach(shape cpu gpu)
  foreach(suite 32-bit 64-bit floats narrow segments records operations levels "small devices"
                "wide groups")
    string(REPLACE " " "-" name "sort.${shape}.${suite}")
    clsort_add_test(${name} COMMAND sort_test "--test-suite=${suite}"
      ENVIRONMENT CLSORT_SHAPE=${shape})
  endforeach()
endforeach()
clsort_add_test(sort.cpu.network COMMAND sort_test --test-suite=network
  ENVIRONMENT CLSORT_SHAPE=cpu)

# Intel's CPU runtime makes sub-groups as wide as the vectors of the processor that it compiles for.
set(lanes_4 CL_CONFIG_CPU_TARGET_ARCH=corei7)
set(lanes_8 CL_CONFIG_CPU_TARGET_ARCH=core-avx2)
foreach(width 4 8 32 64)
  clsort_add_test(sort.gpu.sub-groups.${width} COMMAND sort_test --test-suite=sub-groups
    ENVIRONMENT CLSORT_SHAPE=gpu CLSORT_TUNING=gpu.team_size=${width} ${lanes_${width}})
endforeach()

clsort_test_executable(sort_large_test SOURCES large_test.cpp LIBRARIES clsort_test_support)
clsort_add_test(sort.large COMMAND sort_large_test LABELS slow)
set_tests_properties(sort.large PROPERTIES RUN_SERIAL ON TIMEOUT 3600)

find_package(CLI11 REQUIRED)
add_executable(sort_soak soak.cpp)
target_link_libraries(sort_soak PRIVATE clsort_test_support CLI11::CLI11)
clsort_add_test(sort.soak COMMAND sort_soak --families 8 --requests 5000 LABELS slow)

clsort_test_executable(sort_oclgrind_test
  SOURCES oclgrind_fixes.cpp oclgrind_test.cpp LIBRARIES clsort_test_support ${CMAKE_DL_LIBS})
set(simulate "${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh" $<TARGET_FILE:sort_oclgrind_test>)
file(GLOB shared_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")

# simulate_shape(NAME SHAPE [NAME=value...])
function(simulate_shape name shape)
  file(GLOB radix_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/${shape}/*.cl")
  set(settings LABELS simulated ENVIRONMENT CLSORT_SHAPE=${shape} ${ARGN})
  clsort_add_test(oclgrind.${name}.radix
    COMMAND ${simulate} "simulated radix" ${radix_kernels} ${settings})
  clsort_add_test(oclgrind.${name}.operations
    COMMAND ${simulate} "simulated operations" ${shared_kernels} ${settings})
endfunction()

simulate_shape(gpu gpu)
simulate_shape(cpu cpu)
simulate_shape(cpu.16-lanes cpu CLSORT_TUNING=cpu.lanes=16)
