"""Runs cl-sort as a user does. By hand: CL_SORT=path/to/cl-sort python -m pytest test/cl-sort"""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
