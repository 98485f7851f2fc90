// A level of the CPU shape of radix sort: sample, count, global_count and shuffle_tiles split the
// buckets that are too large for one worker. At the first level those are segments.
#include "cpu/pass.cl"

typedef struct Shared Shared;
typedef struct Tile Tile;

INLINE uint share_segments(const Worker* worker) {
  const Sort* sort = &worker->sort;
  const ulong limit = sharing_limit(worker);
  // So many neighbours are passed over at once, if they are small together.
  const Index stride = 64;
  uint count = 0;
  PLAIN_LOOP for (Index i = 0; i < sort->segment_count; ++i) {
    const Span span = segment_at(sort, i);
    if (span.size > limit) {
      REGION(Shared, shared)[count++].bucket = (Bucket){span.begin, span.size, SOURCE};
    } else if (sort->segment_kind != SEGMENTS_LISTED && i + stride < sort->segment_count &&
               segment_at(sort, i + stride).begin - span.begin <= limit) {
      i += stride - 1;
    }
  }
  return count;
}

// One group. Chooses each shared bucket's digit, and cuts the bucket into tiles.
KERNEL sample(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  if (constants.level == 0) {
    PROGRESS->shared_count[0] = share_segments(worker);
    PROGRESS->large_count = PROGRESS->small_count = PROGRESS->finish_ticket = 0;
  }
  global Shared* shared = REGION(Shared, shared);
  const uint shared_count = PROGRESS->shared_count[constants.level % 2];
  ulong total = 0;
  PLAIN_LOOP for (uint i = 0; i < shared_count; ++i) total += shared[i].bucket.size;

  uint tile_count = 0;
  PLAIN_LOOP for (uint i = 0; i < shared_count; ++i) {
    const Bucket bucket = shared[i].bucket;
    const uint tiles = (bucket.size * constants.tiles_per_level - 1) / total + 1;
    shared[i].digit = sampled_digit(worker, open_bucket(worker, bucket), tiles);
    shared[i].first_tile = tile_count;
    shared[i].tile_count = tiles;
    PLAIN_LOOP for (uint t = 0; t < tiles; ++t) {
      const ulong begin = bucket.size * t / tiles, end = bucket.size * (t + 1) / tiles;
      REGION(Tile, tiles)[tile_count++] = (Tile){begin, end - begin, i};
    }
  }
  PROGRESS->tile_count = tile_count;
  PROGRESS->count_ticket = PROGRESS->shuffle_ticket = 0;
}

// Counts each digit in each tile, and notes whether the tile is in order.
KERNEL count(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  for (uint t; (t = atomic_inc(&PROGRESS->count_ticket)) < PROGRESS->tile_count;) {
    global Tile* tile = REGION(Tile, tiles) + t;
    global const Shared* shared = REGION(Shared, shared) + tile->shared;
    const Bucket bucket = shared->bucket;
    const Digit digit = shared->digit;
    const Input rest =
        open_input(worker, bucket.place, bucket.begin + tile->begin, bucket.size - tile->begin);
    tile->order = count_tile(worker, rest, tile->size, &digit);
    save_bounds(worker, t, &digit);
  }
}

// Adds each tile's counts to `sums`, in turn. With `replace`, a count becomes the sum before it.
INLINE void add_counts(const Worker* worker, global const Shared* shared, local Index* sums,
                       bool replace) {
  PLAIN_LOOP for (uint t = 0; t < shared->tile_count; ++t) {
    global Index* counts = counts_of(worker, shared->first_tile + t);
    PLAIN_LOOP for (uint i = 0; i < 1 << shared->digit.bits; i += LANES) {
      const Indices before = LOAD(local, Indices, sums + i);
      STORE(local, Indices, sums + i, before + LOAD(global, Indices, counts + i));
      if (replace) STORE(global, Indices, counts + i, before);
    }
  }
}

// Lists a new bucket for the next level or for finish. One of equal keys only needs copying, so it
// is listed in slices.
INLINE void list_bucket(const Worker* worker, Bucket bucket, ulong limit, ulong large_size) {
  const uint next_level = worker->plan.level + 1;
  if (bucket.size > limit && !bucket.is_sorted && next_level < worker->plan.level_count) {
    REGION(Shared, next_shared)[PROGRESS->shared_count[next_level % 2]++].bucket = bucket;
    return;
  }
  PLAIN_LOOP while (bucket.size > large_size) {
    Bucket slice = bucket;
    if (bucket.is_sorted) slice.size = large_size + 1;
    REGION(Bucket, large)[PROGRESS->large_count++] = slice;
    bucket.begin += slice.size;
    bucket.size -= slice.size;
  }
  if (bucket.size) REGION(Bucket, small)[PROGRESS->small_count++] = bucket;
}

