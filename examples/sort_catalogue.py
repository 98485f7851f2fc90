"""Finds the brightest galaxy of each cluster in a catalogue."""

import numpy as np

import clsort

rng = np.random.default_rng(1)
galaxies = np.zeros(100_000, [("cluster", "i4"), ("magnitude", "f4"), ("redshift", "f8")])
galaxies["cluster"] = rng.integers(0, 5, galaxies.size)
galaxies["magnitude"] = rng.normal(20, 2, galaxies.size)
galaxies["redshift"] = rng.random(galaxies.size)

galaxies = galaxies[clsort.lexsort((galaxies["magnitude"], galaxies["cluster"]))]

for first in np.searchsorted(galaxies["cluster"], range(5)):
    cluster, magnitude, redshift = galaxies[first]
    print(f"cluster {cluster}: magnitude {magnitude:.1f} at redshift {redshift:.3f}")
    assert magnitude == galaxies["magnitude"][galaxies["cluster"] == cluster].min()
