"""NumPy arrays sort as NumPy sorts them."""

import numpy as np
import pytest
from samples import assert_same, descending_order, order_within, sample

import clsort

NUMBERS = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
SWAPPED = [">i2", ">u4", ">i8", ">f4", ">f8", ">M8[s]", ">U2"]
ORDERED = [*NUMBERS, *SWAPPED, "M8[ns]", "m8[D]", "S1", "S3", "S20", "U1", "U15"]
COMPLEX = ["c8", "c16", ">c16"]
RECORD = np.dtype([("flag", "?"), ("é", ">i4"), ("inner", [("x", "f4"), ("name", "U2")])])


@pytest.mark.parametrize("dtype", ORDERED + COMPLEX)
def test_every_type_sorts_as_in_numpy_and_the_input_stays(dtype):
    a = sample(dtype)
    before = a.tobytes()
    assert_same(clsort.sort(a), np.sort(a, stable=True))
    assert_same(clsort.argsort(a), np.argsort(a, stable=True))
    assert a.tobytes() == before


@pytest.mark.parametrize("dtype", ORDERED)
def test_descending_keeps_ties_in_order_and_nans_last(dtype):
    a = sample(dtype)
    assert_same(clsort.argsort(a, descending=True), descending_order(a))
    assert_same(clsort.sort(a, descending=True), a[descending_order(a)])


def test_descending_complex_keeps_the_kinds_of_nan_last_and_in_turn():
    nan = np.nan
    parts = [(nan, nan), (nan, 1), (1, nan), (1, 1), (nan, 2), (2, nan), (1, 2), (2, 0)]
    a = np.array([complex(*part) for part in parts])
    assert clsort.argsort(a, descending=True).tolist() == [7, 6, 3, 5, 2, 4, 1, 0]


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_numbers_without_nans(dtype):
    a = sample(dtype)
    a = a[~np.isnan(a)]
    assert_same(clsort.argsort(a), np.argsort(a, stable=True))


@pytest.mark.parametrize("largest", ["\xff", "\u0100", "\uffff", "\U00010000"])
def test_text_sorts_whatever_the_width_of_its_largest_letter(largest):
    a = np.array([[largest, "b", ""], ["a" + largest, "ab", "\x01"]])
    assert_same(clsort.sort(a), np.sort(a))


def test_large_arrays():
    rng = np.random.default_rng(2)
    x, group = rng.normal(size=300_007), rng.integers(0, 9, 300_007)
    assert_same(clsort.sort(x), np.sort(x))
    assert_same(clsort.argsort(group), np.argsort(group, stable=True))
    assert_same(clsort.lexsort((x, group)), np.lexsort((x, group)))


def unaligned(a):
    return np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1).reshape(a.shape)


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda a: a[::2, ::-1, 1::3],
    "broadcast": lambda a: np.broadcast_to(a[:, :1], a.shape),
    "unaligned and read-only": unaligned,
    "empty": lambda a: a[:, :0],
    "one long": lambda a: a[:, :, :1],
    "nested lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("axis", [0, 1, -1, None])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_sorts_along_any_axis(layout, axis):
    a = LAYOUTS[layout](sample("f8", (6, 7, 40)))
    assert_same(clsort.sort(a, axis), np.sort(a, axis, stable=True))
    assert_same(clsort.argsort(a, axis), np.argsort(a, axis, stable=True))


@pytest.mark.parametrize("order", [None, "é", ["inner", "flag"]])
@pytest.mark.parametrize("aligned", [False, True])
def test_records_sort_by_the_fields_named_and_then_the_rest(order, aligned):
    a = sample(np.dtype(RECORD.descr, align=aligned))
    assert_same(clsort.sort(a, order=order), np.sort(a, order=order, stable=True))
    assert_same(clsort.argsort(a, order=order), np.argsort(a, order=order, stable=True))


@pytest.mark.parametrize("order", [None, "id"])
@pytest.mark.parametrize("shape", [(3,), (2, 15)])
@pytest.mark.parametrize("element", ["f4", ">i2", "i1", "u1", "S3", "c8", "M8[s]", RECORD])
def test_an_array_field_compares_element_by_element(element, shape, order):
    a = sample([("values", element, shape), ("id", "u1")])
    a["values"][:250, 0] = a["values"][0, 0]  # so that later elements decide
    # NumPy before 2.6 compares raw bytes, so it is given a field for each element.
    fields = [(f"element {i}", element) for i in range(np.prod(shape))]
    flat = a.view([*fields, ("id", "u1")])
    assert_same(clsort.argsort(a, order=order), np.argsort(flat, order=order, stable=True))


