// Batcher's odd-even networks on one work-item's ITEMS words. Unrolled, they are min and max on
// registers and nothing else.
#include "gpu/group.cl"

#define NETWORK_DEPTH (ITEMS <= 16 ? 4 : ITEMS <= 32 ? 5 : 9)

// Merges all neighbouring pairs of sorted runs of 2^height words, as if `skipped` smaller words
// came before the first and larger ones after the last.
INLINE void merge_runs(uint* word, uint height, uint skipped) {
  EACH(step, NETWORK_DEPTH + 1) {
    const uint run = 1u << height, gap = run >> step;
    EACH(low, ITEMS) {
      const uint place = low + skipped, high = low + gap;
      const bool leads = ((place & gap) == 0) == (step == 0);
      if (gap == 0 || !leads || high >= ITEMS || (place ^ (place + gap)) >= 2 * run) continue;
      const uint smaller = min(word[low], word[high]);
      word[high] = max(word[low], word[high]);
      word[low] = smaller;
    }
  }
}

INLINE void sort_words(uint* word) {
  EACH(height, NETWORK_DEPTH) if (1u << height < ITEMS) merge_runs(word, height, 0);
}

// The words before `split` are sorted, and so are the rest.
INLINE void merge_words(uint* word, uint split) {
  merge_runs(word, NETWORK_DEPTH - 1, (1u << (NETWORK_DEPTH - 1)) - split);
}
