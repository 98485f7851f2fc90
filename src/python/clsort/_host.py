"""NumPy arrays as a Home."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import host_array, host_offsets
from ._context import Context, handle_of
from ._keys import Field, Key, Request, encode, keys_of

Offsets = NDArray[np.int64] | None


def _outside_segments(offsets: Offsets, count: int) -> list[slice]:
    if offsets is None:
        return []
    parts = (slice(0, offsets.item(0)), slice(offsets.item(-1), count))
    return [part for part in parts if part.start < part.stop]


def _is_last(axis: int, array: NDArray[Any]) -> bool:
    return array.ndim > 0 and axis in (-1, array.ndim - 1)


@functools.lru_cache(maxsize=256)
def _direct_request(
    dtype: np.dtype[Any], argsort: bool, descending: bool, segment_size: int
) -> Request | None:
    keys = keys_of(dtype, None, 0, descending)
    direct = tuple(key for key in keys if isinstance(key, Key))
    return Request(argsort, direct, (dtype.itemsize,), segment_size) if direct == keys else None


def ready_request(a: Any, axis: int | None, argsort: bool, descending: bool) -> Request | None:
    """The request for an array that needs no copy and no encoding, and so no Job.

    A Job takes as long as a short sort.
    """
    if type(a) is not np.ndarray or axis != -1 or a.ndim == 0:
        return None
    if not a.flags.c_contiguous or a.dtype.hasobject:
        return None
    return _direct_request(a.dtype, argsort, bool(descending), a.shape[-1] if a.ndim > 1 else 0)


def sort_ready(request: Request, a: NDArray[Any], context: Context | None) -> NDArray[Any]:
    result = np.empty_like(a)
    _run(context, request, [a], [result], None, None)
    return result


def _run(
    context: Context | None,
    request: Request,
    sources: Sequence[NDArray[Any]],
    destinations: Sequence[NDArray[Any] | None],
    offsets: Offsets,
    indices: NDArray[np.int64] | None,
) -> None:
    if count := sources[0].size:
        segments = 0 if offsets is None else offsets.size - 1
        handle_of(context).run(request, sources, destinations, count, offsets, segments, indices)


class Host:
    def __init__(self, context: Context | None) -> None:
        self._context = context

    def rows(self, name: str, given: Any, axis: int | None) -> NDArray[Any]:
        array = host_array(name, given)
        if axis is None:
            return array.ravel()
        rows = array if _is_last(axis, array) else np.moveaxis(array, axis, -1)
        return rows if rows.flags.c_contiguous else rows.copy(order="C")

    def restore_axis(self, rows: NDArray[Any], axis: int | None) -> NDArray[Any]:
        return rows if axis is None or _is_last(axis, rows) else np.moveaxis(rows, -1, axis)

    def offsets(self, segments: Any, count: int) -> Offsets:
        return host_offsets(segments, count)

    def encode(self, rows: NDArray[Any], field: Field, descending: bool) -> NDArray[Any] | None:
        return encode(np.asarray(rows).getfield(*field), descending)

    def sort(
        self, request: Request, arrays: Sequence[NDArray[Any]], keep: int, offsets: Offsets
    ) -> list[NDArray[Any]]:
        results = [np.empty_like(array) for array in arrays[:keep]]
        _run(self._context, request, arrays, [*results, *arrays[keep:]], offsets, None)
        for part in _outside_segments(offsets, arrays[0].size):
            for result, array in zip(results, arrays, strict=False):
                result[part] = array[part]
        return results

    def argsort(
        self, request: Request, arrays: Sequence[NDArray[Any]], offsets: Offsets
    ) -> NDArray[np.int64]:
        indices = np.empty(arrays[0].shape, np.int64)
        _run(self._context, request, arrays, [None] * len(arrays), offsets, indices)
        for part in _outside_segments(offsets, indices.size):
            indices[part] = np.arange(part.start, part.stop)
        if request.segment_size:  # NumPy counts from the start of each row
            rows = indices.reshape(-1, request.segment_size)
            rows -= np.arange(0, indices.size, request.segment_size)[:, np.newaxis]
        return indices
