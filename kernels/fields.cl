// Reads keys of any kind. An item's fields, each mapped to its unsigned order, join into one string
// of bytes, and a word is the 8 bytes at some depth in it, as a number.
// Parameters: INDEX_BITS, GROUP_SIZE.

// The most general form of key_of orders every number.
#define ITEM_BITS 64
#define KEY_BITS 64
#define FLOAT_KEY 1
#define STABLE 1
#define PAYLOAD_BITS 0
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
  const Keys keys = open_keys(&fields, keys##_arrays)

typedef global const uchar* Bytes;

// A field, ready to be read from many items.
typedef struct {
  struct Field field;
  Bytes first;
  uint length;  // in the joined key
  bool aligned;
  struct KeyMap map;
} Column;

typedef struct {
  const struct Fields* fields;
  const Bytes* arrays;
  Column leading;  // most keys have no other
} Keys;

INLINE Column open_column(const struct Field* field, const Bytes* arrays) {
  const Bytes first = arrays[field->array] + field->offset;
  return (Column){*field, first, field->is_string ? field->size : (field->order.bits + 7) / 8,
                  !field->is_string && !(((size_t)first | field->item_size) & (field->size - 1)),
                  key_map(field->order)};
}

INLINE Keys open_keys(const struct Fields* fields, const Bytes* arrays) {
  return (Keys){fields, arrays, open_column(&fields->at[0], arrays)};
}

// Reads up to 8 bytes, the first as the least significant.
INLINE ulong load_bytes(Bytes bytes, uint size, bool aligned) {
  if (size == 8) return aligned ? *(global const ulong*)bytes : as_ulong(vload8(0, bytes));
  if (size == 4) return aligned ? *(global const uint*)bytes : as_uint(vload4(0, bytes));
  ulong value = 0;
  for (uint i = 0; i < size; ++i) value |= (ulong)bytes[i] << 8 * i;
  return value;
}

INLINE ulong reverse_bytes(ulong value) { return as_ulong(as_uchar8(value).s76543210); }

INLINE Bytes field_of(const Column* column, ulong item) {
  return column->first + item * column->field.item_size;
}

INLINE ulong number_of(const Column* column, ulong item) {
  ulong value = load_bytes(field_of(column, item), column->field.size, column->aligned);
  if (column->field.big_endian) value = reverse_bytes(value) >> (64 - 8 * column->field.size);
  return key_of(value, column->map) >> column->field.order.low_bit;
}

// The column's share of a word that it reaches into.
INLINE ulong share_of_word(const Column* column, ulong item, uint depth) {
  const uint skipped = sub_sat(depth, column->field.begin);
  ulong bits;
  if (column->field.is_string) {
    const uint size = min(column->length - skipped, 8u);
    bits = reverse_bytes(load_bytes(field_of(column, item) + skipped, size, false));
    if (column->field.order.flags & ORDER_DESCENDING) bits ^= ULONG_MAX << (64 - 8 * size);
  } else {
    bits = number_of(column, item) << 8 * (8 - column->length + skipped);
  }
  return bits >> 8 * sub_sat(column->field.begin, depth);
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

typedef struct {
  uint depth;  // of the first byte that differs, or the limit
  int sign;
} Difference;

// Compares two items' keys, which agree before `depth`, up to `limit`. They may lie in different
// arrays of one layout.
INLINE Difference compare_keys(const Keys* a_keys, ulong a, const Keys* b_keys, ulong b, uint depth,
                               uint limit) {
  for (uint field = field_at(a_keys, depth); depth < limit; ++field) {
    const Column a_column = open_column(&a_keys->fields->at[field], a_keys->arrays);
    const Column b_column = open_column(&a_keys->fields->at[field], b_keys->arrays);
    const uint end = min(a_column.field.begin + a_column.length, limit);
    for (; depth < end; depth += 8) {
      const ulong a_word = share_of_word(&a_column, a, depth);
      const ulong b_word = share_of_word(&b_column, b, depth);
      if (a_word == b_word) continue;
      return (Difference){min(depth + (uint)clz(a_word ^ b_word) / 8, limit),
                          a_word < b_word ? -1 : 1};
    }
    depth = end;
  }
  return (Difference){limit, 0};
}
