"""Raw files, companions, saved orders, and what the tool prints."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import (
    assert_saved,
    cl_sort,
    command,
    in_and_out_of_memory,
    run,
    saved,
    stable_order,
)

COUNT = 5003


def random_records(size: int, count: int = COUNT) -> np.ndarray:
    return np.random.default_rng(size).integers(0, 256, (count, size), np.uint8)


def tied_keys(path: str = "keys") -> np.ndarray:
    keys = np.random.default_rng(1).integers(0, 300, COUNT).astype("<u4")
    keys.tofile(path)
    return keys


@in_and_out_of_memory
@pytest.mark.parametrize(("endian", "mark"), [("little", "<"), ("big", ">")])
def test_records_between_a_header_and_a_trailer(endian: str, mark: str, memory: str) -> None:
    records = random_records(13)
    records[:, 1:3] %= 2
    major, minor = (
        records[:, 1:3].copy().view(f"{mark}i2"),
        records[:, 9:].copy().view(f"{mark}f4"),
    )
    by_minor = stable_order(minor[:, 0], descending=True)
    order = by_minor[stable_order(major[by_minor, 0])]
    Path("a").write_bytes(b"start" + records.tobytes() + b"the end")
    how = f"--header 5 --count {COUNT} --record-size 13 -k i16@1 -k f32@9:desc --endian {endian}"
    assert cl_sort(f"a {how} {memory}") == b"start" + records[order].tobytes() + b"the end"
    assert cl_sort(f"a {how} {memory} --argsort") == order.tobytes()


@in_and_out_of_memory
def test_sort_benchmark_records(memory: str) -> None:
    records = random_records(100, 1000)
    records[:, :9] %= 2
    expected = b"".join(sorted(map(bytes, records), key=lambda record: record[:10]))
    how = f"--record-size 100 --key bytes10@0 {memory}"
    assert cl_sort(f"- {how}", input=records.tobytes()) == expected


def test_types_that_numpy_lacks() -> None:
    wide = random_records(16)
    expected = sorted(map(bytes, wide), key=lambda key: int.from_bytes(key, "little"))
    assert cl_sort("- -t u128", input=wide.tobytes()) == b"".join(expected)
    halves = random_records(2).view("<u2")[:, 0]
    order = stable_order((halves.astype("<u4") << 16).view("<f4"))
    assert cl_sort("- -t bfloat16 --argsort", input=halves.tobytes()) == order.tobytes()


@in_and_out_of_memory
@pytest.mark.parametrize(("low", "high"), [(2, 5), (5, 5)])
def test_bits_move_the_whole_key(low: int, high: int, memory: str) -> None:
    keys = tied_keys()
    expected = keys[stable_order(keys % (1 << high) >> low)].tobytes()
    assert cl_sort(f"keys -t u32 --bits {low}:{high} {memory}") == expected
    cl_sort(f"- -t u32 --bits {low}:{high} --check", input=expected)


@in_and_out_of_memory
@pytest.mark.parametrize("size", [1, 37, 2000, 10 * COUNT])
def test_segments(size: int, memory: str) -> None:
    keys = tied_keys()
    order = np.lexsort([keys, np.arange(COUNT) // size])
    how = f"-t u32 --segment-size {size} {memory}"
    assert cl_sort(f"keys {how}") == keys[order].tobytes()
    assert cl_sort(f"keys {how} --argsort") == order.tobytes()
    cl_sort(f"- {how} --check", input=keys[order].tobytes())


@pytest.mark.parametrize("pattern", ["equal", "sorted", "reversed"])
def test_runs_are_cut_evenly_whatever_the_keys(pattern: str) -> None:
    ramp = np.arange(COUNT, dtype="<u4") // 3
    keys = {"equal": 0 * ramp, "sorted": ramp, "reversed": ramp[::-1]}[pattern]
    order = cl_sort("- -t u32 --argsort -S 16K", input=keys.tobytes())
    assert order == stable_order(keys).tobytes()


@in_and_out_of_memory
def test_companions_follow(memory: str) -> None:
    order = stable_order(tied_keys())
    raw, table = random_records(3), np.asfortranarray(random_records(40))
    raw.tofile("raw")
    np.save("table.npy", table)
    np.save("hollow.npy", np.zeros((COUNT, 0)))
    companions = "--with raw raw --with table.npy out.npy --with hollow.npy hollow.npy"
    cl_sort(f"keys -t u32 -o keys {companions} {memory}")
    assert Path("raw").read_bytes() == raw[order].tobytes()
    assert_saved("out.npy", table[order])
    assert sorted(os.listdir()) == ["hollow.npy", "keys", "out.npy", "raw", "table.npy"]


@in_and_out_of_memory
def test_columns_follow_even_into_a_pipe(memory: str) -> None:
    keys, before, after = tied_keys(), random_records(8), random_records(2)

    def content(order: np.ndarray) -> bytes:
        return (
            b"x" + before[order].tobytes() + keys[order].tobytes() + b"gap" + after[order].tobytes()
        )

    columns = f"--column i16@{12 * COUNT + 4} --column f64@1"
    how = f"-t u32 --header {8 * COUNT + 1} --count {COUNT} {columns} {memory}"
    assert cl_sort(f"- {how}", input=content(np.arange(COUNT))) == content(stable_order(keys))


@in_and_out_of_memory
@pytest.mark.parametrize("name", ["order", "order.npy"])
def test_a_saved_order_permutes_other_files(name: str, memory: str) -> None:
    order = stable_order(tied_keys())
    cl_sort(f"keys -t u32 --argsort -o {name}")
    assert Path(name).read_bytes() == (saved(order) if name.endswith(".npy") else order.tobytes())
    records, table = random_records(7), random_records(24).view("<u8")
    np.save("a.npy", table)
    how = f"--record-size 7 --permute {name} --with a.npy a.npy {memory}"
    assert cl_sort(f"- {how}", input=records.tobytes()) == records[order].tobytes()
    assert_saved("a.npy", table[order])


@pytest.mark.parametrize("place", [1, 65536, 65537, 65538, 199_999])
def test_check_names_the_first_item_out_of_order(place: int) -> None:
    keys = np.arange(1, 200_001, dtype="<u4")
    keys[[place, -1]] = 0
    done = run("- -t u32 --check", input=keys.tobytes())
    assert (done.returncode, done.stdout) == (1, b"")
    assert f"item {place} is out of order: (0) follows ({place})" in done.stderr.decode()


def test_check_accepts_ties_in_any_order() -> None:
    cl_sort(
        "- -t f32 -c",
        input=np.array([0.0, -0.0, 0.0, np.nan, -np.nan, np.nan], "f4").tobytes(),
    )


def test_header_0_says_that_a_file_is_raw() -> None:
    for start in [b"\x1f\x8b\x08\0\0\0\0\0", b"\x93NUMPY\1\0"]:
        expected = np.sort(np.frombuffer(start, "<u4")).tobytes()
        assert cl_sort("- -t u32 --header 0", input=start) == expected


def test_an_empty_file_is_sorted() -> None:
    Path("a").touch()
    cl_sort("a -t f64 -o b")
    assert Path("b").read_bytes() == b""


def test_numbers_and_names_as_people_type_them() -> None:
    expected = np.sort(tied_keys())[::-1].tobytes()
    how = "--record-size 0x4 --count 5,003 -k ' UInt32 @ 0 : DESC ' -S '1.5 GiB' --endian Little"
    assert cl_sort(f"keys {how}") == expected


def test_a_limit_above_the_machines_memory_does_no_harm() -> None:
    assert cl_sort("- -t uint8 -S 1000T", input=b"cab") == b"abc"


def test_explain_sorts_nothing() -> None:
    tied_keys()
    plan = cl_sort("keys -t u32 -o out --explain --algorithm bitonic").decode()
    assert "5,003 items, in memory" in plan
    assert "bitonic" in plan
    assert "as runs of" in cl_sort("keys -t u32 -o out --explain -S 16K").decode()
    assert os.listdir() == ["keys"]


def test_runs_too_large_for_the_page_cache_skip_it() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    if b"(GPU," in cl_sort("--list-devices"):
        pytest.skip("a GPU's driver may not start under a limit")
    records = np.random.default_rng(5).integers(0, 2**64, (900_001, 31), np.uint64)
    records.tofile("a")
    how = "a --record-size 248 -k u64@8 -S 32M -o a"
    assert b"uncached runs" in cl_sort(f"{how} --explain", preexec_fn=limit)
    cl_sort(how, preexec_fn=limit)
    expected = records[stable_order(records[:, 1])]
    assert np.array_equal(np.fromfile("a", np.uint64), expected.ravel())
    os.remove("a")


def peak_memory(arguments: str) -> int:
    # From a small parent, since a child's peak starts at its parent's.
    measure = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
    return 1024 * int(subprocess.check_output([sys.executable, "-c", measure, *command(arguments)]))


@pytest.mark.parametrize("how", ["-t u64", "-t u64 --argsort", "--record-size 32 -k u64@8"])
def test_memory_stays_within_the_limit(how: str) -> None:
    limit = 24 << 20
    keys = np.random.default_rng(4).integers(0, 2**64, 10 << 20, np.uint64)
    keys.tofile("large")
    keys[: 1 << 17].tofile("small")
    cl_sort(f"large {how} -o in-memory")
    # The compiler needs memory too.
    for name, memory in [("large", "24M"), ("small", "2M")]:
        cl_sort(f"{name} {how} -S {memory} -o /dev/null")
    # A CPU's driver gives each core local memory, which the small sort leaves untouched on most.
    local_memory = len(os.sched_getaffinity(0)) * (256 << 10)
    # On a busy machine, one measure of the driver's own memory can be megabytes too low.
    small = f"small {how} -S 2M -o small-out"
    before, large, after = map(peak_memory, [small, f"large {how} -S 24M -o out", small])
    assert large <= max(before, after) + local_memory + limit
    assert Path("out").read_bytes() == Path("in-memory").read_bytes()
    for name in os.listdir():
        os.remove(name)
