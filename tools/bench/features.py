"""Times each feature through each interface, beside what its bytes and launches explain.

    PYTHONPATH=build/src/python python3 tools/bench/features.py build [--size N...]

The build needs the benchmark, Fortran, Python and MPI. Prints a Markdown table for each size, and
checks every result against NumPy. docs/features.md says what is taken to explain a time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import clsort

Array = NDArray[Any]
INTERFACES = ("c++", "c", "fortran", "python", "cl-sort", "mpi")
CACHE_LINE = 64
MPI_GATHER_LIMIT = 512 << 10


@dataclass
class Feature:
    dtype: str
    sorted_bytes: float  # of each item, that the plan's one sort moves
    copied_bytes: float = 0  # for each item, by the plan's other passes
    lacks: tuple[str, ...] = ()
    key_size: int = 0  # by default the item's
    common_prefix: int = 0
    reverse: bool = False
    argsort: bool = False
    segment_size: int = 0
    ragged: bool = False
    search: bool = False


def gathered(size: int) -> float:
    """Reading each key, writing its word, gathering each item by its position, and copying back."""
    return (min(size, CACHE_LINE) + 8) / 2 + (max(size, CACHE_LINE) + size + 4) / 2 + size


FEATURES = {
    "int32": Feature("i4", 4),
    "int8": Feature("i1", 1),
    "int16": Feature("i2", 2),
    "float64, descending": Feature("f8", 8, reverse=True),
    "big-endian int32": Feature(">i4", 4, 8, ("fortran",)),
    "argsort of float32": Feature("f4", 8, 6, ("mpi",), argsort=True),
    "100-byte records": Feature("S100", 12, gathered(100), ("fortran",), key_size=10),
    "32-byte keys, 24 in common": Feature("S32", 12, gathered(32), common_prefix=24),
    "segments of 4": Feature("i4", 4, 0, ("fortran", "mpi"), segment_size=4),
    "segments of 0 to 8": Feature("i4", 4, 2, ("cl-sort", "mpi"), ragged=True),
    "search of int32": Feature("i4", 0, 8, INTERFACES[2:], search=True),
}


def output_of(command: list[str]) -> bytes:
    # NVIDIA's loader cuts this process's OCL_ICD_FILENAMES to one driver; Python's copy is whole.
    return subprocess.check_output(command, env=os.environ)


def best_time(call: Callable[[], Any], runs: int) -> float:
    """After one call that warms up."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times[-runs:])


