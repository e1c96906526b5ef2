"""Run the benchmarks, on a quiet machine."""

import argparse
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "benchmarks.md"
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
TABLES = ("speed", "accuracy")


def replace_rows(table, name, rows):
    """Put one benchmark's rows in the page's table, whose first column names the benchmark."""
    lines = PAGE.read_text("utf-8").split("\n")
    start = 2 + next(n for n in range(lines.index(f"## {table.title()}"), len(lines)) if lines[n][:1] == "|")
    end = lines.index("", start)
    kept = [line for line in lines[start:end] if not line.startswith(f"| {name} |")]
    lines[start:end] = sorted([*kept, *rows], key=lambda line: line.split("|")[1])
    PAGE.write_text("\n".join(lines), "utf-8")


parser = argparse.ArgumentParser("python tests/benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; by default all")
parser.add_argument("--only", choices=TABLES, help="one table alone")
parser.add_argument("--write", action="store_true", help="rewrite the rows in docs/benchmarks.md")
options = parser.parse_args()

for name in options.names or NAMES:
    module = import_module(f"bench_{name}")
    for table in [options.only] if options.only else TABLES:
        rows = []
        for row in getattr(module, table, list)():
            rows.append(f"| {name} {row}")
            print(row, flush=True)
        if options.write:
            replace_rows(table, name, rows)
