"""A model's global weights and each sample's confidence, as tables and pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xmodes.errors import InputError, suggestion
from xmodes.evaluation.study import Picture, Result, deferred
from xmodes.options import as_names
from xmodes.regression.model import Model
from xmodes.regression.sources import Samples, Source, Volumes

N_TOP = 20
N_CHOSEN = 4
MOST_CHOSEN = 12
drawn = partial(deferred, "xmodes.regression.figures")


def chosen_names(explain: Any, names: np.ndarray) -> list[str]:
    """Check the samples that the user wants drawn."""
    chosen = as_names(explain)
    if len(chosen) > MOST_CHOSEN:
        raise InputError(f"explain names {len(chosen)} samples, and a figure holds at most {MOST_CHOSEN}.")
    for name in chosen:
        if name not in names:
            raise InputError(f"explain names {name!r}, which is no tested sample. {suggestion(name, names)}")
    return chosen


@dataclass
class Explanation:
    """Why a model gave some samples their predictions.

    Attributes
    ----------
    estimates, truth : shape (n_samples, n_parts); new samples have no truth.
    confidence : shape (n_samples, n_parts, n_covariates), if the regressor gives it.
    damaged : shape (n_samples, n_covariates), if it is known.
    """

    model: Model
    source: Source
    samples: Samples
    estimates: np.ndarray
    confidence: np.ndarray | None
    truth: np.ndarray | None = None
    damaged: np.ndarray | None = None

    def add_to(
        self, result: Result, explain: Sequence[str] = (), everything: Any = None, painted: Any = None
    ) -> None:
        """Add the tables and pictures.

        `everything` makes the mean image and `painted` is what the model saw, where not the samples' items.
        """
        if self.confidence is None:
            result.notes.append("This regressor gives no weights or confidence; air and air_lowrank do.")
            return
        model, descriptor = self.model, self.model.descriptor
        names = np.array(descriptor.covariate_names(self.samples.items[0]))
        weights = model.weights(len(names))
        self._tabulate(result, names, weights, self.confidence)
        ranked = np.argsort(-weights.sum(axis=0), kind="stable")[: min(N_TOP, len(descriptor.kept_))]
        chosen = self._choose(explain, self.confidence)
        titles = [self._title(row) for row in chosen]
        captions = [self._captions(row) for row in chosen]
        confidence = self.confidence[chosen]
        damaged = None if self.damaged is None else self.damaged[chosen]

        if not self.source.has_pictures():
            everyone = self.confidence[self._rising(), 0]
            result.pictures["weights"] = Picture(
                "Each covariate's global weight.", drawn("weight_profile", names, weights[0])
            )
            result.pictures["confidence"] = Picture(
                "Each covariate's confidence in every sample, and in a few of them alone.",
                drawn("confidence_profiles", names, everyone, confidence[:, 0], titles, damaged),
            )
            return

        items = self.samples.items if painted is None else painted
        everything = self.samples.items if everything is None else everything

        def mean_view(focus: int | None = ranked[0]) -> Any:
            return self.source.view(self.source.mean_item(everything), descriptor, focus)

        def own_views() -> Any:
            return [self.source.view(items[row], descriptor, ranked[0]) for row in chosen]

        maps = dict(zip(model.parts, weights, strict=True))
        if (known := self.source.known_explanation()) is not None:
            maps = {"learned": weights[0], "true": known.weights}
        result.pictures["weights"] = Picture(
            "Global weights over the mean image.", lambda: drawn("weight_maps", mean_view(), maps)()
        )
        result.pictures["confidence"] = Picture(
            "Chosen samples' confidence over their own images. What the model distrusts is orange.",
            lambda: drawn("confidence_maps", own_views(), confidence, titles, captions, damaged)(),
        )
        if isinstance(self.source, Volumes):
            result.pictures["landmarks"] = Picture(
                f"The {len(ranked)} weightiest landmarks, projected on the middle planes of the mean volume: "
                "their weights, then their confidence in chosen samples.",
                lambda: drawn(
                    "top_landmarks", mean_view(None), ranked, weights[0], confidence[:, 0], titles
                )(),
            )

    def _tabulate(
        self, result: Result, names: np.ndarray, weights: np.ndarray, confidence: np.ndarray
    ) -> None:
        parts = self.model.parts
        columns = [f"{part}_weight".lstrip("_") for part in parts]
        table = pd.DataFrame({"covariate": names, **dict(zip(columns, weights, strict=True))}).dropna()
        result.tables["weights"] = table
        result.tables["top_weights"] = table.loc[table[columns].sum(axis=1).nlargest(N_TOP).index]
        result.shown["top_weights"] = (
            "The covariates with the most weight, in the model fitted to all the data."
        )

        used = ~np.isnan(confidence).all(axis=(0, 1))
        keys = pd.DataFrame({"sample": np.repeat(self.samples.names, len(parts))})
        if len(parts) > 1:
            keys["part"] = np.tile(parts, len(confidence))
        values = confidence[:, :, used].reshape(len(keys), -1).round(4)
        result.tables["confidence"] = pd.concat([keys, pd.DataFrame(values, columns=names[used])], axis=1)

    def _rising(self) -> np.ndarray:
        """Order the samples by their target, or else by their prediction."""
        return np.argsort((self.estimates if self.truth is None else self.truth).sum(axis=1), kind="stable")

    def _choose(self, explain: Sequence[str], confidence: np.ndarray) -> list[int]:
        """The named samples; or else three from across the target's range, and the least trusted one."""
        if explain:
            return [int(np.argmax(self.samples.names == name)) for name in explain]
        order = self._rising()
        across = order[np.round(np.linspace(0.1, 0.9, N_CHOSEN - 1) * (len(order) - 1)).astype(int)]
        doubted = np.argsort(np.nan_to_num(confidence).sum(axis=(1, 2)), kind="stable")
        return list(dict.fromkeys([*across.tolist(), *doubted[:N_CHOSEN].tolist()]))[:N_CHOSEN]

    def _title(self, row: int) -> str:
        name = str(self.samples.names[row])
        name = f"row {name}" if name.isdigit() and self.source.names_rows else name
        return f"{name if len(name) <= 28 else '…' + name[-27:]}\n{self._against_truth(row, slice(None))}"

    def _captions(self, row: int) -> list[str]:
        parts = self.model.parts
        return [part and f"{part}: {self._against_truth(row, index)}" for index, part in enumerate(parts)]

    def _against_truth(self, row: int, parts: int | slice) -> str:
        target, estimate = self.model.target, self.estimates[row, parts].sum()
        said = f"predicted {estimate:z.{target.decimals}f}" + (
            f" ({target.classes(estimate)})" if target.words else ""
        )
        if self.truth is None:
            return said
        truth = self.truth[row, parts].sum()
        return f"true {target.classes(truth) if target.levels else f'{truth:z.{target.decimals}f}'}, {said}"
