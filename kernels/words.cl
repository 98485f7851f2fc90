// Copies a word of each item's key into an array that the primitive can sort.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "compare.cl"

#define WORD_PARAMETERS                                                                   \
  EXTENT_PARAMETERS, KEY_ARRAY_PARAMETERS, BUFFER(order), BUFFER(words), BUFFER(scratch), \
      struct WordConstants constants

#define WHOLE_TIE ((global struct Tie*)(OPEN(uchar, scratch) + constants.whole_tie))

// A key shorter than a word lies in the low bits.
INLINE void write_words(const Keys* keys, Stretch stretch, uint depth, global uchar* words,
                        uint word_size) {
  const uint unused_bits = 8 * sub_sat(8u, keys->fields->length);
  const uint first = field_at(keys, depth);
  for (uint field = first; starts_before(keys, field, depth + 8); ++field) {
    const Column column = open_column(keys, field);
    for (Index i = stretch.begin; i < stretch.end; i += stretch.stride) {
      look_ahead(&column, stretch, i, depth);
      const ulong share = share_of_word(&column, item_at(stretch, i), depth) >> unused_bits;
      write_number(words, word_size, i,
                   field == first ? share : share | read_number(words, word_size, i));
    }
  }
}
