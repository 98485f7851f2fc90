clsort_test_executable(plan_test SOURCES plan_test.cpp LIBRARIES clsort_planner)
clsort_add_test(plan COMMAND plan_test)
