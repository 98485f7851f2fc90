// Collects each part of a partitioned segment from its tiles, sorts it in local memory, and stores
// it in the destination.
#include "gpu/merge.cl"
#include "gpu/pieces.cl"
#include "gpu/sort_tile.cl"

INLINE void finish_window(const Radix* radix, const Segment* segment, Run run, uint from,
                          PieceMap map, local TileMemory* memory, local GroupMemory* group) {
  const Arrays spare = arrays_at(radix, IN_SPARE);
  Tile tile;
  tile.size = min(run.size - from, (uint)TILE);
  tile.map = radix->sort.map;
  Item item[ITEMS];
  Payload payload[ITEMS];
  const Index for_padding = map.shifts[0];
  EACH(i, ITEMS) {
    const Index found = place_in_spare(map, i * GROUP_SIZE, me());
    const Index place = (int)(i * GROUP_SIZE) < (int)(tile.size - me()) ? found : for_padding;
    item[i] = spare.items[place];
    if (PAYLOAD_BITS) payload[i] = spare.payloads[place];
  }
  stage_items(&tile, item, memory, group);
  sort_tile(&tile, memory, group);
  store_sorted(&tile, payload, radix->sort.destination, segment->begin + run.start + from, 0,
               memory);
  IF_TOGETHER(from > 0) {
    const Window window = {advance(radix->sort.destination, segment->begin + run.start), from,
                           tile.size, tile.map};
    merge_window(&window, memory);
  }
}

kernel void finish(RADIX_PARAMETERS) {
  local GroupMemory group;
  local TileMemory memory;
  local uint heads[HEAD_WORDS];
  const PieceMap map = {heads, memory.work.shifts};
  const Radix radix = OPEN_RADIX();
  const uint parts = own_list(&radix)->parts;
  for (uint part = get_group_id(0); part < parts; part += get_num_groups(0)) {
    const Segment segment = owner_of(&radix, REGION(uint, &radix, part_owners), part);
    const uint first_bucket = (part - segment.first_part) * segment.buckets_per_part;
    const uint end_bucket = first_bucket + segment.buckets_per_part;

    // Nearly always one turn takes the whole part.
    Run run = {first_bucket, end_bucket, 0, 0};
    uint from = 0;
    while (together(run.first_bucket < end_bucket)) {
      map_pieces(&radix, &segment, &run, from, map, &group);
      const bool halve = run.size > TILE && run.end_bucket > run.first_bucket + 1 &&
                         !hold_one_key(&radix, &segment, run.first_bucket, run.end_bucket);
      IF_TOGETHER(!halve && run.size > 0) {
        finish_window(&radix, &segment, run, from, map, &memory, &group);
      }
      const bool done = !halve && from + TILE >= run.size;
      if (halve) run.end_bucket = (run.first_bucket + run.end_bucket) / 2;
      if (done) run = (Run){run.end_bucket, end_bucket, 0, 0};
      from = halve || done ? 0 : from + TILE;
    }
  }
}
