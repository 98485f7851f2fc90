"""Seeded arrays with many ties and every special value, and NumPy's answers for them."""

from itertools import pairwise

import numpy as np


def sample(dtype, shape=500, seed=1):
    return _draw(np.dtype(dtype), shape, np.random.default_rng(seed))


def _draw(dtype, shape, rng):
    array = np.zeros(shape, dtype)
    if dtype.names:
        for name in dtype.names:
            array[name] = _draw(dtype[name].base, array[name].shape, rng)
    elif dtype.kind == "c":
        array.real, array.imag = (_draw(array.real.dtype, shape, rng) for _ in range(2))
    else:
        array[...] = rng.choice(_values(dtype, rng), shape)
    return array


def _values(dtype, rng):
    if dtype.kind in "SU":
        words = ["", "a", "a\0b", "ab", "b", "\xff", "Ā", "\U0001f600", "same prefix 1"]
        words += ["same prefix 0"]
        return np.array([w.encode() for w in words] if dtype.kind == "S" else words, dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "mM":
        return _values(np.dtype("i8"), rng).astype(dtype)  # the smallest is NaT
    if dtype.kind == "f":
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, np.finfo(dtype).smallest_subnormal]
        return np.array([*special, *rng.normal(0, 100, 9)], dtype)
    limits = np.iinfo(dtype)
    others = rng.integers(limits.min, limits.max, 12, dtype.newbyteorder("=")).tolist()
    return np.array([limits.min, limits.max, 0, 1, *others], dtype)


def descending_order(a):
    """Largest first, ties in input order, and NaN and NaT last."""
    ranks = np.unique(a, return_inverse=True)[1]
    nans = np.isnan(a) if a.dtype.kind in "fmM" else np.zeros(a.shape, bool)
    return np.lexsort((-ranks, nans))


def order_within(a, offsets):
    order = np.arange(a.size)
    for begin, end in pairwise(offsets):
        order[begin:end] = begin + np.argsort(a[begin:end], stable=True)
    return order


def assert_same(got, wanted):
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
    if wanted.dtype.names:
        for name in wanted.dtype.names:
            assert_same(got[name], wanted[name])
    else:
        np.testing.assert_array_equal(got, wanted)
