#!/usr/bin/env python3
"""Prints cl-sort-bench's results as Markdown: a summary, then a table for each kind of work."""

import argparse
import bisect
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from results import Cell, load


def print_table(head: list[str], rows: Iterable[list[str]]) -> None:
    for row in [head, ["---"] * len(head), *rows]:
        print("|", " | ".join(row), "|")
    print()


def ratio_text(ratio: float | None) -> str:
    if ratio is None:
        return ""
    text = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"
    return f"**{text}**" if ratio < 1 else text


def three_digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def cell_text(cell: Cell, show: str, peer: str | None) -> str:
    if cell.seconds is None:
        return "failed"
    if show == "rate":
        return three_digits(cell.count / cell.seconds / 1e6)
    if show == "time":
        return three_digits(cell.seconds * 1e6)
    return ratio_text(cell.ratio(peer))


def sizes_of(cells: list[Cell]) -> list[str]:
    return list(dict.fromkeys(cell.size for cell in sorted(cells, key=lambda cell: cell.count)))


def grouped(cells: list[Cell], splits: list[int]) -> dict[str, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        work = cell.group if cell.suite == "sort" else cell.suite
        band = bisect.bisect(splits, cell.count.bit_length() - 1) if cell.suite == "sort" else 0
        groups[work, cell.data, band].append(cell)
    titled = {}
    for (work, data, _), members in groups.items():
        sizes = sizes_of(members)
        extent = sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
        titled[f"{work}, on the {data}, {extent}"] = members
    return titled


def summary(cells: list[Cell], peer: str | None) -> list[str]:
    rated = [(ratio, cell) for cell in cells if (ratio := cell.ratio(peer)) is not None]
    failures = sum(cell.seconds is None for cell in cells)
    count = f"{len(rated)}, and {failures} failed" if failures else str(len(rated))
    if not rated:
        return [count, "", ""]
    least, worst = min(rated, key=lambda pair: pair[0])
    return [
        count,
        ratio_text(statistics.geometric_mean(ratio for ratio, _ in rated)),
        f"{ratio_text(least)} ({worst.distribution} {worst.type}, {worst.size})",
    ]


def print_cells(cells: list[Cell], text: Callable[[Cell], str]) -> None:
    sizes = sizes_of(cells)
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for cell in cells:
        rows[f"{cell.distribution} {cell.type}"][cell.size] = text(cell)
    print_table(["", *sizes], ([name, *(r.get(s, "") for s in sizes)] for name, r in rows.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from cl-sort-bench --json")
    parser.add_argument("--peer", help="compare with this peer, not with each cell's fastest")
    parser.add_argument(
        "--show",
        choices=["ratio", "rate", "time"],
        default="ratio",
        help="the peer's time over ours, or our millions of items a second or microseconds",
    )
    parser.add_argument(
        "--split",
        type=int,
        action="append",
        metavar="K",
        help="start another table at 2^K items (default: 16); repeatable",
    )
    options = parser.parse_args()
    results = load(options.files)
    groups = grouped(results.cells, sorted(options.split or [16]))

    peers = ", ".join(f"{name} {v}".strip() for name, v in results.peer_versions.items())
    print(f"{results.device}. Peers: {peers}. Losing cells are in bold.\n")
    print("```sh", *results.commands, "```\n", sep="\n")
    print_table(
        ["work", "cells", "geometric mean", "worst cell"],
        ([title, *summary(cells, options.peer)] for title, cells in groups.items()),
    )
    for title, cells in groups.items():
        print(f"### {title[0].upper()}{title[1:]}\n")
        print_cells(cells, lambda cell: cell_text(cell, options.show, options.peer))


if __name__ == "__main__":
    main()
