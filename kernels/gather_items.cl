// Gathers one tile of one array, whatever the size and alignment of its items.
// Parameters: INDEX_BITS, GROUP_SIZE.
#include "bytes.cl"
#include "spread.cl"

typedef struct {
  Bytes from;
  global uchar* to;
} Move;

typedef struct {
  Bytes indices;
  uint size;  // of an index; 0 for the order that moves nothing
  Index last;
} Order;

INLINE Index origin_of(Order order, Index i) {
  return order.size ? min(read_number(order.indices, order.size, i), (ulong)order.last) : i;
}

// ---- One work-item: item by item, with accesses at any alignment that may overlap.

#define COPY(Type, size, offset) \
  STORE_BYTES(Type, size, to + (offset), LOAD_BYTES(Type, size, from + (offset)))

INLINE void copy_item(Bytes from, global uchar* to, uint size) {
  if (size >= 16) {
    for (uint i = 0; i < size - 16; i += 16) COPY(uint4, 16, i);
    COPY(uint4, 16, size - 16);
  } else if (size >= 8) {
    COPY(ulong, 8, 0);
    if (size > 8) COPY(ulong, 8, size - 8);
  } else if (size >= 4) {
    COPY(uint, 4, 0);
    if (size > 4) COPY(uint, 4, size - 4);
  } else {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

INLINE void gather_alone(Move move, uint size, Order order, Span tile) {
  const ulong end = (ulong)tile.begin + tile.size;
  const uint distance = size <= 48 ? 128 : 40;  // items that take about as long as a cache miss
  for (ulong i = tile.begin; i < end; ++i) {
    if (i + distance < end) {
      const Bytes ahead = move.from + (ulong)origin_of(order, i + distance) * size;
      will_read(ahead);
      if (size > 16) will_read(ahead + min(size - 1, 128u));
      if (size > 64) will_read(ahead + 64);
    }
    copy_item(move.from + (ulong)origin_of(order, i) * size, move.to + i * size, size);
  }
}

// ---- A group: neighbours move neighbouring units, each with several loads in flight.

// A work-item's place among a tile's units. Stepping it spares a division for each.
typedef struct {
  uint item, unit;
} Cursor;

INLINE Cursor cursor_at(uint unit, uint per_item) {
  return per_item == 1 ? (Cursor){unit, 0} : (Cursor){unit / per_item, unit % per_item};
}

INLINE Cursor advanced(Cursor at, Cursor step, uint per_item) {
  const bool carry = at.unit + step.unit >= per_item;
  return (Cursor){at.item + step.item + carry, at.unit + step.unit - (carry ? per_item : 0)};
}

#define MOST_LOADS 8  // in flight
#define EACH_LOAD(i, loads) _Pragma("unroll") for (uint i = 0; i < MOST_LOADS; ++i) if (i < (loads))

#define DEFINE_GATHER_OF(Unit)                                                                    \
  INLINE void gather_##Unit(Move move, uint size, uint loads, Order order, Span tile) {           \
    const uint per_item = size / sizeof(Unit), count = tile.size * per_item;                      \
    global const Unit* from = (global const Unit*)move.from;                                      \
    global Unit* to = (global Unit*)move.to + (ulong)tile.begin * per_item;                       \
    const Cursor step = cursor_at(GROUP_SIZE, per_item);                                          \
    Cursor at = cursor_at(LOCAL_ID, per_item);                                                    \
    _Pragma("unroll 1") for (uint first = LOCAL_ID; first < count; first += loads * GROUP_SIZE) { \
      Unit units[MOST_LOADS];                                                                     \
      EACH_LOAD(i, loads) {                                                                       \
        const Index origin = origin_of(order, tile.begin + min(at.item, (uint)tile.size - 1));    \
        units[i] = from[(ulong)origin * per_item + at.unit];                                      \
        at = advanced(at, step, per_item);                                                        \
      }                                                                                           \
      EACH_LOAD(i, loads) {                                                                       \
        if (first + i * GROUP_SIZE < count) (to + first)[i * GROUP_SIZE] = units[i];              \
      }                                                                                           \
    }                                                                                             \
  }

DEFINE_GATHER_OF(uint4)
DEFINE_GATHER_OF(ulong)
DEFINE_GATHER_OF(uint)
DEFINE_GATHER_OF(ushort)
DEFINE_GATHER_OF(uchar)

INLINE void gather_together(Move move, uint size, Order order, Span tile) {
  const uint alignment = (size_t)move.from | (size_t)move.to | size;
  // Items of one unit need no cursor, which leaves registers for more loads.
  if (size == 4 && alignment % 4 == 0) return gather_uint(move, 4, 8, order, tile);
  if (size == 8 && alignment % 8 == 0) return gather_ulong(move, 8, 8, order, tile);
  if (size == 16 && alignment % 16 == 0) return gather_uint4(move, 16, 4, order, tile);
  if (alignment % 16 == 0) return gather_uint4(move, size, 4, order, tile);
  if (alignment % 8 == 0) return gather_ulong(move, size, 4, order, tile);
  if (alignment % 4 == 0) return gather_uint(move, size, 4, order, tile);
  if (alignment % 2 == 0) return gather_ushort(move, size, 4, order, tile);
  gather_uchar(move, size, 4, order, tile);
}

INLINE void gather_items(Move move, uint size, Order order, Span tile) {
  if (GROUP_SIZE > 1) return gather_together(move, size, order, tile);
  // The commonest sizes get loops in which the size is a constant.
  if (size == 4) return gather_alone(move, 4, order, tile);
  if (size == 8) return gather_alone(move, 8, order, tile);
  if (size == 16) return gather_alone(move, 16, order, tile);
  gather_alone(move, size, order, tile);
}
