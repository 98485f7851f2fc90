// After partition, each bucket lies in fragments, one in each tile. A tile's counts have become the
// ends of its fragments.
#include "cpu/ordered.cl"

#define FOR_EACH_OWN_TILE(tile) \
  for (uint tile = get_group_id(0); tile < worker->plan.tiles_per_level; tile += get_num_groups(0))

INLINE Span tile_at(const Worker* worker, uint tile) {
  const ulong count = worker->sort.extent.count, tiles = worker->plan.tiles_per_level;
  const Index begin = count * tile / tiles;
  return (Span){begin, count * (tile + 1) / tiles - begin};
}

INLINE Span fragment_of(const Worker* worker, uint tile, uint bucket) {
  global const Index* ends = counts_of(worker, tile);
  const Index begin = bucket ? ends[bucket - 1] : tile_at(worker, tile).begin;
  return (Span){begin, ends[bucket] - begin};
}

INLINE Arrays fragments_from(const Worker* worker, Index begin) {
  return (Arrays){REGION(Item, fragment_items) + begin, REGION(Payload, fragment_payloads) + begin};
}

// Brings a bucket together in the destination, in input order.
INLINE Bucket collect(const Worker* worker, uint number) {
  const uint tiles = worker->plan.tiles_per_level;
  Bucket bucket = {0, 0, DESTINATION};
  PLAIN_LOOP for (uint tile = 0; tile < tiles; ++tile) {
    bucket.begin += fragment_of(worker, tile, number).begin - tile_at(worker, tile).begin;
  }
  PLAIN_LOOP for (uint tile = 0; tile < tiles; ++tile) {
    const Span fragment = fragment_of(worker, tile, number);
    copy_out(worker, (Input){fragments_from(worker, fragment.begin), bucket.begin + bucket.size,
                             fragment.size});
    bucket.size += fragment.size;
  }
  return bucket;
}
