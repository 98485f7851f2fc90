"""Builds the request for one call, whatever the arrays' home."""

import math
from collections.abc import Sequence
from typing import Any

from ._arrays import Home
from ._context import Context
from ._host import Host
from ._keys import Field, Key, Order, Request, complex_keys, keys_of


def home_of(array: Any, context: Context | None) -> Home:
    if not hasattr(array, "base_data"):
        return Host(context)
    if context is not None:
        raise ValueError("context: a PyOpenCL array is sorted on its own queue")
    from ._device import Device  # only now, since PyOpenCL is optional

    return Device(array.queue)


class Job:
    """Sorts each row of the first array; the others have an item for each of its items."""

    def __init__(self, home: Home, arrays: Sequence[Any], descending: bool, segments: Any) -> None:
        self._home = home
        self._arrays = list(arrays)
        self._given = len(arrays)
        self._descending = bool(descending)
        self._keys: list[Key] = []
        self._shape = arrays[0].shape
        if segments is not None and len(self._shape) != 1:
            raise ValueError("segments: they need an array of one dimension, or axis=None")
        self._offsets = None if segments is None else home.offsets(segments, self._shape[0])

    def add_keys(self, array: int, order: Order = None) -> None:
        """Lets that array's items break the ties that earlier keys leave."""
        if order is not None:
            order = (order,) if isinstance(order, str) else tuple(order)
        for key in keys_of(self._arrays[array].dtype, order, array, self._descending):
            if isinstance(key, Key):
                self._keys.append(key)
            else:
                self._add_encoded(array, key)

    def _add_encoded(self, array: int, field: Field) -> None:
        encoded = self._home.encode(self._arrays[array], field, self._descending)
        if encoded is not None:
            self._arrays.append(encoded)
            self.add_keys(len(self._arrays) - 1)
        if field.dtype.kind == "c":
            self._keys += complex_keys(field, array, self._descending)

    def sort(self) -> Sequence[Any]:
        return self._home.sort(self._request(False), self._arrays, self._given, self._offsets)

    def argsort(self) -> Any:
        return self._home.argsort(self._request(True), self._arrays, self._offsets)

    def _request(self, argsort: bool) -> Request:
        dimensions = len(self._shape)
        item_sizes = [a.dtype.itemsize * math.prod(a.shape[dimensions:]) for a in self._arrays]
        segment_size = self._shape[-1] if dimensions > 1 else 0
        offset_size = 8 if self._offsets is None else self._offsets.dtype.itemsize
        return Request(argsort, tuple(self._keys), tuple(item_sizes), segment_size, offset_size)
