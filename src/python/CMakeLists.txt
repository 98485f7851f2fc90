execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own source is compiled in this folder, and is not held to our warnings.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(clsort_python NB_SUPPRESS_WARNINGS native.cpp)
target_compile_options(clsort_python PRIVATE ${warnings})
target_link_libraries(clsort_python PRIVATE clsort)

# With this folder of the build tree on PYTHONPATH, the package can be imported.
set(package "${CMAKE_CURRENT_BINARY_DIR}/clsort")
set_target_properties(clsort_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN")
file(MAKE_DIRECTORY "${package}")
file(GLOB sources CONFIGURE_DEPENDS clsort/*.py clsort/*.pyi clsort/py.typed)
foreach(source IN LISTS sources)
  configure_file("${source}" "${package}" COPYONLY)
endforeach()

if(SKBUILD)
  # The module and cl-sort each get a copy of the library, since the path from site-packages to the
  # scripts is not known until the wheel is installed. A wheel holds no symbolic links.
  set_target_properties(cl-sort PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/clsort")
  install(TARGETS clsort_python DESTINATION clsort COMPONENT wheel)
  install(TARGETS cl-sort DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT wheel)
  foreach(folder clsort "${SKBUILD_DATA_DIR}/lib/clsort")
    install(FILES "$<TARGET_FILE:clsort>" RENAME "$<TARGET_SONAME_FILE_NAME:clsort>"
            DESTINATION "${folder}" COMPONENT wheel)
  endforeach()
endif()
