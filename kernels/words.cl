// Copies a word of each item's key into an array that the primitive can sort.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "compare.cl"

#define WORD_PARAMETERS                                                                   \
  EXTENT_PARAMETERS, KEY_ARRAY_PARAMETERS, BUFFER(order), BUFFER(words), BUFFER(scratch), \
      struct WordConstants constants

#define WHOLE_TIE ((global struct Tie*)(OPEN(uchar, scratch) + constants.whole_tie))

#define IN_FLIGHT (GROUP_SIZE == 1 ? 1 : 4)

// A key shorter than a word lies in the low bits.
INLINE void write_words(const Keys* keys, Stretch stretch, uint depth, global uchar* words,
                        uint word_size) {
  const uint unused_bits = 8 * sub_sat(8u, keys->fields->length);
  const uint first = field_at(keys, depth);
  for (uint field = first; starts_before(keys, field, depth + 8); ++field) {
    const Column column = open_column(keys, field);
    for (Index i = stretch.begin; i < stretch.end; i += IN_FLIGHT * stretch.stride) {
      look_ahead(&column, stretch, i, depth);
      ulong bytes[IN_FLIGHT], earlier[IN_FLIGHT];
#pragma unroll
      for (uint k = 0; k < IN_FLIGHT; ++k) {
        const Index at = i + k * stretch.stride < stretch.end ? i + k * stretch.stride : i;
        bytes[k] = read_field(&column, item_at(stretch, at), depth);
        earlier[k] = field == first ? 0 : read_number(words, word_size, at);
      }
#pragma unroll
      for (uint k = 0; k < IN_FLIGHT; ++k) {
        const Index at = i + k * stretch.stride;
        const ulong share = decode_share(&column, bytes[k], depth) >> unused_bits;
        if (at < stretch.end) write_number(words, word_size, at, earlier[k] | share);
      }
    }
  }
}
