"""The gaze kernels beside their peers, core for core, at the size of Liu et al.'s data."""

import numpy as np
from harness import DATA, Speed, seconds
from scipy import ndimage, stats
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import xmodes
from xmodes import core
from xmodes.gaze import maps
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.encoding import Dictionary, encode
from xmodes.gaze.scanpaths import row_weights

GAMMAS, CS = 2.0 ** np.arange(-6, 1), 2.0 ** np.arange(6, 17)
BANDWIDTH, STEPS = 15.0, 30


def svm_grid(cohort):
    scanpaths, everyone = cohort.scanpaths, np.ones(len(cohort.positive), dtype=bool)
    learner = xmodes.make("kmeans", random_state=0)
    words = Dictionary.learn("position", learner, {}, scanpaths, cohort.positive, everyone, balanced=False)
    X, y = encode(words, scanpaths, "trial"), cohort.positive[scanpaths.trial_subject]
    ours = seconds(lambda: [core.svm_path(X, y, gamma, CS) for gamma in GAMMAS])
    theirs = seconds(lambda: [SVC(C=C, gamma=gamma).fit(X, y) for gamma in GAMMAS for C in CS], 1)
    return Speed(f"77 SVMs, {cohort.title} ({len(y):,} trials)", "scikit-learn SVC", ours, theirs)


def numpy_kernel(points, weights, places):
    """Each place's weighted kernel values, by a matrix product and in place."""
    scaled = (places / BANDWIDTH**2) @ points.T
    scaled -= (points**2).sum(axis=1) / (2 * BANDWIDTH**2)
    scaled -= (places**2).sum(axis=1)[:, None] / (2 * BANDWIDTH**2)
    return np.multiply(np.exp(scaled, out=scaled), weights, out=scaled)


def capped(shift):
    return shift / np.maximum(np.linalg.norm(shift, axis=1, keepdims=True) / BANDWIDTH, 1)


def numpy_step(points, weights, seeds):
    moved = []
    for block in np.array_split(seeds, len(seeds) // 16):
        kernel = numpy_kernel(points, weights, block)
        moved.append(block + capped(kernel @ points / kernel.sum(axis=1, keepdims=True) - block))
    return np.vstack(moved)


def binned_peer(points, weights, seeds):
    """KDEpy's binning, then SciPy's filter and linear interpolation. It is spared the backtracking."""
    from KDEpy.binning import linear_binning

    cell, low = BANDWIDTH / 4, points.min(axis=0) - 4 * BANDWIDTH
    shape = ((points.max(axis=0) + 4 * BANDWIDTH - low) / cell).astype(int)
    nodes = low + cell * np.indices(shape).reshape(2, -1).T
    grid = sum(
        linear_binning(points[side], nodes, np.abs(weights[side])) * weights[side].sum()
        for side in (weights > 0, weights < 0)
    )
    density = ndimage.gaussian_filter(grid.reshape(shape), 4)
    fields = [density, *np.gradient(density, cell)]
    for _ in range(STEPS):
        value, *slope = (ndimage.map_coordinates(f, ((seeds - low) / cell).T, order=1) for f in fields)
        seeds = seeds + capped(BANDWIDTH**2 * np.column_stack(slope) / np.where(value, value, 1)[:, None])
    return seeds


def mode_seeking(cohort):
    scanpaths = cohort.scanpaths
    points, seeds = scanpaths.points, scanpaths.points[::20]
    weights = row_weights(scanpaths.subject, cohort.positive, True)
    weights = np.where(cohort.positive[scanpaths.subject], weights, -weights)
    task = f"Mode seeking, {len(seeds):,} seeds on {len(points):,} points"
    ours = seconds(lambda: core.seek_modes(points, weights, seeds, BANDWIDTH, STEPS), 20)
    one_step = seconds(lambda: numpy_step(points, weights, seeds))
    yield Speed(task, "NumPy, exact over BLAS (30 × one step)", ours, STEPS * one_step)
    yield Speed(task, "KDEpy and SciPy", ours, seconds(lambda: binned_peer(points, weights, seeds), 10))
    for cloud in (points, np.hstack([points, np.roll(points, 1, axis=0), np.roll(points, 2, axis=0)])):
        yield from exact_sums(cloud, weights)


def exact_sums(points, weights):
    queries = points[::20]
    blocks = np.array_split(queries, len(queries) // 16)
    task = f"Exact density in {points.shape[1]} dimensions"
    ours = seconds(lambda: core.signed_kde(points, weights, queries, BANDWIDTH, exact=True), 10)

    def plain(block):
        return np.exp(-((block[:, None] - points) ** 2).sum(axis=2) / (2 * BANDWIDTH**2)) @ weights

    yield Speed(task, "NumPy, by broadcasting", ours, seconds(lambda: list(map(plain, blocks)), 1))
    tuned = seconds(lambda: [numpy_kernel(points, weights, block).sum(axis=1) for block in blocks])
    yield Speed(task, "NumPy, in place over BLAS", ours, tuned)


def difference_map(cohort):
    import mne

    frame, positive = maps.Frame.over(cohort.background.edges), cohort.positive
    densities = frame.picture(maps.subject_maps(cohort.scanpaths, frame, BANDWIDTH))
    roots = np.sqrt(densities.clip(min=0))
    options = {"threshold": stats.f.isf(maps.FORMING_LEVEL, 1, len(positive) - 2), "verbose": "error"}

    def theirs():
        with np.errstate(all="ignore"):
            mne.stats.permutation_cluster_test(
                [roots[positive], roots[~positive]], n_permutations=1000, **options
            )

    ours = seconds(lambda: maps.corrected_p_values(densities, positive, seed=0))
    return Speed(
        "Difference map, 1,000 permutations", "MNE permutation_cluster_test", ours, seconds(theirs, 1)
    )


def speed():
    simulated = GazeData().cohort()
    with threadpool_limits(1), core.limit_threads(1):
        yield from mode_seeking(simulated)
        yield difference_map(simulated)
        yield svm_grid(simulated)
        for name in ("faces", "autism"):
            yield svm_grid(GazeData(DATA / "gaze" / f"{name}.csv").cohort())
