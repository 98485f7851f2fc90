// Makes groups that lie along a grid's third dimension seem to lie along its first.
//
// Before version 6, PoCL loads a kernel again for each wider grid, and once more to give out its
// binary. A launch that ends gives up the latest of these loads rather than its own, and PoCL
// aborts if that one has no user. It does not measure a grid's third dimension, and a binary's
// kernels have no group size unless one is required, so this way a kernel is loaded only once.
// Parameters: GRID_IN_DEPTH, which is defined only for those drivers.
#ifdef GRID_IN_DEPTH
#define get_group_id(first) get_group_id(2)
#define get_num_groups(first) get_num_groups(2)
#define get_global_id(first) (get_group_id(0) * get_local_size(0) + get_local_id(0))
#define get_global_size(first) (get_num_groups(0) * get_local_size(0))
#define reqd_work_group_size work_group_size_hint
#endif
