// A small binary tree of keys that is searched in registers, a key to each lane.
#include "cpu/vectors.cl"

typedef struct KeyTree KeyTree;

#define WideKeys VECTOR_OF(64)

INLINE void set_node(KeyTree* tree, uint node, ulong key) {
  tree->low_halves[node] = key;
  tree->high_halves[node] = key >> 32;
}

// The node that parts a leaf, other than the first, from the one before.
INLINE uint node_before(uint leaf, uint depth) {
  return ((1 << depth) + leaf) >> (first_bit(leaf) + 1);
}

// How a tree is searched. All are constants.
typedef struct {
  uint depth, key_bits;
  bool ties_go_right;
} Descent;

// Takes the first leaf below each lane's node at this level, and returns that below its child.
INLINE Words step_down(const KeyTree* tree, Descent how, uint level, Words leaves, WideKeys keys) {
  const uint width = 1 << level, below = how.depth - level;
  const Words nodes = leaves >> below;
  const Words low = CONVERT(Words, keys), bound = look_up(tree->low_halves + width, width, nodes);
  Flags goes_right = how.ties_go_right ? low >= bound : low > bound;
  if (how.key_bits > 32) {
    const Words high = CONVERT(Words, keys >> 32);
    const Words high_bound = look_up(tree->high_halves + width, width, nodes);
    goes_right = (high > high_bound) | ((high == high_bound) & goes_right);
  }
  return goes_right ? leaves + (1 << below) / 2 : leaves;
}
