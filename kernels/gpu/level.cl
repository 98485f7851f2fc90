// One level of the radix sort: count, global_count and shuffle cut each long segment into buckets
// by the digit that sample chose, and queue the buckets as shorter segments.
#include "gpu/ordered.cl"
#include "gpu/scatter.cl"

// A group of global_count takes a strip of buckets, and cuts the stretches into slices.
#define COLUMNS SMALLER(GROUP_SIZE, STRIP_BUCKETS)
#define SLICES (GROUP_SIZE / COLUMNS)

INLINE Index row_start(const Radix* radix, uint row) {
  return (Index)row * (radix->plan.most_buckets + 1);
}

// For each tile: how many items of each bucket come before it in its stretch.
INLINE global ushort* tile_row(const Radix* radix, uint tile) {
  return REGION(ushort, radix, tile_table) + row_start(radix, tile);
}

// For each stretch: how many of its items lie in lower buckets. Summed over all stretches, that is
// where a bucket starts, so global_count needs no sums across buckets.
INLINE global uint* stretch_row(const Radix* radix, uint stretch) {
  return REGION(uint, radix, stretch_table) + row_start(radix, stretch);
}

// For each stretch: where its items of each bucket go.
INLINE global Index* position_row(const Radix* radix, uint stretch) {
  return REGION(Index, radix, positions) + row_start(radix, stretch);
}

INLINE Index stretch_start(const Radix* radix, const Segment* segment, uint stretch) {
  return (Index)(stretch - segment->first_stretch) * radix->plan.stretch_size;
}

kernel void count(RADIX_PARAMETERS) {
  local GroupMemory group;
  local SearchTree tree;
  local uint counts[BUCKETS];
  const Radix radix = OPEN_RADIX();
  const uint stretches = own_list(&radix)->stretches;
  const bool watches_order = may_be_ordered(&radix);
  uint slopes = 0;
  for (uint stretch = get_group_id(0); stretch < stretches; stretch += get_num_groups(0)) {
    const Segment segment = owner_of(&radix, REGION(uint, &radix, stretch_owners), stretch);
    const Index first = stretch_start(&radix, &segment, stretch);
    const Index end = min((Index)segment.size, first + radix.plan.stretch_size);
    load_tree(&radix, &segment, first, &tree);
    EACH_OWN_BUCKET(i, BUCKETS) counts[own_bucket(i)] = 0;

    uint tile = stretch * (radix.plan.stretch_size / TILE);
    for (Index start = first; together(start < end); start += TILE, ++tile) {
      global ushort* before = tile_row(&radix, tile);
      EACH_OWN_BUCKET(i, segment.buckets) before[own_bucket(i)] = counts[own_bucket(i)];
      Item item[ITEMS];
      uint bucket[ITEMS];
      load_tile(&radix, &segment, segment.begin + start, min(end - start, (Index)TILE), &tree, item,
                bucket);
      sync();
      EACH(i, ITEMS) atomic_inc(&counts[bucket[i]]);
      if (watches_order) slopes |= slopes_in_tile(&radix.sort, start);
      sync();
    }

    uint below = 0;
    EACH_OWN_BUCKET(i, segment.buckets) below += counts[own_bucket(i)];
    below = group_sum(below, &group).before;
    if (me() == 0) stretch_row(&radix, stretch)[0] = 0;
    EACH_OWN_BUCKET(i, segment.buckets) {
      below += counts[own_bucket(i)];
      stretch_row(&radix, stretch)[own_bucket(i) + 1] = below;
    }
  }
  // PoCL 5 crashes on a test here in groups of one, and to report no slopes does no harm.
  if (QUICK_BUILD || watches_order) report_slopes(slopes, &own_list(&radix)->slopes, &group);
}

