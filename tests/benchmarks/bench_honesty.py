"""Whether the scores, intervals and maps say only what is so."""

from dataclasses import replace

import numpy as np
from harness import DATA, Accuracy
from scipy.special import ndtr, ndtri

import xmodes
from xmodes.core.threads import thread_map
from xmodes.evaluation.bootstrap import draw_counts
from xmodes.evaluation.correction import best_on_test, choose, correct
from xmodes.evaluation.runner import Runner
from xmodes.gaze import maps
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.protocol import Protocol, Splitting, in_subject_order
from xmodes.gaze.scanpaths import Scanpaths
from xmodes.gaze.search import Search
from xmodes.gaze.simulated import HEIGHT, WIDTH, simulate_cohort
from xmodes.options import read_config

SMALL_GRID = {"n_words": [20], "relative_bandwidth": [0.2], "gamma": [2**-6, 2**-3, 1], "C": [1, 4, 16, 64]}


def shuffled_labels(title, classifier, lists, average, scheme, count):
    cohort = GazeData(DATA / "gaze" / "faces.csv").cohort()
    methods = xmodes.make("dual_mode_seek", random_state=0), xmodes.make(classifier)
    search = Search.of(*methods, set(), lists, average)
    protocol = Protocol(cohort.scanpaths, cohort.positive, search, Splitting(scheme), balanced=True, seed=0)

    def run(number):
        positive = np.random.default_rng(number).permutation(cohort.positive)
        scores, honest = replace(protocol, positive=positive, seed=number).evaluate(Runner())
        low, high = honest.auc_interval()
        return (
            honest.auc,
            best_on_test(search.combine(scores), positive)["best_on_test/auc"],
            low <= 0.5 <= high,
        )

    with Runner().threads():
        means = np.mean(thread_map(run, range(count)), axis=0)
    names = ("corrected", "best on test", "share of intervals that hold 0.5")
    return Accuracy(f"faces, {count} shufflings", f"Mean AUC, {title}", dict(zip(names, means, strict=True)))


def null_map(number):
    scanpaths = Scanpaths.of(simulate_cohort(0, 30, n_trials=8, seed=number))
    frame = maps.Frame.over((0, 0, WIDTH, HEIGHT))
    densities = frame.picture(maps.subject_maps(scanpaths, frame, 15.0))
    return maps.corrected_p_values(densities, np.arange(30) < 10, number).min() <= maps.LEVEL


def covers(sizes, auc, number):
    """Search 12 nearest-mean classifiers on Gaussian features. The chosen one's true AUC is known."""
    rng, positive = np.random.default_rng(number), np.repeat([True, False], sizes)
    shift = np.sqrt(2) * ndtri(auc) * np.array([0.8, 0.6, 0, 0, 0, 0])
    X = rng.normal(size=(len(positive), len(shift))) + positive[:, None] * shift
    candidates = rng.random((12, len(shift))) < np.where(np.arange(len(shift)) < 2, 1, 0.4)

    def directions(rows):
        plus, minus = X[rows][positive[rows]].mean(axis=0), X[rows][~positive[rows]].mean(axis=0)
        return candidates * (plus - minus), (plus + minus) / 2

    def fold_scores(fold):
        weights, middle = directions(fold.train)
        return weights @ (X[fold.test] - middle).T

    folds = Splitting().folds(positive, True, number)
    scores = in_subject_order(folds, [fold_scores(fold) for fold in folds])
    low, high = correct(scores, positive, draw_counts(positive, number, 500)).auc_interval()
    chosen = directions(slice(None))[0][choose(scores, positive)[0]]
    return low <= ndtr(chosen @ shift / np.linalg.norm(chosen) / np.sqrt(2)) <= high


def accuracy():
    for sizes in ((15, 15), (29, 58)):
        shares = {
            f"at AUC {auc}:": np.mean([covers(sizes, auc, n) for n in range(400)]) for auc in (0.5, 0.8, 0.98)
        }
        yield Accuracy(f"simulated, {sum(sizes)} subjects", "Coverage of the 95% interval, 400 runs", shares)
    marked = np.mean(thread_map(null_map, range(400)))
    yield Accuracy("simulated, no difference", "Share of 400 maps", {"with a region": marked})
    for scheme in ("kfold", "loso"):
        yield shuffled_labels(f"12 SVMs, `cv={scheme}`", "svm", SMALL_GRID, [], scheme, 200)
    config = read_config("classify", "scanpath")
    yield shuffled_labels("scanpath", "logistic", config["search"], config["average"], "kfold", 100)
    for name in ("faces", "autism", "schizophrenia", "dyslexia"):
        path = DATA / "gaze" / f"{name}.csv"
        # Nested, the default search on the largest set takes too long to be worth it.
        for experiment in ["scanpath"] if name == "schizophrenia" else ["scanpath", None]:
            aucs = {
                label: xmodes.classify(path, experiment=experiment, cv=cv).metrics["auc"]
                for label, cv in {"corrected": "kfold", "nested": "nested"}.items()
            }
            yield Accuracy(name, f"AUC, {experiment or 'default'}, one seed", aucs)
