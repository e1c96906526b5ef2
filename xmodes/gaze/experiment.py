"""Run a gaze study, and gather what it found."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from xmodes.evaluation.correction import best_on_test
from xmodes.evaluation.runner import Runner
from xmodes.evaluation.study import Picture, Result, deferred
from xmodes.gaze import maps
from xmodes.gaze.cohort import Cohort
from xmodes.gaze.controls import CONTROLS, run_controls
from xmodes.gaze.encoding import shares
from xmodes.gaze.model import GazeModel
from xmodes.gaze.protocol import Protocol, in_subject_order
from xmodes.gaze.scanpaths import row_weights
from xmodes.gaze.words import held_out_words, telling_words
from xmodes.learner import RELATIVE_BANDWIDTH, spread

DISCLAIMER = "xmodes is a research tool and no diagnostic device."
_drawn = partial(deferred, "xmodes.gaze.figures")


@dataclass(frozen=True)
class Experiment:
    """A checked cohort and protocol."""

    method: str
    cohort: Cohort
    protocol: Protocol
    permutations: int

    def run(self, runner: Runner) -> Result:
        cohort, protocol, scanpaths = self.cohort, self.protocol, self.cohort.scanpaths
        scores, honest = protocol.evaluate(runner)
        result = Result(f"{self.method} on {cohort.title}", headline="auc", notes=list(cohort.notes))
        result.metrics = honest.metrics() | best_on_test(protocol.search.combine(scores), cohort.positive)
        result.metrics |= {
            "n_subjects": len(scanpaths.names),
            "n_trials": len(scanpaths.trial_subject),
            "n_fixations": len(scanpaths.points),
        }
        if self.permutations:
            shuffled = protocol.shuffled_aucs(self.permutations, runner)
            result.metrics["p_value"] = float((1 + (shuffled >= honest.auc).sum()) / (1 + len(shuffled)))
            result.tables["permutations"] = pd.DataFrame({"auc": shuffled})

        folds = protocol.folds()
        numbers = in_subject_order(folds, [np.full(len(fold.test), n) for n, fold in enumerate(folds)])
        subjects = pd.DataFrame({"subject": scanpaths.names, "group": cohort.groups, "fold": numbers})
        result.tables["predictions"] = subjects.assign(score=honest.subject_scores())
        every = protocol.search.points.merge(subjects, how="cross")
        result.tables["scores"] = every[[*subjects, *protocol.search.points]].assign(score=scores.ravel())
        result.tables["draws"], result.tables["roc"] = honest.draws, honest.roc()

        with runner.threads():
            metrics, notes = run_controls(protocol, honest)
            result.tables["words"], purity = held_out_words(protocol)
            result.metrics |= metrics | purity
            result.notes += notes
            result.model, best = GazeModel.refit(protocol, scores, cohort.sides)
            self._describe(result, scores, best)
        result.labels = {key: label for key, label in self._labels().items() if key in result.metrics}
        result.notes.append(DISCLAIMER)
        return result

    def _labels(self) -> dict[str, str]:
        how = "nested" if self.protocol.splitting.name == "nested" else "corrected"
        return {
            "auc": f"AUC ({how})",
            "accuracy": f"Accuracy ({how})",
            "sensitivity": f"Sensitivity ({how})",
            "specificity": f"Specificity ({how})",
            "p_value": "p-value of the AUC, by permutation",
            "best_on_test/auc": "AUC, best on test (optimistic)",
            "best_on_test/accuracy": "Accuracy, best on test (optimistic)",
            **{f"control/{name}_auc": f"Control AUC: {text}" for name, text in CONTROLS.items()},
            "purity": "Word purity, held out",
            "purity_shuffled": "Word purity, groups shuffled",
            "n_subjects": "Subjects",
            "n_trials": "Trials",
            "n_fixations": "Fixations",
        }

    def _describe(self, result: Result, scores: np.ndarray, best: int) -> None:
        """Add the tables and pictures that describe all subjects. No score rests on them."""
        cohort, protocol, search = self.cohort, self.protocol, self.protocol.search
        scanpaths, sides, everyone = cohort.scanpaths, cohort.sides, np.arange(len(cohort.positive))
        member = result.model.members[len(result.model.members) // 2]
        dictionaries = [dictionary for dictionary in member.dictionaries if dictionary]
        if "position" not in search.points["views"][search.candidates[best, len(result.model.members) // 2]]:
            dictionaries.insert(0, protocol.dictionary("position", search.middle, everyone))

        # Fixed in advance: a bandwidth chosen by the scores would make the map's test too generous.
        bandwidth = getattr(search.learner, "bandwidth", None) or RELATIVE_BANDWIDTH * spread(
            scanpaths.points
        )
        edges = cohort.background.edges if cohort.background else maps.bulk(scanpaths.points, 2 * bandwidth)
        frame = maps.Frame.over(edges)
        densities = maps.subject_maps(scanpaths, frame, bandwidth)
        weights = row_weights(scanpaths.subject, cohort.positive, protocol.balanced)
        signed = np.where(cohort.positive[scanpaths.subject], weights, -weights) / len(weights)
        quality = np.bincount(scanpaths.subject, signed) @ densities
        difference = densities[cohort.positive].mean(axis=0) - densities[~cohort.positive].mean(axis=0)
        p_values = maps.corrected_p_values(frame.picture(densities), cohort.positive, protocol.seed).ravel()

        result.tables["regions"] = maps.regions(frame, difference, p_values, sides)
        result.tables["telling_words"] = telling_words(protocol, dictionaries, sides)
        result.tables["model_settings"] = search.points.iloc[search.candidates[best]]
        result.shown = {
            "regions": "Regions where the groups differ (p ≤ 0.05, corrected over the map)",
            "telling_words": "The most telling words, with each group's rate (on all subjects: no test)",
            "model_settings": "The settings of the saved model",
        }
        if result.tables["regions"].empty:
            del result.shown["regions"]
            result.notes.append("No region of the map differs significantly between the groups.")

        stage = (frame, cohort.background, sides)
        rates = shares(dictionaries[0].counts(scanpaths, "subject"))
        lean = rates[cohort.positive].mean(axis=0) - rates[~cohort.positive].mean(axis=0)
        tables = {self.method: result.tables}
        result.pictures = {
            "quality_map": Picture(
                f"Where the groups differ (bandwidth {bandwidth:.3g}). Outlines: p ≤ 0.05 by permuting "
                "subjects, corrected over the map.",
                _drawn("quality_map", *stage, quality, p_values),
            ),
            "words": Picture(
                "The region of each position word, and the group that looks there more.",
                _drawn("word_regions", *stage, dictionaries[0].learner, lean),
            ),
            "roc": Picture(
                "ROC curve of the subjects that each draw left out.", _drawn("roc_curves", tables)
            ),
            "purity": Picture("Purity of the words on held-out subjects.", _drawn("purity_curves", tables)),
            "seeds": Picture(
                "Seeds on their way to the modes, under plain mean shift and under dual mode seeking.",
                _drawn("seed_steps", *stage, scanpaths.points, signed, bandwidth),
            ),
        }
        if {"gamma", "C"} <= set(search.points):
            result.pictures["svm_grid"] = Picture(
                "AUC over γ and C, averaged over the rest of the grid. Its best cell is optimistic.",
                _drawn("svm_grid", search.points, scores, cohort.positive),
            )
