// Extracts each item's key, or the first word of it in which the items differ.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "words.cl"

kernel void first_words(WORD_PARAMETERS) {
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  global const struct Tie* whole = (global struct Tie*)(OPEN(uchar, scratch) + constants.whole_tie);
  // Keys that are all the same still need words.
  const uint depth =
      constants.fields.length > 8 ? min(whole->depth, constants.fields.length - 8) : 0;
  FOR_EACH_TILE(tile, extent.begin, extent.end, TILE_SIZE) {
    write_words(&keys, constants.follow_order ? OPEN(Index, order) : 0, tile, LOCAL_ID, GROUP_SIZE,
                depth, OPEN(uchar, words), constants.word_size);
  }
}
