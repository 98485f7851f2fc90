# A user's project, in one language only, that builds a program on an installed clsort_mpi.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES ${LANGUAGE})

find_package(clsort REQUIRED COMPONENTS ${COMPONENT})
add_executable(program "${SOURCE}")
target_link_libraries(program PRIVATE clsort::${COMPONENT})
