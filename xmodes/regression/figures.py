"""The figures of a regression run: Kim et al.'s Fig. 2 to 4, and prediction against truth."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize, to_rgba
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from xmodes.drawing import NEGATIVE, PALETTE, POSITIVE, panels
from xmodes.regression.sources import Panel
from xmodes.regression.target import Target

GREY = PALETTE[-1]
MOST_BARS = 30
MOST_CELLS = 1500  # along a side of the confidence matrix: more than the page can show
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
# Light weights and full confidence fade out, so that the picture under them shows.
WEIGHT = ListedColormap(
    np.c_[colormaps["plasma"](np.linspace(0, 1, 256))[:, :3], np.linspace(0, 1, 256) ** 0.5 * 0.9]
)
DOUBT = LinearSegmentedColormap.from_list("doubt", [to_rgba(POSITIVE, 0.8), to_rgba(POSITIVE, 0)])


def predictions(
    target: Target, truth: np.ndarray, prediction: np.ndarray, dates: Any, date_only: Any
) -> Figure:
    """Draw prediction against truth, and both over time if the samples have dates."""
    figure, axes = panels(1, 1 if dates is None else 2)
    dots = {"s": 12, "alpha": 0.6, "linewidths": 0, "rasterized": len(truth) > 2000}
    if target.levels:
        high = target.is_high(truth)
        jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(truth))
        axes[0].scatter(high + jitter, prediction, c=np.where(high, POSITIVE, NEGATIVE), **dots)
        axes[0].axhline(np.mean(target.levels), color=GREY, linestyle="--", linewidth=1)
        names = target.words or [f"{level:g}" for level in target.levels]
        axes[0].set(xticks=[0, 1], xticklabels=names, xlim=(-0.6, 1.6))
    else:
        axes[0].scatter(truth, prediction, color=NEGATIVE, **dots)
        ends = [truth.min(), truth.max()]
        axes[0].plot(ends, ends, color=GREY, linestyle="--", linewidth=1)
    axes[0].set(xlabel=f"True {target.name}", ylabel=f"Predicted {target.name}")
    if dates is not None:
        for label, values, colour in [("true", truth, "black"), ("predicted", prediction, NEGATIVE)]:
            axes[1].scatter(dates, values, color=colour, label=label, **dots | {"s": 6})
        order = np.argsort(dates)
        axes[1].plot(dates[order], date_only[order], color=POSITIVE, linewidth=1, label="date alone")
        axes[1].xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))
        axes[1].set(xlabel="Date", ylabel=target.name)
        axes[1].legend()
    return figure


def weight_profile(names: np.ndarray, weights: np.ndarray) -> Figure:
    """Draw a table's weights: as bars if they are few, and otherwise in the columns' order."""
    if len(names) <= MOST_BARS:
        figure, (axis,) = panels(size=(5, 1 + 0.22 * len(names)))
        axis.barh(np.arange(len(names)), weights, color=NEGATIVE, tick_label=names)
        axis.set(xlabel="Global weight", ylim=(len(names) - 0.5, -0.5))
        return figure
    figure, (axis,) = panels(size=(8, 3.6))
    axis.plot(weights, color=NEGATIVE, linewidth=0.8)
    axis.set(ylabel="Global weight", ylim=(0, None))
    _name_covariates(axis, names)
    return figure


def confidence_profiles(
    names: np.ndarray, everyone: np.ndarray, chosen: np.ndarray, titles: list[str], damaged: Any
) -> Figure:
    """Draw all samples' confidence as a matrix, and below it each chosen sample's as a line."""
    figure = Figure(figsize=(8, 4 + 0.95 * len(chosen)), layout="constrained")
    top, *axes = figure.subplots(1 + len(chosen), sharex=True, height_ratios=[4] + [1] * len(chosen))
    n, p = everyone.shape
    cells = everyone[:: -(-n // MOST_CELLS), :: -(-p // MOST_CELLS)]
    image = top.imshow(
        cells, "viridis", vmin=0, vmax=1, aspect="auto", interpolation="nearest", extent=(-0.5, p - 0.5, n, 0)
    )
    top.set(ylabel="Samples, from low target to high", yticks=[])
    figure.colorbar(image, ax=top, label="Confidence", pad=0.01)
    for index, axis in enumerate(axes):
        axis.plot(chosen[index], color=NEGATIVE, linewidth=0.8, marker="o" if p <= MOST_BARS else None)
        title = titles[index].replace("\n", ": ")
        if damaged is not None:
            shade = np.ma.masked_equal(damaged[index : index + 1], False)
            axis.imshow(
                shade, ListedColormap([POSITIVE]), alpha=0.25, aspect="auto", extent=(-0.5, p - 0.5, 0, 1)
            )
            title += " (damage is shaded)"
        axis.set_title(title, loc="left", fontsize=8)
        axis.set(ylim=(-0.05, 1.05), ylabel="Confidence")
    _name_covariates(axes[-1], names)
    return figure


def weight_maps(view: list[Panel], maps: dict[str, np.ndarray]) -> Figure:
    """Draw each set of weights over each panel of the mean image, and a lone panel bare as well."""
    bare = len(view) == 1
    figure, axes = panels(1, bare + len(maps) * len(view), _panel_size(view, 3.3))
    if bare:
        _show(axes[0], view[0], "Mean image")
    cells = [(name, weights, panel) for name, weights in maps.items() for panel in view]
    for axis, (name, weights, panel) in zip(axes[bare:], cells, strict=True):
        _show(axis, panel, panel.title or f"{name} weights".strip().capitalize(), grey=True)
        _overlay(axis, panel, weights / np.nanmax(weights), WEIGHT)
    _scale(figure, axes, WEIGHT, "Weight, relative to the largest")
    return figure


def confidence_maps(
    views: list[list[Panel]],
    confidence: np.ndarray,
    titles: list[str],
    captions: list[list[str]],
    damaged: Any,
) -> Figure:
    """Draw a column for each sample: its image, then its confidence for each part or on each plane."""
    bare = len(views[0]) == 1
    n_rows = bare + confidence.shape[1] * len(views[0])
    figure, axes = panels(n_rows, len(views), _panel_size(views[0], 2.7))
    columns = zip(axes.reshape(n_rows, -1).T, views, confidence, titles, captions, strict=True)
    for index, (column, view, maps, title, parts) in enumerate(columns):
        if bare:
            _show(column[0], view[0], "")
        cells = [(values, panel, part) for values, part in zip(maps, parts, strict=True) for panel in view]
        for axis, (values, panel, part) in zip(column[bare:], cells, strict=True):
            _show(axis, panel, part or panel.title, grey=True)
            _overlay(axis, panel, values, DOUBT)
            # With no bare image beside it, the orange would hide the damage.
            if damaged is not None and not bare:
                marked = panel.points[panel.present & damaged[index] & np.isfinite(values)]
                axis.scatter(*marked.T, s=9, c="white", marker="x", linewidths=0.7)
        column[0].set_title(f"{title}\n{column[0].get_title()}".strip(), fontsize=9)
    _scale(figure, axes, DOUBT, "Confidence" if bare or damaged is None else "Confidence (× marks damage)")
    return figure


def top_landmarks(
    view: list[Panel], top: np.ndarray, weights: np.ndarray, confidence: np.ndarray, titles: list[str]
) -> Figure:
    """Draw the top landmarks on three planes: a column for their weights, and one for each sample."""
    figure, axes = panels(len(view), 1 + len(titles), _panel_size(view, 2.3))
    columns = axes.reshape(len(view), -1).T
    # Where landmarks fall on one spot, the weightiest is drawn last.
    top = top[::-1]
    shown = [weights / np.nanmax(weights), *confidence]
    for index, (column, title) in enumerate(zip(columns, ["Global weights\n", *titles], strict=True)):
        for axis, panel in zip(column, view, strict=True):
            _show(axis, panel, panel.title)
            colours = {"c": shown[index][top], "cmap": "viridis" if index else "plasma", "vmin": 0, "vmax": 1}
            axis.scatter(*panel.points[top].T, s=55, edgecolors="black", linewidths=0.6, **colours)
        column[0].set_title(f"{title}\n{view[0].title}", fontsize=9)
    _scale(figure, columns[0], "plasma", "Relative weight", location="bottom", aspect=12, shrink=0.9)
    _scale(figure, columns[1:].ravel(), "viridis", "Confidence", location="bottom", aspect=30)
    return figure


def _name_covariates(axis: Any, names: np.ndarray) -> None:
    ticks = np.arange(0, len(names), 1 if len(names) <= MOST_BARS else len(names) // 20)
    axis.set_xticks(ticks, names[ticks], rotation=40, ha="right", rotation_mode="anchor", fontsize=7)
    axis.set(xlabel="Covariate", xlim=(-0.5, len(names) - 0.5))


def _panel_size(view: list[Panel], width: float) -> tuple[float, float]:
    tallest = max(panel.image.shape[0] * panel.aspect / panel.image.shape[1] for panel in view)
    return width, 0.85 * width * float(np.clip(tallest, 0.4, 1.5)) + 0.6


def _show(axis: Any, panel: Panel, title: str, grey: bool = False) -> None:
    image = panel.image
    if image.ndim == 3:
        image = image.mean(axis=2) if grey else np.clip(image, 0, 255).astype(np.uint8)
    axis.imshow(image, "gray", vmin=panel.limits[0], vmax=panel.limits[1], aspect=panel.aspect)
    axis.set(xticks=[], yticks=[], xlabel=panel.across, frame_on=False, autoscale_on=False)
    axis.set_title(title, fontsize=9)


def _overlay(axis: Any, panel: Panel, values: np.ndarray, colours: Any) -> None:
    present = panel.present & np.isfinite(values) & np.isfinite(panel.points).all(axis=1)
    points, faces = panel.points[present], colours(values[present].astype(float))
    if panel.side is None:
        size = 0.025 * max(panel.image.shape)
        look = {"facecolors": faces, "edgecolors": "white", "linewidths": 0.3}
        marks: Any = EllipseCollection(size, size, 0, units="xy", offsets=points, **look)
        marks.set_offset_transform(axis.transData)
    else:
        corners = points[:, None] + SQUARE * [panel.side, panel.side / panel.aspect]
        marks = PolyCollection(corners, facecolors=faces, linewidths=0, antialiaseds=False)
    axis.add_collection(marks, autolim=False)


def _scale(figure: Figure, axes: Any, colours: Any, label: str, **placing: Any) -> None:
    figure.set_layout_engine("compressed")  # made for images, whose shapes are fixed
    placing = {"shrink": 0.7, "pad": 0.015, "panchor": False} | placing
    figure.colorbar(ScalarMappable(Normalize(0, 1), colours), ax=list(axes), label=label, **placing)
