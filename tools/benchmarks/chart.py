"""Draws the figures that `race.py --json` wrote: each workload's speed-up over PyTorch's fastest contender."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import NullLocator

COLOURS = {"isograd": "#1f6feb", "isograd+ca": "#8ab4f8", "xla": "#9aa0a6"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    results = {name: rows for path in options.figures for name, rows in json.loads(path.read_text()).items()}

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "isograd"})
    figure, axes = plt.subplots(figsize=(7, 0.36 * len(results) + 1), layout="constrained")
    for place, (contender, colour) in enumerate(COLOURS.items()):
        speedups = {
            row + 0.27 * (place - 1): min(times["step_ms"] for peer, times in rows.items() if peer not in COLOURS)
            / rows[contender]["step_ms"]
            for row, rows in enumerate(results.values())
            if contender in rows
        }
        axes.barh(list(speedups), [each - 1 for each in speedups.values()], 0.27, 1, color=colour, label=contender)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(results)), list(results))
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Speed of a training step, as a multiple of PyTorch's fastest")
    axes.legend()
    figure.savefig(options.out, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
