// Sorts LANES bins of BIN_SLOTS words at once. Each bin is one lane of BIN_SLOTS rows, so that
// every comparison is a plain minimum and maximum of two vectors. The loops all unroll.
#include "cpu/vectors.cl"

// One step of Batcher's odd-even merge of sorted runs of `run` rows.
INLINE void merge_step(Words* rows, uint run, uint distance) {
#pragma unroll
  for (uint i = 0; i < BIN_SLOTS; ++i) {
    const uint j = i + distance;
    if ((i & distance) == distance % run && i / (2 * run) == j / (2 * run)) {
      const Words low = min(rows[i], rows[j]);
      rows[j] = max(rows[i], rows[j]);
      rows[i] = low;
    }
  }
}

INLINE void merge_runs(Words* rows, uint run) {
  if (run >= 16) merge_step(rows, run, 16);
  if (run >= 8) merge_step(rows, run, 8);
  if (run >= 4) merge_step(rows, run, 4);
  if (run >= 2) merge_step(rows, run, 2);
  merge_step(rows, run, 1);
}

INLINE void sort_lanes(Words* rows) {
  merge_runs(rows, 1);
  merge_runs(rows, 2);
  merge_runs(rows, 4);
  merge_runs(rows, 8);
  merge_runs(rows, 16);
}

INLINE void unzip(Words* rows) {
  Words unzipped[LANES];
#pragma unroll
  for (uint i = 0; i < LANES / 2; ++i) {
    unzipped[i] = (Words)(rows[2 * i].even, rows[2 * i + 1].even);
    unzipped[i + LANES / 2] = (Words)(rows[2 * i].odd, rows[2 * i + 1].odd);
  }
#pragma unroll
  for (uint i = 0; i < LANES; ++i) rows[i] = unzipped[i];
}

// Of a square of LANES rows.
INLINE void transpose(Words* rows) {
  unzip(rows);
  unzip(rows);
  unzip(rows);
  if (LANES == 16) unzip(rows);
}
