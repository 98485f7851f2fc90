"""Fast stable sorting of NumPy and PyOpenCL arrays, on any OpenCL device.

Every function returns new arrays, equal to NumPy's with stable=True. PyOpenCL arrays are sorted on
their own queue and give PyOpenCL arrays. Common arguments:

descending: largest first. Ties still keep their order, and NaN and NaT still come last.
segments: n + 1 ascending offsets. Each of the n parts between them is sorted on its own.
context: a Context; by default one that is opened on the best device at the first call.
"""

import sys
from collections.abc import Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import DeviceArray
from ._context import Context, default_context, devices
from ._host import Host, ready_request, sort_ready
from ._job import Job, home_of
from ._keys import Order
from ._native import Device, Error, version

__all__ = [
    "Context",
    "Device",
    "Error",
    "argsort",
    "devices",
    "lexsort",
    "release_memory",
    "sort",
    "sort_by_key",
]
__version__ = version()

_OnDevice = TypeVar("_OnDevice", bound=DeviceArray)
_Array = TypeVar("_Array", bound=DeviceArray | NDArray[Any])
_Segments = ArrayLike | DeviceArray | None


@overload
def sort(
    a: _Array,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> _Array: ...
@overload
def sort(
    a: ArrayLike,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> NDArray[Any]: ...
def sort(
    a: Any,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> Any:
    """A copy of the array, sorted along an axis, or flattened if that is None.

    A structured array sorts by the fields that order names, and then by the others.
    """
    if order is None and segments is None and (ready := ready_request(a, axis, False, descending)):
        return sort_ready(ready, a, context)
    home = home_of(a, context)
    job = Job(home, [home.rows("a", a, axis)], descending, segments)
    job.add_keys(0, order)
    return home.restore_axis(job.sort()[0], axis)


@overload
def argsort(
    a: _OnDevice,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
) -> _OnDevice: ...
@overload
def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> NDArray[np.int64]: ...
def argsort(
    a: Any,
    axis: int | None = -1,
    descending: bool = False,
    *,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> Any:
    """The indices along the axis that sort the array. With segments they count from its start."""
    if order is None and segments is None and (ready := ready_request(a, axis, True, descending)):
        return Host(context).argsort(ready, [a], None)
    home = home_of(a, context)
    job = Job(home, [home.rows("a", a, axis)], descending, segments)
    job.add_keys(0, order)
    return home.restore_axis(job.argsort(), axis)


@overload
def lexsort(keys: Sequence[_OnDevice], axis: int = -1, descending: bool = False) -> _OnDevice: ...
@overload
def lexsort(
    keys: ArrayLike, axis: int = -1, descending: bool = False, *, context: Context | None = None
) -> NDArray[np.int64]: ...
def lexsort(
    keys: Any, axis: int = -1, descending: bool = False, *, context: Context | None = None
) -> Any:
    """The indices that sort by several keys of one shape. The last is the most significant."""
    keys = list(keys)
    if not keys:
        raise TypeError("keys: at least one is needed")
    home = home_of(keys[0], context)
    rows = [home.rows(f"keys[{i}]", key, axis) for i, key in enumerate(keys)]
    if any(key.shape != rows[0].shape for key in rows):
        raise ValueError("keys: all must have the same shape")
    job = Job(home, rows, descending, None)
    for i in reversed(range(len(rows))):
        job.add_keys(i)
    return home.restore_axis(job.argsort(), axis)


def sort_by_key(
    keys: ArrayLike | DeviceArray,
    *values: ArrayLike | DeviceArray,
    descending: bool = False,
    order: Order = None,
    segments: _Segments = None,
    context: Context | None = None,
) -> tuple[Any, ...]:
    """The keys, of one dimension, sorted; then each array of values with its rows in that order."""
    home = home_of(keys, context)
    arrays = [home.rows("keys", keys, -1)]
    if arrays[0].ndim != 1:
        raise ValueError(f"keys: they must have one dimension, not {arrays[0].ndim}")
    for i, given in enumerate(values):
        arrays.append(home.rows(f"values[{i}]", given, -1))
        if len(arrays[-1]) != len(arrays[0]):
            raise ValueError(f"values[{i}]: {len(arrays[-1])} rows for {len(arrays[0])} keys")
    # Rows of no bytes have nothing to move.
    moved = [0, *(i for i, array in enumerate(arrays) if i > 0 and array.nbytes > 0)]
    job = Job(home, [arrays[i] for i in moved], descending, segments)
    job.add_keys(0, order)
    results = dict(zip(moved, job.sort(), strict=True))
    return tuple(results[i] if i in results else array.copy() for i, array in enumerate(arrays))


def release_memory() -> None:
    """Gives back the scratch memory that is kept for later calls, except a Context's own."""
    if default_context.cache_info().currsize > 0:
        default_context().release_memory()
    if device := sys.modules.get(f"{__name__}._device"):
        device.release_memory()
