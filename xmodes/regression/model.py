"""A fitted descriptor with its regressors: what a fold tests, and what a run saves."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from xmodes.errors import InputError
from xmodes.regression.descriptors import Descriptor
from xmodes.regression.sources import SOURCES, Samples
from xmodes.regression.target import Target

SEASONAL_PARTS = ["seasonal", "daily"]


@dataclass
class Model:
    """Predicts a target as the sum of its parts: the whole, or a seasonal and a daily part."""

    source: str
    target: Target
    descriptor: Descriptor
    regressors: list[Any]

    @property
    def parts(self) -> list[str]:
        """Name the regressors' targets; the whole has an empty name."""
        return SEASONAL_PARTS if len(self.regressors) > 1 else [""]

    @property
    def explains(self) -> bool:
        """Whether the regressors give weights and confidence."""
        return all(hasattr(self.regressors[0], name) for name in ("confidence", "global_weights_"))

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Predict for each row of feature columns, or of a `file` column of images or volumes."""
        source = SOURCES[self.source](path=table)
        samples = source.open_new(source.read(), self.descriptor)
        return self.tabulate(self.estimate(self.features(samples))).set_axis(table.index)

    def features(self, samples: Samples) -> list[np.ndarray]:
        """Describe samples, for each part."""
        return np.hsplit(self.descriptor.transform(samples.items, samples.summary), len(self.regressors))

    def estimate(self, features: list[np.ndarray]) -> np.ndarray:
        """Predict each part, shape (n_samples, n_parts)."""
        estimates = np.column_stack([r.predict(X) for r, X in zip(self.regressors, features, strict=True)])
        if not np.isfinite(estimates).all():
            raise InputError(f"{type(self.regressors[0]).__name__} gave a prediction that is not a number.")
        return estimates

    def confidence(self, features: list[np.ndarray], n_covariates: int) -> np.ndarray:
        """Shape (n_samples, n_parts, n_covariates); NaN for covariates that the descriptor leaves out."""
        values = [r.confidence(X) for r, X in zip(self.regressors, features, strict=True)]
        return self.spread(np.stack(values, axis=1, dtype=np.float32), n_covariates)

    def weights(self, n_covariates: int) -> np.ndarray:
        """Shape (n_parts, n_covariates); NaN for covariates that the descriptor leaves out."""
        return self.spread(np.array([r.global_weights_ for r in self.regressors]), n_covariates)

    def spread(self, kept: np.ndarray, n_covariates: int, fill: Any = np.nan) -> np.ndarray:
        """Put values for the kept covariates, along the last axis, in their places among all."""
        whole = np.full((*kept.shape[:-1], n_covariates), fill, dtype=kept.dtype)
        whole[..., self.descriptor.kept_] = kept
        return whole

    def tabulate(self, estimates: np.ndarray) -> pd.DataFrame:
        """Tabulate predictions, with their class or their parts if they have them."""
        table = pd.DataFrame({"prediction": estimates.sum(axis=1)})
        if self.target.levels:
            table["predicted_class"] = self.target.classes(estimates.sum(axis=1))
        if len(self.parts) > 1:
            table[self.parts] = estimates
        return table


def fit_model(
    source: str, target: Target, samples: Samples, parts: np.ndarray, units: np.ndarray, regressor: Any
) -> tuple[Model, list[np.ndarray]]:
    """Fit to the target's parts, shape (n_samples, n_parts). Returns the training features too."""
    # Not `clone`, which would copy a wide table's column names one by one.
    descriptor = copy(samples.descriptor).fit(samples.items, parts, samples.summary)
    model = Model(source, target, descriptor, [clone(regressor) for _ in parts.T])
    features = model.features(samples)
    for fitted, X, y in zip(model.regressors, features, parts.T, strict=True):
        if "group_size" in fitted.get_params():
            fitted.set_params(group_size=descriptor.group_size_)
        # Tuning must hold out whole units too, or it favours copying from a neighbour.
        fitted.fit(X, y, **({"groups": units} if has_fit_parameter(fitted, "groups") else {}))
    return model, features
