// One launch in place of a level's four, for an array so short that launches are the cost. All
// workers draw the same sample, and each puts a tile in bucket order without leaving its own cache.
#include "cpu/fragments.cl"
#include "cpu/pass.cl"

KERNEL partition(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  const Input whole = open_input(worker, SOURCE, 0, worker->sort.extent.count);
  const bool is_shared = whole.size > sharing_limit(worker);
  const uint order = is_shared ? order_of_all(worker, whole) : UNORDERED;
  if (get_group_id(0) == 0) *PROGRESS = (struct Progress){.order = order};
  if (!is_shared || order) return;

  // No two tiles write side by side.
  const Digit digit = sampled_digit(worker, whole, 1);
  if (get_group_id(0) == 0) PROGRESS->small_count = 1 << digit.bits;
  FOR_EACH_OWN_TILE(number) {
    const Input tile = part_of(whole, tile_at(worker, number));
    count_tile(worker, tile, tile.size, &digit);
    start_buckets(worker, tile.begin, &digit);
    shuffle_tile(worker, tile, &digit, fragments_from(worker, 0), false);
    save_bounds(worker, number, &digit);
  }
}
