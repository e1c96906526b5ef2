"""The error for input that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quote the first few names for a message."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(typed: object, names: Iterable[object]) -> str:
    """Say which name was probably meant, or else which there are."""
    known = [str(name) for name in names]
    close = get_close_matches(str(typed), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {listed(known)}."


def require_count(value: object, name: str, least: int) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def require_positive(value: object, name: str) -> None:
    """Refuse anything but a finite number above 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < float("inf"):
        raise InputError(f"{name} must be a number above 0, not {value!r}.")
