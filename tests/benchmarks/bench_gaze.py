"""The gaze methods' corrected AUC on real data, and the time that they take."""

import numpy as np
from harness import DATA, Accuracy, Speed, seconds

import xmodes

SETS = ("faces", "autism", "schizophrenia", "dyslexia")
SEEDS = range(5)


def study(name, **options):
    return xmodes.classify(DATA / "gaze" / f"{name}.csv", **options).metrics


def speed():
    for name in SETS:
        ours, theirs = (
            seconds(
                lambda name=name, one=one: study(name, experiment=one), 1 if name == "schizophrenia" else 2
            )
            for one in ("scanpath", None)
        )
        yield Speed(f"`experiment=scanpath` on {name}", "our default run", ours, theirs)


def accuracy():
    methods = {"default": {}, "kmeans": {"learner": "kmeans"}, "scanpath": {"experiment": "scanpath"}}
    errors = {method: [] for method in methods}
    for name in SETS:
        runs = {
            key: [study(name, seed=seed, **options) for seed in SEEDS] for key, options in methods.items()
        }
        aucs = {key: np.mean([run["auc"] for run in done]) for key, done in runs.items()}
        for control in ("count", "stimuli"):
            aucs[f"{control} alone"] = np.mean([run[f"control/{control}_auc"] for run in runs["default"]])
        for method in methods:
            errors[method].append(1 - aucs[method])
        yield Accuracy(name, "Corrected AUC, 5 seeds", aucs)
    yield Accuracy("the four sets", "Mean of 1 − AUC", {key: np.mean(own) for key, own in errors.items()})
