// Copies a word of each item's key into an array that the primitive can sort.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "compare.cl"

#define WORD_PARAMETERS                                                                   \
  EXTENT_PARAMETERS, KEY_ARRAY_PARAMETERS, BUFFER(order), BUFFER(words), BUFFER(scratch), \
      struct WordConstants constants

#define WHOLE_TIE ((global struct Tie*)(OPEN(uchar, scratch) + constants.whole_tie))

#define IN_FLIGHT (GROUP_SIZE == 1 ? 32 : 4)
#define FOR_BATCH(k) for (uint k = 0; k < IN_FLIGHT; ++k)

// A key shorter than a word lies in the low bits.
INLINE void write_words(const Keys* keys, Stretch stretch, uint depth, global uchar* words,
                        uint word_size) {
  const uint unused_bits = 8 * sub_sat(8u, keys->fields->length);
  const uint first = field_at(keys, depth);
  for (uint field = first; starts_before(keys, field, depth + 8); ++field) {
    const Column column = open_column(keys, field);
    const bool scattered = stretch.order || column.field.item_size > 16;
    for (Index i = stretch.begin; i < stretch.end; i += IN_FLIGHT * stretch.stride) {
      // A short batch reads its last item again.
      const uint count = min((stretch.end - i - 1) / stretch.stride + 1, (Index)IN_FLIGHT);
      Index items[IN_FLIGHT];
      ulong shares[IN_FLIGHT];
      FOR_BATCH(k) items[k] = i + min(k, count - 1) * stretch.stride;
      if (stretch.order) FOR_BATCH(k) items[k] = stretch.order[items[k]];
      if (scattered) FOR_BATCH(k) look_ahead(&column, stretch, i + k, depth);
      shares_of_words(&column, items, IN_FLIGHT, depth, shares);
      FOR_BATCH(k) shares[k] >>= unused_bits;
      if (field != first) {
        FOR_BATCH(k)
        if (k < count) shares[k] |= read_number(words, word_size, i + k * stretch.stride);
      }
      FOR_BATCH(k) if (k < count) write_number(words, word_size, i + k * stretch.stride, shares[k]);
    }
  }
}
