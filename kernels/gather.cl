// Moves several arrays into an order in one launch. An array that is in place goes to the scratch,
// and copy_back returns it.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE; ORDER_SIZE, as in Order.
#include "gather_items.cl"
#include "ops_abi.h"

#define FOR_ALL_ARRAYS(DO) \
  DO(0)                    \
  DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
#define ARRAY_PARAMETERS(n) BUFFER(source##n), BUFFER(destination##n),
#define GATHER_PARAMETERS                                                              \
  EXTENT_PARAMETERS, BUFFER(order), BUFFER(indices), BUFFER(inverse), BUFFER(scratch), \
      FOR_ALL_ARRAYS(ARRAY_PARAMETERS) struct GatherConstants constants

// One array's arguments. Adding the offsets only after the choice keeps a compiler from holding all
// the arrays' addresses in registers.
typedef struct {
  global uchar *source_buffer, *destination_buffer;
  ulong source_offset, destination_offset;
  struct GatheredArray plan;
} Array;

// A table of the arguments would cost each work-item more memory traffic than its items do.
#define ARRAY_CASE(n)                                                                \
  case n:                                                                            \
    array = (Array){source##n##_buffer, destination##n##_buffer, source##n##_offset, \
                    destination##n##_offset, constants.arrays[n]};                   \
    break;
#define DEFINE_ARRAY(number) \
  Array array = {0};         \
  switch (number) { FOR_ALL_ARRAYS(ARRAY_CASE) }

INLINE Move move_of(Array array) {
  return (Move){OPEN(uchar, array.source), OPEN(uchar, array.destination)};
}

// Above so many items no array stays in a cache, and it is the order that is worth keeping there.
#define CACHED_ITEMS (1 << 23)

typedef struct {
  uint array;
  Span tile;  // empty after the last task
} Task;

INLINE Task task_at(ulong number, Extent extent, uint tile_size, uint arrays) {
  const Index count = extent.end - extent.begin;
  const Index tiles = (count + tile_size - 1) / tile_size;
  if (number >= (ulong)tiles * arrays) return (Task){0, {0, 0}};
  const bool by_array = count <= CACHED_ITEMS;
  const ulong major = number / (by_array ? tiles : arrays);
  const ulong minor = number - major * (by_array ? tiles : arrays);
  return (Task){by_array ? major : minor,
                tile_of(extent.begin, extent.end, tile_size, by_array ? minor : major)};
}

INLINE void check_indices(Order order, Span tile, global struct Status* status) {
  bool clamped = false;
  FOR_EACH_IN(i, tile) clamped |= read_number(order.indices, order.size, i) > order.last;
  if (clamped) atomic_xchg(&status->index_clamped, 1);
}

// The tests of the width stand outside the loops, so that those can use vectors.
INLINE void write_indices(Order order, Span tile, global uchar* indices, uint size, uint first) {
  if (size == 4) FOR_EACH_IN(i, tile) write_number(indices, 4, i, first + origin_of(order, i));
  if (size == 8) FOR_EACH_IN(i, tile) write_number(indices, 8, i, first + origin_of(order, i));
}

INLINE void write_inverse(Order order, Span tile, global uchar* inverse, uint size, uint first) {
  if (size == 4) FOR_EACH_IN(i, tile) write_number(inverse, 4, origin_of(order, i), first + i);
  if (size == 8) FOR_EACH_IN(i, tile) write_number(inverse, 8, origin_of(order, i), first + i);
}

KERNEL gather(GATHER_PARAMETERS) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  const Order order = {OPEN(uchar, order), ORDER_SIZE, extent.count - 1};
  const bool has_index_tasks =
      constants.indices_size | constants.inverse_size | constants.check_order;
  for (ulong number = get_group_id(0);; number += get_num_groups(0)) {
    const Task task =
        task_at(number, extent, constants.tile_size, constants.array_count + has_index_tasks);
    if (!task.tile.size) return;
    if (task.array == constants.array_count) {
      if (constants.check_order) check_indices(order, task.tile, status);
      write_indices(order, task.tile, OPEN(uchar, indices), constants.indices_size,
                    constants.first_index);
      write_inverse(order, task.tile, OPEN(uchar, inverse), constants.inverse_size,
                    constants.first_index);
      continue;
    }
    DEFINE_ARRAY(task.array);
    Move move = move_of(array);
    const bool in_place = move.from == move.to;
    if (in_place ? !array.plan.is_staged : constants.only_in_place) continue;
    if (in_place) move.to = OPEN(uchar, scratch) + array.plan.staging;
    gather_items(move, array.plan.item_size, order, task.tile);
  }
}

KERNEL copy_back(GATHER_PARAMETERS) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  for (ulong number = get_group_id(0);; number += get_num_groups(0)) {
    const Task task = task_at(number, extent, constants.tile_size, constants.array_count);
    if (!task.tile.size) return;
    DEFINE_ARRAY(task.array);
    Move move = move_of(array);
    if (move.from != move.to) continue;
    // The tile moves as one large item.
    const ulong begin = (ulong)task.tile.begin * array.plan.item_size;
    gather_items((Move){OPEN(uchar, scratch) + array.plan.staging + begin, move.to + begin},
                 task.tile.size * array.plan.item_size, (Order){0, 0, 0}, (Span){0, 1});
  }
}
