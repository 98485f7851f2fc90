// A tree of the marks of evenly spaced items, which does most or all of a search's work.
//
// A node is a vector or two, so one count stands for three or four steps of a binary search. Each
// mark above the leaves is the last of a node below, and each level ends with MARK_MAX, so a
// descent stays inside the tree even if the items are not sorted. The few marks above all nodes are
// the crown, which is searched in registers, a query to a lane. Parameters: TREE_ROOM, the most
// leaves, up to 65,536; and those of vectors.cl and marks.cl.
#include "cpu/key_tree.cl"
#include "marks.cl"

#define Marks JOIN(Mark, LANES)
#define FOR_EACH_VECTOR_OF_SEARCHES(i) _Pragma("unroll") for (uint i = 0; i < IN_STEP; i += LANES)

// The crown's widest level is the longest table that look_up takes.
enum { MOST_LEVELS = 4, CROWN_BITS = PIECE_BITS + 1, CROWN_SIZE = 1 << CROWN_BITS };
// A node fills at least a cache line.
enum { NODE_SIZE = MARK_BITS == 32 ? 16 : LANES, NODE_VECTORS = NODE_SIZE / LANES };

typedef struct {
  Marks nodes[TREE_ROOM / (NODE_SIZE - 1) + MOST_LEVELS + 1][NODE_VECTORS] ALIGNED;
  uint first_nodes[MOST_LEVELS];  // of each level, from the leaves up
  KeyTree crown;
} TreeRoom;

typedef struct {
  local TreeRoom* room;
  Index count, spacing;  // of the items; a leaf is the last of so many
  uint leaves, levels;
  bool marks_decide;
} Tree;

INLINE void read_leaves(const Tree* tree, const Column* column, size_t spacing) {
  local Mark* leaves = (local Mark*)tree->room->nodes;
  for (size_t i = 0; i < tree->leaves; ++i) leaves[i] = mark_at(column, (i + 1) * spacing - 1);
}

INLINE KeyTree crown_of(local const Mark* marks, uint size) {
  KeyTree crown = {0};
  PLAIN_LOOP for (uint i = 1; i < CROWN_SIZE; ++i) {
    set_node(&crown, node_before(i, CROWN_BITS), (i <= size ? marks[i - 1] : MARK_MAX) ^ MARK_SIGN);
  }
  return crown;
}

INLINE void add_levels(Tree* tree) {
  local Mark* level = (local Mark*)tree->room->nodes;
  uint size = tree->leaves;
  PLAIN_LOOP for (uint first_node = 0; size >= CROWN_SIZE; size /= NODE_SIZE) {
    const uint nodes = size / NODE_SIZE + 1;
    local Mark* above = level + nodes * NODE_SIZE;
    PLAIN_LOOP for (uint i = size; i < nodes * NODE_SIZE; ++i) level[i] = MARK_MAX;
    PLAIN_LOOP for (size_t i = 0; i < nodes; ++i) above[i] = level[i * NODE_SIZE + NODE_SIZE - 1];
    tree->room->first_nodes[tree->levels++] = first_node;
    first_node += nodes;
    level = above;
  }
  tree->room->crown = crown_of(level, size);
}

// Twice the leaves save each query one step, so they are worth about as many reads as the queries.
// Leaves that skip no items are cheaper.
INLINE Tree grow_tree(local TreeRoom* room, const Keys* items, Index count, ulong queries) {
  const ulong affordable = count < 4 * queries ? TREE_ROOM : queries + 2;
  const Index spacing = count / min(affordable, (ulong)TREE_ROOM) + 1;
  const Column column = open_column(items, 0);
  Tree tree = {room, count, spacing, count / spacing, 0, mark_is_key(items, &column)};
  // With a constant the reads become vectors.
  if (BARE_SIZE && spacing == 1) {
    read_leaves(&tree, &column, 1);
  } else {
    read_leaves(&tree, &column, spacing);
  }
  add_levels(&tree);
  return tree;
}

// A mark's rank in a part of the tree is how many there are less.
INLINE void rank_in_crown(KeyTree crown, const Mark* marks, uint* ranks) {
  const Descent how = {CROWN_BITS, MARK_BITS, .ties_go_right = false};
  FOR_EACH_SEARCH(i) ranks[i] = 0;
#pragma unroll
  for (uint level = 0; level < CROWN_BITS; ++level) {
    FOR_EACH_VECTOR_OF_SEARCHES(i) {
      const WideKeys some = CONVERT(WideKeys, LOAD(private, Marks, marks + i)) ^ MARK_SIGN;
      STORE(private, Words, ranks + i,
            step_down(&crown, how, level, LOAD(private, Words, ranks + i), some));
    }
  }
}

// With 16 lanes this is a bit for each mark that is less, since AVX-512 measures many such runs of
// bits at once. Otherwise it is their number.
INLINE uint less_in_node(local const Marks* node, Mark mark) {
  const Flags first = CONVERT(Flags, node[0] < mark);
  if (LANES == 16) return lane_bits(first);
  if (NODE_VECTORS == 1) return popcount(lane_bits(first));
  return count_lanes(first, CONVERT(Flags, node[1] < mark));
}

// Turns ranks in the level above into ranks in this one.
INLINE void descend(local const Marks* nodes, const Mark* marks, uint* ranks) {
  ushort less[IN_STEP];
  // Volatile, or Clang moves these through vectors a lane at a time.
  const volatile uint* from = ranks;
  volatile ushort* to = less;
#pragma unroll 8
  FOR_EACH_SEARCH(i) to[i] = less_in_node(nodes + (size_t)from[i] * NODE_VECTORS, marks[i]);
  FOR_EACH_SEARCH(i) {
    ranks[i] = ranks[i] * NODE_SIZE + (LANES == 16 ? 32 - clz((uint)less[i]) : less[i]);
  }
}

INLINE void count_less(const Tree* tree, const Mark* marks, uint* counts) {
  rank_in_crown(tree->room->crown, marks, counts);
  PLAIN_LOOP for (uint level = tree->levels; level-- > 0;) {
    descend(tree->room->nodes[tree->room->first_nodes[level]], marks, counts);
  }
}

INLINE void count_less_or_equal(const Tree* tree, const Mark* marks, uint* counts) {
  Mark nexts[IN_STEP];
  FOR_EACH_SEARCH(i) nexts[i] = marks[i] + (marks[i] < MARK_MAX);
  count_less(tree, nexts, counts);
  FOR_EACH_SEARCH(i) counts[i] = marks[i] == MARK_MAX ? tree->leaves : counts[i];
}

// Sets the first place that each query may have. Returns among how many from there they all lie.
INLINE Index narrow(const Tree* tree, const Mark* marks, bool after_ties, Index* places) {
  uint less[IN_STEP], reached[IN_STEP], most_ties = 0;
  const bool passes_ties = tree->marks_decide && after_ties;
  if (!passes_ties) count_less(tree, marks, less);
  if (passes_ties || !tree->marks_decide) count_less_or_equal(tree, marks, reached);
  if (!tree->marks_decide) FOR_EACH_SEARCH(i) most_ties = max(most_ties, reached[i] - less[i]);
  const Index choices = min((most_ties + 1) * tree->spacing, tree->count + 1);
  const uint* passed = passes_ties ? reached : less;
  FOR_EACH_SEARCH(i) places[i] = min(passed[i] * tree->spacing, tree->count + 1 - choices);
  return choices;
}
