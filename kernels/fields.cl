// Reads keys of any kind. An item's fields, each mapped to its unsigned order, join into one string
// of bytes, and a word is the 8 bytes at some depth in it, as a number.
// Parameters: INDEX_BITS, GROUP_SIZE; optionally BARE_SIZE and FLOAT_KEY, where each item is one
// number of that size, in the device's byte order, and all of it is the key.

// The most general form of key_of orders every number.
#ifndef BARE_SIZE
#define BARE_SIZE 0
#define FLOAT_KEY 1
#endif
#define ITEM_BITS 64
#define KEY_BITS 64
#define STABLE 1
#define PAYLOAD_BITS 0
#include "bytes.cl"
#include "keys.cl"
#include "ops_abi.h"
#include "spread.cl"

#define KEY_ARRAY_PARAMETERS                                                                \
  BUFFER(keys0), BUFFER(keys1), BUFFER(keys2), BUFFER(keys3), BUFFER(keys4), BUFFER(keys5), \
      BUFFER(keys6), BUFFER(keys7)
#define DEFINE_KEYS(keys, fields)                                                            \
  const Bytes keys##_arrays[] = {OPEN(uchar, keys0), OPEN(uchar, keys1), OPEN(uchar, keys2), \
                                 OPEN(uchar, keys3), OPEN(uchar, keys4), OPEN(uchar, keys5), \
                                 OPEN(uchar, keys6), OPEN(uchar, keys7)};                    \
  const Keys keys = {&fields, keys##_arrays}

// A field, ready to be read from many items.
typedef struct {
  struct Field field;
  Bytes first;
  uint length;  // in the joined key
  struct KeyMap map;
} Column;

typedef struct {
  const struct Fields* fields;
  const Bytes* arrays;
} Keys;

// Constants let the compiler read bare numbers as vectors, and drop all that other keys need.
INLINE struct Field with_known_layout(struct Field field) {
  if (!BARE_SIZE) return field;
  const struct KeyOrder order = {0, 8 * BARE_SIZE, field.order.fraction_bits, field.order.flags};
  return (struct Field){.item_size = BARE_SIZE, .size = BARE_SIZE, .order = order};
}

INLINE Column open_column(const Keys* keys, uint number) {
  const struct Field field = with_known_layout(keys->fields->at[number]);
  return (Column){field, keys->arrays[field.array] + field.offset,
                  field.is_string ? field.size : (field.order.bits + 7) / 8, key_map(field.order)};
}

INLINE uint end_of(const Column* column) { return column->field.begin + column->length; }

INLINE Bytes field_of(const Column* column, ulong item) {
  return column->first + item * column->field.item_size;
}

// For a CPU, which would otherwise wait for each scattered key in turn.
INLINE void will_read_key(const Column* column, ulong item, uint depth) {
  will_read(field_of(column, item) + sub_sat(depth, column->field.begin));
}

// The bytes of a field that go into the word at some depth.
typedef struct {
  Bytes first;
  uint item_size, size;
} Slice;

INLINE Slice slice_of(const Column* column, uint depth) {
  const uint skipped = column->field.is_string ? sub_sat(depth, column->field.begin) : 0;
  return (Slice){column->first + skipped, column->field.item_size,
                 min(column->field.size - skipped, 8u)};
}

INLINE ulong read_slice(Slice slice, ulong item) {
  return load_bytes(slice.first + item * slice.item_size, slice.size);
}

INLINE ulong decode_number(const Column* column, ulong bytes) {
  if (column->field.big_endian) bytes = reverse_bytes(bytes) >> (64 - 8 * column->field.size);
  return key_of(bytes, column->map) >> column->field.order.low_bit;
}

// The column's share of a word that it reaches into.
INLINE ulong decode_share(const Column* column, ulong bytes, uint depth) {
  const uint left = min(end_of(column) - max(depth, column->field.begin), 8u);
  ulong bits;
  if (column->field.is_string) {
    bits = reverse_bytes(bytes);
    if (column->field.order.flags & ORDER_DESCENDING) bits ^= ULONG_MAX << (64 - 8 * left);
  } else {
    bits = decode_number(column, bytes) << (64 - 8 * left);
  }
  return bits >> 8 * sub_sat(column->field.begin, depth);
}

INLINE ulong number_of(const Column* column, ulong item) {
  return decode_number(column, read_slice(slice_of(column, 0), item));
}

INLINE ulong share_of_word(const Column* column, ulong item, uint depth) {
  return decode_share(column, read_slice(slice_of(column, depth), item), depth);
}

// Reading comes before all decoding, so that a GPU has several reads in flight, and a CPU decodes
// with vectors. The count is a constant.
INLINE void shares_of_words(const Column* column, const Index* items, uint count, uint depth,
                            ulong* shares) {
  const Slice slice = slice_of(column, depth);
#define READ_ALL(size)                                           \
  _Pragma("unroll") for (uint k = 0; k < count; ++k) shares[k] = \
      read_slice((Slice){slice.first, slice.item_size, size}, items[k])
  // The commonest sizes get loops in which the size is a constant.
  if (GROUP_SIZE == 1 && slice.size == 8) {
    READ_ALL(8);
  } else if (GROUP_SIZE == 1 && slice.size == 4) {
    READ_ALL(4);
  } else {
    READ_ALL(slice.size);
  }
  for (uint k = 0; k < count; ++k) shares[k] = decode_share(column, shares[k], depth);
}

// The field that holds the byte at a depth inside the key.
INLINE uint field_at(const Keys* keys, uint depth) {
  uint field = 0;
  while (field + 1 < keys->fields->count && keys->fields->at[field + 1].begin <= depth) ++field;
  return field;
}

INLINE bool starts_before(const Keys* keys, uint field, uint depth) {
  return field < keys->fields->count && keys->fields->at[field].begin < depth;
}

// The positions that one work-item visits. With no order, each position is its own item.
typedef struct {
  global const Index* order;
  Index begin, end, stride;
} Stretch;

#define PREFETCH_DISTANCE 48

INLINE Stretch stretch_of(global const Index* order, Span span, Index lane, Index lanes) {
  return (Stretch){order, span.begin + lane, span.begin + span.size, lanes};
}

INLINE Index item_at(Stretch stretch, Index i) { return stretch.order ? stretch.order[i] : i; }

INLINE void look_ahead(const Column* column, Stretch stretch, Index i, uint depth) {
  if (GROUP_SIZE > 1 || i + PREFETCH_DISTANCE >= stretch.end) return;
  will_read_key(column, item_at(stretch, i + PREFETCH_DISTANCE), depth);
}