kernel void global_count(RADIX_PARAMETERS) {
  local Span shares[SLICES][COLUMNS];
  const Radix radix = OPEN_RADIX();
  const uint strips = divide_up(radix.plan.most_buckets, COLUMNS);
  const uint jobs = is_ordered(&radix) ? 0 : own_list(&radix)->segments * strips;
  const uint slice = me() / COLUMNS, column = me() % COLUMNS;
  for (uint job = get_group_id(0); job < jobs; job += get_num_groups(0)) {
    const Segment segment = REGION(Segment, &radix, segments)[job / strips];
    const uint bucket = job % strips * COLUMNS + column;
    const ulong stretches = bucket < segment.buckets ? segment.stretches : 0;
    const uint first = segment.first_stretch + stretches * slice / SLICES;
    const uint end = segment.first_stretch + stretches * (slice + 1) / SLICES;

    Span share = {0, 0};
#pragma unroll 8
    for (uint stretch = first; stretch < end; ++stretch) {
      global const uint* below = stretch_row(&radix, stretch) + bucket;
      share.begin += below[0];
      share.size += below[1] - below[0];
    }
    shares[slice][column] = share;
    sync();

    Span whole = {segment.begin, 0};
    Index position = 0;
    for (uint other = 0; other < SLICES; ++other) {
      if (other == slice) position = whole.size;
      whole.begin += shares[other][column].begin;
      whole.size += shares[other][column].size;
    }
    position += whole.begin;
    if (slice == 0) {
      route(&radix, whole, next_home(segment.home),
            hold_one_key(&radix, &segment, bucket, bucket + 1));
    }

    // In batches, or each load would wait for the store before it.
    for (uint stretch = first; stretch < end; stretch += 8) {
      uint size[8];
      EACH(i, 8) {
        global const uint* below = stretch_row(&radix, min(stretch + i, end - 1)) + bucket;
        size[i] = below[1] - below[0];
      }
      EACH(i, 8) {
        if (stretch + i < end) position_row(&radix, stretch + i)[bucket] = position;
        position += size[i];
      }
    }
    sync();
  }
}

INLINE void move_tile(const Radix* radix, const Segment* segment, Index start, uint size,
                      const Index* position, local ScatterMemory* memory,
                      local GroupMemory* group) {
  RankedTile tile;
  tile.begin = segment->begin + start;
  tile.size = size;
  load_and_rank(radix, segment, &tile, memory, group);
  EACH_OWN_BUCKET(i, segment->buckets) {
    memory->offsets[own_bucket(i)] = position[i] - tile.starts[i];
  }
  store_ranked(radix, segment, &tile, arrays_at(radix, next_home(segment->home)), true, memory);
}

// Plain `shuffle` is the name of a built-in function.
kernel void shuffle_tiles(RADIX_PARAMETERS) {
  local GroupMemory group;
  local ScatterMemory memory;
  const Radix radix = OPEN_RADIX();
  const uint tiles_per_stretch = radix.plan.stretch_size / TILE;
  if (is_ordered(&radix)) deliver_ordered(&radix);
  const uint tiles = is_ordered(&radix) ? 0 : own_list(&radix)->stretches * tiles_per_stretch;
  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const uint stretch = tile / tiles_per_stretch;
    const Segment segment = owner_of(&radix, REGION(uint, &radix, stretch_owners), stretch);
    const Index first = stretch_start(&radix, &segment, stretch);
    const Index start = first + tile % tiles_per_stretch * TILE;
    if (start >= segment.size) continue;
    load_tree(&radix, &segment, first, &memory.phase.ranking.tree);
    Index position[OWN_BUCKETS] = {0};
    EACH_OWN_BUCKET(i, segment.buckets) {
      position[i] =
          position_row(&radix, stretch)[own_bucket(i)] + tile_row(&radix, tile)[own_bucket(i)];
    }
    // A full tile gets its own copy of the code, free of bounds checks.
    const uint size = min((Index)segment.size - start, (Index)TILE);
    if (!QUICK_BUILD && size == TILE) {
      move_tile(&radix, &segment, start, TILE, position, &memory, &group);
    } else {
      move_tile(&radix, &segment, start, size, position, &memory, &group);
    }
  }
}
