"""Turn KEY=VALUE as people type it into what Hydra's grammar needs."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

from xmodes.errors import InputError

PATHS = {
    *("data.path", "data.background", "data.participants", "data.landmarks", "data.mask"),
    *("learner.file", "model", "hydra.run.dir", "hydra.sweep.dir"),
}
TEXTS = {
    "data.positive",
    "data.query",
    "data.target",
    "data.time",
    "data.id",
    "cv.group",
    "cv.column",
    "cv.time",
}
TEXTS |= {"cv.start", "tracking.experiment"}
TEXT_LISTS = {"data.groups", "data.drop", "data.keep", "explain", "trust"}

_SWEEP_FLAGS = {"-m", "--multirun"}
OVERRIDE = re.compile(r"(\+{0,2})([A-Za-z_][\w./@-]*)=(.*)", re.DOTALL)
_QUOTED = r"""'[^']*'|"[^"]*\""""


def hydra_arguments(command: str, arguments: list[str]) -> list[str]:
    """Rewrite a command's arguments for Hydra, which needs all the overrides in one row."""
    sweeping = bool(_SWEEP_FLAGS & set(arguments))
    # These keys are not in the YAML: predict's are those of whichever run made the model.
    open_keys = "data." if command == "predict" else "data.columns."
    overrides: list[str] = []
    flags: list[str] = []
    for argument in arguments:
        if command == "predict" and argument.startswith("data="):
            continue  # the model knows its kind of data
        if OVERRIDE.fullmatch(argument) or argument.startswith("~"):
            overrides.append(
                as_typed(f"++{argument}" if argument.startswith(open_keys) else argument, sweeping)
            )
        elif argument.startswith("-") or set(flags) - _SWEEP_FLAGS:
            flags.append(argument)
        else:
            raise InputError(
                f"Give settings as KEY=VALUE, in quotes if they hold a space or a *, not {argument!r}."
            )
    return overrides + flags


def as_typed(argument: str, sweeping: bool) -> str:
    """Quote an override's value, so that Hydra reads what was typed. Other arguments pass unchanged."""
    if not (match := OVERRIDE.fullmatch(argument)):
        return argument
    prefix, key, value = match.groups()
    if sweeping and re.fullmatch(r"(choice|range|sort|shuffle)\(.*\)", value):
        return argument
    if key in PATHS:
        values = [_text(os.path.expanduser(path)) for path in (_paths(value) if sweeping else [value])]  # noqa: PTH111
    elif key in TEXTS:
        # "Weight, kg" is one name, but no query has a bare comma.
        comma = "," if key == "data.query" else r",(?!\s)"
        values = [
            text if (key, text) == ("data.time", "false") else _text(text)
            for text in (_split(value, comma) if sweeping else [value])
        ]
    elif key in TEXT_LISTS:
        lists = _split(value) if value.startswith("[") and value.endswith("]") else [f"[{value}]"]
        values = [value] if value == "null" else [_container(one, _text) for one in lists]
    else:
        values = [_anything(one) for one in _split(value)]
    return f"{prefix}{key}={','.join(values)}"


def _text(value: str) -> str:
    if value == "null" or re.fullmatch(_QUOTED, value):
        return value
    return QuotedString(value, Quote.single).with_quotes()


def _anything(value: str) -> str:
    """Leave to Hydra what it can read; quote the parts that it cannot."""
    try:
        OverridesParser.create().parse_override(f"key={value}")
    except HydraException:
        return _container(value, _anything) if value[0] + value[-1] in ("[]", "{}") else _text(value)
    return value


def _container(value: str, convert: Callable[[str], str]) -> str:
    items = []
    for item in filter(None, _split(value[1:-1])):
        key, colon, rest = item.partition(":") if value[0] == "{" else ("", "", item)
        items.append(f"{key}{colon}{convert(rest.strip())}")
    return f"{value[0]}{','.join(items)}{value[-1]}"


def _split(value: str, comma: str = ",") -> list[str]:
    """Split at the commas outside quotes and brackets. An apostrophe inside a word opens no quote."""
    depth, cuts = 0, [-1]
    for token in re.finditer(rf"(?<!\w)(?:{_QUOTED})|\\.|[][(){{}}]|{comma}", value):
        depth += (token[0] in "[({") - (token[0] in "])}")
        if token[0] == "," and depth == 0:
            cuts.append(token.start())
    return [value[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], len(value)], strict=True)]


def _paths(value: str) -> list[str]:
    """Split at each comma that ends a path: one that exists, or that has an extension."""

    def exists(path: str) -> bool:
        return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111 (these two never raise)

    if exists(value):
        return [value]
    paths: list[str] = []
    for piece in _split(value, ",") if value[:1] in "'\"" else value.split(","):
        last = paths[-1] if paths else ""
        whole = exists(last) or re.fullmatch(f"null|{_QUOTED}", last) or Path(last).suffix[1:].isalpha()
        if not paths or whole:
            paths.append(piece.strip())
        else:
            paths[-1] += f",{piece}"
    return paths
