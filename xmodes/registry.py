"""Methods by name."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from xmodes.errors import InputError, suggestion

Method = TypeVar("Method", bound=type)

_methods: dict[str, Any] = {}


def register(name: str) -> Callable[[Method], Method]:
    """Make a class available as `name`, to `make` and on the command line."""

    def add(method: Method) -> Method:
        _methods[name] = method
        return method

    return add


@cache
def discover() -> None:
    """Import every plugin, once."""
    package = import_module("xmodes.plugins")
    for module in pkgutil.iter_modules(package.__path__):
        try:
            import_module(f"xmodes.plugins.{module.name}")
        except Exception:
            import traceback

            traceback.print_exc()


def names(kind: str | None = None) -> list[str]:
    """List the methods of one kind ("learner", "classifier" or "regressor"), or all."""
    discover()
    return sorted(name for name, method in _methods.items() if kind in (None, method.kind))


def lookup(name: str, kind: str | None = None) -> Any:
    """Return the class registered as `name`."""
    if name not in names(kind):
        raise InputError(f"There is no {kind or 'method'} {name!r}. {suggestion(name, names(kind))}")
    return _methods[name]


def make(name: str, **parameters: Any) -> Any:
    """Build a registered method, as a scikit-learn estimator."""
    return lookup(name)(**parameters)


def options(name: str) -> dict[str, Any]:
    """Return a method's config: its name and defaults, with None for whatever `search` chooses."""
    method = lookup(name)
    defaults = method().get_params(deep=False)
    defaults.pop("random_state", None)  # `seed` sets it
    return {"name": name, **defaults, **dict.fromkeys(set(defaults) & set(getattr(method, "searched", ())))}
