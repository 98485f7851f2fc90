""".npy files of every type and shape come out in NumPy's order."""

import io
from pathlib import Path

import numpy as np
import pytest
from support import (
    assert_saved,
    cl_sort,
    in_and_out_of_memory,
    rows,
    run,
    saved,
    stable_order,
)

COUNT = 3001
TYPES = [
    "?",
    "i1",
    ">u2",
    "<i4",
    ">i8",
    "<u8",
    "f2",
    ">f4",
    "f8",
    "c8",
    ">c16",
    "g",
    "G",
    "M8[ns]",
    ">m8[s]",
    "S3",
    "S21",
    "U2",
    ">U5",
]


def values(code: str, shape: int | tuple[int, ...] = COUNT) -> np.ndarray:
    """Many ties, and every value that orders in a way of its own."""
    random = np.random.default_rng(1)
    kind = np.dtype(code).kind
    if kind in "SU":
        letters = ["a", "b", "\0", "\x7f"] + (["é", "\uffff", "\U0001f600"] if kind == "U" else [])
        picks = random.integers(len(letters), size=(500, 21))
        pool = np.array(
            ["".join(letters[i] for i in pick[: n % 22]) for n, pick in enumerate(picks)]
        )
    elif kind in "fc":
        odd = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]
        pool = np.array([*odd * 5, *random.normal(size=50)])
        if kind == "c":
            pool = random.choice(pool, (2000, 2)).view("c16")[:, 0]
    else:
        pool = np.array([0, 0, -1, -(2**63), 2**63 - 1, *random.integers(-(2**62), 2**62, 200)])
    return random.choice(pool, shape).astype(code)


def numbered(shape: tuple[int, ...], order: str = "C") -> np.ndarray:
    return np.random.default_rng(2).integers(-40, 40, shape).copy(order)


@pytest.mark.parametrize("reverse", ["", "-r"])
@pytest.mark.parametrize("code", TYPES)
def test_every_type_orders_as_in_numpy(code: str, reverse: str) -> None:
    keys = values(code)
    np.save("a.npy", keys)
    order = stable_order(keys, bool(reverse))
    cl_sort(f"a.npy {reverse} --argsort -o order.npy")
    assert_saved("order.npy", order)

    result = cl_sort(f"a.npy {reverse}")
    found = np.load(io.BytesIO(result))
    np.testing.assert_array_equal(found, keys[order], strict=True)
    assert sorted(map(bytes, rows(found))) == sorted(map(bytes, rows(keys)))
    assert cl_sort(f"a.npy {reverse} -S 32K") == result
    cl_sort(f"- {reverse} --check", input=result)
    assert run(f"a.npy {reverse} --check").returncode == 1


def catalogue() -> np.ndarray:
    inner = np.dtype([("x", ">f4"), ("y", "i1")], align=True)
    fields = [
        ("größe", "<i2"),
        ("place", inner),
        ("vector", "<i4", (3,)),
        ("tensor", "<i2", (2, 3)),
        ("时间", "M8[s]"),
    ]
    padded = np.dtype([*fields, (("a title", "name"), "U3"), ("it's:desc", "u1")], align=True)
    table = np.frombuffer(
        bytearray(np.random.default_rng(3).bytes(COUNT * padded.itemsize)), padded
    )
    table["größe"] %= 5
    table["vector"] %= 7
    table["place"]["x"] = values("f4")
    table["时间"] = values("M8[s]")[::-1]
    table["name"] = values("U3")
    return table


@in_and_out_of_memory
@pytest.mark.filterwarnings("ignore:Stored array in format")
def test_fields_are_found_by_name_and_whole_records_move(memory: str) -> None:
    table = catalogue()
    Path("a.npy").write_bytes(saved(table))
    place = table["place"]
    for keys, least_first in {
        "-k größe:desc -k 时间": [table["时间"], -table["größe"]],
        "-k place": [place["y"], place["x"]],
        "-k place.y -k name": [table["name"], place["y"]],
        "-k vector[2] -k größe:desc -r": [table["größe"], -table["vector"][:, 2]],
        "-k 'tensor[1, -3]'": [table["tensor"][:, 1, -3]],
        '-k "it\'s:desc"': [table["it's:desc"]],
    }.items():
        order = np.lexsort(least_first)
        assert cl_sort(f"a.npy {keys} {memory}")[-table.nbytes :] == rows(table)[order].tobytes()
        cl_sort(f"a.npy {keys} {memory} --argsort -o order.npy")
        assert_saved("order.npy", order)