def test_an_array_of_bytes_is_one_key():
    a = sample([("image", "u1", (40, 40))])
    assert_same(clsort.argsort(a), np.argsort(a.view("S1600"), stable=True))


def test_a_view_of_some_fields_and_a_subclass_keep_their_type():
    a = sample(RECORD)[["inner", "flag"]].view(np.recarray)
    assert isinstance(clsort.sort(a), np.recarray)
    assert_same(clsort.sort(a), np.sort(a, stable=True))


@pytest.mark.parametrize(("shape", "axis"), [(500, -1), ((20, 30), -1), ((20, 30), 0)])
def test_lexsort_takes_the_last_key_first(shape, axis):
    keys = [sample(t, shape, seed) for seed, t in enumerate(["f8", "U2", ">i2", "M8[s]", "?"])]
    assert_same(clsort.lexsort(keys, axis), np.lexsort(keys, axis))


def test_lexsort_takes_the_rows_of_one_array_and_many_keys():
    keys = sample("?", (40, 500))
    assert_same(clsort.lexsort(keys), np.lexsort(keys))
    assert_same(clsort.lexsort(keys, descending=True), np.lexsort(~keys))


@pytest.mark.parametrize("dtype", ["f4", "M8[s]"])
def test_rows_of_values_follow_their_keys(dtype):
    keys = sample(dtype)
    values = [np.arange(500), sample(RECORD), sample("f4", (3, 2, 500)).T, np.zeros((500, 0))]
    order = np.argsort(keys, stable=True)
    for got, given in zip(clsort.sort_by_key(keys, *values), [keys, *values], strict=True):
        assert_same(got, given[order])


@pytest.mark.parametrize(
    "offsets", [[0, 500], [3, 3, 10, 11, 400, 400], [7], np.uint8([0, 9, 200])]
)
def test_segments_sort_on_their_own_and_the_rest_stays(offsets):
    a = sample("i4")
    order = order_within(a, list(map(int, offsets)))
    assert_same(clsort.argsort(a, segments=offsets), order)
    assert_same(clsort.sort(a, segments=offsets), a[order])
    assert_same(clsort.sort_by_key(a, np.arange(500), segments=offsets)[1], order)


MASKED = np.ma.array([2, 1], mask=[True, False])
REFUSALS = [
    (lambda: clsort.sort(MASKED), TypeError, "a: a masked array"),
    (lambda: clsort.lexsort([[1, 2], MASKED]), TypeError, r"keys\[1\]: a masked array"),
    (lambda: clsort.lexsort(np.ma.array([[1, 2]])), TypeError, "masked array"),
    (lambda: clsort.sort_by_key([1, 2], MASKED), TypeError, r"values\[0\]: a masked array"),
    (lambda: clsort.sort([1, None]), TypeError, "Python objects"),
    (lambda: clsort.sort(np.array(["a"], "T")), TypeError, "StringDType"),
    (lambda: clsort.sort(np.zeros(2, [("v", "f4", 10**8)])), ValueError, "1024 keys; sort_by"),
    (lambda: clsort.sort(np.zeros(2, RECORD), order="e"), ValueError, "no field 'e'.*'flag'"),
    (lambda: clsort.sort(np.zeros(2, RECORD), order=["é", "é"]), ValueError, "twice"),
    (lambda: clsort.sort([1], order="x"), ValueError, "no fields"),
    (lambda: clsort.sort([1], axis=1), np.exceptions.AxisError, "axis 1"),
    (lambda: clsort.sort([1, 2], segments=[0, 3]), ValueError, "within 0 to 2"),
    (lambda: clsort.sort([1, 2], segments=[0, 2, 1]), ValueError, "must ascend"),
    (lambda: clsort.sort([1, 2], segments=[0.0, 2.0]), ValueError, "integer offsets"),
    (lambda: clsort.sort([[1, 2]], segments=[0, 2]), ValueError, "one dimension"),
    (lambda: clsort.sort(np.zeros(2, "S20000")), ValueError, "limit of 16384 bytes"),
    (lambda: clsort.lexsort([]), TypeError, "at least one"),
    (lambda: clsort.lexsort([[1], [1, 2]]), ValueError, "same shape"),
    (lambda: clsort.sort_by_key([1, 2], [1]), ValueError, "1 rows for 2 keys"),
    (lambda: clsort.sort_by_key([[1, 2]]), ValueError, "one dimension"),
    (lambda: clsort.Context("no such device"), clsort.Error, "no such device"),
    (lambda: clsort.Context(memory_limit=-1), ValueError, "memory_limit"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS)
def test_a_refusal_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
