// Labels each item with where its segment begins. Sorting by label first then keeps every item in
// its segment, and leaves those between listed segments where they are.
// Parameters: those of keys.cl, INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "ops_abi.h"
#include "sort.cl"
#include "spread.cl"

KERNEL label_items(SORT_PARAMETERS, struct BitonicConstants stage) {
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(stage.sort);
  global Index* labels = (global Index*)(OPEN(uchar, scratch) + stage.labels_offset);
  FOR_EACH(i, sort.extent.begin, sort.extent.end, TILE_SIZE) labels[i] = i;
}

KERNEL label_segments(SORT_PARAMETERS, struct BitonicConstants stage) {
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(stage.sort);
  global Index* labels = (global Index*)(OPEN(uchar, scratch) + stage.labels_offset);
  for (Index number = get_group_id(0); number < sort.segment_count; number += get_num_groups(0)) {
    const Span segment = segment_at(&sort, number);
    FOR_EACH_IN(i, segment) labels[i] = segment.begin;
  }
}
