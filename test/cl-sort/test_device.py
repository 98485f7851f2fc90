"""The commands that work on no file."""

import os
import re
from pathlib import Path

from support import cl_sort

MANUALS = [
    Path(__file__).parents[2] / name for name in ["docs/cl-sort.md", "tools/cl-sort/cl-sort.1"]
]


def test_listed_devices_can_be_chosen() -> None:
    chosen = re.search(r"^\* (\d+): (.+?) \(", cl_sort("--list-devices").decode(), re.MULTILINE)
    assert chosen
    for device in chosen.groups():
        assert cl_sort(f"- -t uint8 --device '{device}'", input=b"cab") == b"abc"


def test_self_test_reports_the_device_and_each_result() -> None:
    report = cl_sort("--self-test").decode()
    assert "driver" in report
    assert report.count(" ok\n") == 12
    assert report.endswith("All passed.\n")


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
