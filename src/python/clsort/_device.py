"""PyOpenCL arrays as a Home. They stay on their device, and nothing waits for the result."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from numpy.lib.array_utils import normalize_axis_index
from pyopencl.elementwise import ElementwiseKernel

from . import _native
from ._arrays import check_offset_type, host_offsets
from ._context import use_driver
from ._keys import Field, Request


@functools.lru_cache(maxsize=4)
def _context_for(queue: cl.CommandQueue) -> _native.Context:
    return _native.Context(queue=queue.int_ptr)


# Each plan holds its scratch memory, so few are kept.
@functools.lru_cache(maxsize=4)
def _plan_for(queue: cl.CommandQueue, request: Request, items: int, segments: int) -> _native.Plan:
    return _native.Plan(_context_for(queue), request, items, segments)


@functools.lru_cache(maxsize=4)
def _remainder_kernel(context: cl.Context) -> ElementwiseKernel:
    return ElementwiseKernel(context, "long *indices, long length", "indices[i] %= length")


def release_memory() -> None:
    use_driver()
    for cache in (_plan_for, _context_for, _remainder_kernel):
        cache.cache_clear()


def _with_room(count: int) -> int:
    """Rounds up by at most an eighth, so that a count that drifts keeps its plan."""
    step = 1 << max(count.bit_length() - 4, 0)
    return -(-count // step) * step


def _place(array: Any) -> tuple[int, int]:
    return (0, 0) if array is None else (array.base_data.int_ptr, int(array.offset))


class Device:
    def __init__(self, queue: cl.CommandQueue | None) -> None:
        use_driver()
        if queue is None:
            raise ValueError("the PyOpenCL array has no queue; give it one by with_queue()")
        self._queue = queue
        self._offsets_unchecked = False

    def rows(self, name: str, given: Any, axis: int | None) -> cla.Array:
        if not isinstance(given, cla.Array):
            raise TypeError(f"{name}: NumPy and PyOpenCL arrays cannot be mixed")
        if given.size > 0 and not isinstance(given.base_data, cl.MemoryObjectHolder):
            raise TypeError(f"{name}: it must lie in an OpenCL buffer, not in shared memory")
        if not given.flags.c_contiguous:
            raise ValueError(f"{name}: a PyOpenCL array must be C-contiguous")
        array: cla.Array = given.with_queue(self._queue)
        if axis is None:
            flat: cla.Array = array.reshape(array.size)
            return flat
        if normalize_axis_index(axis, array.ndim) != array.ndim - 1:
            raise ValueError("axis: a PyOpenCL array is sorted along its last axis, or with None")
        return array

    def restore_axis(self, rows: cla.Array, axis: int | None) -> cla.Array:
        return rows

    def offsets(self, segments: Any, count: int) -> cla.Array:
        if not isinstance(segments, cla.Array):
            return cla.to_device(self._queue, host_offsets(segments, count))
        check_offset_type(segments)
        self._offsets_unchecked = True
        offsets = self.rows("segments", segments, -1)
        return offsets if offsets.dtype.itemsize >= 4 else offsets.astype(np.int64)

    def encode(self, rows: cla.Array, field: Field, descending: bool) -> cla.Array:
        raise TypeError(f"{field.dtype} cannot be a key in a PyOpenCL array")

    def sort(
        self, request: Request, arrays: Sequence[cla.Array], keep: int, offsets: cla.Array | None
    ) -> list[cla.Array]:
        # Only the device may know what lies outside all segments, so they are sorted in a copy.
        results = [self._empty(a, a.dtype) if offsets is None else a.copy() for a in arrays]
        self._enqueue(request, arrays if offsets is None else results, results, offsets, None)
        return results

    def argsort(
        self, request: Request, arrays: Sequence[cla.Array], offsets: cla.Array | None
    ) -> cla.Array:
        keys = arrays[0]
        if offsets is None or keys.size == 0:
            indices = self._empty(keys, np.int64)
        else:
            indices = cla.arange(self._queue, keys.size, dtype=np.int64, allocator=keys.allocator)
        self._enqueue(request, arrays, [None] * len(arrays), offsets, indices)
        if request.segment_size and keys.size > 0:  # NumPy counts from the start of each row
            remainder = _remainder_kernel(self._queue.context)
            indices.add_event(remainder(indices, request.segment_size, wait_for=indices.events))
        return indices

    def _empty(self, like: cla.Array, dtype: Any) -> cla.Array:
        return cla.Array(self._queue, like.shape, dtype, allocator=like.allocator)

    def _enqueue(
        self,
        request: Request,
        sources: Sequence[cla.Array],
        destinations: Sequence[cla.Array | None],
        offsets: cla.Array | None,
        indices: cla.Array | None,
    ) -> None:
        count = int(sources[0].size)
        segment_count = 0 if offsets is None else int(offsets.size) - 1
        if count == 0 or (offsets is not None and segment_count == 0):
            return
        outputs = [array for array in (*destinations, indices) if array is not None]
        inputs = [array for array in (*sources, offsets) if array is not None]
        wait_for = [event for array in inputs + outputs for event in array.events]
        plan = _plan_for(self._queue, request, _with_room(count), _with_room(segment_count))
        done = plan.enqueue(
            [_place(array) for array in sources],
            [_place(array) for array in destinations],
            count,
            _place(offsets),
            segment_count,
            _place(indices),
            [event.int_ptr for event in wait_for],
        )
        event = cl.Event.from_int_ptr(done, retain=False)
        for output in outputs:
            output.add_event(event)
        if self._offsets_unchecked:
            plan.check()
