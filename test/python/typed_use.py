"""What a type checker must infer for callers. mypy checks this file; nothing runs it."""

from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import clsort


def infer(a: NDArray[np.float32]) -> None:
    assert_type(clsort.sort(a), NDArray[np.float32])
    assert_type(clsort.sort([2, 1]), NDArray[Any])
    assert_type(clsort.argsort(a, axis=None), NDArray[np.int64])
    assert_type(clsort.lexsort((a, a)), NDArray[np.int64])
    clsort.sort(a, axis="last")  # type: ignore[call-overload]
