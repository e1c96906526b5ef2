"""The error for input that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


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
