option(CLSORT_BENCH_CUB "Compare with CUB, which needs the CUDA toolkit" OFF)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

add_library(bench_inputs STATIC cell.cpp check.cpp)
target_include_directories(bench_inputs INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_inputs PUBLIC clsort::clsort Threads::Threads)

add_executable(cl-sort-bench device_arrays.cpp first_call.cpp main.cpp measure.cpp ours.cpp
                             report.cpp suites.cpp)
target_link_libraries(cl-sort-bench PRIVATE bench_inputs CLI11::CLI11 nlohmann_json::nlohmann_json
                                            OpenCL::OpenCL)
target_compile_definitions(cl-sort-bench PRIVATE CL_TARGET_OPENCL_VERSION=120)

add_executable(one-kernel one_kernel.c)
target_link_libraries(one-kernel PRIVATE OpenCL::OpenCL)
target_compile_definitions(one-kernel PRIVATE CL_TARGET_OPENCL_VERSION=120)

# Builds peers/<source>, which defines <name>_peer(), with the libraries that follow.
macro(add_peer name source)
  add_library(bench_${name} STATIC peers/${source})
  target_link_libraries(bench_${name} PRIVATE clsort::clsort ${ARGN})
  target_link_libraries(cl-sort-bench PRIVATE bench_${name})
  list(APPEND peers ${name})
endmacro()

set(peers)
if(CLSORT_BENCH_CUB)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
  add_peer(cub cub.cu)
endif()

find_path(IPS4O_INCLUDE_DIR ips4o.hpp)
if(IPS4O_INCLUDE_DIR)
  add_peer(ips4o ips4o.cpp OpenMP::OpenMP_CXX Threads::Threads atomic)
  target_include_directories(bench_ips4o SYSTEM PRIVATE ${IPS4O_INCLUDE_DIR})
endif()

find_package(hwy CONFIG QUIET)
if(TARGET hwy::hwy_contrib)
  add_peer(vqsort vqsort.cpp OpenMP::OpenMP_CXX hwy::hwy_contrib hwy::hwy)
endif()

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
  add_peer(boost boost.cpp Boost::headers OpenCL::OpenCL)
  target_compile_definitions(bench_boost PRIVATE CL_TARGET_OPENCL_VERSION=120)
  # GCC sees an overflow that is not there in the shared pointers of Boost.Compute 1.74.
  target_compile_options(bench_boost PRIVATE -Wno-array-bounds)
endif()

add_peer(std std.cpp OpenMP::OpenMP_CXX)

add_peer(c c.cpp)
if(CLSORT_BUILD_FORTRAN)
  add_peer(fortran fortran.cpp clsort::fortran)
  target_sources(bench_fortran PRIVATE peers/fortran_calls.f90)
endif()

list(JOIN peers ", " peer_names)
message(STATUS "cl-sort-bench's peers: ${peer_names}")
list(TRANSFORM peers APPEND "_peer()")
list(JOIN peers "," peer_calls)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                                                "CLSORT_BENCH_PEERS=${peer_calls}")

if(CLSORT_BUILD_MPI)
  add_executable(cl-sort-mpi-bench mpi/main.cpp)
  target_link_libraries(cl-sort-mpi-bench PRIVATE clsort::mpi CLI11::CLI11)
endif()

if(CLSORT_BUILD_MPI AND CLSORT_BUILD_FORTRAN)
  add_executable(cl-sort-feature-bench one_request/main.cpp one_request/fortran_call.f90)
  target_include_directories(cl-sort-feature-bench PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(cl-sort-feature-bench PRIVATE clsort::mpi clsort::fortran CLI11::CLI11)
endif()
