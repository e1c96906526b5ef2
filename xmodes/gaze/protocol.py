"""Cross-validation by subject. Whatever is learned in a fold is learned from its training subjects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from xmodes.errors import InputError, suggestion
from xmodes.evaluation.bootstrap import draw_counts
from xmodes.evaluation.correction import Corrected, choose, correct
from xmodes.evaluation.folds import Fold, deal_folds, hold_out_each
from xmodes.evaluation.runner import Arrays, Runner
from xmodes.gaze.encoding import Dictionary, encode, subject_means, unit_subjects, view_scales
from xmodes.gaze.scanpaths import Scanpaths, row_weights
from xmodes.gaze.search import Search, Setting
from xmodes.gaze.views import COUNT
from xmodes.options import check_whole

SCHEMES = ("kfold", "loso", "nested")


@dataclass(frozen=True)
class Splitting:
    """The `cv` group of the config."""

    name: str = "kfold"
    n_folds: int = 10
    inner_folds: int = 5

    def __post_init__(self) -> None:
        if self.name not in SCHEMES:
            raise InputError(f"cv={self.name} is not for classify. {suggestion(self.name, SCHEMES)}")
        check_whole("cv.n_folds", self.n_folds, 2)
        check_whole("cv.inner_folds", self.inner_folds, 2)

    def folds(self, positive: np.ndarray, balanced: bool, seed: int) -> list[Fold]:
        """Split the subjects. The test sets depend on nothing but the groups and the seed."""
        if self.name == "loso":
            folds = hold_out_each(np.arange(len(positive)))
        else:
            folds = hold_out_each(deal_folds(positive, min(self.n_folds, np.bincount(positive).min()), seed))
        return _same_make_up(folds, positive, seed) if balanced else folds


def _same_make_up(folds: list[Fold], positive: np.ndarray, seed: int) -> list[Fold]:
    """Drop at most one training subject of each group, so that every fold trains on the same numbers.

    Otherwise a fold that tests more of one group trains on less of it, and tilts against it.
    """
    rng = np.random.default_rng([seed, 2])
    sizes = np.min([np.bincount(positive[fold.train]) for fold in folds], axis=0)
    trimmed = []
    for fold in folds:
        order = rng.permutation(fold.train)
        kept = [order[positive[order] == side][:size] for side, size in enumerate(sizes)]
        trimmed.append(Fold(np.sort(np.concatenate(kept)), fold.test))
    return trimmed


@dataclass(frozen=True)
class Protocol:
    """A search, and the subjects to run it on."""

    scanpaths: Scanpaths
    positive: np.ndarray
    search: Search
    splitting: Splitting
    balanced: bool
    seed: int

    def folds(self) -> list[Fold]:
        return self.splitting.folds(self.positive, self.balanced, self.seed)

    @cached_property
    def draws(self) -> np.ndarray:
        """How often each bootstrap draw takes each subject. The method and its controls share them."""
        return draw_counts(self.positive, self.seed)

    def dictionary(self, view: str, setting: Setting, subjects: np.ndarray) -> Dictionary:
        """Learn one view's words from these subjects."""
        trains = self.scanpaths.members(subjects)
        return Dictionary.learn(
            view, self.search.learner, setting, self.scanpaths, self.positive, trains, self.balanced
        )

    def features(
        self, setting: Setting, view_sets: list[tuple[str, ...]], subjects: np.ndarray
    ) -> Iterator[tuple[list[Dictionary | None], np.ndarray, np.ndarray]]:
        """For each set of views, yield the dictionaries and scales of these subjects, and everyone's rows."""
        unit = self.search.classifier.unit
        trains = self.scanpaths.members(subjects)[unit_subjects(self.scanpaths, unit)]
        names = {view for views in view_sets for view in views}
        words = {view: None if view == COUNT else self.dictionary(view, setting, subjects) for view in names}
        blocks = {view: encode(words[view], self.scanpaths, unit) for view in names}
        for views in view_sets:
            scales = view_scales([blocks[view][trains] for view in views], [view == COUNT for view in views])
            rows = np.hstack([blocks[view] * scale for view, scale in zip(views, scales, strict=True)])
            yield [words[view] for view in views], scales, rows

    def examples(self, rows: np.ndarray, subjects: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return these subjects' rows, signs and weights."""
        owner = unit_subjects(self.scanpaths, self.search.classifier.unit)
        own = self.scanpaths.members(subjects)[owner]
        signs = np.where(self.positive[owner[own]], 1.0, -1.0)
        return rows[own], signs, row_weights(owner[own], self.positive, self.balanced)

    def fold_scores(self, fold: Fold, setting: Setting) -> Arrays:
        """Score a fold's test subjects at every grid point of one dictionary."""
        search = self.search
        owner = unit_subjects(self.scanpaths, search.classifier.unit)
        tests = self.scanpaths.members(fold.test)[owner]
        scores = [
            search.classifier.grid_scores(search.classifiers, *self.examples(rows, fold.train), rows[tests])
            for _, _, rows in self.features(setting, search.view_sets, fold.train)
        ]
        return {"scores": subject_means(np.vstack(scores), owner[tests])}

    def grid_scores(self, folds: list[Fold], runner: Runner, stage: str = "folds") -> list[np.ndarray]:
        """Return each fold's scores, shape (grid points, its test subjects)."""
        settings = self.search.dictionaries
        jobs = [partial(self.fold_scores, fold, setting) for fold in folds for setting in settings]
        done = iter(runner.run(stage, jobs))
        return [np.vstack([next(done)["scores"] for _ in settings]) for _ in folds]

    def evaluate(self, runner: Runner) -> tuple[np.ndarray, Corrected]:
        """Return the out-of-fold scores, shape (grid points, subjects), and what they honestly amount to."""
        folds = self.folds()
        scores = in_subject_order(folds, self.grid_scores(folds, runner))
        candidates = self.search.combine(scores)
        nested = self.splitting.name == "nested"
        if nested:
            candidates = self._nested_margins(folds, candidates, runner)[None]
        with runner.threads():
            return scores, correct(candidates, self.positive, self.draws, calibrated=nested)

    def _nested_margins(self, folds: list[Fold], candidates: np.ndarray, runner: Runner) -> np.ndarray:
        """Choose each fold's candidate and threshold by cross-validation inside its training subjects."""
        splitting = Splitting("kfold", self.splitting.inner_folds)
        plans = [splitting.folds(self.positive[fold.train], self.balanced, self.seed) for fold in folds]
        inner = [
            Fold(fold.train[part.train], fold.train[part.test])
            for fold, plan in zip(folds, plans, strict=True)
            for part in plan
        ]
        done = iter(self.grid_scores(inner, runner, "inner_folds"))
        margins = np.empty(len(self.positive))
        for fold, plan in zip(folds, plans, strict=True):
            scores = self.search.combine(in_subject_order(plan, [next(done) for _ in plan]))
            best, threshold, spread = choose(scores, self.positive[fold.train])
            margins[fold.test] = (candidates[best, fold.test] - threshold) / spread
        return margins

    def shuffled_aucs(self, count: int, runner: Runner) -> np.ndarray:
        """Run everything again `count` times with the subjects' groups shuffled, and return each AUC."""

        def job(number: int) -> Arrays:
            positive = np.random.default_rng([self.seed, 3, number]).permutation(self.positive)
            return {"auc": np.array(replace(self, positive=positive).evaluate(Runner())[1].auc)}

        done = runner.run("permutations", [partial(job, number) for number in range(count)])
        return np.array([arrays["auc"] for arrays in done])


def in_subject_order(folds: list[Fold], values: list[np.ndarray]) -> np.ndarray:
    """Join each fold's values for its test subjects, along the last axis."""
    order = np.argsort(np.concatenate([fold.test for fold in folds]))
    return np.concatenate(values, axis=-1)[..., order]
