"""What the benchmarks share. Each module has `speed()` or `accuracy()`, or both, which yield rows."""

import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parents[3] / "shared" / "data"


@dataclass
class Speed:
    """Ours beside a peer, in the same unit, measured in one run."""

    task: str
    peer: str
    ours: float
    theirs: float
    unit: str = "s"

    def __str__(self):
        ours, theirs = (f"{float(f'{value:.3g}'):,g} {self.unit}" for value in (self.ours, self.theirs))
        ratio = self.theirs / self.ours
        return f"| {self.task} | {self.peer} | {ours} | {theirs} | {ratio:,.{2 if ratio < 10 else 0}f}× |"


@dataclass
class Accuracy:
    """One measure on one data set: a value for each method."""

    data: str
    measure: str
    values: dict[str, float]

    def __str__(self):
        values = "; ".join(f"{method} {value:.3f}" for method, value in self.values.items())
        return f"| {self.data} | {self.measure} | {values} |"


def seconds(work, repeats=3):
    """The shortest wall time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
