"""Fitted models as skops files, which hold no pickle and carry a format version."""

import json
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from xmodes import __version__, registry
from xmodes.errors import InputError, listed
from xmodes.tracking.folder import Run

FORMAT = 1
_HEADER = "xmodes.json"


def save_model(model: Any, path: Path) -> None:
    """Write a file that `load_model` opens."""
    from skops.io import dump

    dump(model, path, compression=ZIP_DEFLATED, compresslevel=1)
    with ZipFile(path, "a") as archive:
        archive.writestr(_HEADER, json.dumps({"format": FORMAT, "version": __version__}))


def load_model(path: str | Path, trust: Iterable[str] = ()) -> Any:
    """Load the model that a run refitted on all its data.

    Parameters
    ----------
    path : the run's folder, or its model.skops.
    trust : full names of further classes that the file may hold. Those of xmodes, of registered methods
        and the ones that skops trusts itself need no mention.

    Returns
    -------
    A model whose `predict` takes a DataFrame and returns one.
    """
    from skops.io import get_untrusted_types, load

    file = _model_file(Run(path))
    try:
        with ZipFile(file) as archive:
            header = json.loads(archive.read(_HEADER))
    except (BadZipFile, KeyError):
        raise InputError(f"{file} is damaged, or is no model saved by xmodes. Give a run's folder.") from None
    if header["format"] > FORMAT:
        raise InputError(f"{file} was written by xmodes {header['version']}. Upgrade xmodes to open it.")

    trusted = {*trust, *(f"{method.__module__}.{method.__name__}" for method in registry.classes().values())}
    held = get_untrusted_types(file=file)
    if strangers := [name for name in held if name not in trusted and not _is_our_class(name)]:
        raise InputError(
            f"{file} holds {listed(strangers)}, which xmodes does not know. Make the plugin available "
            f"again or, if you trust the file, add trust=[{','.join(strangers)}]."
        )
    return load(file, trusted=held)


def _model_file(run: Run) -> Path:
    if (path := run.path).is_file():
        return path
    record = run.record
    if record.n_runs:
        jobs = (f"{job.path} ({job.record.name})" for job in run.walk() if job.model.exists())
        raise InputError(f"{path} is a sweep. Choose one of its runs: {', '.join(jobs) or 'none finished'}.")
    if record.status != "finished" or not run.model.exists():
        raise InputError(f"{path} holds no model. Give the folder of a finished classify or regress run.")
    return run.model


def _is_our_class(name: str) -> bool:
    """Whether xmodes defines this class; a function, or a class that it only imports, does not count."""
    module, _, attribute = name.rpartition(".")
    if not module.startswith("xmodes.") or module.startswith(("xmodes.cli", "xmodes.tracking", "xmodes._")):
        return False
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError):
        return False
    return isinstance(found, type) and found.__module__ == module


def _load_pyfunc(path: str) -> Any:
    """MLflow calls this to open a logged model."""
    return load_model(path)
