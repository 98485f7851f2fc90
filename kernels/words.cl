// Copies a word of each item's key into an array that the primitive can sort.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "fields.cl"

#define WORD_PARAMETERS                                                                   \
  EXTENT_PARAMETERS, KEY_ARRAY_PARAMETERS, BUFFER(order), BUFFER(words), BUFFER(scratch), \
      struct WordConstants constants

#define PREFETCH_DISTANCE 16

// Writes the words of every `stride`-th position of a span, from its `lane`-th. A key shorter than
// a word lies in the low bits. With no order, each position is its own item.
INLINE void write_words(const Keys* keys, global const Index* order, Span span, uint lane,
                        uint stride, uint depth, global uchar* words, uint word_size) {
  const uint unused_bits = 8 * sub_sat(8u, keys->fields->length);
  const uint first = field_at(keys, depth);
  const Index end = span.begin + span.size;
  for (uint field = first; starts_before(keys, field, depth + 8); ++field) {
    const Column column = open_column(&keys->fields->at[field], keys->arrays);
    for (Index i = span.begin + lane; i < end; i += stride) {
      if (GROUP_SIZE == 1 && i + PREFETCH_DISTANCE < end) {
        const Index ahead = order ? order[i + PREFETCH_DISTANCE] : i + PREFETCH_DISTANCE;
        will_read(field_of(&column, ahead) + sub_sat(depth, column.field.begin));
      }
      const ulong share = share_of_word(&column, order ? order[i] : i, depth) >> unused_bits;
      write_number(words, word_size, i,
                   field == first ? share : share | read_number(words, word_size, i));
    }
  }
}
