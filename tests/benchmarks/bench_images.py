"""The three image applications: describing frames, and accuracy on the real data."""

import shutil
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, Accuracy, Speed, seconds
from PIL import Image

from xmodes.core import limit_threads
from xmodes.regression.descriptors import RegionCovariances
from xmodes.regression.sources.files import read_image
from xmodes.regression.sources.webcam import Webcam
from xmodes.regression.task import predict, regress

WEBCAM = {"data": "webcam", "path": DATA / "webcam/labels.csv", "target": "temp_c", "cv": {"column": "fold"}}
BRAINS = {"data": "volumes", "path": DATA / "brain_pet/labels.csv", "target": "ad"}
LONDON = DATA / "faces_london"
FACES = {"data": "faces", "path": LONDON / "labels.csv", "target": "age", "cv": {"n_folds": 5}}
AIR = ("air", "air_lowrank")
SEEDS = range(5)


def numpy_descriptors(frames, y, patch=15):
    """The paper's 6 + 10 features, vectorised over all the frames, in single precision."""
    rgb = frames.astype(np.float32)
    grey = rgb @ np.float32([0.299, 0.587, 0.114])
    z = np.concatenate([rgb, grey[..., None]], axis=-1)
    z -= z.mean(axis=0)
    slopes = np.tensordot(np.float32(y - y.mean()), z, 1) / np.einsum("n...,n...->...", z, z)

    def covariances(planes):
        n, height, width, k = planes.shape
        rows, columns = height // patch, width // patch
        tiles = planes[:, : rows * patch, : columns * patch].reshape(n, rows, patch, columns, patch, k)
        tiles = tiles.transpose(0, 1, 3, 5, 2, 4).reshape(n, rows * columns, k, patch**2)
        tiles -= tiles.mean(axis=-1, keepdims=True)
        return (tiles @ tiles.swapaxes(-1, -2))[(..., *np.triu_indices(k))] / (patch**2 - 1)

    appearance = np.stack([grey, *np.gradient(grey, axis=(2, 1))], axis=-1)
    return np.concatenate([covariances(appearance), covariances(z * slopes)], axis=-1).reshape(len(y), -1)


def describe_files(path):
    """Check, read and describe a table's frames, as a run does."""
    source = Webcam(path)
    table = source.read()
    samples = source.open_new(table, None)
    descriptor = samples.descriptor.fit(samples.items, table.temp_c, samples.summary)
    return descriptor.transform(samples.items, samples.summary)


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def speed():
    labels = pd.read_csv(WEBCAM["path"])
    paths = [DATA / "webcam" / name for name in labels.file]
    y = ((labels.temp_c - labels.temp_c.mean()) / labels.temp_c.std(ddof=0)).to_numpy()

    def read():
        return np.stack([read_image(path) for path in paths])

    frames = read()
    papers = RegionCovariances(means=False, correlations=False).fit_transform(frames, y)
    np.testing.assert_allclose(papers, numpy_descriptors(frames, y), rtol=1e-3, atol=1e-2)
    theirs = seconds(lambda: numpy_descriptors(frames, y))
    with limit_threads(1):
        ours = seconds(lambda: RegionCovariances().fit_transform(frames, y))
    yield Speed(f"Describe {len(y)} decoded frames, one thread", "vectorised NumPy", ours, theirs)
    once = seconds(lambda: describe_files(WEBCAM["path"]))
    theirs = seconds(lambda: numpy_descriptors(read(), y))
    yield Speed(f"Read and describe {len(y)} frames", "Pillow and vectorised NumPy", once, theirs)

    with tempfile.TemporaryDirectory() as folder:
        many = pd.concat([labels] * 10).assign(file=[f"{index}.jpg" for index in range(10 * len(y))])
        for path, name in zip(paths * 10, many.file, strict=True):
            shutil.copyfile(path, Path(folder, name))
        many.to_csv(table := Path(folder, "labels.csv"), index=False)
        task = f"Read and describe {len(many):,} frames"
        yield Speed(
            task, f"ten times our time for {len(y)}", seconds(lambda: describe_files(table)), 10 * once
        )
        yield Speed(
            task, "their pixels as bytes", megabytes(lambda: describe_files(table)), frames.nbytes / 1e5, "MB"
        )


def mean_over_seeds(measure, methods, **options):
    runs = {
        name: [regress(regressor=name, seed=seed, **options).metrics for seed in SEEDS] for name in methods
    }
    means = {name: np.mean([metrics[measure] for metrics in found]) for name, found in runs.items()}
    return means | {"no features": np.mean([metrics[f"baseline/{measure}"] for metrics in runs[methods[0]]])}


def eye_confidence(method):
    """Train on 80 faces. Return the others' confidence at the eyes, before and after a black bar."""
    labels = pd.read_csv(FACES["path"]).merge(pd.read_csv(LONDON / "landmarks.csv"))
    labels["file"] = [str(LONDON / name) for name in labels.file]
    model, new = regress(regressor=method, **FACES | {"path": labels[:80]}).model, labels[80:]
    x, y = new.iloc[:, 2::2].to_numpy(), new.iloc[:, 3::2].to_numpy()
    # The first two landmarks are the pupils.
    bars = np.c_[x[:, 0] - 25, y[:, 0] - 15, x[:, 1] + 25, y[:, 0] + 15].astype(int)
    left, top, right, bottom = bars.T[:, :, None]
    under = (left < x) & (x < right) & (top < y) & (y < bottom)
    with tempfile.TemporaryDirectory() as folder:
        painted = new.assign(file=[f"{folder}/{row}.png" for row in new.index])
        for source, bar, copy in zip(new.file, bars, painted.file, strict=True):
            with Image.open(source) as image:
                image.paste("black", tuple(bar))
                image.save(copy)
        found = [
            predict(model, {"name": "faces", "path": table}).tables["confidence"] for table in (new, painted)
        ]
    before, after = (table.drop(columns="sample").to_numpy()[under].mean() for table in found)
    return {f"{method}, clean": before, f"{method}, painted": after}


def accuracy():
    runs = {
        name: regress(regressor=name, corruption="occlude", **WEBCAM).metrics for name in (*AIR, "forward")
    }
    clean = {name: metrics["clean/rmse"] for name, metrics in runs.items()}
    yield Accuracy("webcam", "RMSE, °C", clean | {"date alone": runs["air"]["date_only/rmse"]})
    yield Accuracy(
        "webcam, a fifth covered", "RMSE, °C", {name: found["rmse"] for name, found in runs.items()}
    )
    found = {name: runs[name]["damage_auc"] for name in AIR}
    yield Accuracy("webcam, a fifth covered", "AUC of low confidence for the block", found)

    yield Accuracy("brain_pet", "accuracy", mean_over_seeds("accuracy", (*AIR, "pca_svm"), **BRAINS))
    marked = mean_over_seeds("rmse", (*AIR, "forward"), landmarks=LONDON / "landmarks.csv", **FACES)
    yield Accuracy("faces_london", "RMSE, years", marked)
    yield Accuracy("faces_london, no landmarks", "RMSE, years", mean_over_seeds("rmse", AIR, **FACES))
    yield Accuracy("faces_london", "confidence at the eyes", eye_confidence(AIR[0]) | eye_confidence(AIR[1]))
