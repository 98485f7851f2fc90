// Finds the bucket of each key. A segment's digit is either even, which costs a multiplication, or
// sampled, which costs a search among splitters and gives even buckets on any keys.
#include "gpu/lists.cl"
#include "gpu/rank.cl"

// Keys are searched for this many at a time, so that their loads overlap.
#define SEARCH_BATCH 4

#define NODE_SIZE (KEY_BITS / 8u)

// A sampled digit's thresholds, as a search tree in breadth-first order from node 1. Its upper
// levels are then free of bank conflicts.
typedef struct {
  Key thresholds[BUCKETS];
  uint last_bucket;
} SearchTree;

// Rounding can merge neighbouring keys but never swaps them, and that is all that order needs.
INLINE uint scale_key(Key key, Key least, float scale, uint last) {
  return fmin((float)(key - least) * scale, (float)last);
}

INLINE float scale_for(Range range, uint steps) {
  return steps / ((float)(range.most - range.least) + 1);
}

INLINE uint tree_depth(uint buckets) { return 32 - clz(buckets - 1); }

// Splitter b starts bucket b, so the first is unused.
INLINE global Splitter* splitters_of(const Radix* radix, const Segment* segment) {
  return REGION(Splitter, radix, splitters) + segment->first_splitter;
}

// Of the buckets [first, end). Between two splitters of one key there is no other.
INLINE bool hold_one_key(const Radix* radix, const Segment* segment, uint first, uint end) {
  return segment->digit_kind == DIGIT_SAMPLED && first > 0 && end < segment->buckets &&
         splitters_of(radix, segment)[first].key == splitters_of(radix, segment)[end].key;
}

// A work-item needs the splitters of its own buckets, and one more on either side.
#define NEAR_SPLITTERS (OWN_BUCKETS + 2)

INLINE uint near_bucket(uint i, uint buckets) {
  return min(sub_sat(own_bucket(i), 1u), buckets - 1);
}

// Where keys equal to near[1]'s start to pass it. A key that spans several splitters gets the
// buckets between them to itself, and they need no sort.
INLINE ulong ties_pass_from(const Splitter* near, uint bucket, uint buckets) {
  const bool as_before = bucket > 1 && near[0].key == near[1].key;
  const bool as_next = bucket + 1 < buckets && near[2].key == near[1].key;
  return as_before == as_next ? near[1].position : as_next ? 0 : ULONG_MAX;
}

// Builds the tree for the stretch that starts at `position`. Keys equal to a splitter's pass it
// only in stretches from its place on, so a frequent key spreads over many buckets in input order.
INLINE void plant_tree(const Splitter* near, uint buckets, Index position, local SearchTree* tree) {
  const uint leaves = 1u << tree_depth(buckets);
  if (me() == 0) tree->last_bucket = buckets - 1;
  sync();
  EACH_OWN_BUCKET(i, leaves) {
    const uint bucket = own_bucket(i), height = popcount(bucket ^ (bucket - 1));
    if (bucket == 0) continue;
    Key threshold = KEY_MAX;
    if (bucket < buckets) {
      const Key key = near[i + 1].key;
      const bool holds_ties_back = position < ties_pass_from(near + i, bucket, buckets);
      threshold = add_sat(key, (Key)holds_ties_back);
      if (holds_ties_back && key == KEY_MAX) atomic_min(&tree->last_bucket, bucket - 1);
    }
    tree->thresholds[(leaves + bucket) >> height] = threshold;
  }
  sync();
}

INLINE void load_tree(const Radix* radix, const Segment* segment, Index position,
                      local SearchTree* tree) {
  IF_TOGETHER(segment->digit_kind == DIGIT_SAMPLED) {
    Splitter near[NEAR_SPLITTERS];
    EACH(i, NEAR_SPLITTERS)
    near[i] = splitters_of(radix, segment)[near_bucket(i, segment->buckets)];
    plant_tree(near, segment->buckets, position, tree);
  }
}

INLINE void search_tree(const Item* item, uint count, struct KeyMap map, uint buckets,
                        local const SearchTree* tree, uint* bucket) {
  const uint depth = tree_depth(buckets), last_bucket = tree->last_bucket;
  Key key[SEARCH_BATCH];
  uint node[SEARCH_BATCH];  // in bytes, which saves a multiplication at each step
  local const uchar* nodes = (local const uchar*)tree->thresholds;
  EACH(i, SEARCH_BATCH) if (i < count) key[i] = key_of(item[i], map), node[i] = NODE_SIZE;
#pragma unroll 1
  for (uint level = 0; level < depth; ++level) {
    EACH(i, SEARCH_BATCH) {
      if (i >= count) continue;
      node[i] = 2 * node[i] + (key[i] >= *(local const Key*)(nodes + node[i]) ? NODE_SIZE : 0);
    }
  }
  EACH(i, SEARCH_BATCH) {
    if (i < count) bucket[i] = min(node[i] / NODE_SIZE - (1u << depth), last_bucket);
  }
}

// Loads the items at by_team(i) and finds their buckets. Padding goes to a bucket past the last.
INLINE void load_tile(const Radix* radix, const Segment* segment, Index begin, uint size,
                      local const SearchTree* tree, Item* item, uint* bucket) {
  global const Item* items = arrays_at(radix, segment->home).items + begin;
  const struct KeyMap map = radix->sort.map;
  if (size == TILE) {
    items += by_team(0);
    EACH(i, ITEMS) item[i] = items[i * TEAM_SIZE];
  } else {
    EACH(i, ITEMS) item[i] = items[by_team(i) < size ? by_team(i) : 0];
  }

  if (segment->digit_kind == DIGIT_SAMPLED) {
    EACH(batch, (ITEMS + SEARCH_BATCH - 1) / SEARCH_BATCH) {
      const uint first = batch * SEARCH_BATCH;
      search_tree(item + first, ITEMS - first, map, segment->buckets, tree, bucket + first);
    }
  } else {
    const Key least = segment->least;
    EACH(i, ITEMS) {
      const Key key = max(key_of(item[i], map), least);
      bucket[i] = scale_key(key, least, segment->scale, segment->buckets - 1);
    }
  }
  if (size < TILE) EACH(i, ITEMS) bucket[i] = by_team(i) < size ? bucket[i] : segment->buckets;
}
