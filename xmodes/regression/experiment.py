"""Cross-validate one regressor on checked data, and gather what it found."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xmodes.evaluation.folds import Fold
from xmodes.evaluation.runner import Arrays, Runner
from xmodes.evaluation.study import Picture, Result
from xmodes.regression.corruption import Damage, corrupt
from xmodes.regression.explanations import Explanation, drawn
from xmodes.regression.folds import Plan
from xmodes.regression.model import Model, fit_model
from xmodes.regression.scores import damage_auc, point_scores, score
from xmodes.regression.sources import ImageSource, Samples, Source
from xmodes.regression.target import Target, seasonal_curve

FEW_UNITS = 10
LABELS = {
    "rmse": "RMSE",
    "baseline/rmse": "RMSE of predicting the mean",
    "date_only/rmse": "RMSE of the date alone",
    "clean/rmse": "RMSE without the corruption",
    "mae": "MAE",
    "baseline/mae": "MAE of predicting the mean",
    "r2": "R²",
    "baseline/r2": "R² of predicting the mean",
    "accuracy": "Accuracy",
    "baseline/accuracy": "Accuracy of predicting the commoner class",
    "clean/accuracy": "Accuracy without the corruption",
    "auc": "AUC",
    "damage_auc": "AUC of low confidence for damaged covariates",
    "weights_correlation": "Correlation of the weights with the true ones",
}


@dataclass
class Experiment:
    """A regressor, the labelled samples and their folds. `dates` serve training and the baseline alone."""

    method: str
    regressor: Any
    source: Source
    samples: Samples
    target: Target
    truth: np.ndarray
    dates: np.ndarray | None
    plan: Plan
    damage: Damage
    seed: int
    explain: list[str]
    notes: list[str]
    n_without_target: int

    def run(self, runner: Runner) -> Result:
        """Test each fold, then fit to all the data."""
        folds = self.plan.folds
        outcomes = runner.run("folds", [partial(self._test, fold) for fold in folds.values()])
        with runner.threads():
            model, _ = self._fit(np.arange(len(self.truth)))

        rows = np.concatenate([fold.test for fold in folds.values()])
        order = np.argsort(rows)
        rows = rows[order]
        found = {key: np.concatenate([outcome[key] for outcome in outcomes])[order] for key in outcomes[0]}
        fold_names = np.repeat(list(folds), [len(fold.test) for fold in folds.values()])[order]
        table = pd.DataFrame(
            {"sample": self.samples.names[rows], "target": self.truth[rows], "fold": fold_names}
        )
        table["prediction"] = found["estimates"].sum(axis=1)

        title = f"{self.method} on {self.source.title}"
        result = Result(title, headline="rmse", tables={"predictions": table}, model=model)
        self._score(result, rows, found)
        self._explain(result, rows, found)
        result.metrics = {name: float(value) for name, value in result.metrics.items() if np.isfinite(value)}
        result.labels = {name: label for name, label in LABELS.items() if name in result.metrics}
        return result

    def _parts(self, train: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Split the rows' targets by a seasonal curve that only `train` shapes."""
        if self.dates is None or self.target.levels or not self.source.splits_seasons:
            return self.truth[rows, None]
        seasonal = seasonal_curve(self.dates[train], self.truth[train], self.dates[rows])
        return np.column_stack([seasonal, self.truth[rows] - seasonal])

    def _fit(self, train: np.ndarray) -> tuple[Model, list[np.ndarray]]:
        samples, parts = self.samples.take(train), self._parts(train, train)
        return fit_model(
            self.source.name, self.target, samples, parts, self.plan.units[train], self.regressor
        )

    def _test(self, fold: Fold) -> Arrays:
        model, training = self._fit(fold.train)
        features = model.features(self.samples.take(fold.test))
        found = {
            "estimates": model.estimate(features),
            "parts": self._parts(fold.train, fold.test),
            "baseline": np.full(len(fold.test), self.truth[fold.train].mean()),
        }
        if self.dates is not None:
            found["date_only"] = seasonal_curve(
                self.dates[fold.train], self.truth[fold.train], self.dates[fold.test]
            )
        if self.damage.name != "none":
            found["clean"] = found["estimates"].sum(axis=1)
            features, found["damaged"] = self._damaged(model, fold.test, features, training)
            found["estimates"] = model.estimate(features)
        if model.explains:
            found["confidence"] = model.confidence(features, self.samples.n_covariates)
        return found

    def _painted(self, rows: np.ndarray) -> Any:
        """The rows' images under their blocks, or None if this run paints none."""
        if self.damage.name != "occlude" or not isinstance(self.source, ImageSource):
            return None
        return self.source.painted(self.samples, rows, self.damage.fraction, self.seed)

    def _damaged(
        self, model: Model, rows: np.ndarray, features: list[np.ndarray], training: list[np.ndarray]
    ) -> tuple[list[np.ndarray], np.ndarray]:
        if (painted := self._painted(rows)) is not None:
            samples = Samples.describe(self.samples.names[rows], painted, model.descriptor)
            return model.features(samples), painted.covered(model.descriptor)
        kind, fraction, group_size = self.damage.name, self.damage.fraction, model.descriptor.group_size_
        # The same stream for each part, so that all lose the same covariates.
        spoiled = [
            corrupt(kind, test, train, fraction, np.random.default_rng([self.seed, 2, rows[0]]), group_size)
            for test, train in zip(features, training, strict=True)
        ]
        return [X for X, _ in spoiled], model.spread(spoiled[0][1], self.samples.n_covariates, False)

    def _score(self, result: Result, rows: np.ndarray, found: Arrays) -> None:
        truth, prediction, units = self.truth[rows], found["estimates"].sum(axis=1), self.plan.units[rows]
        result.metrics, result.tables["draws"] = score(self.target, truth, prediction, units, self.seed)
        for rival in ("baseline", "date_only", "clean"):
            if rival in found:
                scores = point_scores(self.target, truth, found[rival])
                result.metrics |= {f"{rival}/{name}": value for name, value in scores.items()}
        if "auc" in result.metrics:
            # Each fold's mean leans away from its test rows, which would put the baseline below chance.
            share = self.target.is_high(truth).mean()
            result.metrics |= {"baseline/auc": 0.5, "baseline/accuracy": max(share, 1 - share)}
        result.metrics |= {
            "n_samples": len(self.truth),
            "n_tested": len(rows),
            "n_without_target": self.n_without_target,
            "n_covariates": len(result.model.descriptor.kept_),
            "n_folds": len(self.plan.folds),
        }
        result.notes = [*self.notes, *self.plan.notes]
        if (n_units := len(np.unique(units))) < FEW_UNITS:
            result.notes.append(f"The intervals rest on {n_units} independent units, so they are rough.")
        if self.damage.name != "none":
            # A block tends to the middle of an image, where a face or a brain has most of its covariates.
            reached = found["damaged"][:, result.model.descriptor.kept_].mean()
            result.notes.append(
                f"The scores are with corruption={self.damage.name} on {self.damage.fraction:.0%} of each "
                f"test sample, which reached {reached:.0%} of the covariates."
            )

        dates = None if self.dates is None else self.dates[rows]
        result.pictures["predictions"] = Picture(
            "Out-of-fold prediction against truth.",
            drawn("predictions", self.target, truth, prediction, dates, found.get("date_only")),
        )
        if found["parts"].shape[1] > 1:
            parts = {"sample": self.samples.names[rows]}
            for index, part in enumerate(result.model.parts):
                parts[f"{part}_target"] = found["parts"][:, index]
                parts[f"{part}_prediction"] = found["estimates"][:, index]
            result.tables["parts"] = pd.DataFrame(parts)
            result.notes.append(
                "A seasonal and a daily part are predicted apart, from the frame alone, and added."
            )

    def _explain(self, result: Result, rows: np.ndarray, found: Arrays) -> None:
        model, tested, damaged = result.model, self.samples.take(rows), found.get("damaged")
        if (known := self.source.known_explanation()) is not None:
            damaged = known.occluded[rows] if damaged is None else damaged | known.occluded[rows]
        painted = self._painted(rows)
        explanation = Explanation(
            model, self.source, tested, found["estimates"], found.get("confidence"), found["parts"], damaged
        )
        explanation.add_to(result, self.explain, self.samples.items, painted)
        if model.explains and damaged is not None:
            result.metrics["damage_auc"] = damage_auc(found["confidence"].mean(axis=1), damaged)
        if model.explains and known is not None:
            weights = pd.Series(model.weights(tested.n_covariates)[0])
            result.metrics["weights_correlation"] = weights.corr(pd.Series(known.weights))
