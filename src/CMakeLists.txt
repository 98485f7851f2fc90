find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_path(CLSORT_CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
find_path(CLSORT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_subdirectory(split)

set(kernel_dir "${PROJECT_SOURCE_DIR}/kernels")

# The planner makes no OpenCL call, so its tests need no device.
file(GLOB planner_sources CONFIGURE_DEPENDS plan/*.cpp plan/*.hpp)
add_library(clsort_planner STATIC ${planner_sources})
target_include_directories(clsort_planner
  PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${kernel_dir}" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(clsort_planner PUBLIC fmt::fmt)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS "${kernel_dir}/*.cl" "${kernel_dir}/*.h")
set(embed_script "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake")
set(embedded_kernels "${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp")
add_custom_command(OUTPUT "${embedded_kernels}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${kernel_dir}" "-DOUTPUT=${embedded_kernels}"
          -P "${embed_script}"
  DEPENDS ${kernel_files} "${embed_script}"
  COMMENT "Embedding the kernels"
  VERBATIM)

file(GLOB library_sources CONFIGURE_DEPENDS api/*.cpp run/*.cpp runtime/*.cpp)
add_library(clsort SHARED ${library_sources} "${embedded_kernels}")
add_library(clsort::clsort ALIAS clsort)
target_include_directories(clsort
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(clsort SYSTEM
  PRIVATE "${CLSORT_CLHPP_INCLUDE_DIR}" "${CLSORT_XXHASH_INCLUDE_DIR}")
target_compile_definitions(clsort PRIVATE CLSORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(clsort PRIVATE clsort_planner clsort_split OpenCL::OpenCL spdlog::spdlog Threads::Threads)

set(export_map "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(clsort PRIVATE "LINKER:--version-script=${export_map}")
# Drivers may call back, to free memory, after the library's last user has gone.
target_link_options(clsort PRIVATE "LINKER:-z,nodelete")
set_target_properties(clsort PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS "${export_map}")
set_target_properties(clsort clsort_planner PROPERTIES
  LINKER_LANGUAGE CXX
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
