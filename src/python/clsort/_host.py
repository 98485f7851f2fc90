"""NumPy arrays as a Home."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import host_array, host_offsets
from ._context import Context, handle_of
from ._keys import Field, Request, encode

Offsets = NDArray[np.int64] | None


def _address(array: NDArray[Any] | None) -> int:
    return 0 if array is None else array.ctypes.data


def _outside_segments(offsets: Offsets, count: int) -> list[slice]:
    return [] if offsets is None else [slice(0, offsets[0]), slice(offsets[-1], count)]


def _is_last(axis: int, array: NDArray[Any]) -> bool:
    return array.ndim > 0 and axis in (-1, array.ndim - 1)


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
        results = [np.empty_like(array, order="C") for array in arrays[:keep]]
        self._run(request, arrays, [*results, *arrays[keep:]], offsets, None)
        for part in _outside_segments(offsets, arrays[0].size):
            for result, array in zip(results, arrays, strict=False):
                result[part] = array[part]
        return results

    def argsort(
        self, request: Request, arrays: Sequence[NDArray[Any]], offsets: Offsets
    ) -> NDArray[np.int64]:
        indices = np.empty(arrays[0].shape, np.int64)
        self._run(request, arrays, [None] * len(arrays), offsets, indices)
        for part in _outside_segments(offsets, indices.size):
            indices[part] = np.arange(part.start, part.stop)
        if request.segment_size:  # NumPy counts from the start of each row
            rows = indices.reshape(-1, request.segment_size)
            rows -= np.arange(0, indices.size, request.segment_size)[:, np.newaxis]
        return indices

    def _run(
        self,
        request: Request,
        sources: Sequence[NDArray[Any]],
        destinations: Sequence[NDArray[Any] | None],
        offsets: Offsets,
        indices: NDArray[np.int64] | None,
    ) -> None:
        if sources[0].size == 0:
            return
        handle_of(self._context).run(
            request,
            [(_address(a), _address(b)) for a, b in zip(sources, destinations, strict=True)],
            sources[0].size,
            _address(offsets),
            0 if offsets is None else offsets.size - 1,
            _address(indices),
        )
