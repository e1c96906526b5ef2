"""Turn a group of the config into checked options."""

import math
from collections.abc import Mapping
from dataclasses import fields
from importlib.resources import files
from numbers import Integral, Real
from typing import Any, TypeVar

from xmodes.errors import InputError, listed, suggestion

Options = TypeVar("Options")


def build(kind: type[Options], values: Mapping[str, Any], group: str) -> Options:
    """Fill a dataclass from a config group, refusing any key that it would not use."""
    known = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    for key in values:
        if key not in known:
            raise InputError(f"{group}.{key} is not an option of this run. {suggestion(key, known)}")
    return kind(**values)


def check_whole(option: str, value: Any, least: int, optional: bool = False) -> None:
    """Refuse what is not a whole number of at least `least`, nor None if it is `optional`."""
    if optional and value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number of at least {least}, not {value!r}.")


def check_positive(option: str, value: Any, below: float = math.inf, optional: bool = False) -> None:
    """Refuse what is not a number between 0 and `below`, nor None if it is `optional`."""
    if optional and value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < below:
        limit = f" and below {below:g}" if below < math.inf else ""
        raise InputError(f"{option} must be a number above 0{limit}, not {value!r}.")


def check_choice(option: str, value: Any, *choices: str) -> None:
    """Refuse what is none of `choices`."""
    if value not in choices:
        raise InputError(f"{option}={value!r} is not known. Choose from {listed(choices)}.")


def check_switch(option: str, value: Any) -> None:
    """Refuse what is not true or false."""
    if value not in (True, False):
        raise InputError(f"{option} must be true or false, not {value!r}.")


def as_names(value: Any) -> list[str]:
    """Read nothing, one name or a list of them. Hydra gives a name such as 2020 as a number."""
    if value is None:
        return []
    return [str(name) for name in (value if isinstance(value, list | tuple) else [value])]


def read_config(task: str, experiment: str | None) -> dict[str, Any]:
    """Read a task's defaults and an experiment's changes, for callers that do without the command line.

    Each config group comes as {"name": its chosen option}.
    """
    import yaml

    folder = files("xmodes.conf")
    sources = [folder / f"{task}.yaml"]
    if experiment is not None:
        known = [file.name.removesuffix(".yaml") for file in (folder / "experiment").iterdir()]
        if experiment not in known:
            raise InputError(f"There is no experiment {experiment!r}. {suggestion(experiment, known)}")
        sources.append(folder / "experiment" / f"{experiment}.yaml")
    config: dict[str, Any] = {}
    for source in sources:
        layer = yaml.safe_load(source.read_text("utf-8"))
        for entry in layer.pop("defaults", []):
            if isinstance(entry, dict):
                config |= {group.split("/")[-1]: {"name": option} for group, option in entry.items()}
        for key, value in layer.items():
            config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
    return config