class Work:
    """A feature's input, in memory and in files of the current folder."""

    def __init__(self, feature: Feature, count: int, build: Path, runs: int) -> None:
        self.feature, self.build, self.runs = feature, build, runs
        random = np.random.default_rng(1)
        self.items = self._draw(random, count)
        self.key_size = feature.key_size or self.items.itemsize
        self.keys = self.items.getfield(f"S{self.key_size}") if feature.key_size else self.items
        self.options = ["--record-size", str(self.items.itemsize)]
        self.options += ["--reverse"] * feature.reverse + ["--argsort"] * feature.argsort
        self.offsets = np.array([0, count])
        if feature.segment_size:
            self.options += ["--segment-size", str(feature.segment_size)]
            self.offsets = np.append(np.arange(0, count, feature.segment_size), count)
        if feature.ragged:
            ends = np.cumsum(random.integers(0, 9, count))
            self.offsets = np.concatenate([[0], ends[ends < count], [count]])
            self.offsets.tofile("offsets")
        if feature.search:
            self.items.sort()
            queries = self._draw(random, count)
            queries.tofile("queries")
            self.wanted = np.searchsorted(self.items, queries)
        else:
            self.wanted = self._by_numpy()
        self.items.tofile("input")
        self.bus_bytes = self.items.nbytes * (1 + feature.search) + self.wanted.nbytes
        self.bus_bytes += self.offsets.nbytes * feature.ragged

    def _draw(self, random: np.random.Generator, count: int) -> Array:
        dtype = np.dtype(self.feature.dtype)
        if dtype.kind == "f":
            return random.standard_normal(count).astype(dtype)
        made = random.integers(0, 256, (count, dtype.itemsize), np.uint8)
        made[:, : self.feature.common_prefix] = 7
        return made.view(dtype).ravel()

    def _by_numpy(self) -> Array:
        keys = -self.keys if self.feature.reverse else self.keys
        order = np.argsort(keys, stable=True)
        if len(self.offsets) > 2:
            segments = np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))
            order = order[np.argsort(segments[order], stable=True)]
        return order if self.feature.argsort else self.items[order]

    def _check(self, interface: str, result: bytes) -> None:
        if result != self.wanted.tobytes():
            sys.exit(f"{self.feature} through {interface}: the result differs from NumPy's")

    def compiled(self, interface: str) -> tuple[float, int]:
        """The time and the launches."""
        command = [str(self.build / "tools/bench/cl-sort-feature-bench"), interface, "input", "out"]
        command += [*self.options, "--kind", self.items.dtype.kind, "--runs", str(self.runs)]
        command += ["--key-size", str(self.key_size)]
        command += ["--big-endian"] * (not self.items.dtype.isnative)
        command += ["--offsets", "offsets"] * self.feature.ragged
        command += ["--queries", "queries"] * self.feature.search
        outputs = ["out"]
        if interface == "mpi":
            command, outputs = ["mpiexec", "-n", "2", *command], ["out.0", "out.1"]
        seconds, launches = output_of(command).split()
        self._check(interface, b"".join(Path(name).read_bytes() for name in outputs))
        return float(seconds), int(launches)

    def python(self) -> float:
        feature, items, wanted = self.feature, self.items, self.wanted
        call: Callable[[], Any] = partial(clsort.sort, items, descending=feature.reverse)
        if feature.argsort:
            call = partial(clsort.argsort, items)
        elif feature.key_size:
            call = lambda: clsort.sort_by_key(self.keys, items)[1]  # noqa: E731
        elif feature.ragged:
            call = partial(clsort.sort, items, segments=self.offsets)
        elif feature.segment_size:  # NumPy's rows are all whole
            whole = len(items) // feature.segment_size * feature.segment_size
            call = partial(clsort.sort, items[:whole].reshape(-1, feature.segment_size))
            self._check("python", call().tobytes() + wanted[whole:].tobytes())
            return best_time(call, self.runs)
        self._check("python", call().tobytes())
        return best_time(call, self.runs)

    def command(self) -> float:
        dtype = self.items.dtype
        key = f"bytes{self.key_size}" if dtype.kind == "S" else dtype.name
        command = [str(self.build / "tools/cl-sort/cl-sort"), "input", "-o", "out", *self.options]
        command += ["--key", f"{key}@0", "--endian", "little" if dtype.isnative else "big"]
        seconds = best_time(partial(output_of, command), min(self.runs, 5))
        self._check("cl-sort", Path("out").read_bytes())
        return seconds

    def time(self, interface: str) -> float:
        if interface == "python":
            return self.python()
        return self.command() if interface == "cl-sort" else self.compiled(interface)[0]

    def write_result(self) -> None:
        with open("copy", "wb") as file:
            file.write(self.wanted.data)
            file.flush()
            os.fsync(file.fileno())

    def beside_sorting(self, interface: str) -> float:
        """The time of what only this interface has to do."""
        if interface == "python":  # the result is in new pages
            return best_time(self.wanted.copy, self.runs)
        if interface == "fortran" and self.feature.ragged:  # its starts count from 1
            return best_time(self.offsets.copy, self.runs)
        if interface == "cl-sort":
            return best_time(Path("input").read_bytes, 3) + best_time(self.write_result, 3)
        return 0


@dataclass
class Load:
    """What one call of a feature gives the device to do."""

    feature: Feature
    count: int
    launches: int
    bus_bytes: int  # to a GPU and back


@dataclass
class Yardstick:
    """Seconds, measured in the same run."""

    launch: float  # a sort of two items
    process: float  # the same by cl-sort
    mpi_call: float  # and across two ranks
    plain_sort: float  # of int32
    copy: float  # of a byte, by one core

    def on_cpu(self, load: Load, plain: Load) -> float:
        copied = load.feature.copied_bytes
        # Registers hold six steps of a search, and a line four more. A read is half a copy.
        if load.feature.search:
            copied += max(np.log2(load.count) - 6, 0) / 4 * CACHE_LINE / 2
        sorting = max(self.plain_sort - plain.launches * self.launch, 0)
        sorting *= load.feature.sorted_bytes / plain.feature.sorted_bytes
        return load.launches * self.launch + sorting + copied * load.count * self.copy

    def on_gpu(self, load: Load, plain: Load) -> float:
        """Launches overlap, and the bus is far slower than the device's memory."""
        return self.launch + (self.plain_sort - self.launch) * load.bus_bytes / plain.bus_bytes

    def through(self, interface: str, load: Load, library: float) -> float:
        if interface == "cl-sort":
            return library + self.process
        if interface == "mpi":  # few items are gathered; more are sorted before they move as well
            size = load.count * np.dtype(load.feature.dtype).itemsize
            sorts = 1 if size <= MPI_GATHER_LIMIT else 2
            return sorts * library + size * self.copy + self.mpi_call - self.launch
        return library


