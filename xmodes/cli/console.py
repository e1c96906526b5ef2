"""The terminal. Markup is off, since names and values are the user's text."""

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

from xmodes.tracking.folder import Run
from xmodes.tracking.report import leaderboard_table, metrics_table, readable

MOST_ROWS = 30

output = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def print_table(table: pd.DataFrame, numeric: bool = True) -> None:
    """Print a table: folded to fit a terminal, and at its full width into a file."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for number, column in enumerate(table.columns):
        grid.add_column(str(column), justify="right" if numeric and number else "left", overflow="fold")
    for row in table.itertuples(index=False):
        grid.add_row(*map(readable, row))
    console = output if output.is_terminal else Console(markup=False, emoji=False, width=1000)
    console.print(grid)


def print_run(run: Run) -> None:
    """Print a finished run's results, and where they are."""
    record = run.record
    output.print(record.title, style="bold")
    if record.labels:
        print_table(metrics_table(run.metrics, record.labels))
    if "leaderboard" in record.tables:
        print_table(leaderboard_table(run.table("leaderboard"), record.headline))
    if record.task == "predict" and not record.n_runs:
        table = run.table("predictions")
        print_table(table.head(MOST_ROWS))
        if len(table) > MOST_ROWS:
            output.print(f"predictions.csv has all {len(table):,} rows.")
    for note in record.notes:
        output.print(note)
    output.print(f"\nResults: {run.path}\nReport:  {run.report}")
