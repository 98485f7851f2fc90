// The group primitives of group.cl on sub-groups of any width.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// A slot for each sub-group, which may be one work-item wide.
typedef union {
  uint sums[GROUP_SIZE];
  Key keys[GROUP_SIZE];
} GroupMemory;

// Nothing promises that sub-groups follow local ids, so work-items are numbered by sub-group.
INLINE uint me(void) {
  return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

INLINE Sum group_sum(uint value, local GroupMemory* memory) {
  Sum sum = {sub_group_scan_exclusive_add(value), 0};
  if (get_sub_group_local_id() == get_sub_group_size() - 1) {
    memory->sums[get_sub_group_id()] = sum.before + value;
  }
  sync();
  for (uint other = 0; other < get_num_sub_groups(); ++other) {
    if (other == get_sub_group_id()) sum.before += sum.total;
    sum.total += memory->sums[other];
  }
  sync();
  return sum;
}

INLINE Key group_min(Key key, local GroupMemory* memory) {
  key = sub_group_reduce_min(key);
  if (get_sub_group_local_id() == 0) memory->keys[get_sub_group_id()] = key;
  sync();
  for (uint other = 0; other < get_num_sub_groups(); ++other) key = min(key, memory->keys[other]);
  sync();
  return key;
}
