"""The commands that work on no file."""

import os
import re
from pathlib import Path

import pytest
from support import cl_sort, preloading, refused, run

MANUALS = [
    Path(__file__).parents[2] / name for name in ["docs/cl-sort.md", "tools/cl-sort/cl-sort.1"]
]


def test_listed_devices_can_be_chosen() -> None:
    chosen = re.search(r"^\* (\d+): (.+?) \(", cl_sort("--list-devices").decode(), re.MULTILINE)
    assert chosen
    for device in chosen.groups():
        assert cl_sort(f"- -t uint8 --device '{device}'", input=b"cab") == b"abc"


def test_self_test_reports_the_device_and_each_result() -> None:
    report = cl_sort("--self-test", env=os.environ | {"CLSORT_TUNING": "huge_pages = 0"}).decode()
    assert "driver" in report
    assert "\ntuning: huge_pages=0\n" in report
    assert report.count(" ok\n") == 14
    assert report.endswith("All passed.\n")


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        ({}, "wrong result for"),
        ({"DRIVER_CRASHES": "1"}, "the process died: Killed"),
        ({"DRIVER_LOCK": "lock"}, "wrong result for"),  # and not that the device is busy
    ],
)
def test_self_test_fails_each_check_of_a_bad_driver(how: dict[str, str], fault: str) -> None:
    done = run("--self-test", env=preloading("CL_SORT_BAD_DRIVER") | how)
    assert done.returncode == 1
    assert done.stdout.decode().count(f"FAILED: {fault}") == 14


def test_self_test_of_an_unknown_device_is_an_error() -> None:
    assert "nonesuch" in refused("--self-test --device nonesuch")


def test_clear_cache_removes_programs_and_nothing_else() -> None:
    own_cache = os.environ | {"CLSORT_CACHE_DIR": os.path.abspath("cache")}
    cl_sort("- -t uint8", input=b"cab", env=own_cache)
    Path("cache/notes.txt").touch()
    assert len(os.listdir("cache")) > 1
    cl_sort("--clear-cache", env=own_cache)
    assert os.listdir("cache") == ["notes.txt"]


def test_version() -> None:
    assert re.fullmatch(rb"cl-sort \d+\.\d+\.\d+\n", cl_sort("--version"))


def test_the_manuals_have_every_option() -> None:
    options = set(re.findall(r"--[a-z-]+", cl_sort("--help").decode()))
    assert len(options) > 25
    for manual in MANUALS:
        assert options <= set(re.findall(r"--[a-z-]+", manual.read_text().replace("\\-", "-")))
