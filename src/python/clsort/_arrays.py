"""What sorting needs from arrays, wherever they live."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._keys import Field, Request


class DeviceArray(Protocol):
    """A pyopencl.array.Array, named so that PyOpenCL need not be installed."""

    @property
    def base_data(self) -> Any: ...
    @property
    def queue(self) -> Any: ...


class Home(Protocol):
    """Host memory, or a PyOpenCL queue."""

    def rows(self, name: str, given: Any, axis: int | None) -> Any:
        """The array, contiguous, with that axis last; flat if there is none."""

    def restore_axis(self, rows: Any, axis: int | None) -> Any: ...

    def offsets(self, segments: Any, count: int) -> Any: ...

    def encode(self, rows: Any, field: Field, descending: bool) -> Any:
        """A new array of keys for a field that the library cannot compare as it is, or None."""

    def sort(
        self, request: Request, arrays: Sequence[Any], keep: int, offsets: Any
    ) -> Sequence[Any]:
        """Sorted copies of the first `keep` arrays. The others are spare, and may be changed."""

    def argsort(self, request: Request, arrays: Sequence[Any], offsets: Any) -> Any: ...


def _converted(name: str, given: Any) -> NDArray[Any]:
    if hasattr(given, "base_data"):
        raise TypeError(f"{name}: NumPy and PyOpenCL arrays cannot be mixed")
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError(f"{name}: a masked array would lose its mask; use filled() or compressed()")
    array: NDArray[Any] = np.asanyarray(given)
    return array


def host_array(name: str, given: Any) -> NDArray[Any]:
    array = given if type(given) is np.ndarray else _converted(name, given)
    if array.dtype.hasobject:
        raise TypeError(
            f"{name}: {array.dtype} refers to Python objects, which a device cannot use"
        )
    return array


def host_offsets(segments: Any, count: int) -> NDArray[np.int64]:
    offsets = host_array("segments", segments)
    check_offset_type(offsets)
    if offsets[0] < 0 or offsets[-1] > count or np.count_nonzero(offsets[1:] < offsets[:-1]):
        raise ValueError(f"segments: the offsets must ascend, within 0 to {count}")
    return np.require(offsets, np.int64, ["C", "A"])


def check_offset_type(offsets: Any) -> None:
    if offsets.ndim != 1 or offsets.size == 0 or offsets.dtype.kind not in "iu":
        raise ValueError("segments: n segments need n + 1 integer offsets, in one dimension")
