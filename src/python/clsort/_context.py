"""Devices, contexts, and the guard against using OpenCL after a fork."""

import contextlib
import functools
import os
import re
import sys
from pathlib import Path

from . import _native

_driver_in_use = False
_forked_with_driver = False


def _pyopencl_loaded_a_driver() -> bool:
    if "pyopencl" in sys.modules:
        with contextlib.suppress(OSError):
            libraries = Path("/proc/self/maps").read_bytes()
            return bool(re.search(rb"lib(pocl|nvidia-opencl|intelocl|igdrcl|amdocl)", libraries))
    return False


def _note_fork() -> None:
    global _forked_with_driver
    _forked_with_driver = _driver_in_use or _pyopencl_loaded_a_driver()


os.register_at_fork(after_in_child=_note_fork)


def use_driver() -> None:
    """Comes before every use of OpenCL, which would hang in a child that inherited a driver."""
    global _driver_in_use
    if _forked_with_driver:
        raise _native.Error(
            "this process was forked after OpenCL was first used, which drivers do not survive. "
            'Start workers with multiprocessing.get_context("spawn"), or fork before sorting.'
        )
    _driver_in_use = True


def devices() -> list[_native.Device]:
    """All OpenCL devices."""
    use_driver()
    return _native.devices()


class Context:
    """A device, its compiled programs and its reusable memory. Threads may share one.

    device: an index, "gpu", "cpu" or part of a name; by default CLSORT_DEVICE, else the best.
    memory_limit: the most device memory to use, in bytes. Larger arrays are sorted in parts.
    max_cores: how many of a CPU device's cores to use.
    cache_dir: where compiled programs are kept; "" keeps none.
    """

    def __init__(
        self,
        device: int | str | None = None,
        *,
        memory_limit: int | None = None,
        max_cores: int | None = None,
        cache_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        for name, limit in (("memory_limit", memory_limit), ("max_cores", max_cores)):
            if limit is not None and limit <= 0:
                raise ValueError(f"{name}: {limit} is not above 0")
        use_driver()
        self._handle = _native.Context(
            device=None if device is None else str(device),
            cache_dir=None if cache_dir is None else os.fspath(cache_dir),
            memory_limit=memory_limit or 0,
            max_cores=max_cores or 0,
        )

    @property
    def device(self) -> _native.Device:
        use_driver()
        return self._handle.device()

    def release_memory(self) -> None:
        """Gives back the scratch memory that is kept for later calls."""
        use_driver()
        self._handle.release_memory()


@functools.cache
def default_context() -> Context:
    return Context()


def handle_of(context: Context | None) -> _native.Context:
    use_driver()
    return (context or default_context())._handle
