// The last digit, which needs no count: each tile is put in bucket order where it stands, in the
// spare arrays, with a table row of where its buckets start. The finish collects them from there.
// Parameters: SAMPLES_ITSELF.
#include "gpu/choose_digit.cl"
#include "gpu/scatter.cl"
#include "gpu/sort_tile.cl"

INLINE void partition_items(const Radix* radix, const Segment* segment, uint number, uint size,
                            local ScatterMemory* memory, local GroupMemory* group) {
  RankedTile tile;
  tile.begin = segment->begin + (Index)number * TILE;
  tile.size = size;
  load_and_rank(radix, segment, &tile, memory, group);
  global ushort* starts = table_row(radix, segment, number);
  EACH_OWN_BUCKET(i, segment->buckets + 1) starts[own_bucket(i)] = tile.starts[i];
  store_ranked(radix, segment, &tile, arrays_at(radix, IN_SPARE), false, memory);
}

INLINE uint tile_size(const Segment* segment, uint number) {
  return min((Index)segment->size - (Index)number * TILE, (Index)TILE);
}

#if SAMPLES_ITSELF

// For one short array, where launches are the cost: every group draws the same sample and so
// chooses the same digit. There is a group for each tile.
kernel void partition(RADIX_PARAMETERS) {
  local GroupMemory group;
  local union {
    TileMemory sample;
    ScatterMemory scatter;
  } memory;
  const Radix radix = OPEN_RADIX();
  const uint number = get_group_id(0);
  Segment segment = whole_segment(&radix);
  // An early return here crashes PoCL 7's compiler.
  IF_TOGETHER(number == 0 || number * TILE < segment.size) {
    Tile sample;
    choose_digit(&radix, &segment, &sample, &memory.sample, &group);
    if (number == 0 && me() == 0) publish_whole(&radix, &segment);
    if (segment.size == 0) return;
    IF_TOGETHER(segment.digit_kind == DIGIT_SAMPLED) {
      sort_tile(&sample, &memory.sample, &group);
      Splitter near[NEAR_SPLITTERS];
      EACH(i, NEAR_SPLITTERS) {
        near[i] =
            splitter_of(&radix, &segment, &sample, near_bucket(i, segment.buckets), &memory.sample);
      }
      EACH_OWN_BUCKET(i, number == 0 ? segment.buckets : 0) {
        splitters_of(&radix, &segment)[own_bucket(i)] = near[i + 1];
      }
      sync();
      plant_tree(near, segment.buckets, number * TILE, &memory.scatter.phase.ranking.tree);
    }
    partition_items(&radix, &segment, number, tile_size(&segment, number), &memory.scatter, &group);
  }
}

#else

INLINE void copy_to_destination(const Radix* radix, Index begin, uint size) {
  const Arrays from = advance(arrays_at(radix, IN_SPARE), begin);
  const Arrays to = advance(arrays_at(radix, IN_DESTINATION), begin);
  Item item[ITEMS];
  EACH(i, ITEMS) item[i] = from.items[min(striped(i), size - 1)];
  EACH(i, ITEMS) if (striped(i) < size) to.items[striped(i)] = item[i];
  if (!PAYLOAD_BITS) return;
  Payload payload[ITEMS];
  EACH(i, ITEMS) payload[i] = from.payloads[min(striped(i), size - 1)];
  EACH(i, ITEMS) if (striped(i) < size) to.payloads[striped(i)] = payload[i];
}

kernel void partition(RADIX_PARAMETERS) {
  local GroupMemory group;
  local ScatterMemory memory;
  const Radix radix = OPEN_RADIX();
  const uint tiles = own_list(&radix)->stretches;
  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const Segment segment = owner_of(&radix, REGION(uint, &radix, stretch_owners), tile);
    const uint number = tile - segment.first_stretch, size = tile_size(&segment, number);
    load_tree(&radix, &segment, (Index)number * TILE, &memory.phase.ranking.tree);
    if (segment.digit_kind == DIGIT_NONE) {
      copy_to_destination(&radix, segment.begin + (Index)number * TILE, size);
    } else if (!QUICK_BUILD && size == TILE) {  // its own copy of the code, free of bounds checks
      partition_items(&radix, &segment, number, TILE, &memory, &group);
    } else {
      partition_items(&radix, &segment, number, size, &memory, &group);
    }
  }
}

#endif
