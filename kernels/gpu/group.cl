// What a work-group does together. Every work-item must make the same calls, and each call is also
// a barrier. Three forms give the same results:
//
//   uint me()                          this work-item's number in the group
//   Sum group_sum(value, memory)       the sum over lower numbers, and over all
//   bool group_any(condition, memory)
//   Range group_range(range, memory)   the range that covers everyone's
//
// A team is the work-items that the hardware is expected to run in step. Where it can, a team
// merges its atomics on one counter, which would otherwise be served one by one:
//
//   bool team_repeats(index)                    whether that is worth its price
//   uint team_add(counters, index, amount)      as atomic_add; the amount is the same for all
//
// Parameters: GROUP_SIZE (a power of two), ITEMS (per work-item), QUICK_BUILD, PRIMITIVES.
#include "keys.cl"

#define TILE (GROUP_SIZE * ITEMS)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

INLINE void sync(void) {
#if QUICK_BUILD
  // Keeps PoCL from vectorising across work-items, which version 5 gets wrong.
  volatile uint scalar = get_local_id(0);
#endif
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Any branch or loop with a barrier inside tests through together() or IF_TOGETHER. PoCL copies all
// the code that follows such a branch, and so would take hours to build a kernel with a dozen. It
// copies nothing for a loop whose test stands behind a barrier.
INLINE bool together(bool condition) {
  if (QUICK_BUILD) sync();
  return condition;
}

#if QUICK_BUILD
#define IF_TOGETHER(condition) \
  _Pragma("unroll 1") for (bool pending = (condition); together(pending); pending = false)
// PoCL adds barriers to loops that it knows to be alike for all. It does not know this id to be 0.
#define EACH(i, count) _Pragma("unroll 1") for (uint i = get_local_id(1); i < (count); ++i)
#else
#define IF_TOGETHER(condition) if (condition)
// Unrolling keeps a work-item's arrays in registers.
#define EACH(i, count) _Pragma("unroll") for (uint i = 0; i < (count); ++i)
#endif

typedef struct {
  uint before, total;
} Sum;

typedef struct {
  Key least, most;
} Range;

#define EMPTY_RANGE ((Range){KEY_MAX, 0})

INLINE Range join(Range a, Range b) { return (Range){min(a.least, b.least), max(a.most, b.most)}; }

INLINE Range widen(Range range, Key key) { return join(range, (Range){key, key}); }

#if PRIMITIVES == 2
#include "gpu/group_ptx.cl"
#elif PRIMITIVES == 1 && (defined(cl_khr_subgroups) || defined(cl_intel_subgroups))
#include "gpu/group_sub_groups.cl"
#else
#include "gpu/group_portable.cl"
#endif

#if PRIMITIVES != 2
INLINE bool group_any(bool condition, local GroupMemory* memory) {
  local uint* flag = (local uint*)memory;
  if (me() == 0) *flag = 0;
  sync();
  if (condition) atomic_or(flag, 1);
  sync();
  const bool any = *flag;
  sync();
  return any;
}

INLINE Range group_range(Range range, local GroupMemory* memory) {
  const Key least = group_min(range.least, memory);
  return (Range){least, ~group_min(~range.most, memory)};
}

INLINE bool team_repeats(uint index) { return false; }

INLINE uint team_add(local uint* counters, uint index, uint amount) {
  return atomic_add(&counters[index], amount);
}
#endif

// Neighbouring work-items take neighbouring places, so that their memory accesses merge.
INLINE uint striped(uint i) { return i * GROUP_SIZE + me(); }
