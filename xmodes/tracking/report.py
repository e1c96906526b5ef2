"""A run's results as text for a reader, and as one self-contained page."""

import math
from base64 import b64encode
from pathlib import Path

import pandas as pd
from jinja2 import Template

from xmodes.tracking.folder import Record, Run

MOST_ROWS = 200
_LATEX_SIGNS = str.maketrans({"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"})
_ENDS = ("_low", "_high")


def readable(value: object) -> str:
    """Format a cell: counts in full, other numbers to three decimals or three digits, a gap as nothing."""
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 1e6 else f"{value:.3g}"
    return str(value)


def interval(low: float, high: float) -> str:
    """Format an interval, or nothing where there is none."""
    return "" if math.isnan(low + high) else f"{readable(low)} to {readable(high)}"


def metrics_table(metrics: dict[str, float], labels: dict[str, str]) -> pd.DataFrame:
    """Tabulate the labelled metrics with their intervals, as text."""
    rows = [
        (label, readable(metrics[name]), interval(*(metrics.get(name + end, math.nan) for end in _ENDS)))
        for name, label in labels.items()
    ]
    return pd.DataFrame(rows, columns=["Measure", "Value", "95% interval"])


def leaderboard_table(board: pd.DataFrame, headline: str) -> pd.DataFrame:
    """Tabulate a sweep's leaderboard as text, leaving out the columns that say nothing."""

    def intervals(name: str) -> list[str]:
        return list(map(interval, *(board[name + end] for end in _ENDS)))

    columns = {"Run": board["run"], headline.upper(): board[headline], "95% interval": intervals(headline)}
    if board["difference"].notna().any():
        columns |= {"From best": board["difference"], "95%, paired": intervals("difference")}
        columns["Verdict"] = board["verdict"]
    if board["set"].nunique() > 1:
        columns["Set"] = board["set"]
    return pd.DataFrame(columns | {"Folder": board["folder"]}).map(readable)


def write_latex(table: pd.DataFrame, path: Path) -> None:
    """Write a table of text as a booktabs tabular."""
    styled = table.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    tabular = styled.to_latex(hrules=True, column_format="l" + "r" * (table.shape[1] - 1))
    # In LaTeX's default font these three come out as other signs.
    path.write_text(tabular.translate(_LATEX_SIGNS), "utf-8")


def write_report(run: Run, record: Record, tables: dict[str, pd.DataFrame]) -> None:
    """Write report.html, with the figures inside it, and a sweep's leaderboard.tex. All text is escaped."""
    template = Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    shown = {name: tables[name] for name in record.shown}
    if "leaderboard" in shown:
        shown["leaderboard"] = leaderboard_table(shown["leaderboard"], record.headline)
        write_latex(shown["leaderboard"].drop(columns="Folder"), run.path / "leaderboard.tex")
    page = template.render(
        record=record,
        metrics=metrics_table(run.metrics, record.labels),
        tables=shown,
        images={n: b64encode((run.figures / f"{n}.png").read_bytes()).decode() for n in record.pictures},
        config=(run.path / "config.yaml").read_text("utf-8"),
        readable=readable,
        most_rows=MOST_ROWS,
    )
    run.report.write_text(page, "utf-8")
