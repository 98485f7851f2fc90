"""Each mistake gets one message that names its cause, exit status 2, and changes no file."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest
from support import refused, saved

MISTAKES = {
    # The command line
    "": "no input",
    "raw --frobnicate": "--frobnicate",
    "raw raw -t u32": "not expected",
    "raw -t u32 -t f32": "--type",
    "raw -t u33": 'unknown type "u33"',
    "raw -t u8": "uint8 or uint64",
    "raw -t i8": "int8 or int64",
    "raw -t f16": "float16 or",
    "raw -t >f4": "Write float32, and give --endian big",
    "raw --record-size 4 -k u32@0:down": "TYPE@OFFSET:desc",
    "raw -t u32 --count -1": "not a whole number",
    "raw -t u32 --count 1,5": "not a whole number",
    "raw -t u32 --count 99999999999999999999": "not a whole number",
    "raw -t u32 -S 512": "with a unit",
    "raw -t u32 --endian middle": "neither big nor little",
    "raw -t u32 --algorithm quick": "bitonic and radix",
    "raw -t u32 --segment-size 0": "at least 1",
    "raw -t u32 --bits 9:3": "not a range",
    "raw -t u32 --bits 0:33": "a key of 32 bits",
    "raw -t f32 --bits 0:8": "unsigned",
    "raw -t u32 --device no-such-device": "no-such-device",
    "raw -t u32 -T missing": "--temp-dir missing",
    "twice --record-size 400 -k u32@0 -S 1K": "Give --memory",
    # Options that do not go together
    "raw -t u32 --record-size 4": "does not go with",
    "raw -t u32 --argsort --with raw other": "does not go with",
    "raw -t u32 --check -o out": "does not go with",
    "raw -t u32 --permute twice -r": "does not go with",
    "raw --list-devices": "does not go with",
    "- -t u32 --with - other": "only one of the inputs",
    "table.npy --axis 0 -k 1": "does not go with",
    "table.npy --axis 0 --segment-size 2": "does not go with",
    "table.npy --axis 0 --with raw other": "does not go with",
    # Raw layouts
    "missing -t u32": "missing: cannot open: No such file",
    ". -t u32": "Is a directory",
    "raw": "Give --type",
    "raw --record-size 4": "needs a --key",
    "raw -k u32@0": "needs --record-size",
    "raw --record-size 36 -k f32@4": "400 bytes is not a whole number of 36-byte records (4 left",
    "raw --record-size 8 -k f32@5": "outside a record of 8 bytes",
    "raw --record-size 8 -k mass": "TYPE@OFFSET",
    "raw -t u32 --header 401": "past its end",
    "raw -t u32 --count 101": "too many",
    "raw -t u32 --axis 0": "needs a .npy file",
    "raw -t u32 --count 10 --column u32@36": "overlaps",
    "raw -t u32 --count 10 --column f64@324": "past the end",
    # Other formats
    "a.h5 -t uint8": "HDF5",
    "a.mat -t uint8": "HDF5",
    "a.npz": "unzip",
    "a.gz -t uint8": "zcat",
    "raw -t u32 --with a.gz other -o out": "gzip",
    # .npy files
    "truncated.npy": "is truncated",
    "headless.npy": "truncated within its header",
    "objects.npy": "Python objects",
    "table.npy": "--key COLUMN to move whole rows, or --axis",
    "table.npy -k 5": 'no column "5"',
    "table.npy --axis 2": 'no axis "2"',
    "table.npy -k 0 -t f32": "--type contradicts",
    "table.npy -k 0 --endian big": "--endian contradicts",
    "table.npy -k 0 --count 3": "--count contradicts",
    "table.npy -k 0 --header 16": "--header contradicts",
    "table.npy -k 0 --record-size 8": "--record-size contradicts",
    "fields.npy -k Mass": r"Its fields are mass, pos (3, 2), red\x1b[31m.",
    "fields.npy": '"pos" is an array',
    "fields.npy -k pos": "such as 'pos[0,0]'",
    "fields.npy -k pos[1]": "has no field",
    "fields.npy -k pos[3,0]": "has no field",
    "fields.npy -k pos[0,0,0]": "has no field",
    # Companions and saved orders
    "raw -t u32 -o out --with table.npy other": "has 4 items, and raw has 100",
    "raw -t u32 --count 99 -o out --with twice other": "not 99 equal items",
    "raw -t u32 --permute raw": "100 64-bit indices take 800",
    "raw -t u32 --permute twice -o raw": "the index 98 comes twice",
    "raw -t u32 --permute negative -o raw": "the index -1 is out of range",
    "raw -t u32 --permute table.npy": "not indices",
    # Outputs
    "raw -t u32 -o out.npy": "NumPy could not load",
    "raw -t u32 --argsort -o raw": "would replace the input",
    "raw -t u32 --argsort -o link": "would replace the input",
    "raw -t u32 -o twice --with twice other": "another input",
    "raw -t u32 -o out --with twice link": "another input",
    "raw -t u32 --permute twice -o twice": "another input",
    "raw -t u32 -o out --with twice ./out": "two outputs",
    "raw -t u32 -o missing/out": "No such file",
    "raw -t u32 -o .": "is a folder",
    "raw -t u32 -o loop": "symbolic links",
    "raw -t u32 -o ''": "empty",
}


@pytest.fixture(autouse=True)
def inputs(in_empty_folder: None) -> None:
    np.arange(100, 0, -1, dtype="<u4").tofile("raw")
    np.minimum(np.arange(100), 98).tofile("twice")
    np.arange(-1, 99).tofile("negative")
    np.save("table.npy", np.ones((4, 5)))
    np.save("objects.npy", np.array([{}, 1]))
    np.save(
        "fields.npy",
        np.zeros(2, [("mass", "f4"), ("pos", "f4", (3, 2)), ("red\x1b[31m", "u1")]),
    )
    np.savez("a.npz", np.ones(3))
    Path("truncated.npy").write_bytes(saved(np.ones(9))[:-1])
    Path("headless.npy").write_bytes(saved(np.ones(9))[:40])
    Path("a.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(8))
    Path("a.mat").write_bytes(b"MATLAB 7.3".ljust(1024) + Path("a.h5").read_bytes())
    Path("a.gz").write_bytes(gzip.compress(b"data"))
    Path("link").symlink_to("raw")
    Path("loop").symlink_to("loop")


@pytest.mark.parametrize("arguments", MISTAKES)
def test_mistake(arguments: str) -> None:
    assert MISTAKES[arguments] in refused(arguments)


def test_a_missing_driver_says_how_to_get_one() -> None:
    os.mkdir("vendors")
    without_driver = os.environ | {
        "OCL_ICD_VENDORS": "vendors",
        "OCL_ICD_FILENAMES": "",
    }
    for arguments in ["raw -t u32 -o raw", "--list-devices"]:
        assert "pocl" in refused(arguments, env=without_driver).lower()


def test_a_terminal_gets_no_binary_data() -> None:
    controller, terminal = os.openpty()
    assert "terminal" in refused("raw -t u32", stdout=terminal)
    assert "terminal" in refused("- -t u32 -o out", stdin=terminal)
    os.close(controller)
    os.close(terminal)


def test_a_repeated_index_is_found_with_little_memory() -> None:
    np.minimum(np.arange(9000), 8998).tofile("order")
    assert "8998 comes twice" in refused("order -t u64 --permute order -S 1K")
