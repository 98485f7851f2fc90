// Binary searches among sorted items.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "compare.cl"

// Searches that go in step let a CPU use vectors and overlap its cache misses. A GPU has other
// work-items for that.
#define IN_STEP (GROUP_SIZE == 1 ? 64 : 1)
#define FOR_EACH_SEARCH(i) for (uint i = 0; i < IN_STEP; ++i)

typedef struct {
  Comparer by;  // items with queries
  bool after_ties;
  Index queries[IN_STEP];  // counted from by.b_column's first
  ulong words[IN_STEP];    // of the queries
  Index places[IN_STEP];
} Searches;

// Moves each place on by the stride if its query goes after all the items that this passes.
INLINE void try_stride(Searches* all, Index stride) {
  const Column* column = &all->by.a_column;
  Index items[IN_STEP];
  ulong words[IN_STEP];
  FOR_EACH_SEARCH(i) items[i] = all->places[i] + stride - 1;
  shares_of_words(column, items, IN_STEP, 0, words);
  const bool word_is_key = all->by.a_keys->fields->length == min(column->length, 8u);
  const bool passes_ties = word_is_key && all->after_ties;
  FOR_EACH_SEARCH(i) {
    const bool passes = (words[i] < all->words[i]) | (passes_ties & (words[i] == all->words[i]));
    all->places[i] += passes ? stride : 0;
  }
  if (word_is_key) return;
  FOR_EACH_SEARCH(i) {
    if (words[i] != all->words[i]) continue;
    if (compare(&all->by, items[i], all->queries[i]) < all->after_ties) all->places[i] += stride;
  }
}

KERNEL search(EXTENT_PARAMETERS, BUFFER(items), BUFFER(queries), BUFFER(places),
              struct SearchConstants constants) {
  BEGIN_KERNEL();
  const Index count = OPEN_EXTENT().count;
  const Bytes items = OPEN(uchar, items);
  // With an empty bit range everything ties.
  const Index searched = constants.fields.count ? count : 0;
  for (ulong first = get_global_id(0) * IN_STEP; first < call.query_count;
       first += get_global_size(0) * IN_STEP) {
    const uint in_step = min(call.query_count - first, (ulong)IN_STEP);
    const Bytes queries = OPEN(uchar, queries) + first * constants.fields.at[0].item_size;
    const Keys item_keys = {&constants.fields, &items}, query_keys = {&constants.fields, &queries};
    Searches all;
    all.by = open_comparer(&item_keys, &query_keys, 0);
    all.after_ties = constants.after_ties;
    FOR_EACH_SEARCH(i) {
      all.queries[i] = min(i, in_step - 1);
      all.places[i] = constants.after_ties ? count - searched : 0;
    }
    if (searched) shares_of_words(&all.by.b_column, all.queries, IN_STEP, 0, all.words);
    for (Index choices = searched + 1; choices > 1; choices -= choices / 2) {
      try_stride(&all, choices / 2);
    }
    for (uint i = 0; i < in_step; ++i) {
      write_number(OPEN(uchar, places), constants.result_size, first + i, all.places[i]);
    }
  }
}
