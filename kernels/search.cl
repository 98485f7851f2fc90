// Binary searches among sorted items.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "compare.cl"

// A CPU overlaps the cache misses of searches that go in step; a GPU has other work-items for that.
#define QUERIES_IN_STEP (GROUP_SIZE == 1 ? 16 : 1)

typedef struct {
  Comparer by;  // items with queries
  bool after_ties;
} Search;

INLINE bool goes_after(const Search* search, ulong query, ulong query_word, Index item) {
  const ulong word = share_of_word(&search->by.a_column, item, 0);
  const bool word_is_key = search->by.a_keys->fields->length == min(search->by.a_column.length, 8u);
  if (word_is_key || word != query_word) {
    return (word < query_word) | (search->after_ties & (word == query_word));
  }
  return compare(&search->by, item, query) < search->after_ties;
}

KERNEL search(EXTENT_PARAMETERS, BUFFER(items), BUFFER(queries), BUFFER(places),
              struct SearchConstants constants) {
  BEGIN_KERNEL();
  const Index count = OPEN_EXTENT().count;
  const Bytes items = OPEN(uchar, items), queries = OPEN(uchar, queries);
  const Keys item_keys = {&constants.fields, &items}, query_keys = {&constants.fields, &queries};
  const Search search = {open_comparer(&item_keys, &query_keys, 0), constants.after_ties};
  // With an empty bit range everything ties.
  const Index searched = constants.fields.count ? count : 0;
  const Index least = constants.after_ties ? count - searched : 0;
  for (ulong first = get_global_id(0) * QUERIES_IN_STEP; first < call.query_count;
       first += get_global_size(0) * QUERIES_IN_STEP) {
    const uint in_step = min(call.query_count - first, (ulong)QUERIES_IN_STEP);
    ulong words[QUERIES_IN_STEP];
    Index places[QUERIES_IN_STEP];
    for (uint i = 0; i < in_step; ++i) {
      words[i] = searched ? share_of_word(&search.by.b_column, first + i, 0) : 0;
      places[i] = least;
    }
    for (Index choices = searched + 1; choices > 1; choices -= choices / 2) {
      const Index stride = choices / 2, next_stride = (choices - stride) / 2;
      for (uint i = 0; i < in_step; ++i) {
        places[i] += goes_after(&search, first + i, words[i], places[i] + stride - 1) * stride;
        if (GROUP_SIZE == 1) will_read(field_of(&search.by.a_column, places[i] + next_stride));
      }
    }
    for (uint i = 0; i < in_step; ++i) {
      write_number(OPEN(uchar, places), constants.result_size, first + i, places[i]);
    }
  }
}
