# An array descriptor's layout is the Fortran compiler's, so C needs that compiler's header.
find_file(CLSORT_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h REQUIRED
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
  PATH_SUFFIXES include)
configure_file("${CLSORT_FORTRAN_BINDING_HEADER}" . COPYONLY)

set(module_dir "${CMAKE_CURRENT_BINARY_DIR}/modules")
set(installed_module_dir "${CMAKE_INSTALL_INCLUDEDIR}/clsort/fortran")

add_library(clsort_fortran STATIC clsort_c.f90 clsort_support.f90 clsort.f90 elements.c)
add_library(clsort::fortran ALIAS clsort_fortran)
target_link_libraries(clsort_fortran PUBLIC clsort)
target_include_directories(clsort_fortran
  PUBLIC "$<BUILD_INTERFACE:${module_dir}>" "$<INSTALL_INTERFACE:${installed_module_dir}>")
target_include_directories(clsort_fortran SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(clsort_fortran PROPERTIES
  EXPORT_NAME fortran
  Fortran_MODULE_DIRECTORY "${module_dir}"
  POSITION_INDEPENDENT_CODE ON)
if(CLSORT_STRICT AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  target_compile_options(clsort_fortran
    PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:-std=f2018;-Wall;-Wextra;-Werror>")
endif()

install(TARGETS clsort_fortran EXPORT clsort)
install(DIRECTORY "${module_dir}/" DESTINATION "${installed_module_dir}")
