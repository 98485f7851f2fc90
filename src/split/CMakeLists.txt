# Plain host code, shared by libclsort, clsort_mpi and cl-sort. It needs only the types in clsort.h.
add_library(clsort_split STATIC host_arrays.cpp order.cpp slabs.cpp slabs_in_place.cpp)
target_include_directories(clsort_split PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
set_target_properties(clsort_split PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
