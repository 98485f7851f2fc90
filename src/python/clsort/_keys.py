"""Turns NumPy's types into the library's keys, so that they order as NumPy has them."""

import functools
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import MAX_KEYS, Type

Order = str | Sequence[str] | None

_NUMBERS = {("b", 1): Type.uint8} | {
    (name[0], np.dtype(name).itemsize): number
    for name, number in Type.__members__.items()
    if number != Type.bytes
}


class Key(NamedTuple):
    type: Type
    offset: int
    length: int
    descending: bool
    big_endian: bool
    array: int


class Request(NamedTuple):
    argsort: bool
    keys: tuple[Key, ...]
    item_sizes: tuple[int, ...]
    segment_size: int
    offset_size: int = 8


class Field(NamedTuple):
    """A part of an item that is compared on its own."""

    dtype: np.dtype[Any]
    offset: int


def _leaves(dtype: np.dtype[Any], offset: int) -> Iterator[Field]:
    if dtype.itemsize == 0:
        return
    if dtype.names is not None and dtype.fields is not None:
        for child in dtype.names:
            child_type, child_offset = dtype.fields[child][:2]
            yield from _leaves(child_type, offset + child_offset)
    elif dtype.subdtype is None:
        yield Field(dtype, offset)
    elif dtype.base.kind == "S" or dtype.base == np.uint8:  # its bytes order as its elements do
        yield Field(np.dtype((np.void, dtype.itemsize)), offset)
    else:
        for start in range(offset, offset + dtype.itemsize, dtype.base.itemsize):
            yield from _leaves(dtype.base, start)


def _fields_of(dtype: np.dtype[Any], order: tuple[str, ...] | None) -> Iterator[Field]:
    """What items compare by, in turn: the fields that order names, and then all the others."""
    if order is None:
        return _leaves(dtype, 0)
    if dtype.names is None or dtype.fields is None:
        raise ValueError("order: the array has no fields")
    first = list(order)
    for name in first:
        if name not in dtype.names:
            raise ValueError(f"order: no field {name!r}; there are {list(dtype.names)}")
        if first.count(name) > 1:
            raise ValueError(f"order: field {name!r} is named twice")
    names = first + [name for name in dtype.names if name not in first]
    return chain.from_iterable([_leaves(*dtype.fields[name][:2]) for name in names])


def _direct_key(field: Field, array: int, descending: bool) -> Key | None:
    """The key for a field that the library can compare where it lies."""
    dtype, offset = field
    if dtype.kind in "SV":
        return Key(Type.bytes, offset, dtype.itemsize, descending, False, array)
    if (number := _NUMBERS.get((dtype.kind, dtype.itemsize))) is not None:
        return Key(number, offset, 0, descending, not dtype.isnative, array)
    return None


@functools.lru_cache(maxsize=256)
def keys_of(
    dtype: np.dtype[Any], order: tuple[str, ...] | None, array: int, descending: bool
) -> tuple[Key | Field, ...]:
    """In turn, each field's direct key, or the field itself where it must be encoded first."""
    fields = list(islice(_fields_of(dtype, order), MAX_KEYS + 1))
    if len(fields) > MAX_KEYS:
        raise ValueError(
            f"the fields and their elements are above the limit of {MAX_KEYS} keys; "
            "sort_by_key(a[name], a) compares one field only"
        )
    return tuple(_direct_key(field, array, descending) or field for field in fields)


def complex_keys(field: Field, array: int, descending: bool) -> list[Key]:
    """The real and the imaginary part."""
    part = np.empty(0, field.dtype).real.dtype
    number, offsets = _NUMBERS["f", part.itemsize], (field.offset, field.offset + part.itemsize)
    return [Key(number, offset, 0, descending, not part.isnative, array) for offset in offsets]


def encode(values: NDArray[Any], descending: bool) -> NDArray[Any] | None:
    """New values with a direct key, which sort in that direction as these do.

    Those of complex numbers say only which parts are NaN, and are None if no part is.
    """
    kind = values.dtype.kind
    if kind == "U":
        codes = values[..., np.newaxis].view(values.dtype.str[0] + "u4")
        narrowest = np.min_scalar_type(codes.max(initial=0)).newbyteorder(">")
        letters = codes.astype(narrowest, order="C")
        return letters.view(f"V{letters.shape[-1] * letters.itemsize}")[..., 0]
    if kind in "mM":
        # NaT is the smallest count, and so already last going down. Less one, it is the largest.
        counts = values.view(values.dtype.str[0] + "i8")
        return np.asarray(counts - (0 if descending else 1))
    if kind == "c" and values.itemsize <= 16:
        nans = np.asarray(np.uint8(2) * np.isnan(values.real) + np.isnan(values.imag))
        if not nans.any():
            return None
        return 3 - nans if descending else nans
    raise TypeError(f"{values.dtype} cannot be a key")
