if(NOT CLSORT_BUILD_MPI)
  return()
endif()

# Open MPI must be told to run in a container, as root, on fewer cores than ranks.
set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1)
# The ranks are all on this machine, so they need no network.
list(APPEND mpi_environment OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_btl_vader_single_copy_mechanism=none HYDRA_IFACE=lo UCX_TLS=self,posix)
# The launcher need not load OpenCL to find the cores.
list(APPEND mpi_environment HWLOC_COMPONENTS=-opencl)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  list(APPEND mpi_environment
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0")
endif()

# clsort_add_mpi_test(NAME RANKS TARGET [ARGUMENTS word...] [LABELS label...] [ENVIRONMENT ...])
function(clsort_add_mpi_test name ranks target)
  cmake_parse_arguments(PARSE_ARGN arg "" "" "ARGUMENTS;LABELS;ENVIRONMENT")
  clsort_add_test(${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
            $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${arg_ARGUMENTS}
    LABELS mpi ${arg_LABELS}
    ENVIRONMENT ${mpi_environment} ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_executable(mpi_test main.cpp failure_test.cpp node_test.cpp sort_test.cpp)
target_include_directories(mpi_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(mpi_test PRIVATE clsort::mpi clsort_test_support ${CMAKE_DL_LIBS})

# Without the limit, short inputs too are split and exchanged.
foreach(ranks 1 2 3 8)
  clsort_add_mpi_test(mpi.ranks_${ranks} ${ranks} mpi_test ENVIRONMENT CLSORT_MPI_GATHER_LIMIT=0)
endforeach()
clsort_add_mpi_test(mpi.gathered 3 mpi_test
  ARGUMENTS "--test-case-exclude=*the exchange*,*three times*")
# One rank compiles the kernels, rather than each of eight.
set_tests_properties(mpi.ranks_2 mpi.ranks_3 mpi.ranks_8 mpi.gathered
  PROPERTIES DEPENDS mpi.ranks_1)
clsort_add_mpi_test(mpi.large_messages 2 mpi_test
  ARGUMENTS --no-skip "--test-case=*2 GiB" LABELS slow)

set(cold "${CMAKE_CURRENT_BINARY_DIR}/cold-cache")
add_test(NAME mpi.empty_the_cache COMMAND "${CMAKE_COMMAND}" -E rm -rf "${cold}")
clsort_add_mpi_test(mpi.cold_cache 3 mpi_test ARGUMENTS "--test-case=*own messages*"
  ENVIRONMENT "CLSORT_CACHE_DIR=${cold}/clsort" "POCL_CACHE_DIR=${cold}/pocl")
set_tests_properties(mpi.empty_the_cache PROPERTIES FIXTURES_SETUP cold_cache LABELS mpi)
set_tests_properties(mpi.cold_cache PROPERTIES FIXTURES_REQUIRED cold_cache)

add_executable(morton "${PROJECT_SOURCE_DIR}/examples/mpi/morton.cpp")
target_link_libraries(morton PRIVATE clsort::mpi)
clsort_add_mpi_test(mpi.example_morton 3 morton)

add_executable(mpi_c_test c_test.c)
target_link_libraries(mpi_c_test PRIVATE clsort::mpi)
set_target_properties(mpi_c_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
clsort_add_mpi_test(mpi.c 3 mpi_c_test)

if(CLSORT_BUILD_FORTRAN)
  find_package(MPI REQUIRED COMPONENTS Fortran)
  add_executable(mpi_fortran_test fortran_test.f90)
  target_link_libraries(mpi_fortran_test PRIVATE clsort::mpi_fortran MPI::MPI_Fortran)
  clsort_add_mpi_test(mpi.fortran 3 mpi_fortran_test)
endif()

if(TARGET cl-sort-feature-bench AND TARGET cl-sort AND CLSORT_BUILD_PYTHON)
  clsort_add_test(bench.features
    COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/tools/bench/features.py"
            "${PROJECT_BINARY_DIR}" --size 1003 --runs 1 --rounds 1
    LABELS slow ENVIRONMENT ${mpi_environment} "PYTHONPATH=${PROJECT_BINARY_DIR}/src/python")
endif()
