"""Times whole cl-sort commands beside NumPy and GNU sort, all flushed to disk, with warm caches.

    python3 tools/bench/commands.py build [--mib 1024] [--only ROW...]

The build needs -DCLSORT_BUILD_BENCH=ON for the row "tiny", and the row "tenfold" needs thirty times
the size free on disk. Prints a Markdown table of best times. After a new build, run it
once with --mib 256 first, which compiles the programs.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

RECORD = np.dtype([("id", "u8"), ("mass", "f8"), ("position", "f4", 3), ("radius", "f4")])
CHUNK = 1 << 20  # items made at a time
PATIENCE = 10  # seconds, after which a command is not run again


def floats(random: np.random.Generator) -> bytes:
    return random.standard_normal(CHUNK).tobytes()


def records(random: np.random.Generator) -> bytes:
    made = np.frombuffer(random.bytes(CHUNK * RECORD.itemsize), RECORD).copy()
    made["mass"] = random.lognormal(size=CHUNK)
    return made.tobytes()


def lines(random: np.random.Generator) -> bytes:
    """As in the Sort Benchmark: 10 printable characters of key, in a line of 100 bytes."""
    made = np.full((CHUNK, 100), ord("-"), np.uint8)
    made[:, :10] = random.integers(33, 127, (CHUNK, 10), np.uint8)
    made[:, -1] = ord("\n")
    return made.tobytes()


def numpy(steps: str) -> list[str]:
    save = "f = open('theirs', 'wb'); np.save(f, a); f.flush(); os.fsync(f.fileno())"
    return [sys.executable, "-c", f"import os, numpy as np; a = np.load('input'); {steps}; {save}"]


@dataclass
class Work:
    make: Callable[[np.random.Generator], bytes]
    item: np.dtype
    options: str
    peer_name: str
    peer: list[str]


WORK = {
    "float64": Work(floats, np.dtype("f8"), "", "NumPy sort", numpy("a.sort()")),
    "records": Work(
        records,
        RECORD,
        "--key mass",
        "NumPy stable argsort, take",
        numpy("a = a.take(a['mass'].argsort(kind='stable'))"),
    ),
    "argsort": Work(
        floats,
        np.dtype("f8"),
        "--argsort",
        "NumPy stable argsort",
        numpy("a = a.argsort(kind='stable')"),
    ),
    "lines": Work(
        lines,
        np.dtype("V100"),
        "--record-size 100 --key bytes10@0",
        "GNU sort",
        ["sh", "-c", "LC_ALL=C sort -S 50% input -o theirs && sync theirs"],
    ),
}


def write_input(work: Work, size: int) -> None:
    count = size // work.item.itemsize
    random = np.random.default_rng(1)
    with open("input", "wb") as file:
        if work.make is not lines:
            type_text = np.lib.format.dtype_to_descr(work.item)
            header = {"descr": type_text, "fortran_order": False, "shape": (count,)}
            np.lib.format.write_array_header_1_0(file, header)
        for done in range(0, count, CHUNK):
            file.write(work.make(random)[: (count - done) * work.item.itemsize])
    os.sync()


def seconds(command: list[str], output: str, runs: int) -> float:
    """The best of so many runs, or of fewer if they are slow."""
    times: list[float] = []
    while len(times) < runs and sum(times) < PATIENCE:
        Path(output).unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(command, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def print_row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.3f} | {peer} | {theirs:.3f} | {theirs / ours:.2f} |", flush=True)


def an_eighth_of(size: int) -> str:
    return f"--memory={size // 8 // 1024}K"


def time_work(name: str, tool: list[str], size: int, runs: int) -> None:
    work = WORK[name]
    write_input(work, size)
    in_memory = tool + work.options.split()
    theirs = seconds(work.peer, "theirs", runs)
    peer = work.peer_name
    for label, options in [(name, []), (f"{name}, 1/8 memory", [an_eighth_of(size)])]:
        ours = seconds(in_memory + options, "ours", runs)
        if not filecmp.cmp("ours", "theirs", shallow=False):
            sys.exit(f"{label}: the result differs from that of {work.peer_name}")
        print_row(label, ours, peer, theirs)
        peer, theirs = "cl-sort in memory", ours


def sum_of_words(path: str) -> int:
    return int(np.load(path, mmap_mode="r").view("u8").sum())


def time_tenfold(tool: list[str], size: int, runs: int) -> None:
    """With the memory of the row "float64, 1/8 memory", which is now an eightieth of the file."""
    command = [*tool, an_eighth_of(size)]
    write_input(WORK["float64"], size)
    onefold = seconds(command, "ours", runs)
    write_input(WORK["float64"], 10 * size)
    tenfold = seconds(command, "ours", 1)
    subprocess.run([tool[0], "ours", "--check"], check=True)
    if sum_of_words("ours") != sum_of_words("input"):
        sys.exit("tenfold: the result holds other numbers than the input")
    print_row("float64, ten times as many", tenfold, "ten sorts with 1/8 memory", 10 * onefold)


def time_tiny(tool: list[str], build: Path) -> None:
    write_input(WORK["float64"], 800)
    bare = [str(build / "tools/bench/one-kernel"), "binary"]
    rounds = [(seconds(tool, "ours", 1), seconds(bare, "theirs", 1)) for _ in range(21)]
    ours, theirs = np.min(rounds, axis=0)
    print_row("100 float64", ours, "one cached kernel", theirs)


def main() -> None:
    rows = [*WORK, "tenfold", "tiny"]
    parser = argparse.ArgumentParser(description="Times cl-sort beside NumPy and GNU sort.")
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the build folder")
    parser.add_argument("--mib", type=int, default=1024, help="the size of each input")
    parser.add_argument("--runs", type=int, default=5, help="of each command, at most")
    parser.add_argument("--only", nargs="+", choices=rows, default=rows)
    parser.add_argument("--folder", help="on the disk to use; by default the temporary folder")
    arguments = parser.parse_args()

    tool = [str(arguments.build / "tools/cl-sort/cl-sort"), "input", "-o", "ours"]
    print("| work | cl-sort, s | against | s | ratio |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        os.chdir(folder)
        for name in arguments.only:
            if name == "tiny":
                time_tiny(tool, arguments.build)
            elif name == "tenfold":
                time_tenfold(tool, arguments.mib << 20, arguments.runs)
            else:
                time_work(name, tool, arguments.mib << 20, arguments.runs)


if __name__ == "__main__":
    main()
