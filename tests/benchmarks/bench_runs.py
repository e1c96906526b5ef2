"""Whole gaze runs: beside a plain scikit-learn script, on one core and two, and at ten times the size."""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from harness import DATA, Speed, seconds
from joblib import Parallel, delayed
from sklearn.cluster import KMeans
from sklearn.svm import SVC

import xmodes
from xmodes.evaluation.runner import Runner
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.protocol import Protocol, Splitting
from xmodes.gaze.search import Search
from xmodes.gaze.simulated import simulate_cohort
from xmodes.options import read_config

CORES = 2
PEER = "a scikit-learn script, 2 cores"
LEARNERS = ("kmeans", "class_kmeans", "mean_shift", "class_mean_shift", "doersch", "dual_mode_seek", "aoi")


def protocol_of(cohort, experiment=None, learner="dual_mode_seek"):
    config = read_config("classify", experiment)
    methods = xmodes.make(learner, random_state=0), xmodes.make("svm")
    search = Search.of(*methods, set(), config["search"], [])
    return Protocol(
        cohort.scanpaths, cohort.positive, search, Splitting(**config["cv"]), config["balanced"], 0
    )


def plain_fold(points, trial, trains, y, n_words, settings):
    """The script's work for one fold and dictionary. k-means stands in for mode seeking, which costs more."""
    words = KMeans(n_words, random_state=0).fit(points[trains[trial]]).predict(points)
    X = np.bincount(trial * n_words + words, minlength=len(y) * n_words).reshape(len(y), -1)
    X = X / X.sum(axis=1, keepdims=True)
    models = [SVC(**setting, class_weight="balanced").fit(X[trains], y[trains]) for setting in settings]
    return [model.decision_function(X[~trains]) for model in models]


def plain_seconds(protocol, folds):
    scanpaths, search = protocol.scanpaths, protocol.search
    y = protocol.positive[scanpaths.trial_subject]
    masks = [scanpaths.members(fold.train)[scanpaths.trial_subject] for fold in folds]
    jobs = [
        delayed(plain_fold)(
            scanpaths.points, scanpaths.trial, trains, y, words["n_words"], search.classifiers
        )
        for trains, words in product(masks, search.dictionaries)
    ]
    return seconds(lambda: Parallel(CORES)(jobs), 1)


def command_seconds(*options):
    """In a folder whose MLflow store exists already."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "xmodes", "classify", f"n_jobs={CORES}", *options]
        return seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), 2)


def default_runs():
    for path in (None, DATA / "gaze" / "faces.csv"):
        cohort = GazeData(path).cohort()
        protocol, task = protocol_of(cohort), f"Default run on {cohort.title}"
        plain = plain_seconds(protocol, protocol.folds())
        one, two = (seconds(lambda n=n, path=path: xmodes.classify(path, n_jobs=n)) for n in (1, CORES))
        yield Speed(f"{task}, from Python", PEER, two, plain)
        options = [f"data.path={path}"] * bool(path)
        yield Speed(f"{task}, command line with figures and MLflow", PEER, command_seconds(*options), plain)
        yield Speed(f"{task}, from Python", "ours on 1 core", two, one)


def paper_fold():
    """The script is timed on one bandwidth of the three, since it would repeat the same work for each."""
    protocol = protocol_of(GazeData().cohort(), "paper")
    folds, search = protocol.folds()[:1], protocol.search
    search.dictionaries[:] = [words for words in search.dictionaries if words["relative_bandwidth"] == 0.2]
    ours = seconds(lambda: protocol.grid_scores(folds, Runner(CORES)), 2)
    task = "`experiment=paper`, one fold and bandwidth (616 SVMs), simulated"
    return Speed(task, PEER, ours, plain_seconds(protocol, folds))


def slowest_learner():
    cohort, costs = GazeData().cohort(), []
    for name in LEARNERS:
        protocol = protocol_of(cohort, learner=name)
        fold, setting = protocol.folds()[0], protocol.search.middle
        with Runner(1).threads():
            fit = seconds(lambda p=protocol, f=fold, s=setting: p.dictionary("position", s, f.train))
            whole = seconds(lambda p=protocol, f=fold, s=setting: p.fold_scores(f, s))
        costs.append((fit / (whole - fit), name, fit, whole - fit))
    _, name, fit, rest = max(costs)
    return Speed(f"The fit of the costliest learner (`{name}`)", "our SVM work after it", fit, rest)


def fold_at(times):
    """Print the seconds and the peak megabytes of one fold."""
    protocol = protocol_of(GazeData(simulate_cohort(29 * times, 58 * times, seed=1)).cohort())
    with Runner(1).threads():
        print(seconds(lambda: protocol.fold_scores(protocol.folds()[0], protocol.search.middle), 1))
    print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024)


def growth():
    outputs = [subprocess.check_output([sys.executable, __file__, times]).split() for times in ("10", "1")]
    for unit, large, usual in zip(("s", "MB"), *outputs, strict=True):
        task = "One fold and dictionary on 500,000 simulated fixations"
        yield Speed(task, "ours on 50,000", float(large), float(usual), unit)


def speed():
    yield from default_runs()
    yield paper_fold()
    yield slowest_learner()
    yield from growth()


if __name__ == "__main__":
    fold_at(int(sys.argv[1]))
