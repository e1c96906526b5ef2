"""The figure of a sweep's leaderboard."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure

from xmodes.drawing import PALETTE, panels

_COLOURS = {"best": PALETTE[0], "tied": PALETTE[0], "unpaired": PALETTE[0], "worse": PALETTE[1]}
MOST_RUNS = 60


def draw_leaderboard(table: pd.DataFrame, headline: str) -> Figure:
    """Draw each run's score and, beside it, its difference from the best of its set."""
    table = table.head(MOST_RUNS)
    measures = {headline: headline.upper()}
    if table["difference"].notna().any():
        measures["difference"] = f"{headline.upper()} minus the best run's"
    figure, axes = panels(1, len(measures), size=(4.2, 1 + 0.28 * len(table)))
    colours = table["verdict"].map(_COLOURS)
    for panel, (column, label) in zip(axes, measures.items(), strict=True):
        panel.hlines(table.index, table[f"{column}_low"], table[f"{column}_high"], colours)
        panel.scatter(table[column], table.index, c=colours, s=20, zorder=3)
        for row in table.index[table["set"].diff() > 0]:
            panel.axhline(row - 0.5, color="0.85", linewidth=0.8)
        panel.set(xlabel=f"{label}, with 95% interval", ylim=(len(table) - 0.5, -0.5), yticks=[])
    axes[0].set_yticks(table.index, [textwrap.fill(name, 40) for name in table["run"]])
    if "difference" in measures:
        axes[1].axvline(0, color="0.4", linewidth=0.8, linestyle="--")
        axes[1].secondary_yaxis("right").set_yticks(table.index, table["verdict"])
    return figure
