// The last launch of the CPU shape of radix sort, and the only one for small arrays. Each worker
// takes buckets and segments, and sorts them on its own.
#include "cpu/in_cache.cl"
#include "cpu/pass.cl"

typedef struct Waiting Waiting;

// A whole pass by one worker. Returns the number of new buckets, whose ends are in `bounds`.
INLINE uint split_alone(const Worker* worker, Bucket* bucket) {
  const Input input = open_bucket(worker, *bucket);
  const Digit digit = sampled_digit(worker, input);
  if (count_tile(worker, input, input.size, &digit) & RISING) {
    bucket->is_sorted = true;
    return 0;
  }
  local Index* bounds = worker->workspace->bounds;
  Index position = input.begin;
  PLAIN_LOOP for (uint i = 0; i < 1 << digit.bits; ++i) {
    const Index count = bounds[i];
    bounds[i] = position;
    position += count;
  }
  shuffle_tile(worker, input, &digit, *bucket);
  bucket->place = place_after(bucket->place);
  return 1 << digit.bits;
}

// Splits until every part fits in cache. Parts that do not yet fit wait on a stack. They are
// disjoint and larger than the capacity, so begin / capacity gives each a slot of its own.
INLINE void sort_alone(const Worker* worker, Bucket bucket) {
  const uint capacity = worker->plan.capacity;
  local Index* ends = worker->workspace->bounds;
  for (ulong top = ULONG_MAX;;) {
    uint parts = !bucket.is_sorted;
    ends[0] = bucket.begin + bucket.size;
    if (parts && bucket.size > capacity) parts = split_alone(worker, &bucket);
    if (bucket.is_sorted) copy_out(worker, open_bucket(worker, bucket));
    PLAIN_LOOP for (uint i = 0; i < parts; bucket.begin = ends[i++]) {
      bucket.size = ends[i] - bucket.begin;
      if (bucket.size > capacity) {
        const ulong slot = bucket.begin / capacity;
        REGION(Waiting, stack)[slot] = (Waiting){bucket, top};
        top = slot;
      } else if (bucket.size) {
        sort_in_cache(worker, open_bucket(worker, bucket));
      }
    }
    if (top == ULONG_MAX) return;
    bucket = REGION(Waiting, stack)[top].bucket;
    top = REGION(Waiting, stack)[top].below;
  }
}

// Sorts the short segments from `first` on, as many as fit in a chunk. Returns how many.
INLINE Index sort_short_segments(const Worker* worker, Index first, Index end) {
  const Sort* sort = &worker->sort;
  if (sort->segment_kind == SEGMENTS_LISTED) return 0;
  uint size = 0, longest = 0;
  Index i = first;
  PLAIN_LOOP for (; i < end; ++i) {
    const Index length = segment_at(sort, i).size;
    if (length > worker->plan.rank_limit || size + length > CHUNK) break;
    mark_segment(&LOCAL(few.ranking), size, length, worker->plan.rank_limit);
    size += length;
    longest = max(longest, (uint)length);
  }
  if (size)
    sort_marked(worker, open_input(worker, SOURCE, segment_at(sort, first).begin, size), longest);
  return i - first;
}

// Jobs are numbered: the large buckets, so that none is left to the end; the small ones; and the
// segments. A ticket is good for one large bucket, or for a batch of the others.
typedef struct {
  ulong first, end;
} Jobs;

INLINE Jobs jobs_for(ulong ticket, uint large, uint small, ulong segments) {
  if (ticket < large) return (Jobs){ticket, ticket + 1};
  const ulong batches = 64 * get_num_groups(0);
  const bool is_listed = small && ticket - large < batches;
  const ulong batch = ticket - large - (is_listed || !small ? 0 : batches);
  const ulong first = is_listed ? large : large + small, count = is_listed ? small : segments;
  if (batch >= batches) return (Jobs){ULONG_MAX, 0};
  return (Jobs){first + count * batch / batches, first + count * (batch + 1) / batches};
}

kernel void finish(KERNEL_PARAMETERS) {
  OPEN_WORKER(worker);
  // With no level before it, nothing has set the tickets up, and the workers take turns.
  const bool has_lists = constants.level_count;
  const uint large = has_lists ? PROGRESS->large_count : 0;
  const uint small = has_lists ? PROGRESS->small_count : 0;
  const ulong limit = sharing_limit(worker);
  for (uint turn = get_group_id(0);; turn += get_num_groups(0)) {
    const uint ticket = has_lists ? atomic_inc(&PROGRESS->finish_ticket) : turn;
    const Jobs jobs = jobs_for(ticket, large, small, worker->sort.segment_count);
    if (jobs.first == ULONG_MAX) return;
    PLAIN_LOOP for (ulong job = jobs.first; job < jobs.end; ++job) {
      Bucket bucket;
      if (job < large + small) {
        bucket = job < large ? REGION(Bucket, large)[job] : REGION(Bucket, small)[job - large];
      } else {
        const Index segment = job - large - small;
        const Index done = sort_short_segments(worker, segment, jobs.end - large - small);
        if (done) {
          job += done - 1;
          continue;
        }
        const Span span = segment_at(&worker->sort, segment);
        bucket = (Bucket){span.begin, span.size <= limit ? span.size : 0, SOURCE};
      }
      sort_alone(worker, bucket);
    }
  }
}
