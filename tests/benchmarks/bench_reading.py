"""Reading: a 1 GB Tobii export, 5,000 small files and wide tables, all simulated, against pandas."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from harness import Speed, seconds

from xmodes import read_fixations
from xmodes.tables import read_table

# Each runs in a process of its own, whose peak memory is then the reader's.
MEASURED = """
import json, sys, time
import pandas as pd
from xmodes import read_fixations
path, start = sys.argv[1], time.perf_counter()
{}
elapsed = time.perf_counter() - start
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([len(table), elapsed, peak * 1024 / 1e6]))
"""
OURS = "table = read_fixations(path)"
PANDAS = """
table = pd.read_csv(path, sep="\\t", decimal=",")
table = table[table["Eye movement type"] == "Fixation"]
table = table.drop_duplicates(["Recording name", "Eye movement type index"])
"""


def write_tobii(path, size=10**9):
    """A Pro Lab export with 100 columns: 300 Hz, a fixation and a saccade every 90 samples."""
    random, n = np.random.default_rng(0), 18_000
    sample = np.arange(n)
    event, fixating = sample // 90, sample % 90 < 78

    def by_event(high):
        return np.where(fixating, random.integers(60, high, n)[event].astype(str), "")

    columns = {
        "Recording timestamp": sample * 3333,
        "Participant name": "@@",
        "Recording name": "Recording @@",
        "Presented Stimulus name": [f"scene {number}.jpg" for number in sample // 900],
        "Eye movement type": np.where(fixating, "Fixation", "Saccade"),
        "Gaze event duration": np.where(fixating, 260, 40),
        "Eye movement type index": event + 1,
        "Fixation point X": by_event(1920),
        "Fixation point Y": by_event(1080),
    }
    columns |= {f"Gaze measure {at}": random.normal(300, 200, n).round(3) for at in range(55)}
    columns |= {f"AOI hit [scene - {at}]": random.integers(0, 2, n) for at in range(36)}
    header, recording = pd.DataFrame(columns).to_csv(sep="\t", decimal=",", index=False).split("\n", 1)
    with path.open("w", encoding="utf-8-sig") as file:
        file.write(header + "\n")
        for subject in range(size // len(recording) + 1):
            file.write(recording.replace("@@", f"P{subject:03}"))


def measured(code, path):
    runs = [
        json.loads(subprocess.check_output([sys.executable, "-c", MEASURED.format(code), path]))
        for _ in range(2)
    ]
    return min(runs)


def large_export(folder):
    write_tobii(path := folder / "tobii.tsv")
    ours, theirs = measured(OURS, path), measured(PANDAS, path)
    assert ours[0] == theirs[0]
    task, peer = "Read a 1 GB Tobii export with 100 columns", "pandas.read_csv, drop_duplicates"
    yield Speed(task, peer, ours[1], theirs[1])
    yield Speed(f"{task}: peak memory", peer, ours[2], theirs[2], "MB")


def small_files(folder):
    random = np.random.default_rng(0)
    for subject in range(100):
        (home := folder / ("ASD", "TD")[subject % 2] / f"{subject:03}").mkdir(parents=True)
        for stimulus in range(50):
            rows = random.uniform(50, 1000, (random.integers(5, 25), 3))
            np.savetxt(home / f"top_image_{stimulus}.tsv", rows, "%.1f", "\t")
    names = ["x", "y", "duration"]

    def ours():
        return read_fixations(folder / "{group}/{subject}/top_image_{stimulus}.tsv", columns=names)

    def theirs():
        paths = sorted(folder.glob("*/*/top_image_*.tsv"))
        tables = {(*path.parts[-3:-1], path.stem): pd.read_csv(path, sep="\t", names=names) for path in paths}
        return pd.concat(tables, names=["group", "subject", "stimulus"]).reset_index()

    assert len(ours()) == len(theirs())
    yield Speed("Read 5,000 small files", "a loop over pandas.read_csv", seconds(ours), seconds(theirs))


def wide_tables(folder):
    for shape in ((2_000, 2_000), (40, 200_000)):
        values, path = np.random.default_rng(0).normal(size=shape), folder / "wide.csv"
        pyarrow.csv.write_csv(pa.table(list(values.T), [f"v{at}" for at in range(shape[1])]), path)
        assert np.array_equal(read_table(path), values)
        ours, theirs = (seconds(lambda: read(path), 2) for read in (read_table, pd.read_csv))  # noqa: B023
        yield Speed(f"Read a table of {shape[0]:,} × {shape[1]:,} floats", "pandas.read_csv", ours, theirs)


def speed():
    for case in (large_export, small_files, wide_tables):
        with tempfile.TemporaryDirectory() as folder:
            yield from case(Path(folder))
