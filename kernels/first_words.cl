// Extracts each item's key, or the first word of it in which the items differ. That word is guessed
// from a sample and checked as it is extracted; a second launch has work only if the guess was
// wrong.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "tie_list.cl"

KERNEL first_words(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  global const Index* order = constants.follow_order ? OPEN(Index, order) : 0;
  const uint likely = constants.may_skip ? WHOLE_TIE->likely : 0;
  const uint depth = constants.corrects ? WHOLE_TIE->depth : likely;
  if (constants.corrects && depth == likely) return;
  if (constants.fields.length > 8 && get_global_id(0) == 0)
    clear_tie_list(OPEN_TIE_LIST(constants.next_list));
  uint shared = depth;
  FOR_EACH_TILE(tile, extent.begin, extent.end, TILE_SIZE) {
    const Stretch mine = stretch_of(order, tile, LOCAL_ID, GROUP_SIZE);
    if (!constants.corrects) shared = shared_depth(&keys, extent.begin, mine, 0, shared);
    if (shared < depth) continue;
    // Keys that are all the same still need words.
    write_words(&keys, mine, min(depth, sub_sat(constants.fields.length, 8u)), OPEN(uchar, words),
                constants.word_size);
  }
  if (shared < depth) atomic_min(&WHOLE_TIE->depth, shared);
}
