# Only MPI's C interface is used, so callers need not link its C++ bindings either.
find_package(MPI 3.0 REQUIRED COMPONENTS C)

add_library(clsort_mpi SHARED
  api.cpp call.cpp communicator.cpp exchange.cpp gathered.cpp node.cpp sort.cpp splitters.cpp)
add_library(clsort::mpi ALIAS clsort_mpi)
# Once installed, the package links MPI for the languages that its user has enabled.
target_link_libraries(clsort_mpi
  PUBLIC clsort::clsort $<BUILD_INTERFACE:MPI::MPI_C> PRIVATE clsort_split)
target_compile_definitions(clsort_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

set(export_map "${PROJECT_SOURCE_DIR}/src/exports.map")
target_link_options(clsort_mpi PRIVATE "LINKER:--version-script=${export_map}")
set_target_properties(clsort_mpi PROPERTIES
  EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS "${export_map}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

install(TARGETS clsort_mpi EXPORT clsort)

if(CLSORT_BUILD_FORTRAN)
  add_subdirectory(fortran)
endif()
