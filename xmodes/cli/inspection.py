"""xmodes inspect."""

from hydra.core.override_parser.overrides_parser import OverridesParser

from xmodes.cli.console import output
from xmodes.cli.overrides import OVERRIDE, as_typed
from xmodes.errors import InputError, suggestion
from xmodes.gaze.reading import describe

OPTIONS = ("columns", "participants", "eye", "region", "screen")


def inspect(path: str, options: list[str]) -> int:
    """Print what the reader makes of a source, given the same `data` options as classify."""
    given: dict = {}
    for option in options:
        if not OVERRIDE.fullmatch(option):
            raise InputError(
                f"Give one path, in quotes if it is a glob, then data.KEY=VALUE, not {option!r}."
            )
        typed = as_typed(f"data.{option.lstrip('+').removeprefix('data.')}", sweeping=False)
        override = OverridesParser.create().parse_override(typed)
        key, _, part = override.key_or_group.removeprefix("data.").partition(".")
        if key not in OPTIONS:
            raise InputError(f"xmodes inspect has no option data.{key}. {suggestion(key, OPTIONS)}")
        if override.is_sweep_override():
            raise InputError(f"Write several values as a list, as in data.{key}=[a,b].")
        given[key] = {**given.get(key, {}), part: override.value()} if part else override.value()
    found = describe(path.removeprefix("data.path="), **given)
    width = max(map(len, found)) + 2
    for label, text in found.items():
        output.print(label.ljust(width) + text.replace("\n", "\n" + " " * width))
    return 0
