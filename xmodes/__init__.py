"""Find where two groups differ, and why a sample got its prediction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xmodes import core
    from xmodes.classifier import Classifier
    from xmodes.errors import InputError
    from xmodes.gaze.reading import read_fixations
    from xmodes.gaze.task import classify
    from xmodes.learner import DictionaryLearner
    from xmodes.registry import make, register
    from xmodes.regression.task import regress
    from xmodes.regressor import Regressor
    from xmodes.tracking.folder import Run
    from xmodes.tracking.models import load_model

__version__ = "0.1.0"

__all__ = [
    "Classifier",
    "DictionaryLearner",
    "InputError",
    "Regressor",
    "Run",
    "classify",
    "core",
    "load_model",
    "make",
    "read_fixations",
    "register",
    "regress",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "classify": "xmodes.gaze.task",
    "regress": "xmodes.regression.task",
    "load_model": "xmodes.tracking.models",
    "Run": "xmodes.tracking.folder",
    "Classifier": "xmodes.classifier",
    "DictionaryLearner": "xmodes.learner",
    "InputError": "xmodes.errors",
    "Regressor": "xmodes.regressor",
    "make": "xmodes.registry",
    "read_fixations": "xmodes.gaze.reading",
    "register": "xmodes.registry",
}


def __getattr__(name: str) -> Any:
    if name == "core":
        return import_module("xmodes.core")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'xmodes' has no attribute {name!r}")
