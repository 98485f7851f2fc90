"""What the tests of cl-sort share."""

import io
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

TOOL = os.path.abspath(os.environ.get("CL_SORT") or shutil.which("cl-sort") or "cl-sort")

# The small limit is a fraction of every test's data, so it takes several passes of merging.
in_and_out_of_memory = pytest.mark.parametrize("memory", ["", "-S 16K"], ids=["memory", "disk"])


def command(arguments: str) -> list[str]:
    return [TOOL, *shlex.split(arguments)]


def run(arguments: str, **how: Any) -> subprocess.CompletedProcess[bytes]:
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | how
    return subprocess.run(command(arguments), check=False, **how)


def cl_sort(arguments: str, **how: Any) -> bytes:
    """The standard output of a command that must succeed in silence."""
    done = run(arguments, **how)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def preloading(variable: str) -> dict[str, str]:
    """An environment that preloads the library which the variable names."""
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set")
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return os.environ | {"LD_PRELOAD": os.environ[variable], "ASAN_OPTIONS": sanitizer}


def files() -> dict[str, bytes]:
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(arguments: str, **how: Any) -> str:
    """The one message of a command that must fail, and leave every file as it was."""
    before = files()
    done = run(arguments, **how)
    message = done.stderr.decode()
    assert done.returncode == 2, message
    assert message.startswith("cl-sort: ")
    assert "\ncl-sort: " not in message
    assert not done.stdout
    assert files() == before
    return message


def stable_order(keys: np.ndarray, descending: bool = False) -> np.ndarray:
    """NumPy's order. Descending, ties still keep their order, and NaNs are still last."""
    if not descending:
        return np.argsort(keys, kind="stable")
    rank = np.unique(keys, return_inverse=True, equal_nan=keys.dtype.kind != "c")[1]
    if keys.dtype.kind == "c":
        parts = [np.where(np.isnan(part), 0, -part) for part in (keys.imag, keys.real)]
        return np.lexsort([*parts, np.isnan(keys.imag), np.isnan(keys.real)])
    return np.lexsort([-rank, np.isnan(keys) if keys.dtype.kind in "fmM" else 0 * rank])


def rows(array: np.ndarray) -> np.ndarray:
    """The bytes of each item, padding included, which indexing a structured array drops."""
    return np.ascontiguousarray(array).view(np.uint8).reshape(len(array), -1)


def saved(array: np.ndarray, version: tuple[int, int] | None = None) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def assert_saved(path: str, expected: np.ndarray) -> None:
    found = np.load(path)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()
