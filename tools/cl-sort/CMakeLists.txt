find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)

# All but main, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(clsort_tool STATIC ${sources})
target_include_directories(clsort_tool PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clsort_tool
  PUBLIC clsort::clsort clsort_split fmt::fmt Threads::Threads PRIVATE CLI11::CLI11)

add_executable(cl-sort main.cpp)
target_link_libraries(cl-sort PRIVATE clsort_tool)
install(TARGETS cl-sort)
install(FILES cl-sort.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
