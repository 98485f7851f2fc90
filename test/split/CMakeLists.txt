clsort_test_executable(split_test SOURCES order_test.cpp slabs_test.cpp LIBRARIES clsort_split)
clsort_add_test(split COMMAND split_test)
