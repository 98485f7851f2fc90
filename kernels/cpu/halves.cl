// Sorts bare keys of up to 16 bits two to a word, for little more than half the network's time.
//
// The network sorts the low halves and the high halves apart. The high ones are inverted, so their
// keys end up falling, and the two make one bitonic sequence that a last merge sorts.
#include "cpu/network.cl"
#include "cpu/worker.cl"

INLINE Words join_halves(Words low, Words high) { return low | ~high << 16; }
INLINE Words low_keys(Words words) { return words & 0xffff; }
INLINE Words high_keys(Words words) { return ~words >> 16; }

INLINE void write_keys(const Worker* worker, global Item* to, Words keys) {
  STORE(global, Items, to, items_of(CONVERT(Keys, keys), worker->sort.map));
}

// The input has at least two vectors of items.
INLINE void sort_in_halves(const Worker* worker, Input input, Lookahead* ahead) {
  local uint *words = LOCAL(cache.in_turn.table), *sorted = LOCAL(cache.words);
  const uint size = (input.size + 1) / 2;
  FOR_EACH_VECTOR(i, size) {
    const Words early = CONVERT(Words, keys_at(worker, input, i));
    const Words late = CONVERT(Words, keys_at(worker, input, input.size - size + i));
    STORE(local, Words, words + i, join_halves(early, late));
  }
  // The middle key is there twice. One becomes the greatest, which is never written.
  if (input.size % 2) words[size - 1] |= 0xffff;
  const Table table = padded_table(words, size);
  sort_table(table, ahead);

  // The first step of the merge leaves halves that fall and then rise, as the padding goes on to.
  PLAIN_LOOP for (size_t i = 0; i < height_of(table); ++i) {
    const Words low = low_keys(table.rows[i]), high = high_keys(table.rows[i]);
    table.rows[i] = settle_lanes(join_halves(max(low, high), min(low, high)), LANES);
  }
  settle_spans(table, table.depth, false, ahead);
  read_out(table, sorted);

  global Item* middle = output_of(worker, input).items + size;
  FOR_EACH_VECTOR(i, size) {
    write_keys(worker, middle - LANES - i, high_keys(LOAD(local, Words, sorted + i)).REVERSED);
  }
  FOR_EACH_VECTOR(i, input.size - size) {
    write_keys(worker, middle + i, low_keys(LOAD(local, Words, sorted + i)));
  }
}
