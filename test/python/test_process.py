"""Contexts, threads and forks."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import assert_same, sample

import clsort


def run_python(script, **environment):
    command = [sys.executable, "-c", f"import os, sys, clsort\n{script}"]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=200
    )


def test_a_context_uses_the_device_asked_for_and_works_after_releasing_memory():
    device = clsort.devices()[-1]
    context = clsort.Context(device.index)
    assert context.device.name == device.name
    for _ in range(2):
        assert clsort.sort([2, 1], context=context).tolist() == [1, 2]
        context.release_memory()
        clsort.release_memory()


def test_threads_share_the_default_context():
    arrays = [sample("i8", 5000, seed) for seed in range(32)]
    with ThreadPoolExecutor(8) as pool:
        for got, a in zip(pool.map(clsort.sort, arrays), arrays, strict=True):
            assert_same(got, np.sort(a))


def test_other_threads_run_during_a_sort():
    a = np.random.default_rng(1).random(1 << 20)

    def runs_meanwhile():
        results = []
        thread = threading.Thread(target=lambda: results.append(clsort.sort(a)))
        thread.start()
        unfinished = not results
        thread.join()
        return unfinished

    clsort.sort(a)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so the new thread runs until it lets go of the GIL itself
    try:
        # On a busy machine a whole sort may pass before this thread gets a core.
        assert any(runs_meanwhile() for _ in range(100))
    finally:
        sys.setswitchinterval(interval)


FORK = """
if os.fork() == 0:
    print(clsort.sort([2, 1]))
else:
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.parametrize(
    "before", ["clsort.sort([2, 1])", "import pyopencl; pyopencl.create_some_context(False)"]
)
def test_a_child_forked_after_opencl_gets_an_error_and_exits(before):
    child = run_python(before + FORK)
    assert child.returncode == 1
    assert 'get_context("spawn")' in child.stderr


def test_a_child_forked_before_opencl_sorts():
    assert run_python(FORK).stdout == "[1 2]\n"


def test_a_missing_driver_says_what_to_install(tmp_path):
    child = run_python("clsort.sort([2, 1])", OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert "clsort.Error" in child.stderr
    assert "pocl" in child.stderr