class Table:
    """The best of each time over several rounds, since a machine's speed drifts."""

    def __init__(self, names: list[str], count: int, build: Path, runs: int) -> None:
        self.names, self.count, self.build, self.runs = names, count, build, runs
        self.is_gpu = clsort.Context().device.is_gpu
        self.best: dict[tuple[str, ...], float] = {}
        self.loads: dict[str, Load] = {}

    def _note(self, seconds: float, *what: str) -> None:
        self.best[what] = min(seconds, self.best.get(what, seconds))

    def _weigh(self, name: str, work: Work) -> float:
        """Notes the work's load, and returns its time through C."""
        seconds, launches = work.compiled("c")
        self.loads[name] = Load(work.feature, self.count, launches, work.bus_bytes)
        return seconds

    def _measure_units(self) -> None:
        two = Work(FEATURES["int32"], 2, self.build, 101)
        self._note(two.compiled("c")[0], "launch")
        self._note(two.command(), "process")
        self._note(two.compiled("mpi")[0], "mpi call")
        plain = Work(FEATURES["int32"], self.count, self.build, self.runs)
        self._note(self._weigh("int32", plain), "plain sort")
        source, destination = np.ones((2, 32 * self.count), np.uint8)
        seconds = best_time(partial(np.copyto, destination, source), self.runs)
        self._note(seconds / source.size, "copy")

    def measure(self) -> None:
        self._measure_units()
        for name in self.names:
            work = Work(FEATURES[name], self.count, self.build, self.runs)
            self._weigh(name, work)
            for interface in INTERFACES:
                if interface not in work.feature.lacks:
                    self._note(work.time(interface), name, interface)
                    self._note(work.beside_sorting(interface), name, interface, "beside")

    def _cell(self, yardstick: Yardstick, name: str, interface: str) -> str:
        if (seconds := self.best.get((name, interface))) is None:
            return ""
        rule = yardstick.on_gpu if self.is_gpu else yardstick.on_cpu
        load = self.loads[name]
        explained = yardstick.through(interface, load, rule(load, self.loads["int32"]))
        ratio = seconds / (explained + self.best[name, interface, "beside"])
        bold = "**" if ratio > 2 else ""
        return f"{bold}{seconds * 1e3:.3g} ({ratio:.1f}){bold}"

    def print(self) -> None:
        units = ("launch", "process", "mpi call", "plain sort", "copy")
        yardstick = Yardstick(*(self.best[unit,] for unit in units))
        print(f"\n{self.count:,} items: ms, and that over what is explained; {yardstick}\n")
        print("| feature | launches |", " | ".join(INTERFACES), "|")
        print("| --- " * (len(INTERFACES) + 2) + "|")
        for name in self.names:
            cells = [self._cell(yardstick, name, interface) for interface in INTERFACES]
            print(f"| {name} | {self.loads[name].launches} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times each feature through each interface.")
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the build folder")
    parser.add_argument("--size", nargs="+", type=int, default=[10_007, 4_000_037])
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=list(FEATURES))
    parser.add_argument("--runs", type=int, help="of each call; by default more for small sizes")
    parser.add_argument("--rounds", type=int, help="over all cells; likewise")
    arguments = parser.parse_args()
    print(output_of([str(arguments.build / "tools/cl-sort/cl-sort"), "--list-devices"]).decode())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for count in arguments.size:
            runs, rounds = (1001, 5) if count < 100_000 else (5, 3)
            table = Table(arguments.only, count, arguments.build, arguments.runs or runs)
            for _ in range(arguments.rounds or rounds):
                table.measure()
            table.print()


if __name__ == "__main__":
    main()
