"""The benchmark runs, and the scripts report what it measured. No test here judges a speed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "tools/bench"


def script(name, *arguments):
    return subprocess.check_output([sys.executable, SCRIPTS / name, *arguments], text=True)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "run.json"
    options = [
        "--type",
        "u32,u32+u32",
        "--size",
        "2^8,2^10",
        "--data",
        "host",
        "--peer",
        "std",
        "--json",
    ]
    subprocess.run([os.environ["BENCH"], *options, path], check=True)
    return path


def test_tables_give_each_ratio_their_mean_and_the_worst(measured, tmp_path):
    run = json.loads(measured.read_text())
    for cell, ratio in zip(run["cells"], [2, 8, 0.5, 2], strict=True):
        cell["peers"][0]["seconds"] = ratio * cell["clsort"][0]["seconds"]
        cell["peers"].append({"name": "slower", "seconds": 20 * cell["clsort"][0]["seconds"]})
    edited = tmp_path / "edited.json"
    edited.write_text(json.dumps(run))
    tables = script("tables.py", measured, edited)
    assert "| uniform u32 | 2.00 | 8.00 |" in tables
    assert "| 4 | 2.00 | **0.50** (uniform u32+u32, 2^8) |" in tables
    assert "| uniform u32 | 20.0 | 20.0 |" in script("tables.py", edited, "--peer", "slower")


def test_the_plot_has_each_type_and_peer(measured, tmp_path):
    script("plot.py", measured, "-o", tmp_path / "plot.svg")
    plot = (tmp_path / "plot.svg").read_text()
    assert ">u32+u32, on the host<" in plot
    assert ">std::sort<" in plot


def test_numpy_is_timed_beside_the_package():
    assert "| sort-f64 | 2^8 |" in script("numpy_peer.py", "-w", "sort-f64", "-k", "8")
