find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# All but main, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(clsort_tool STATIC ${sources})
target_include_directories(clsort_tool PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clsort_tool
  PUBLIC clsort::clsort clsort_split fmt::fmt Threads::Threads PRIVATE CLI11::CLI11)
# GCC 13 sees an overflow that is not there in how fmt 9 prints floats.
set_source_files_properties(format/values.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow;-Wno-array-bounds>")

add_executable(cl-sort main.cpp)
target_link_libraries(cl-sort PRIVATE clsort_tool)
install(TARGETS cl-sort)
install(FILES cl-sort.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
