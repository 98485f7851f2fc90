// Prepares each segment of a list: chooses its digit and claims its share of the pools.
#include "gpu/choose_digit.cl"
#include "gpu/sort_tile.cl"

INLINE void claim_pools(const Radix* radix, Segment* segment) {
  global struct List* list = own_list(radix);
  const uint stretches = segment->stretches;
  const uint blocks = ((ulong)stretches * (segment->buckets + 1) + TABLE_BLOCK - 1) / TABLE_BLOCK;
  segment->first_stretch = atomic_add(&list->stretches, stretches);
  segment->first_part = atomic_add(&list->parts, parts_of(radix, segment));
  segment->first_splitter = atomic_add(&list->splitters, segment->buckets);
  segment->first_table_block = atomic_add(&list->table_blocks, blocks);
}

INLINE void store_splitters(const Radix* radix, const Segment* segment, const Tile* sample,
                            local const TileMemory* memory) {
  if (segment->digit_kind != DIGIT_SAMPLED) return;
  for (uint bucket = me(); bucket < segment->buckets; bucket += GROUP_SIZE) {
    splitters_of(radix, segment)[bucket] = splitter_of(radix, segment, sample, bucket, memory);
  }
}

INLINE void mark_owner(global uint* owners, uint count, uint owner) {
  for (uint i = me(); i < count; i += GROUP_SIZE) owners[i] = owner;
}

kernel void sample(RADIX_PARAMETERS) {
  local GroupMemory group;
  local TileMemory memory;
  const Radix radix = OPEN_RADIX();
  global Segment* segments = REGION(Segment, &radix, segments);
  const uint count = own_list(&radix)->segments;
  for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
    Segment segment = segments[number];
    Tile sample;
    choose_digit(&radix, &segment, &sample, &memory, &group);
    IF_TOGETHER(segment.digit_kind == DIGIT_SAMPLED) sort_tile(&sample, &memory, &group);
    sync();
    if (me() == 0) {
      claim_pools(&radix, &segment);
      segments[number] = segment;
    }
    sync();
    segment = segments[number];
    store_splitters(&radix, &segment, &sample, &memory);
    sync();
    mark_owner(REGION(uint, &radix, stretch_owners) + segment.first_stretch, segment.stretches,
               number);
    mark_owner(REGION(uint, &radix, part_owners) + segment.first_part, parts_of(&radix, &segment),
               number);
  }
}
