"""The look of every figure. Figures are built without pyplot, so no window or global state is involved."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.backends.backend_pdf  # noqa: F401 (once, and not in each process that is forked to draw)
from matplotlib import rc_context
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under colour blindness.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
NEGATIVE, POSITIVE = PALETTE[:2]

STYLE: Any = {
    "text.parse_math": False,  # a subject named $x_$ is text
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # spares the search for a title's place
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
}


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.2, 3.4), shared: bool = False
) -> tuple[Figure, Any]:
    """Return a figure and its axes as a flat array; `size` is one panel's, in inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, sharex=shared, sharey=shared).ravel()


def save_figure(draw: Callable[[], Figure], stem: Path) -> None:
    """Draw in the house style, and write stem.png and stem.pdf."""
    with rc_context(STYLE):
        figure = draw()
        # Laid out once, here: while a figure has any engine, each save draws it twice.
        figure.set_dpi(STYLE["savefig.dpi"])
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(f"{stem}.png")
        figure.savefig(f"{stem}.pdf")
