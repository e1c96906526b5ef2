"""A hash of the code behind a run's numbers, so that folds from before and after a change never mix."""

import sys
from importlib import import_module
from pathlib import Path

import xmodes
from xmodes import registry
from xmodes.evaluation.study import content_hash

_NO_BEARING = ("cli", "tracking", "plugins", "conf")


def code_hash(names: list[str]) -> str:
    """Hash xmodes' own numerical code, and the named methods with their helper modules."""
    home = Path(xmodes.__file__).parent
    files = [path for path in _sources(home) if path.relative_to(home).parts[0] not in _NO_BEARING]
    for name in names:
        files += _method_files(registry.lookup(name))
    return content_hash(*(path.read_bytes() for path in files))


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".so", ".pyd"))


def _method_files(method: type) -> list[Path]:
    """List the files of a method's package, but for other plugins that it makes no use of."""
    module = sys.modules[method.__module__]
    if not module.__package__:
        return [Path(str(module.__file__))]
    used = {getattr(value, "__module__", None) for value in [*vars(module).values(), *method.__mro__]}
    others = {*registry.failures, *(one.__module__ for one in registry.classes().values())} - used
    folder = Path(import_module(module.__package__).__path__[0])
    return [path for path in _sources(folder) if f"{module.__package__}.{path.stem}" not in others]
