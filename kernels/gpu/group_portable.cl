// The group primitives of group.cl in plain OpenCL C 1.2. A few work-items each rake through a run
// of everyone's values, and then everyone reads the rakers' results.
#define RAKERS SMALLER(GROUP_SIZE, 16)
#define RAKED (GROUP_SIZE / RAKERS)

// The extra column holds a run's result, and spreads the rakers over the memory banks.
typedef union {
  uint sums[RAKERS][RAKED + 1];
  Key keys[RAKERS][RAKED + 1];
} GroupMemory;

INLINE uint me(void) { return get_local_id(0); }

INLINE Sum group_sum(uint value, local GroupMemory* memory) {
  memory->sums[me() / RAKED][me() % RAKED] = value;
  sync();
  if (me() < RAKERS) {
    uint total = 0;
    EACH(i, RAKED) {
      const uint next = memory->sums[me()][i];
      memory->sums[me()][i] = total;
      total += next;
    }
    memory->sums[me()][RAKED] = total;
  }
  sync();
  Sum sum = {memory->sums[me() / RAKED][me() % RAKED], 0};
  EACH(run, RAKERS) {
    if (run == me() / RAKED) sum.before += sum.total;
    sum.total += memory->sums[run][RAKED];
  }
  sync();
  return sum;
}

INLINE Key group_min(Key key, local GroupMemory* memory) {
  memory->keys[me() / RAKED][me() % RAKED] = key;
  sync();
  if (me() < RAKERS) {
    EACH(i, RAKED) key = min(key, memory->keys[me()][i]);
    memory->keys[me()][RAKED] = key;
  }
  sync();
  EACH(run, RAKERS) key = min(key, memory->keys[run][RAKED]);
  sync();
  return key;
}
