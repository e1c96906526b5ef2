"""Methods by name: built in, dropped into ./plugins/, or from an installed package's entry point."""

import filecmp
import inspect
import pkgutil
import re
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.metadata import entry_points
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, TypeVar

from xmodes.errors import InputError, listed, suggestion

Method = TypeVar("Method", bound=type)

KINDS = ("learner", "classifier", "regressor")
ENTRY_POINTS = "xmodes.plugins"
BUILT_IN = "xmodes.plugins"
DROPPED_IN = "xmodes_plugins"  # the package that ./plugins/ becomes; saved models name it

_methods: dict[str, Any] = {}

#: What each plugin that failed to import has to say, by its module.
failures: dict[str, str] = {}
#: The error for each name that two plugins claim. Neither of them gets it.
clashes: dict[str, str] = {}


class NameClashError(InputError):
    """Two classes were registered under one name."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


def register(name: str) -> Callable[[Method], Method]:
    """Make a class available as `name`, to `make` and on the command line."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII):
        raise InputError(
            f'Name a method in letters, digits and _, as in @register("my_words"), not {name!r}.'
        )

    def add(method: Method) -> Method:
        if getattr(method, "kind", None) not in KINDS:
            raise InputError(
                f"{method.__name__} must subclass xmodes.DictionaryLearner, Classifier or Regressor."
            )
        if "name" in _defaults(method):
            raise InputError(
                f"{method.__name__} has a parameter called name, which its config needs. Rename it."
            )
        if not method.__module__.startswith(f"{BUILT_IN}."):
            _import_built_in()
        holder = _methods.get(name, method)
        # A notebook cell that is run again may replace its own class.
        if (holder.__module__, holder.__qualname__) != (method.__module__, method.__qualname__):
            both = " and ".join(f"{one.__name__} ({origin(one)})" for one in (holder, method))
            raise NameClashError(f"The name {name!r} is used twice, by {both}. Rename one.", name)
        _methods[name] = method
        return method

    return add


@cache
def discover() -> None:
    """Import every plugin, once. One that fails is noted in `failures` or `clashes`, and stops no other."""
    _import_built_in()
    for entry in entry_points(group=ENTRY_POINTS):
        _import_plugin(entry.module)

    folder = Path("plugins").absolute()
    package = sys.modules[DROPPED_IN] = module_from_spec(ModuleSpec(DROPPED_IN, None, is_package=True))
    package.__path__.append(str(folder))
    # In a checkout of xmodes, ./plugins/ holds the built-in methods themselves.
    files = [path.name for path in folder.glob("[!_.]*.py")]
    built_in = filecmp.cmpfiles(folder, import_module(BUILT_IN).__path__[0], files, shallow=False)[0]
    for file in sorted(set(files) - set(built_in)):
        _import_plugin(f"{DROPPED_IN}.{file.removesuffix('.py')}")


@cache
def _import_built_in() -> None:
    for module in pkgutil.iter_modules(import_module(BUILT_IN).__path__):
        _import_plugin(f"{BUILT_IN}.{module.name}")


def _import_plugin(module: str) -> None:
    try:
        import_module(module)
    except NameClashError as error:
        clashes[error.name] = str(error)
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [
            f for f in report.stack if f.filename != __file__ and "importlib" not in f.filename
        ]
        failures[module] = "".join(report.format())
        for name in [name for name, method in _methods.items() if method.__module__ == module]:
            del _methods[name]


def names(kind: str | None = None) -> list[str]:
    """List the methods of one kind ("learner", "classifier" or "regressor"), or all."""
    discover()
    return sorted(name for name, method in _methods.items() if kind in (None, method.kind))


def classes() -> dict[str, Any]:
    """Return every registered class, by its name."""
    return {name: _methods[name] for name in names()}


def lookup(name: str, kind: str | None = None) -> Any:
    """Return the class registered as `name`."""
    if name not in names(kind):
        raise InputError(absence(name, kind))
    if name in clashes:
        raise InputError(clashes[name])
    return _methods[name]


def absence(name: str, kind: str | None = None) -> str:
    """Say that there is no such method, and what may have been meant."""
    broken = f" These plugins failed to import: {listed(failures)}." if failures else ""
    return f"There is no {kind or 'method'} {name!r}. {suggestion(name, names(kind))}{broken}"


def make(name: str, **parameters: Any) -> Any:
    """Build a registered method, as a scikit-learn estimator."""
    method = lookup(name)
    known = _defaults(method)
    for unknown in parameters.keys() - known.keys():
        raise InputError(f"{name} has no parameter {unknown!r}. {suggestion(unknown, known)}")
    return method(**parameters)


def options(name: str) -> dict[str, Any]:
    """Return a method's config: its name and defaults, with None for whatever `search` chooses.

    A default that YAML cannot hold, such as a function, is no option and stays as it is.
    """
    method = _methods[name] if name in clashes else lookup(name)
    defaults = {key: value for key, value in _defaults(method).items() if _is_plain(value)}
    defaults.pop("random_state", None)  # `seed` sets it
    return {"name": name, **defaults, **dict.fromkeys(set(defaults) & set(getattr(method, "searched", ())))}


def origin(method: type) -> str:
    """Say where a class came from: "built in", its file in ./plugins/, or its module."""
    package, _, module = method.__module__.rpartition(".")
    return {BUILT_IN: "built in", DROPPED_IN: f"plugins/{module}.py"}.get(package, method.__module__)


def _defaults(method: type) -> dict[str, Any]:
    parameters = inspect.signature(method).parameters.values()
    for parameter in parameters:
        if parameter.default is parameter.empty:
            raise InputError(f"Give {method.__name__}'s parameter {parameter.name!r} a default.")
    return {parameter.name: parameter.default for parameter in parameters}


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, float, str)
