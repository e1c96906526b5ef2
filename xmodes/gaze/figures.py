"""The figures of Liu et al. (2021)."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from xmodes import core
from xmodes.drawing import NEGATIVE, PALETTE, POSITIVE, panels
from xmodes.evaluation.metrics import weighted_auc
from xmodes.evaluation.study import Picture
from xmodes.gaze.cohort import Background
from xmodes.gaze.maps import LEVEL, Frame

Runs = dict[str, dict[str, pd.DataFrame]]
Sides = tuple[str, str]

SIGNED = LinearSegmentedColormap.from_list("signed", [NEGATIVE, "#FFFFFF", POSITIVE])
UNSIGNED = LinearSegmentedColormap.from_list("unsigned", ["#FFFFFF", "#8C6BB1", "#3F007D"])
DASHES = ["-", "--", "-.", ":"]
STEPS = (1, 5, 10, 30)


def _panel_size(frame: Frame, width: float, beside: float = 0.0) -> tuple[float, float]:
    return width + beside, width * np.clip(len(frame.ys) / len(frame.xs), 0.55, 1.1) + 0.3


def _stage(axes: Any, frame: Frame, background: Background | None) -> tuple[float, ...]:
    """Draw the stimulus, faintly, with y pointing down. Return its extent for `imshow`."""
    left, top, right, bottom = frame.edges
    if background is not None:
        step = max(background.picture.shape) // 800 + 1
        picture = background.picture[::step, ::step]
        axes.imshow(picture, extent=(left, right, bottom, top), cmap="gray", alpha=0.55)
    axes.set(xlim=(left, right), ylim=(bottom, top), xlabel="x", ylabel="y", aspect="equal")
    return left, right, bottom, top


def _overlay(axes: Any, extent: tuple[float, ...], values: np.ndarray, label: str, **style: Any) -> None:
    """Lay a map over the stimulus. The nearer to zero, the more of the stimulus shows."""
    peak = np.abs(values).max() or 1.0
    signed = style["cmap"] is SIGNED
    opacity = 0.88 * np.sqrt(np.abs(values) / peak)
    image = axes.imshow(values, extent=extent, vmin=-peak * signed, vmax=peak, alpha=opacity, **style)
    bar = axes.figure.colorbar(image, cax=axes.inset_axes((1.03, 0, 0.04, 1)), label=label)
    bar.formatter.set_powerlimits((-2, 3))
    bar.ax.yaxis.set_offset_position("left")


def quality_map(
    frame: Frame, background: Background | None, sides: Sides, quality: np.ndarray, p_values: np.ndarray
) -> Figure:
    """Fig. 2, with the significant regions outlined."""
    figure, (signed, absolute) = panels(1, 2, _panel_size(frame, 3.6, beside=0.9))
    values, significant = frame.picture(quality), frame.picture(p_values <= LEVEL)
    label = f"more by {sides[0]}  ←  Q*  →  more by {sides[1]}"
    _overlay(signed, _stage(signed, frame, background), values, label, cmap=SIGNED, interpolation="bilinear")
    extent = _stage(absolute, frame, background)
    _overlay(absolute, extent, np.abs(values), "Q = |Q*|", cmap=UNSIGNED, interpolation="bilinear")
    if significant.any():
        signed.contour(frame.xs, frame.ys, significant, levels=[0.5], colors="black", linewidths=1)
    signed.set_title("Difference in density" + (" (outlined: significant)" if significant.any() else ""))
    absolute.set_title("Quality")
    return figure


def word_regions(
    frame: Frame, background: Background | None, sides: Sides, learner: Any, lean: np.ndarray
) -> Figure:
    """Fig. 3: each word's region, coloured by the difference between the groups' rates."""
    figure, (axes,) = panels(size=_panel_size(frame, 4.6, beside=1.0))
    fine = Frame.over(frame.edges, 600)
    words = fine.picture(learner.predict(fine.places))
    extent = _stage(axes, frame, background)
    label = f"% of fixations: {sides[1]} − {sides[0]}"
    _overlay(axes, extent, 100 * lean[words], label, cmap=SIGNED, interpolation="nearest")
    borders = np.zeros((*words.shape, 4), dtype=np.uint8)
    borders[1:, 1:, 3] = 170 * ((np.diff(words, axis=0)[:, 1:] != 0) | (np.diff(words, axis=1)[1:] != 0))
    axes.imshow(borders, extent=extent)
    if names := getattr(learner, "word_names_", None):
        for name, centre in zip(names[:-1], learner.cluster_centers_, strict=False):
            axes.annotate(name, centre, ha="center", va="center")
    else:
        axes.plot(*learner.cluster_centers_.T, ".", color="black", markersize=3)
    axes.set_title(f"{len(lean)} words")
    return figure


def seed_steps(
    frame: Frame,
    background: Background | None,
    sides: Sides,
    points: np.ndarray,
    signed: np.ndarray,
    bandwidth: float,
) -> Figure:
    """Fig. 6: the same seeds under plain mean shift, and under dual mode seeking."""
    width, height = _panel_size(frame, 2.3)
    figure, grid = panels(2, len(STEPS), (width, height), shared=True)
    seeds = points[:: len(points) // 1500 + 1]
    above = core.signed_kde(points, signed, seeds, bandwidth) > 0
    rows = {
        "Mean shift": (np.abs(signed), [(np.ones_like(above), "black", "o")]),
        "Dual mode seeking": (signed, [(~above, NEGATIVE, "o"), (above, POSITIVE, "^")]),
    }
    for row, (method, (weights, kinds)) in zip(grid.reshape(2, -1), rows.items(), strict=True):
        for axes, steps in zip(row, STEPS, strict=True):
            _stage(axes, frame, background)
            moved = core.seek_modes(points, weights, seeds, bandwidth, n_iter=steps)
            for members, colour, marker in kinds:
                axes.plot(*moved[members].T, marker, color=colour, markersize=2, mew=0, rasterized=True)
            axes.set_title(f"{method}, step {steps}", fontsize=9)
            axes.label_outer()
    marks = [Line2D([], [], color=c, marker=marker, linestyle="") for _, c, marker in kinds]
    figure.legend(marks, [f"denser in {side}" for side in sides], loc="outside lower center", ncols=2)
    return figure


def _line_style(index: int) -> dict[str, str]:
    return {"color": PALETTE[index % len(PALETTE)], "linestyle": DASHES[(index + index // 8) % len(DASHES)]}


def _legend_columns(runs: Runs) -> int:
    return max(1, 100 // (10 + max(map(len, runs))))


def roc_curves(runs: Runs) -> Figure:
    """Fig. 4."""
    figure, (axes,) = panels(size=(4.6, 4.4))
    axes.plot([0, 1], [0, 1], color="#BBBBBB", linewidth=0.8)
    lines = [
        axes.plot(roc["false_positive_rate"], roc["true_positive_rate"], **_line_style(index))[0]
        for index, roc in enumerate(tables["roc"] for tables in runs.values())
    ]
    axes.legend(lines, list(runs), loc="lower right")
    axes.set(xlabel="False positive rate (1 − specificity)", ylabel="True positive rate (sensitivity)")
    axes.set(xlim=(-0.01, 1), ylim=(0, 1.01), aspect="equal")
    return figure


def purity_curves(runs: Runs) -> Figure:
    """Fig. 5: the words from the purest down, averaged over the two halves of the subjects."""
    figure, both = panels(1, 2, shared=True)
    for axes, side in zip(both, ("positive", "negative"), strict=True):
        axes.axhline(0.5, color="#BBBBBB", linewidth=0.8)
        lines = []
        for index, tables in enumerate(runs.values()):
            column = f"{side}_purity"
            words = tables["words"].dropna(subset=column).sort_values(column, ascending=False)
            curve = words.groupby(words.groupby("fold").cumcount() + 1)[column].mean()
            lines += axes.plot(curve.index, curve, marker=".", markersize=3, **_line_style(index))
        axes.set(xlabel="Words, from the purest", ylabel="Purity, held out", ylim=(-0.02, 1.02))
        axes.set_title(f"{side.capitalize()} group")
        axes.label_outer()
    figure.legend(lines, list(runs), loc="outside lower center", ncols=_legend_columns(runs))
    return figure


def svm_grid(points: pd.DataFrame, scores: np.ndarray, positive: np.ndarray) -> Figure:
    """Section 5.9: AUC over the SVM's two parameters."""
    aucs = [float(weighted_auc(row, positive, np.ones(len(positive)))) for row in scores]
    table = points.assign(auc=aucs).pivot_table("auc", "gamma", "C")
    figure, (axes,) = panels(size=(2.4 + 0.45 * table.shape[1], 1.2 + 0.4 * table.shape[0]))
    image = axes.imshow(table, cmap="viridis", origin="lower", aspect="auto")
    for (row, column), auc in np.ndenumerate(table.to_numpy()):
        colour = "black" if image.norm(auc) > 0.6 else "white"
        axes.text(column, row, f"{auc:.2f}", ha="center", va="center", color=colour, size=8, in_layout=False)
    axes.set_xticks(range(table.shape[1]), [f"{C:g}" for C in table.columns], size=8)
    axes.set_yticks(range(table.shape[0]), [f"{gamma:.3g}" for gamma in table.index], size=8)
    axes.set(xlabel="C", ylabel="γ")
    figure.colorbar(image, label="AUC")
    return figure


def sweep_pictures(runs: Runs) -> dict[str, Picture]:
    """Fig. 4 and 5 for all runs of a sweep, from their tables "roc" and "words"."""
    return {
        "roc": Picture("ROC curves of the subjects that each draw left out.", lambda: roc_curves(runs)),
        "purity": Picture("Purity of the words on held-out subjects.", lambda: purity_curves(runs)),
    }
