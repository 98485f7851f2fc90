# Its modules lie beside those of clsort_fortran, and are installed with them.
get_target_property(module_dir clsort_fortran Fortran_MODULE_DIRECTORY)

add_library(clsort_mpi_fortran STATIC clsort_mpi_c.f90 clsort_mpi.f90)
add_library(clsort::mpi_fortran ALIAS clsort_mpi_fortran)
target_link_libraries(clsort_mpi_fortran PUBLIC clsort_fortran PRIVATE clsort_mpi)
target_compile_options(clsort_mpi_fortran PRIVATE $<TARGET_PROPERTY:clsort_fortran,COMPILE_OPTIONS>)
set_target_properties(clsort_mpi_fortran PROPERTIES
  EXPORT_NAME mpi_fortran
  Fortran_MODULE_DIRECTORY "${module_dir}"
  POSITION_INDEPENDENT_CODE ON)

install(TARGETS clsort_mpi_fortran EXPORT clsort)
