"""The tests that every method must pass, built in or not. `xmodes check NAME` runs them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import SkipTest

import numpy as np
from sklearn.base import clone
from sklearn.utils import estimator_checks

from xmodes import registry
from xmodes.tracking.models import load_model, save_model

N_WORDS = 6
Test = tuple[str, Callable[[], None]]


def contract(name: str) -> list[Test]:
    """List a method's tests, each with its title. A test raises if it fails."""
    method = registry.make(name)
    if "random_state" in method.get_params():
        method.set_params(random_state=0)
    if "n_words" in method.get_params():
        method.set_params(n_words=N_WORDS)
    tests = [(str(test.__doc__), partial(test, method)) for test in [*_SHARED, *_OWN[method.kind]]]
    if method.kind != "learner":
        for estimator, check in estimator_checks.estimator_checks_generator(method):
            title = f"scikit-learn's {getattr(check, 'func', check).__name__}"
            tests.append((title, partial(_sklearn_check, check, estimator)))
    return list(tests)


def _sklearn_check(check: Callable[[Any], None], estimator: Any) -> None:
    with suppress(SkipTest):  # it needs a library that is not installed
        check(estimator)


def _sample(kind: str, n_dimensions: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Simulate two classes that lie apart, or for a regressor a noisy linear target."""
    rng = np.random.default_rng(0)
    if kind == "regressor":
        target = rng.normal(size=80)
        return target[:, None] * rng.uniform(1, 2, 12) + rng.normal(size=(80, 12)), target
    y = np.arange(300) % 2
    return rng.normal(size=(300, n_dimensions)) + 3.0 * y[:, None], y


def _output(method: Any, X: np.ndarray) -> np.ndarray:
    return method.decision_function(X) if method.kind == "classifier" else method.predict(X)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def _leaves_input_alone(method: Any) -> None:
    """Fitting changes neither the data nor the parameters."""
    X, y = _sample(method.kind)
    fitted = clone(method).fit(X, y)
    _require(all(map(np.array_equal, (X, y), _sample(method.kind))), "fit wrote into its input.")
    _require(repr(fitted) == repr(method), "fit changed a parameter. End learned names with _.")


def _is_repeatable(method: Any) -> None:
    """The same seed gives the same result, whatever was fitted before."""
    X, y = _sample(method.kind)
    first, second = clone(method).fit(X, y), clone(method).fit(-X[::3], y[::3]).fit(X, y)
    _require(
        np.array_equal(_output(first, X), _output(second, X)),
        "Two fits differ. Seed with random_state (a learner's self.rng_), and start each fit anew.",
    )


def _treats_rows_apart(method: Any) -> None:
    """A row's output does not depend on the rows that come with it."""
    X, y = _sample(method.kind)
    fitted = clone(method).fit(X, y)
    alone = [_output(fitted, X[[row]])[0] for row in range(10)]
    _require(np.allclose(alone, _output(fitted, X)[:10]), "Test rows influence each other, which leaks.")


def _survives_saving(method: Any) -> None:
    """A saved model loads, and gives the same output."""
    X, y = _sample(method.kind)
    fitted = clone(method).fit(X, y)
    with TemporaryDirectory() as folder:
        save_model(fitted, Path(folder, "model.skops"))
        loaded = load_model(Path(folder, "model.skops"))
    _require(np.allclose(_output(loaded, X), _output(fitted, X)), "The loaded model gives other output.")


def _check_words(learner: Any, points: np.ndarray) -> None:
    centres, words = learner.cluster_centers_, learner.predict(points)
    _require(
        centres.shape[1:] == points.shape[1:], f"The centres have shape {centres.shape}, not (words, d)."
    )
    _require(1 <= len(centres) <= N_WORDS, f"There are {len(centres)} words for n_words={N_WORDS}.")
    _require(np.isfinite(centres).all(), "A centre is not finite.")
    _require(len(np.unique(centres, axis=0)) == len(centres), "Two words share a centre.")
    _require(
        words.shape == (len(points),) and words.dtype.kind in "iu", "predict must give an integer a point."
    )
    _require(words.min() >= 0 and words.max() < len(centres), "predict gave a word that does not exist.")


def _finds_words(learner: Any) -> None:
    """It finds distinct words, no more than n_words, in 1, 2 and 5 dimensions."""
    for n_dimensions in (1, 2, 5):
        points, y = _sample("learner", n_dimensions)
        _check_words(clone(learner).fit(points, y), np.vstack([points, points[:2] + 1e6]))


def _copes_with_few_points(learner: Any) -> None:
    """It copes with fewer points than words, and with repeated points."""
    points, y = _sample("learner")
    for rows in (np.arange(4), np.arange(120) % 4):
        _check_words(clone(learner).fit(points[rows], y[rows]), points)


def _takes_labels_and_weights(learner: Any) -> None:
    """It takes named classes and sample weights."""
    points, y = _sample("learner")
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    _check_words(clone(learner).fit(points, np.array(["a", "b"])[y], sample_weight=weights), points)


def _ignores_units(learner: Any) -> None:
    """The coordinates' units make no difference."""
    points, y = _sample("learner")
    words = [clone(learner).fit(points * scale, y).predict(points * scale) for scale in (1, 1024)]
    _require(
        np.mean(words[0] == words[1]) > 0.95, "Scaled points get other words. Measure in self.bandwidth_."
    )


def _learns(method: Any) -> None:
    """It learns an easy problem."""
    X, y = _sample(method.kind)
    score = clone(method).fit(X[:60], y[:60]).score(X[60:], y[60:])
    _require(score > 0.6, f"It scores {score:.2f} where a linear model gets over 0.9.")


def _copes_with_gaps(regressor: Any) -> None:
    """Missing values, constant columns and more columns than rows leave its predictions finite."""
    X, y = _sample("regressor")
    X[::7, 1], X[:, 2], X[-1] = np.nan, 1.0, np.nan
    for n_rows in (60, 10):
        predictions = clone(regressor).fit(X[:n_rows], y[:n_rows]).predict(X)
        _require(np.isfinite(predictions).all(), f"A prediction is not finite, after fitting {n_rows} rows.")


_SHARED = [_leaves_input_alone, _is_repeatable, _treats_rows_apart, _survives_saving]
_OWN: dict[str, list[Callable[[Any], None]]] = {
    "learner": [_finds_words, _copes_with_few_points, _takes_labels_and_weights, _ignores_units],
    "classifier": [_learns],
    "regressor": [_learns, _copes_with_gaps],
}