def test_without_a_key_all_fields_count_in_turn() -> None:
    table = np.rec.fromarrays([numbered((COUNT,)) // 20, values("S3"), values("f8")[::-1]])
    assert cl_sort("-", input=saved(table)) == saved(np.sort(table, kind="stable"))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_header_and_trailer_are_kept(version: tuple[int, int]) -> None:
    keys = numbered((100,))
    trailer = saved(keys)
    expected = saved(np.sort(keys), version) + trailer
    assert cl_sort("-", input=saved(keys, version) + trailer) == expected


@pytest.mark.parametrize("padding", [0, 1, 5000])
def test_any_padding_and_python_2_spelling(padding: int) -> None:
    text = b"{'shape':(100L,),\"descr\":[(u'a','<i8')],'fortran_order':False}" + b" " * padding
    header = b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text
    keys = numbered((100,))
    Path("a").write_bytes(header + keys.tobytes())
    cl_sort("a -k a -o a")
    assert Path("a").read_bytes() == header + np.sort(keys).tobytes()


@in_and_out_of_memory
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(900, 5), (150, 41), (200, 3, 4), (50, 7, 6)], ids=str)
def test_a_column_moves_whole_rows(shape: tuple[int, ...], order: str, memory: str) -> None:
    table = numbered(shape, order)
    np.save("a.npy", table)
    flat = table.reshape(len(table), -1)
    expected = np.lexsort([-flat[:, -1], flat[:, 2]])
    how = f"-k 2 -k-1:desc {memory}"
    assert cl_sort(f"a.npy {how}") == saved(table[expected].copy(order))
    assert cl_sort(f"a.npy {how} --argsort") == saved(expected)
    cl_sort(f"- {how} --check", input=saved(table[expected].copy(order)))


@in_and_out_of_memory
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("shape", "axis"),
    [((2500, 3), 0), ((70, 90), -1), ((11, 40, 9), 1), ((4, 1, 6), 1)],
    ids=str,
)
def test_an_axis_sorts_each_line(
    shape: tuple[int, ...], axis: int, order: str, memory: str
) -> None:
    array = numbered(shape, order)
    np.save("a.npy", array)
    how = f"--axis {axis} {memory}"
    cl_sort(f"a.npy {how} -o sorted.npy")
    assert_saved("sorted.npy", np.sort(array, axis))
    cl_sort(f"sorted.npy {how} --check")
    cl_sort(f"a.npy {how} --argsort -o order.npy")
    assert_saved("order.npy", np.argsort(array, axis, kind="stable"))
    assert cl_sort(f"a.npy {how} --permute order.npy") == Path("sorted.npy").read_bytes()


def test_an_axis_with_fields() -> None:
    array = np.rec.fromarrays([numbered((30, 20)) // 10, numbered((30, 20))[::-1]], names="a,b")
    expected = np.take_along_axis(array, np.argsort(array["a"], 0, kind="stable"), 0)
    assert cl_sort("- --axis 0 -k a", input=saved(array)) == saved(expected)


@pytest.mark.parametrize("order", "CF")
def test_check_names_the_element(order: str) -> None:
    array = np.sort(numbered((4, 5, 6)), 1).copy(order)
    array[2, 3, 4] = -99
    message = run("- --axis 1 --check", input=saved(array)).stderr.decode()
    assert f"element [2, 3, 4] is out of order: (-99) follows ({array[2, 2, 4]})" in message


@pytest.mark.parametrize(
    ("shape", "how", "order_shape"),
    [
        ((), "", (1,)),
        ((0,), "", (0,)),
        ((0, 3), "-k 1", (0,)),
        ((3, 0), "--axis 1", (3, 0)),
    ],
)
def test_empty_and_single_arrays(shape: tuple[int, ...], how: str, order_shape: tuple[int]) -> None:
    content = saved(np.full(shape, 7))
    assert cl_sort(f"- {how}", input=content) == content
    assert cl_sort(f"- {how} --argsort", input=content) == saved(np.zeros(order_shape, "<i8"))
    cl_sort(f"- {how} --check", input=content)


def test_options_may_repeat_the_header() -> None:
    keys = numbered((9,))
    how = "--type int64 --endian little --count 9 --header 128 --axis 0"
    assert cl_sort(f"- {how}", input=saved(keys)) == saved(np.sort(keys))


def test_preview_shows_keys_as_people_write_them() -> None:
    types = [("f", ">f2"), ("c", "c8"), ("t", "M8[s]"), ("s", "U4"), ("b", "S3")]
    table = np.array([(1.5, 1 - 2j, "NaT", "é\x1b", b"\xffa")] * 3, types)
    assert cl_sort("- --preview 2", input=saved(table)).decode().splitlines() == 2 * [
        '1.5\t1-2j\tNaT\t"é\\x1b"\t"\\xffa"'
    ]