// Bare keys that tie are identical, so none need move if each has a bucket to itself.
INLINE bool counts_suffice(const Digit* digit, local const Index* counts) {
  bool suffice = !STABLE && digit->kind == EXACT;
  PLAIN_LOOP for (uint i = 0; suffice && i < 1 << digit->bits; ++i) {
    suffice = !counts[i] || holds_one_key(digit, i);
  }
  return suffice;
}

// Writes a tile's share of the sorted items. The first tile's counts say where each key starts.
INLINE void write_counted(const Worker* worker, global const Shared* shared, Span tile) {
  global const Index* starts = counts_of(worker, shared->first_tile);
  global Item* items = arrays_in(worker, DESTINATION, shared->bucket.begin).items;
  Index end = tile.begin + tile.size;
  PLAIN_LOOP for (uint i = (1 << shared->digit.bits) - 1; end > tile.begin; --i) {
    const Index begin = clamp(starts[i], tile.begin, end);
    fill(items, begin, end, items_of((Key)(shared->digit.low + i), worker->sort.map).s0);
    end = begin;
  }
}

INLINE void place_buckets(const Worker* worker, global Shared* shared) {
  const Digit digit = shared->digit;
  local Index* sums = worker->workspace->bounds;
  PLAIN_LOOP for (uint i = 0; i < 1 << digit.bits; i += LANES) {
    STORE(local, Indices, sums + i, (Indices)(0));
  }
  add_counts(worker, shared, sums, false);
  shared->is_counted = counts_suffice(&digit, sums);
  if (shared->is_counted) {
    start_buckets(worker, 0, &digit);
    save_bounds(worker, shared->first_tile, &digit);
    return;
  }
  const ulong limit = sharing_limit(worker);
  const ulong large_size =
      (worker->sort.extent.end - worker->sort.extent.begin) / worker->plan.most_large;
  Index position = shared->bucket.begin;
  PLAIN_LOOP for (uint i = 0; i < 1 << digit.bits; ++i) {
    const Bucket bucket = {position, sums[i], place_after(worker, shared->bucket.place),
                           holds_one_key(&digit, i)};
    list_bucket(worker, bucket, limit, large_size);
    sums[i] = position;
    position += bucket.size;
  }
  add_counts(worker, shared, sums, true);
}

// One group. Turns the counts into positions, and lists the new buckets. A bucket that is in order
// already is not split.
KERNEL global_count(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  PROGRESS->shared_count[(constants.level + 1) % 2] = 0;
  PLAIN_LOOP for (uint s = 0; s < PROGRESS->shared_count[constants.level % 2]; ++s) {
    global Shared* shared = REGION(Shared, shared) + s;
    global const Tile* tiles = REGION(Tile, tiles) + shared->first_tile;
    uint order = RISING | FALLING;
    PLAIN_LOOP for (uint t = 0; t < shared->tile_count; ++t) order &= tiles[t].order;
    shared->order = order;
    if (!order) place_buckets(worker, shared);
  }
}

// Moves each tile's items to their buckets or, if their order is known, to the destination.
KERNEL shuffle_tiles(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  for (uint t; (t = atomic_inc(&PROGRESS->shuffle_ticket)) < PROGRESS->tile_count;) {
    const Tile tile = REGION(Tile, tiles)[t];
    global const Shared* shared = REGION(Shared, shared) + tile.shared;
    const Bucket bucket = shared->bucket;
    const Input whole = open_bucket(worker, bucket);
    const Span span = {tile.begin, tile.size};
    if (shared->order) {
      deliver_ordered(worker, whole, shared->order, span);
    } else if (!STABLE && shared->is_counted) {
      write_counted(worker, shared, span);
    } else {
      const Digit digit = shared->digit;
      PLAIN_LOOP for (uint i = 0; i < 1 << digit.bits; i += LANES) {
        const Indices positions = LOAD(global, Indices, counts_of(worker, t) + i);
        STORE(local, Indices, workspace.bounds + i, positions);
      }
      // The cores that read the buckets may share no cache with this one.
      shuffle_tile(worker, part_of(whole, span), &digit,
                   arrays_in(worker, place_after(worker, bucket.place), 0), true);
    }
  }
}
