"""Reads the files that cl-sort-bench --json writes."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cell:
    suite: str
    group: str
    distribution: str
    type: str
    data: str
    count: int
    size: str  # the count as printed, with whatever else sets the cell apart
    seconds: float | None  # None: clsort failed
    peers: dict[str, float]  # each one's fastest algorithm

    def ratio(self, peer: str | None) -> float | None:
        """That peer's time over clsort's; by default the fastest peer's."""
        times = [seconds for name, seconds in self.peers.items() if peer in (None, name)]
        return min(times) / self.seconds if times and self.seconds else None


@dataclass(frozen=True)
class Results:
    device: str
    commands: list[str]
    peer_versions: dict[str, str]
    cells: list[Cell]


def _cell(given: dict[str, Any]) -> Cell:
    names = ("suite", "group", "distribution", "type", "data", "count", "size")
    return Cell(
        **{name: given[name] for name in names},
        seconds=given["clsort"][0].get("seconds"),
        peers={p["name"].split("-")[0]: p["seconds"] for p in given["peers"] if "seconds" in p},
    )


def load(paths: list[Path]) -> Results:
    """Runs on one device. Where two have the same cell, the later one counts."""
    runs = []
    cells: dict[tuple[str, ...], Cell] = {}
    for path in paths:
        try:
            runs.append(json.loads(path.read_bytes()))
            for cell in map(_cell, runs[-1]["cells"]):
                cells[cell.suite, cell.distribution, cell.type, cell.data, cell.size] = cell
        except (OSError, ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}: cannot read it as the output of cl-sort-bench --json: {error}")
    devices = {f"{run['device']}, driver {run['driver']}" for run in runs}
    if len(devices) > 1:
        sys.exit(f"The files are from several devices: {'; '.join(sorted(devices))}")
    versions = {name: version for run in runs for name, version in run["peers"].items()}
    return Results(devices.pop(), [run["command"] for run in runs], versions, list(cells.values()))
