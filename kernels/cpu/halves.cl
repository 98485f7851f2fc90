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
  local uint* words = LOCAL(cache.words);
  const uint size = (input.size + 1) / 2;
  // Keys that are in order make words that are.
  FOR_EACH_VECTOR(i, size) {
    const Words early = CONVERT(Words, keys_at(worker, input, i));
    const Words late = CONVERT(Words, keys_at(worker, input, input.size - LANES - i));
    STORE(local, Words, words + i, join_halves(early, late.REVERSED));
  }
  // The middle key is there twice. One becomes the greatest, which is never written.
  if (input.size % 2) words[size - 1] |= 0xffff;
  sort_words(words, size, ahead);

  // The first step of the merge leaves halves that fall and then rise, as the padding goes on to.
  local Words* rows = (local Words*)words;
  PLAIN_LOOP for (uint i = 0; i * LANES < size; ++i) {
    const Words low = low_keys(rows[i]), high = high_keys(rows[i]);
    rows[i] = join_halves(max(low, high), min(low, high));
  }
  const uint row_count = pad(words, size);
  settle_runs(rows, 1 << bit_width(row_count - 1), row_count, ahead);

  global Item* middle = output_of(worker, input).items + size;
  FOR_EACH_VECTOR(i, size) {
    write_keys(worker, middle - LANES - i, high_keys(LOAD(local, Words, words + i)).REVERSED);
  }
  FOR_EACH_VECTOR(i, input.size - size) {
    write_keys(worker, middle + i, low_keys(LOAD(local, Words, words + i)));
  }
}
