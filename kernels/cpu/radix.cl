// The CPU shape of radix sort, from the top digit down. Each group is one worker.
//
// A level (sample, count, global_count, shuffle) splits the buckets that are too large for one
// worker; at the first level those are segments. finish then hands out all other buckets.
#include "cpu/in_cache.cl"
#include "cpu/pass.cl"

#define PROGRESS ((global struct Progress*)worker->scratch)

typedef struct Shared Shared;
typedef struct Tile Tile;

// Buckets above this size are split by all workers together.
INLINE ulong sharing_limit(const Worker* worker) {
  const Index size = worker->sort.extent.end - worker->sort.extent.begin;
  if (!worker->plan.level_count) return size;
  return max(worker->plan.least_shared, (ulong)(size / worker->plan.most_shared));
}

INLINE Input open_bucket(const Worker* worker, Bucket bucket) {
  return open_input(worker, bucket.place, bucket.begin, bucket.size);
}

INLINE global Index* counts_of(const Worker* worker, uint tile) {
  return REGION(Index, counts) + tile * ((1 << worker->plan.most_digit_bits) + OUTER_BUCKETS);
}

INLINE uint share_segments(const Worker* worker) {
  const Sort* sort = &worker->sort;
  const ulong limit = sharing_limit(worker);
  const Index stride = 64;
  uint count = 0;
  for (Index i = 0; i < sort->segment_count; ++i) {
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
kernel void sample(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  const uint parity = constants.level % 2;
  if (constants.level == 0) {
    PROGRESS->shared_count[0] = share_segments(worker);
    PROGRESS->bucket_count = PROGRESS->finish_ticket = 0;
  }
  global Shared* shared = REGION(Shared, shared);
  const uint shared_count = PROGRESS->shared_count[parity];
  ulong total = 0;
  for (uint i = 0; i < shared_count; ++i) total += shared[i].bucket.size;

  uint tile_count = 0;
  for (uint i = 0; i < shared_count; ++i) {
    const Bucket bucket = shared[i].bucket;
    shared[i].digit = sampled_digit(worker, open_bucket(worker, bucket), shared[i].curves);
    const uint tiles = (bucket.size * constants.tiles_per_level - 1) / total + 1;
    shared[i].first_tile = tile_count;
    shared[i].tile_count = tiles;
    for (uint t = 0; t < tiles; ++t) {
      const ulong begin = bucket.size * t / tiles, end = bucket.size * (t + 1) / tiles;
      REGION(Tile, tiles)[tile_count++] = (Tile){begin, end - begin, i};
    }
  }
  PROGRESS->tile_count = tile_count;
  PROGRESS->count_ticket = PROGRESS->shuffle_ticket = 0;
}

// Counts each digit in each tile, and notes whether the tile is in order.
kernel void count(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  for (uint t; (t = atomic_inc(&PROGRESS->count_ticket)) < PROGRESS->tile_count;) {
    global Tile* tile = REGION(Tile, tiles) + t;
    global const Shared* shared = REGION(Shared, shared) + tile->shared;
    const Bucket bucket = shared->bucket;
    const Digit digit = shared->digit;
    const Input rest =
        open_input(worker, bucket.place, bucket.begin + tile->begin, bucket.size - tile->begin);
    tile->order = count_tile(worker, rest, tile->size, digit, shared->curves);
    global Index* counts = counts_of(worker, t);
    for (uint i = 0; i < buckets_of(digit); ++i) counts[i] = LOCAL(Index, bounds)[i];
  }
}

// One group. Turns the counts into positions, and lists each new bucket for the next level or for
// finish. A bucket that is in order already is not split.
kernel void global_count(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  const uint parity = constants.level % 2;
  const ulong limit =
      constants.level + 1 < constants.level_count ? sharing_limit(worker) : ULONG_MAX;
  uint next_count = 0, bucket_count = PROGRESS->bucket_count;
  for (uint s = 0; s < PROGRESS->shared_count[parity]; ++s) {
    global Shared* shared = REGION(Shared, shared) + s;
    const uint first = shared->first_tile, end = first + shared->tile_count;
    uint order = RISING | FALLING;
    for (uint t = first; t < end; ++t) order &= REGION(Tile, tiles)[t].order;
    shared->order = order;
    if (order) continue;

    const uint buckets = buckets_of(shared->digit);
    Index position = shared->bucket.begin;
    for (uint i = 0; i < buckets; ++i) {
      Bucket bucket = {position, 0, place_after(shared->bucket.place)};
      for (uint t = first; t < end; ++t) {
        const Index count = counts_of(worker, t)[i];
        counts_of(worker, t)[i] = position;
        position += count;
      }
      bucket.size = position - bucket.begin;
      if (bucket.size > limit) {
        REGION(Shared, next_shared)[next_count++].bucket = bucket;
      } else if (bucket.size) {
        REGION(Bucket, buckets)[bucket_count++] = bucket;
      }
    }
  }
  PROGRESS->shared_count[1 - parity] = next_count;
  PROGRESS->bucket_count = bucket_count;
}

// Moves each tile's items to their buckets or, if they are in order, to the destination.
kernel void shuffle_tiles(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  for (uint t; (t = atomic_inc(&PROGRESS->shuffle_ticket)) < PROGRESS->tile_count;) {
    const Tile tile = REGION(Tile, tiles)[t];
    global const Shared* shared = REGION(Shared, shared) + tile.shared;
    const Bucket bucket = shared->bucket;
    const Input input = open_input(worker, bucket.place, bucket.begin + tile.begin, tile.size);
    if (shared->order & RISING) {
      copy_out(worker, input);
    } else if (shared->order) {
      reverse_out(worker, open_bucket(worker, bucket), (tile.begin + 1) / 2,
                  (tile.begin + tile.size + 1) / 2);
    } else {
      const Digit digit = shared->digit;
      global const Index* positions = counts_of(worker, t);
      for (uint i = 0; i < buckets_of(digit); ++i) LOCAL(Index, bounds)[i] = positions[i];
      shuffle_tile(worker, input, digit, shared->curves,
                   arrays_in(worker, place_after(bucket.place)),
                   bucket.size >= constants.least_streamed);
    }
  }
}

// A whole pass by one worker. Its digit spans the keys' true range, which therefore shrinks at
// every pass, whatever the keys. Returns the number of new buckets, whose ends are in `bounds`.
INLINE uint split_alone(const Worker* worker, Bucket bucket) {
  const Input input = open_bucket(worker, bucket);
  Keys lows = KEY_MAX, highs = 0;
  for (Index i = 0; i < input.size; i += LANES) {
    const Keys keys = keys_at(worker, input, i);
    lows = min(lows, keys);
    highs = max(highs, keys);
  }
  const Range range = range_of_lanes(lows, highs);
  const Digit digit = plain_digit(worker, range, input.size);
  if (range.low == range.high || count_tile(worker, input, input.size, digit, 0) & RISING) {
    copy_out(worker, input);
    return 0;
  }
  local Index* bounds = LOCAL(Index, bounds);
  Index position = input.begin;
  for (uint i = 0; i < buckets_of(digit); ++i) {
    const Index count = bounds[i];
    bounds[i] = position;
    position += count;
  }
  shuffle_tile(worker, input, digit, 0, arrays_in(worker, place_after(bucket.place)),
               bucket.size >= worker->plan.least_streamed);
  return buckets_of(digit);
}

// Splits until every part fits in cache. Parts that do not yet fit wait on a stack. They are
// disjoint and larger than the capacity, so begin / capacity gives each a slot of its own.
INLINE void sort_alone(const Worker* worker, Bucket bucket) {
  const uint capacity = worker->plan.capacity;
  local Index* ends = LOCAL(Index, bounds);
  for (uint top = UINT_MAX;; bucket = REGION(Bucket, stack)[top], top = bucket.below) {
    uint parts = 1;
    ends[0] = bucket.begin + bucket.size;
    if (bucket.size > capacity) {
      parts = split_alone(worker, bucket);
      bucket.place = place_after(bucket.place);
    }
    for (uint i = 0; i < parts; bucket.begin = ends[i++]) {
      bucket.size = ends[i] - bucket.begin;
      if (bucket.size > capacity) {
        bucket.below = top;
        top = bucket.begin / capacity;
        REGION(Bucket, stack)[top] = bucket;
      } else if (bucket.size) {
        sort_in_cache(worker, open_bucket(worker, bucket));
      }
    }
    if (top == UINT_MAX) return;
  }
}

// Sorts the listed buckets, and the segments that no level took, in batches.
kernel void finish(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  const bool dealt = constants.level_count;
  const uint listed = dealt ? PROGRESS->bucket_count : 0;
  const ulong segments = worker->sort.segment_count;
  const ulong batch = segments / (64 * get_num_groups(0)) + 1;
  const ulong limit = sharing_limit(worker);
  for (uint turn = get_group_id(0);; turn += get_num_groups(0)) {
    const uint ticket = dealt ? atomic_inc(&PROGRESS->finish_ticket) : turn;
    const bool is_listed = ticket < listed;
    const ulong first = is_listed ? ticket : (ticket - listed) * batch;
    const ulong end = is_listed ? first + 1 : min(first + batch, segments);
    if (first >= end) return;
    for (ulong i = first; i < end; ++i) {
      Bucket bucket;
      if (is_listed) {
        bucket = REGION(Bucket, buckets)[i];
      } else {
        const Span span = segment_at(&worker->sort, i);
        bucket = (Bucket){span.begin, span.size <= limit ? span.size : 0, SOURCE};
      }
      sort_alone(worker, bucket);
    }
  }
}
