"""Other people's files give NumPy's answer, in memory and out of it, with either algorithm."""

import os
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import assert_saved, cl_sort, rows, run

SAMPLES = os.environ.get("CLSORT_SAMPLE_DIR")
pytestmark = pytest.mark.skipif(not SAMPLES, reason="CLSORT_SAMPLE_DIR is not set")
FOLDER = Path(SAMPLES or "").absolute()
Sort = Callable[[str], None]

GALAXY_COUNT = 84383
CZ = 1350232
BY_CZ = f"galaxies.ff --header {CZ} --count {GALAXY_COUNT} --type f64"


@pytest.fixture(params=[*product(["auto", "bitonic", "radix"], ["memory", "disk"])], ids="-".join)
def sort(request: pytest.FixtureRequest) -> Sort:
    """Runs a command whose first word names a sample; on disk, with a third of its size."""
    algorithm, home = request.param

    def sort_sample(arguments: str) -> None:
        sample = FOLDER / arguments.split()[0]
        Path(sample.name).symlink_to(sample)
        limit = f"-S {sample.stat().st_size // 3072 + 1}K" if home == "disk" else ""
        cl_sort(f"{arguments} --algorithm {algorithm} {limit}")

    return sort_sample


def column(data: np.ndarray, offset: int) -> np.ndarray:
    return data[offset : offset + 8 * GALAXY_COUNT].view("<f8")


def test_particles_by_x(sort: Sort) -> None:
    layout = "--header 32 --count 20000 --record-size 36 --key f32@4"
    sort(f"particles.tipsy {layout} -o by-x.tipsy")
    expected = np.fromfile("particles.tipsy", np.uint8)
    records = expected[32 : 32 + 20000 * 36].view("<u4").reshape(-1, 9)
    records[:] = records[np.argsort(records[:, 1].view("<f4"), kind="stable")]
    assert Path("by-x.tipsy").read_bytes() == expected.tobytes()
    cl_sort(f"by-x.tipsy {layout} --check")
    assert run(f"particles.tipsy {layout} --check").returncode == 1


def test_order_of_galaxies(sort: Sort) -> None:
    sort(f"{BY_CZ} --argsort -o by-cz.u64")
    expected = np.argsort(column(np.fromfile("galaxies.ff", np.uint8), CZ), kind="stable")
    assert np.array_equal(np.fromfile("by-cz.u64", "<i8"), expected)


def test_columns_of_galaxies(sort: Sort) -> None:
    others = [88, 675160, 2025304]
    columns = " ".join(f"--column f64@{offset}" for offset in others)
    sort(f"{BY_CZ} {columns} -o by-cz.ff")
    expected = np.fromfile("galaxies.ff", np.uint8)
    order = np.argsort(column(expected, CZ), kind="stable")
    for offset in [CZ, *others]:
        column(expected, offset)[:] = column(expected, offset)[order]
    assert Path("by-cz.ff").read_bytes() == expected.tobytes()


def test_structured_by_two_fields(sort: Sort) -> None:
    sort("structured.npy --key alpha --key pdf:desc -o sorted.npy")
    table = np.load("structured.npy")
    order = np.lexsort([-table["pdf"], table["alpha"]])
    assert np.array_equal(rows(np.load("sorted.npy")), rows(table)[order])


def test_fortran_order_by_a_column(sort: Sort) -> None:
    sort("fortran-order.npy --key 1 -o sorted.npy")
    table = np.load("fortran-order.npy")
    assert_saved("sorted.npy", table[np.argsort(table[:, 1], kind="stable")])


def test_nans_behind_an_old_header(sort: Sort) -> None:
    sort("nans-old-header.npy -o sorted.npy")
    assert_saved("sorted.npy", np.sort(np.load("nans-old-header.npy"), kind="stable"))
    assert Path("sorted.npy").read_bytes()[:80] == Path("nans-old-header.npy").read_bytes()[:80]
