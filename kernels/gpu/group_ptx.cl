// The group primitives of group.cl on NVIDIA's warps, which its OpenCL C reaches only through PTX.
#define WARPS (GROUP_SIZE / 32)

typedef struct {
  uint sums[WARPS];
  Range ranges[WARPS];
} GroupMemory;

// Volatile, or every striped(i) would be hoisted out of the loop over tiles and then spilled.
INLINE uint me(void) {
  uint number;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(number));
  return number;
}

INLINE uint warp_total(uint value) {
  asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(value));
  return value;
}

INLINE uint warp_min_word(uint value) {
  asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(value));
  return value;
}

INLINE Key warp_min(Key key) {
  if (KEY_BITS == 32) return warp_min_word(key);
  const uint high = (ulong)key >> 32, least_high = warp_min_word(high);
  return upsample(least_high, warp_min_word(high == least_high ? (uint)key : UINT_MAX));
}

INLINE Range warp_range(Range range) {
  return (Range){warp_min(range.least), ~warp_min(~range.most)};
}

INLINE Sum group_sum(uint value, local GroupMemory* memory) {
  const uint lane = me() % 32, warp = me() / 32;
  uint through = value;
  EACH(step, 5) {
    asm volatile(
        "{ .reg .u32 below; .reg .pred found;"
        "  shfl.sync.up.b32 below|found, %0, %1, 0, -1;"
        "  @found add.u32 %0, %0, below; }"
        : "+r"(through)
        : "r"(1u << step));
  }
  if (lane == 31) memory->sums[warp] = through;
  sync();
  const uint of_warp = lane < WARPS ? memory->sums[lane] : 0;
  const Sum sum = {warp_total(lane < warp ? of_warp : 0) + through - value, warp_total(of_warp)};
  sync();
  return sum;
}

INLINE bool group_any(bool condition, local GroupMemory* memory) {
  uint any = condition;
  asm volatile(
      "{ .reg .pred mine, anyone;"
      "  setp.ne.u32 mine, %0, 0;"
      "  bar.red.or.pred anyone, 0, mine;"
      "  selp.u32 %0, 1, 0, anyone; }"
      : "+r"(any)
      :
      : "memory");
  return any;
}

INLINE Range group_range(Range range, local GroupMemory* memory) {
  range = warp_range(range);
  if (me() % 32 == 0) memory->ranges[me() / 32] = range;
  sync();
  range = warp_range(memory->ranges[me() % WARPS]);
  sync();
  return range;
}

INLINE uint warp_read(uint value, uint lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}

INLINE uint warp_ballot(bool condition) {
  uint lanes = condition;
  asm volatile(
      "{ .reg .pred mine;"
      "  setp.ne.u32 mine, %0, 0;"
      "  vote.sync.ballot.b32 %0, mine, -1; }"
      : "+r"(lanes));
  return lanes;
}

INLINE bool team_repeats(uint index) {
  return popcount(warp_ballot(index == warp_read(index, me() ^ 1))) >= 12;
}

// The first lane adds for all that share its counter.
INLINE uint team_add(local uint* counters, uint index, uint amount) {
  const uint lane = me() % 32;
  const bool shares = index == warp_read(index, 0);
  const uint sharers = warp_ballot(shares);
  uint before = 0;
  if (lane == 0 || !shares) {
    before = atomic_add(&counters[index], shares ? amount * popcount(sharers) : amount);
  }
  const uint shared_before = warp_read(before, 0) + amount * popcount(sharers & ((1u << lane) - 1));
  return shares ? shared_before : before;
}
