// The last launch of the CPU shape of radix sort, and the only one for small arrays. Each worker
// takes buckets and segments, and sorts them on its own.
// Parameters: SPLITS (0 where no bucket can exceed the capacity), and those of network.cl and
// worker.cl.
#include "cpu/fragments.cl"
#include "cpu/in_cache.cl"
#include "cpu/pass.cl"

typedef struct Waiting Waiting;

// A whole pass by one worker. Returns the number of new buckets, whose ends are in `bounds`.
INLINE uint split_alone(const Worker* worker, Bucket* bucket) {
  const Input input = open_bucket(worker, *bucket);
  const Digit digit = sampled_digit(worker, input, 1);
  if (count_tile(worker, input, input.size, &digit) & RISING) {
    bucket->is_sorted = true;
    return 0;
  }
  start_buckets(worker, input.begin, &digit);
  bucket->place = place_after(worker, bucket->place);
  shuffle_tile(worker, input, &digit, arrays_in(worker, bucket->place, 0),
               input.size >= worker->plan.least_streamed);
  return 1 << digit.bits;
}

// Buckets are handed out in order, so the next is likely to follow `whole` and be much like it.
// While a part of this one is sorted, the same part of that one is fetched, and where it will go.
INLINE Lookahead lookahead_of(const Worker* worker, Bucket whole, Bucket part) {
  const Index begin = part.begin + whole.size;
  return (Lookahead){arrays_in(worker, whole.place, begin), arrays_in(worker, DESTINATION, begin),
                     0, whole.size < worker->plan.least_streamed ? part.size : 0};
}

// Splits until every part fits in cache. Parts that do not yet fit wait on a stack. They are
// disjoint and larger than the capacity, so begin / capacity gives each a slot of its own.
INLINE void sort_alone(const Worker* worker, Bucket whole, bool is_batch) {
  Bucket bucket = whole;
  const uint capacity = worker->plan.capacity;
  local Index* ends = worker->workspace->bounds;
  for (ulong top = ULONG_MAX;;) {
    uint parts = !bucket.is_sorted;
    ends[0] = bucket.begin + bucket.size;
    if (SPLITS && parts && bucket.size > capacity) parts = split_alone(worker, &bucket);
    if (bucket.is_sorted) copy_out(worker, open_bucket(worker, bucket));
    PLAIN_LOOP for (uint i = 0; i < parts; bucket.begin = ends[i++]) {
      bucket.size = ends[i] - bucket.begin;
      if (SPLITS && bucket.size > capacity) {
        const ulong slot = bucket.begin / capacity;
        REGION(Waiting, stack)[slot] = (Waiting){bucket, top};
        top = slot;
      } else if (bucket.size) {
        sort_in_cache(worker, open_bucket(worker, bucket), is_batch,
                      lookahead_of(worker, whole, bucket));
      }
    }
    if (top == ULONG_MAX) return;
    bucket = REGION(Waiting, stack)[top].bucket;
    top = REGION(Waiting, stack)[top].below;
  }
}

// Adds to a short segment those from `next` on that fit in a batch with it, and labels them all.
// Returns how many it added.
INLINE Index extend_to_batch(const Worker* worker, Bucket* bucket, Index next, Index end) {
  const uint room = min((uint)CHUNK, worker->plan.capacity);
  if (!bucket->size || bucket->size >= room || worker->sort.segment_kind == SEGMENTS_LISTED)
    return 0;
  uint size = 0;
  Index i = next;
  PLAIN_LOOP for (Index length = bucket->size; length <= room - size; ++i) {
    label_segment(worker, size, length);
    size += length;
    length = i < end ? segment_at(&worker->sort, i).size : room;
  }
  if (size <= worker->plan.rank_limit) return 0;
  bucket->size = size;
  return i - 1 - next;
}

// A worker's buckets all pass through one stretch of the spare arrays, which so stays in cache:
// that of the largest so far. Returns the worker with its spare arrays shifted to there.
INLINE Worker borrow_spare(Worker worker, Bucket bucket, Span* borrowed) {
  if (bucket.place == SPARE) return worker;
  if (bucket.size > borrowed->size) *borrowed = (Span){bucket.begin, bucket.size};
  const ulong shift = borrowed->begin - bucket.begin;
  worker.plan.regions.spare_items += shift * sizeof(Item);
  worker.plan.regions.spare_payloads += shift * sizeof(Payload);
  return worker;
}

// Jobs are numbered: the large buckets, so that none is left to the end; the small ones; and the
// segments. A ticket is good for one large bucket, or for a batch of the others.
typedef struct {
  ulong first, end;
} Jobs;

// Neighbouring buckets are best left to one worker, so their batches start long. They shrink to
// almost nothing, so that the workers end together.
INLINE ulong buckets_before(ulong batch, ulong batches, ulong count) {
  const ulong left = batches - batch;
  return count - count * left * left / (batches * batches);
}

INLINE Jobs jobs_for(ulong ticket, uint large, uint small, ulong segments) {
  if (ticket < large) return (Jobs){ticket, ticket + 1};
  ulong batch = ticket - large, batches = min((ulong)small, 8 * (ulong)get_num_groups(0));
  if (batch < batches) {
    return (Jobs){large + buckets_before(batch, batches, small),
                  large + buckets_before(batch + 1, batches, small)};
  }
  batch -= batches;
  batches = min(segments, 64 * (ulong)get_num_groups(0));
  if (batch >= batches) return (Jobs){ULONG_MAX, 0};
  const ulong first = large + small;
  return (Jobs){first + segments * batch / batches, first + segments * (batch + 1) / batches};
}

KERNEL finish(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  if (SPLITS && constants.in_fragments && PROGRESS->order) {
    const Input whole = open_input(worker, SOURCE, 0, worker->sort.extent.count);
    FOR_EACH_OWN_TILE(tile) deliver_ordered(worker, whole, PROGRESS->order, tile_at(worker, tile));
    return;
  }
  // With no level before it, nothing has set the tickets up, and the workers take turns.
  const bool has_lists = constants.level_count;
  const uint large = has_lists ? PROGRESS->large_count : 0;
  const uint small = has_lists ? PROGRESS->small_count : 0;
  const ulong limit = sharing_limit(worker);
  Span borrowed = {0, 0};
  for (uint turn = get_group_id(0);; turn += get_num_groups(0)) {
    const uint ticket = has_lists ? atomic_inc(&PROGRESS->finish_ticket) : turn;
    const Jobs jobs = jobs_for(ticket, large, small, worker->sort.segment_count);
    if (jobs.first == ULONG_MAX) return;
    PLAIN_LOOP for (ulong job = jobs.first; job < jobs.end; ++job) {
      Bucket bucket;
      Index added = 0;
      if (SPLITS && constants.in_fragments && job < small) {
        bucket = collect(worker, job);
      } else if (job < large + small) {
        bucket = job < large ? REGION(Bucket, large)[job] : REGION(Bucket, small)[job - large];
      } else {
        const Index segment = job - large - small;
        const Span span = segment_at(&worker->sort, segment);
        bucket = (Bucket){span.begin, span.size <= limit ? span.size : 0, SOURCE};
        added = extend_to_batch(worker, &bucket, segment + 1, jobs.end - large - small);
      }
      const Worker borrower = borrow_spare(*worker, bucket, &borrowed);
      sort_alone(&borrower, bucket, added);
      job += added;
    }
  }
}
