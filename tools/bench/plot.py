#!/usr/bin/env python3
"""Plots rate against size for clsort and its peers, with a panel for each type."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from results import Cell, load

# Label, colour and marker. The colours stay apart for colour-blind readers.
STYLES = {
    "clsort": ("clsort", "#0072b2", "o"),
    "cub": ("CUB", "#d55e00", "s"),
    "vqsort": ("VQSort", "#d55e00", "s"),
    "ips4o": ("IPS4o", "#009e73", "^"),
    "boost": ("Boost.Compute", "#cc79a7", "v"),
    "std": ("std::sort", "#777777", "x"),
}


def draw(axes: Axes, cells: list[Cell]) -> None:
    lines = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.count):
        for name, seconds in {"clsort": cell.seconds, **cell.peers}.items():
            if seconds is not None:
                lines[name].append((cell.count, cell.count / seconds / 1e6))
    for name, points in lines.items():
        label, colour, marker = STYLES.get(name, (name, "black", "."))
        axes.plot(*zip(*points, strict=True), label=label, color=colour, marker=marker, ms=4)
    axes.set_xscale("log", base=2)
    axes.set_xlabel("items")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from cl-sort-bench --json")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .svg or .png file")
    parser.add_argument("-d", "--distribution", default="uniform")
    parser.add_argument("--log", action="store_true", help="make the rate's axis logarithmic")
    parser.add_argument("--title", help="by default the device's name")
    options = parser.parse_args()
    results = load(options.files)
    panels = defaultdict(list)
    for cell in results.cells:
        if cell.suite == "sort" and cell.distribution == options.distribution:
            panels[f"{cell.type}, on the {cell.data}"].append(cell)
    if not panels:
        sys.exit(f"The files have no cell of the sort suite with {options.distribution} keys.")

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clsort"})  # small and repeatable
    figure = plt.figure(figsize=(max(3 * len(panels), 7), 3.8), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    if options.log:
        row[0].set_yscale("log")
    legend: dict[object, Artist] = {}
    for axes, (title, cells) in zip(row, panels.items(), strict=True):
        draw(axes, cells)
        axes.set_title(title, fontsize="medium")
        legend |= {line.get_label(): line for line in axes.lines}
    if not options.log:
        row[0].set_ylim(bottom=0)
    row[0].set_ylabel("millions of items a second")
    figure.suptitle(options.title or f"{options.distribution} keys: {results.device}")
    figure.legend(handles=legend.values(), loc="outside lower center", ncols=6, frameon=False)
    figure.savefig(options.output, dpi=150, metadata={"Date": None})


if __name__ == "__main__":
    main()
