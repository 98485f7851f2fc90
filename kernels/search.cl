// Binary searches among sorted items. In the CPU shape a tree narrows them first.
// Parameters: those of marks.cl; in the CPU shape, also those of cpu/search_tree.cl.
#include "compare.cl"
#include "marks.cl"
#ifdef TREE_ROOM
#include "cpu/search_tree.cl"
#endif

// Queries are counted from the first of the comparer's second column. Searches past them are idle.
typedef struct {
  const Comparer* by;
  bool after_ties;
  uint count;
  const Mark* marks;
} Queries;

// Moves each place on by the stride if its query goes after all the items that this passes.
INLINE void try_stride(Queries queries, Index stride, Index* places) {
  const Column* column = &queries.by->a_column;
  Index items[IN_STEP];
  ulong words[IN_STEP];
  FOR_EACH_SEARCH(i) items[i] = places[i] + stride - 1;
  shares_of_words(column, items, IN_STEP, 0, words);
  const bool marks_decide = mark_is_key(queries.by->a_keys, column);
  const bool passes_ties = marks_decide && queries.after_ties;
  FOR_EACH_SEARCH(i) {
    const Mark found = mark_of(words[i]), wanted = queries.marks[i];
    places[i] += (found < wanted) | (passes_ties & (found == wanted)) ? stride : 0;
  }
  if (marks_decide) return;
  FOR_EACH_SEARCH(i) {
    if (mark_of(words[i]) != queries.marks[i] || i >= queries.count) continue;
    if (compare(queries.by, items[i], i) < queries.after_ties) places[i] += stride;
  }
}

INLINE void read_marks(const Column* column, uint count, Mark* marks) {
  if (count == IN_STEP) {
    FOR_EACH_SEARCH(i) marks[i] = mark_at(column, i);
  } else {
#pragma unroll 1
    FOR_EACH_SEARCH(i) marks[i] = i < count ? mark_at(column, i) : 0;
  }
}

KERNEL search(EXTENT_PARAMETERS, BUFFER(items), BUFFER(queries), BUFFER(places),
              struct SearchConstants constants) {
#ifdef TREE_ROOM
  local TreeRoom room;
#endif
  BEGIN_KERNEL();
  const Index count = OPEN_EXTENT().count;
  const Bytes items = OPEN(uchar, items);
  const Keys item_keys = {&constants.fields, &items};
  // With an empty bit range everything ties.
  const Index searched = constants.fields.count ? count : 0;
#ifdef TREE_ROOM
  const Tree tree = grow_tree(&room, &item_keys, searched, call.query_count / get_num_groups(0));
#endif
  for (ulong first = get_global_id(0) * IN_STEP; first < call.query_count;
       first += get_global_size(0) * IN_STEP) {
    const Bytes from = OPEN(uchar, queries) + first * constants.fields.at[0].item_size;
    const Keys query_keys = {&constants.fields, &from};
    const Comparer by = open_comparer(&item_keys, &query_keys, 0);
    Mark marks[IN_STEP];
    const Queries queries = {&by, constants.after_ties,
                             min(call.query_count - first, (ulong)IN_STEP), marks};
    Index places[IN_STEP], choices = searched + 1;
    FOR_EACH_SEARCH(i) places[i] = queries.after_ties ? count - searched : 0;
    if (searched) read_marks(&by.b_column, queries.count, marks);
#ifdef TREE_ROOM
    if (searched) choices = narrow(&tree, marks, queries.after_ties, places);
#endif
    for (; choices > 1; choices -= choices / 2) try_stride(queries, choices / 2, places);
    for (uint i = 0; i < queries.count; ++i) {
      write_number(OPEN(uchar, places), constants.result_size, first + i, places[i]);
    }
  }
}
