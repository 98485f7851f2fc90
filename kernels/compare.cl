// Compares whole keys, from a depth before which they are known to agree.
// Parameters: INDEX_BITS, GROUP_SIZE.
#include "fields.cl"

typedef struct {
  uint depth;  // of the first byte that differs, or the limit
  int sign;
} Difference;

// Compares bytes [depth, limit) of the joined key, which lie in one column. The two items may be
// of different arrays with one layout.
INLINE Difference compare_in_column(const Column* a_column, ulong a, const Column* b_column,
                                    ulong b, uint depth, uint limit) {
  if (a_column->field.is_string) {
    const Bytes a_bytes = field_of(a_column, a), b_bytes = field_of(b_column, b);
    uint i = depth - a_column->field.begin;
    for (; depth + 8 < limit && load_8_bytes(a_bytes + i) == load_8_bytes(b_bytes + i); i += 8)
      depth += 8;
  }
  const ulong a_word = share_of_word(a_column, a, depth),
              b_word = share_of_word(b_column, b, depth);
  if (a_word == b_word) return (Difference){limit, 0};
  return (Difference){min(depth + (uint)clz(a_word ^ b_word) / 8, limit), a_word < b_word ? -1 : 1};
}

// The first column decides nearly every comparison, so it is opened once for all of them.
typedef struct {
  const Keys *a_keys, *b_keys;
  uint depth, field;
  Column a_column, b_column;
} Comparer;

INLINE Comparer open_comparer(const Keys* a_keys, const Keys* b_keys, uint depth) {
  const uint field = field_at(a_keys, depth);
  return (Comparer){
      a_keys, b_keys, depth, field, open_column(a_keys, field), open_column(b_keys, field)};
}

// Below 0 if a's key comes first, and 0 if they tie.
INLINE int compare(const Comparer* by, ulong a, ulong b) {
  int sign =
      compare_in_column(&by->a_column, a, &by->b_column, b, by->depth, end_of(&by->a_column)).sign;
  for (uint field = by->field + 1; field < by->a_keys->fields->count && !sign; ++field) {
    const Column a_column = open_column(by->a_keys, field),
                 b_column = open_column(by->b_keys, field);
    sign =
        compare_in_column(&a_column, a, &b_column, b, a_column.field.begin, end_of(&a_column)).sign;
  }
  return sign;
}

// Whether a guess at what strings share holds, as it nearly always does. This loop has no branch
// that waits for a read. The bytes [known, end) lie in the column, and are at least 8.
INLINE bool strings_agree(const Column* column, ulong model, Stretch others, uint known, uint end) {
  const uint first = known - column->field.begin, last = end - 8 - column->field.begin;
  const Bytes wanted = field_of(column, model);
  ulong difference = 0;
  for (Index i = others.begin; i < others.end; i += others.stride) {
    look_ahead(column, others, i, known);
    const Bytes found = field_of(column, item_at(others, i));
    difference |= load_8_bytes(found + last) ^ load_8_bytes(wanted + last);
#pragma unroll 1
    for (uint at = first; at < last; at += 8) {
      difference |= load_8_bytes(found + at) ^ load_8_bytes(wanted + at);
    }
  }
  return difference == 0;
}

// How deep, from `known` up to `limit`, the items at a stretch's positions agree with a model.
INLINE uint shared_depth(const Keys* keys, ulong model, Stretch others, uint known, uint limit) {
  for (uint field = field_at(keys, known); known < limit; ++field) {
    const Column column = open_column(keys, field);
    uint end = min(end_of(&column), limit);
    if (column.field.is_string && end - known >= 8 &&
        strings_agree(&column, model, others, known, end)) {
      known = end;
    }
    for (Index i = others.begin; i < others.end && known < end; i += others.stride) {
      look_ahead(&column, others, i, known);
      const uint depth =
          compare_in_column(&column, model, &column, item_at(others, i), known, end).depth;
      if (depth < end) limit = end = depth;
    }
    known = end;
  }
  return limit;
}

// `from` may be `to`.
INLINE void insertion_sort(const Comparer* by, global const Index* from, global Index* to,
                           Span span) {
  for (Index i = span.begin; i < span.begin + span.size; ++i) {
    const Index item = from[i];
    Index place = i;
    for (; place > span.begin && compare(by, item, to[place - 1]) < 0; --place)
      to[place] = to[place - 1];
    to[place] = item;
  }
}
