clsort_test_executable(split_test SOURCES order_test.cpp slabs_test.cpp LIBRARIES clsort_split)
clsort_add_test(split COMMAND split_test)

clsort_test_executable(outgrow_test SOURCES outgrow_test.cpp LIBRARIES clsort_test_support)
clsort_add_test(outgrow COMMAND outgrow_test)
clsort_add_test(outgrow.past_32_bits COMMAND outgrow_test --no-skip "--test-case=more than 2^32*"
  LABELS slow)
