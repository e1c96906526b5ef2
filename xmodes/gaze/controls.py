"""Scores from things that are not gaze patterns, on the method's own folds and draws."""

import numpy as np

from xmodes import registry
from xmodes.evaluation.comparison import compare
from xmodes.evaluation.correction import Corrected, correct
from xmodes.gaze.protocol import Protocol, in_subject_order
from xmodes.gaze.scanpaths import row_weights

CONTROLS = {"count": "fixations per trial", "stimuli": "which stimuli were seen"}
AS_MUCH = 0.05  # of AUC: smaller differences are noise at the usual numbers of subjects


def run_controls(protocol: Protocol, method: Corrected) -> tuple[dict[str, float], list[str]]:
    """Return each control's AUC with its interval, and a note for each that tells the groups apart."""
    scanpaths, positive = protocol.scanpaths, protocol.positive
    seen = np.zeros((len(positive), scanpaths.trial_stimulus.max() + 1))
    seen[scanpaths.trial_subject, scanpaths.trial_stimulus] = 1
    metrics: dict[str, float] = {}
    notes = []
    for name, rows in {"count": scanpaths.log_count[:, None], "stimuli": seen}.items():
        control = correct(_scores(protocol, rows)[None], positive, protocol.draws, calibrated=True)
        low, high = control.auc_interval()
        key = f"control/{name}_auc"
        metrics |= {key: control.auc, f"{key}_low": low, f"{key}_high": high}
        if low > 0.5 or (method.auc_interval()[0] > 0.5 and control.auc >= method.auc - AS_MUCH):
            notes.append(_warning(CONTROLS[name], control, method))
    return metrics, notes


def _warning(name: str, control: Corrected, method: Corrected) -> str:
    found = f"Possible confound: {name} alone gives AUC {control.auc:.2f}"
    if control.auc >= method.auc - AS_MUCH:
        return (
            f"{found}, which explains as much as the method ({method.auc:.2f}). "
            "This score is no evidence that the groups look at different places."
        )
    draws = {"method": method.draws, "control": control.draws}
    beaten = compare(draws, {"method": method.auc, "control": control.auc}, "auc")["worse"]["control"]
    verdict = "does better" if beaten else "is not clearly better: the control may explain as much"
    return f"{found}. The method ({method.auc:.2f}) {verdict}."


def _scores(protocol: Protocol, rows: np.ndarray) -> np.ndarray:
    """Cross-validate a logistic regression on one row a subject."""
    if not np.ptp(rows, axis=0).any():
        return np.zeros(len(rows))
    folds, positive, scores = protocol.folds(), protocol.positive, []
    for fold in folds:
        weights = row_weights(fold.train, positive, balanced=True)
        model = registry.make("logistic").fit(rows[fold.train], positive[fold.train], weights)
        scores.append(model.decision_function(rows[fold.test]).round(10))
    return in_subject_order(folds, scores)
