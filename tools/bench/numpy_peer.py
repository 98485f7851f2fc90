#!/usr/bin/env python3
"""Times the Python package against NumPy on the same input, and checks every result."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import clsort

Array = NDArray[Any]
Make = Callable[[np.random.Generator, int], Any]
Sort = Callable[[Any], Array]


def normal(rng: np.random.Generator, count: int) -> Array:
    return rng.normal(size=count)


def integers(rng: np.random.Generator, count: int, end: int = 2**31) -> Array:
    return rng.integers(0, end, count, np.int32)


def records(rng: np.random.Generator, count: int) -> Array:
    items = np.zeros(count, [("id", "i8"), ("mass", "f4"), ("position", "f4", 3)])
    items["id"], items["mass"] = np.arange(count), rng.lognormal(size=count)
    return items


stable_argsort = partial(np.argsort, stable=True)

# The input, clsort's call and NumPy's. NumPy's default sort is its fastest, though not stable.
WORK: dict[str, tuple[Make, Sort, Sort]] = {
    "sort-f64": (normal, clsort.sort, np.sort),
    "sort-i32": (integers, clsort.sort, np.sort),
    "argsort-f64": (normal, clsort.argsort, stable_argsort),
    "argsort-i32": (integers, clsort.argsort, stable_argsort),
    "lexsort-f64-i32": (
        lambda rng, n: (normal(rng, n), integers(rng, n, 1000)),
        clsort.lexsort,
        np.lexsort,
    ),
    "argsort-datetime": (
        lambda rng, n: integers(rng, n).astype("M8[s]"),
        clsort.argsort,
        stable_argsort,
    ),
    "argsort-U10": (lambda rng, n: integers(rng, n).astype("U10"), clsort.argsort, stable_argsort),
    "sort-rows-of-64": (
        lambda rng, n: normal(rng, n // 64 * 64).reshape(-1, 64),
        clsort.sort,
        np.sort,
    ),
    "argsort-rows-of-64": (
        lambda rng, n: normal(rng, n // 64 * 64).reshape(-1, 64),
        clsort.argsort,
        stable_argsort,
    ),
    "records-by-field": (
        records,
        lambda a: clsort.sort_by_key(a["mass"], a)[1],
        lambda a: a.take(stable_argsort(a["mass"])),
    ),
}


def measure(sort: Sort, given: Any) -> tuple[float, Array]:
    """The median time and the result. A call that takes over a second is timed only once."""
    times: list[float] = []
    while sum(times) < 0.05 or (len(times) < 5 and min(times) < 1):
        start = time.perf_counter()
        result = sort(given)
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-w", "--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("-k", "--log-size", nargs="+", type=int, default=[8, 12, 16, 20, 24])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    print(f"{clsort.Context().device.name}, NumPy {np.__version__}\n")
    print("| work | items | clsort, µs | NumPy, µs | ratio |\n| --- | --- | --- | --- | --- |")
    for name in options.work:
        make, ours, theirs = WORK[name]
        for k in options.log_size:
            given = make(np.random.default_rng(options.seed), 1 << k)
            ours(given)  # compiles kernels and touches scratch memory
            our_time, got = measure(ours, given)
            their_time, wanted = measure(theirs, given)
            if not np.array_equal(got, wanted):
                sys.exit(f"{name} of 2^{k} items: the results differ")
            times = f"{our_time * 1e6:,.0f} | {their_time * 1e6:,.0f}"
            print(f"| {name} | 2^{k} | {times} | {their_time / our_time:.2f} |", flush=True)


if __name__ == "__main__":
    main()
