// Searches compare marks. A mark is the start of a key, as a number: its first column's share of
// the first word. Parameters: MARK_BITS (64, or 32 where no key is longer), IN_STEP (the searches
// that a work-item makes together), and those of fields.cl.
#include "fields.cl"

// Marks are signed, since AVX2 compares only such numbers.
#if MARK_BITS == 32
#define Mark int
#define MARK_MAX INT_MAX
#elif MARK_BITS == 64
#define Mark long
#define MARK_MAX LONG_MAX
#else
#error "MARK_BITS must be 32 or 64"
#endif

#define MARK_SIGN (1ul << (MARK_BITS - 1))
#define FOR_EACH_SEARCH(i) for (uint i = 0; i < IN_STEP; ++i)

INLINE Mark mark_of(ulong word) { return word >> (64 - MARK_BITS) ^ MARK_SIGN; }

INLINE Mark mark_at(const Column* column, ulong item) {
  return mark_of(share_of_word(column, item, 0));
}

INLINE bool mark_is_key(const Keys* keys, const Column* first) {
  return BARE_SIZE || keys->fields->length == min(first->length, 8u);
}
